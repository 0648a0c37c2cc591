package crosscheck

import (
	"context"
	"fmt"
	"math"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// record gives the cache model a vector access's addresses.
func (p *Profiler) record(s *emu.Step) {
	in, memory := &s.Kernel.Code[s.Index].Inst, &s.Memory
	wave := p.tallies[s.Wave.InGroup]
	if s.Taken || s.Barrier || s.Waits && s.Wait.VM != emu.NoWait {
		wave.paused = wave.accesses
	}
	if memory.Space == emu.NoSpace || !in.Space().IsVectorMemory() {
		return
	}
	wave.accesses++
	profile := p.profileOf(s.Kernel)
	site, ok := profile.Sites[s.Index]
	if !ok {
		site = p.touches.AddSite(in)
		profile.Sites[s.Index] = site
	}
	e := cache.Execution{
		Site: site, Group: p.groups, At: wave.paused, Made: wave.accesses, Lanes: memory.Lanes &^ memory.LDSLanes, Address: &memory.Address, Bytes: memory.Bytes,
		Private: memory.Swizzled || memory.Space == emu.ScratchSpace,
	}
	if memory.Space == emu.ImageSpace {
		e.Texel, e.Image = &memory.Texel, s.Value(in.Memory().Base.Reg, 0)
	}
	p.touches.Add(&e)
}

// cachesTolerance is how far the static DRAM traffic may lie from the run's, as a share of the
// run's. A few lines more for each access cover the ends of buffers in a small run.
const (
	cachesTolerance = 0.2
	spareLines      = 4
)

// predictTraffic analyzes the kernel with the run's counts and dispatch, and without its
// addresses. It gives nil for a run without a launch, whose addresses are made up.
func (c *checker) predictTraffic(ctx context.Context) (*analysis.Kernel, error) {
	if c.opts.Run.Launch == nil {
		return nil, nil
	}
	counts := map[*kernel.Kernel]*analysis.Profile{}
	for k, profile := range c.Profiles {
		counts[k] = new(*profile)
		counts[k].Addresses = nil
	}
	return analyzeAlone(ctx, c.root, c.machine, analysis.Options{
		Resources: c.opts.Resources, Groups: c.opts.Run.Launch.Groups, Detail: analysis.FiguresOnly, Profiles: counts,
	})
}

// checkCaches holds the DRAM traffic that the cache model finds from the code against what it
// finds from the run's addresses. A gap is only a note where the static side had to assume.
func (c *checker) checkCaches(recorded, predicted *analysis.Kernel, ran *emu.Result) string {
	if predicted == nil || c.clock.unfinished > 0 || ran.Stopped != nil {
		return "needs a whole run of a launch"
	}
	run, static := recorded.Expected.WaveDRAMBytes*float64(ran.Waves), predicted.Expected.WaveDRAMBytes*float64(ran.Waves)
	detail := fmt.Sprintf("DRAM traffic: run %.0f bytes, static %.0f", run, static)
	spare := float64(spareLines * len(recorded.Accesses) * max(c.machine.Cache.LineBytes, c.machine.Cache.L2LineBytes))
	if beyond := math.Abs(static-run) - cachesTolerance*run; beyond <= 0 {
		return detail
	} else if beyond <= spare {
		return detail + ", in a run too small to judge"
	}
	fn := c.function(c.root)
	worst, widest, certain := place{fn, 0}, 0.0, !c.dataSteered && len(c.Profiles) == 1
	profile, at := c.Profiles[c.root], 0
	for index := range c.root.Code {
		for at < len(predicted.Accesses) && predicted.Accesses[at].Line < int(c.root.Code[index].Line) {
			at++
		}
		if _, ran := profile.Sites[index]; !ran || at == len(predicted.Accesses) {
			continue
		}
		own, other := predicted.Accesses[at].Traffic, recorded.Accesses[at].Traffic
		if own == nil || other == nil {
			continue
		}
		// One group's lanes stand for all, which holds only if every execution has as many.
		certain = certain && own.From == analysis.EvaluatedAddresses && sameLanes(profile.Patterns[index])
		if gap := math.Abs(own.DRAMBytes-other.DRAMBytes) * float64(profile.Executions[index]); gap > widest {
			worst, widest = place{fn, index}, gap
		}
	}
	const message = "the cache model finds %.0f bytes of DRAM traffic from the code and %.0f from the run's addresses; they differ most at this access"
	if certain {
		c.fail(cachesCheck, worst, worst, message, static, run)
	} else {
		c.note(cachesCheck, worst, message, static, run)
	}
	return detail
}

func sameLanes(patterns map[model.Pattern]uint64) bool {
	counts := map[uint8]bool{}
	for p := range patterns {
		counts[p.Active] = true
	}
	return len(counts) <= 1
}
