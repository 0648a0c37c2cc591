package driver

// A thread trace as input: its code, paths and waves go into the analysis, and its
// times are set beside the result afterwards.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/threadtrace"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// tracedChips are tried in turn for a trace that names no chip: the profiler traces no others that gcnca knows.
var tracedChips = []string{"gfx942", "gfx950", "gfx90a", "gfx908"}

func (p *Pipeline) openTrace(ctx context.Context, path, chip string, s Source) (*Input, error) {
	trace, err := threadtrace.Read(path)
	if err != nil {
		return nil, err
	}
	listing, chips := trace.Listing(), tracedChips
	if named := cmp.Or(chip, trace.Target); named != "" {
		chips = []string{named}
	}
	in := &Input{assumedChip: len(chips) > 1, listing: s.listingPath(path, chips[0])}
	if in.listing != "" {
		if err := p.saveListing(ctx, in.listing, path, "", chips[0], listing.Text); err != nil {
			return nil, err
		}
	}
	var first error
	for _, chip := range chips {
		opts, err := p.LoadOptionsFor(chip, Source{})
		if err != nil {
			return nil, err
		}
		if in.Module, err = load.Bytes(cmp.Or(in.listing, path+" (listing)"), listing.Text, opts); err == nil {
			in.Module.File, in.Module.Target, in.Module.Dialect = path, opts.Chip, "thread-trace"
			in.trace = trace.Bind(listing, in.Module.Kernels[0])
			return in, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// analyzeTrace is analysis.Analyze with the trace's paths, group and waves. What opts says wins.
func (in *Input) analyzeTrace(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
	if opts.Profiles != nil {
		return nil, errors.New("a thread trace has its own paths, so it takes no --launch")
	}
	k, run := in.Module.Kernels[0], in.trace
	groupWaves := min(run.GroupWaves(), m.Unit.MaxGroupWaves)
	tracedGroup := opts.Resources.GroupShape == [3]int{} && groupWaves > 0
	if tracedGroup {
		opts.Resources.GroupShape = [3]int{groupWaves * isa.Lanes}
	}
	profile := profileOf(run.Counts())
	for _, counts := range run.ByWave(groupWaves) {
		profile.Waves = append(profile.Waves, profileOf(counts))
	}
	profile.UnitWaves = run.WavesOfSIMD() * float64(m.Unit.SIMDs)
	opts.Profiles = map[*kernel.Kernel]*analysis.Profile{k: profile}
	resident := run.WavesPerSIMD()
	if opts.Waves == 0 && resident > 0 {
		step := max(groupWaves/m.Unit.SIMDs, 1) // whole groups
		opts.Waves = min(max(int(math.Round(run.WavesMet()/float64(step))), 1)*step, m.Unit.WavesPerSIMD)
	}
	opts.Detail |= analysis.WithRows | analysis.WithLoaded
	result, err := analysis.Analyze(ctx, in.Module, m, opts)
	if err != nil {
		return nil, err
	}
	for _, out := range result.Kernels {
		if setMeasured(out, k, run); tracedGroup {
			out.Resources.GroupSizeFrom = occupancy.FromTrace
		}
		out.Assumptions = slices.Insert(out.Assumptions, 0, traceAssumption(out, resident))
		if in.assumedChip {
			out.Assumptions = slices.Insert(out.Assumptions, 0, analysis.Assumption{
				Topic: "target", Flag: "--asic NAME", Headline: true, Brief: "the chip " + out.ASIC,
				Message: "The trace names no chip; " + out.ASIC + " is assumed, since its code fits",
			})
		}
	}
	return result, nil
}

func profileOf(c threadtrace.Counts) *analysis.Profile {
	return &analysis.Profile{Executions: c.Executions, Taken: c.Taken}
}

func setMeasured(out *analysis.Kernel, k *kernel.Kernel, run *threadtrace.Run) {
	byOffset := map[int]float32{}
	for i, cycles := range run.Instructions() {
		byOffset[int(k.Code[i].Offset)] = float32(words.Round(cycles))
	}
	for _, region := range out.Regions {
		var time threadtrace.Time
		if loop := slices.IndexFunc(k.Loops, func(l kernel.Loop) bool { return l.Name == region.Name }); region.Kind == analysis.KernelRegion {
			time = run.Whole()
		} else if region.Kind == analysis.LoopRegion {
			time = run.Trip(loop)
		}
		region.Measured, region.MeasuredWave = words.Round(cmp.Or(time.SIMD, time.Wave/region.Waves)), words.Round(time.Wave)
		for i := range region.Rows {
			region.Rows[i].Measured = byOffset[region.Rows[i].Offset]
		}
	}
}

func traceAssumption(out *analysis.Kernel, resident float64) analysis.Assumption {
	a := analysis.Assumption{Topic: "trace", Flag: "--waves N", Headline: true}
	waves := words.CountPrecise(out.Regions[0].Waves, "wave", "waves")
	if resident == 0 {
		a.Brief = waves + " on a SIMD in the trace"
		a.Message = "The trace has only sums, so its waves are not known; the measured cycles are a wave's time divided by " + waves
		return a
	}
	a.Brief = fmt.Sprintf("the trace's paths, and %s on a SIMD, where it has %.1f", waves, resident)
	a.Message = fmt.Sprintf("Paths come from the trace, whose SIMDs held %.1f waves on average; the figures are for %s. "+
		"A trace holds no addresses, so cache hits and bank conflicts are inferred from the code", resident, waves)
	return a
}
