package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"golang.org/x/sync/errgroup"
)

// A Subject is a machine with the code that it runs.
type Subject struct {
	Label   string // default: the machine's name
	Machine *machines.Machine
	Module  *kernel.Module
	// Options should be the same for all subjects, but for what belongs to one Module.
	Options analysis.Options
	// Compiled says that Module was compiled for this machine.
	Compiled bool
	// Analyze, if not nil, makes the results that the comparison holds, for a caller
	// that adds to what analysis.Analyze gives for Module.
	Analyze func(context.Context, *machines.Machine, analysis.Options) (*analysis.Result, error)
}

func (s *Subject) label() string { return cmp.Or(s.Label, s.Machine.Name) }

// Machines analyzes the subjects in parallel, and measures why each differs from the first.
func Machines(ctx context.Context, subjects []Subject) (*Comparison, error) {
	results, err := analyzeAll(ctx, subjects)
	if err != nil {
		return nil, err
	}
	c, subjectOf := lineUp(subjects, results)
	swaps := map[[2]int]*swapper{}
	for _, t := range c.Tables {
		first := t.Entries[0]
		for _, e := range t.Entries[1:] {
			from, to := subjectOf[first], subjectOf[e]
			pair := [2]int{from.subject, to.subject}
			if swaps[pair] == nil {
				swaps[pair] = newSwapper(&subjects[pair[0]], &subjects[pair[1]], results[pair[0]], results[pair[1]])
			}
			e.CodeDiffers = t.Compiled && !sameCode(first.Kernel, e.Kernel)
			if e.Causes, err = swaps[pair].explain(ctx, to.id, first.Kernel, e.Kernel); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func analyzeAll(ctx context.Context, subjects []Subject) ([]*analysis.Result, error) {
	if len(subjects) == 0 {
		return nil, errors.New("there is no machine to compare")
	}
	results, errs := make([]*analysis.Result, len(subjects)), make([]error, len(subjects))
	inParallel(len(subjects), func(i int) {
		if s := &subjects[i]; s.Analyze != nil {
			results[i], errs[i] = s.Analyze(ctx, s.Machine, s.Options)
		} else {
			results[i], errs[i] = analysis.Analyze(ctx, s.Module, s.Machine, s.Options)
		}
	})
	for i, err := range errs {
		if err == nil {
			continue
		}
		// An error that all machines share is the input's, and names none of them.
		if slices.ContainsFunc(errs, func(other error) bool { return other == nil || other.Error() != err.Error() }) {
			err = fmt.Errorf("%w (on %s)", err, subjects[i].label())
		}
		return nil, err
	}
	return results, nil
}

// inParallel calls do for each index. Callers keep errors by index, so that the
// one they report does not depend on timing.
func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
}

// A kernelID finds one kernel again in another analysis of the same input.
type kernelID struct {
	name  string
	stage kernel.Stage
	nth   int // among those of this name and stage
}

func identify(kernels []*analysis.Kernel) []kernelID {
	ids, seen := make([]kernelID, len(kernels)), map[kernelID]int{}
	for i, k := range kernels {
		id := kernelID{name: k.Name, stage: k.Stage}
		ids[i] = kernelID{k.Name, k.Stage, seen[id]}
		seen[id]++
	}
	return ids
}

// An origin says where an entry came from.
type origin struct {
	subject int
	id      kernelID
}

// roundingMargin keeps the rounding of a throughput from passing for another limit on the rate.
const roundingMargin = 0.995

// lineUp makes a table for each kernel. Source may give a kernel for some chips only.
func lineUp(subjects []Subject, results []*analysis.Result) (*Comparison, map[*Entry]origin) {
	c := &Comparison{Schema: analysis.Schema, Version: version.String(), Kernels: []*analysis.Kernel{}, Tables: []*Table{}}
	tables, origins := map[kernelID]*Table{}, map[*Entry]origin{}
	for s, result := range results {
		for i, id := range identify(result.Kernels) {
			k := result.Kernels[i]
			if tables[id] == nil {
				tables[id] = &Table{File: k.File, Name: k.Name, Demangled: k.Demangled, Compiled: subjects[s].Compiled}
				c.Tables = append(c.Tables, tables[id])
			}
			e := &Entry{Label: subjects[s].label(), Kernel: k, Causes: []Cause{}}
			m := subjects[s].Machine
			e.LaunchBound = k.WavesPerSecond < roundingMargin*runRate(m.Chip.ComputeUnits*m.Unit.SIMDs, k)*m.Chip.ClockMHz*1e6
			tables[id].Entries = append(tables[id].Entries, e)
			origins[e] = origin{s, id}
		}
	}
	for _, t := range c.Tables {
		first := t.Entries[0].Kernel
		for _, e := range t.Entries {
			e.Index, c.Kernels = len(c.Kernels), append(c.Kernels, e.Kernel)
			e.CycleRatio = round(ratio(e.Kernel.Headline().Throughput, first.Headline().Throughput))
			e.WithinNoise = withinNoise(e.Kernel.Headline(), first.Headline())
			e.RateRatio = round(ratio(e.Kernel.WavesPerSecond, first.WavesPerSecond))
		}
		t.lineUpRegions()
	}
	return c, origins
}

// runRate gives the waves of a kernel that so many SIMDs finish in a cycle.
func runRate(simds int, k *analysis.Kernel) float64 {
	return ratio(float64(simds), k.Regions[0].Throughput)
}

func (t *Table) lineUpRegions() {
	var rows []*analysis.Region // the region that stands for each row
	for column, e := range t.Entries {
		regions := e.Kernel.Regions
		for i, row := range matchRegions(rows, regions) {
			r := regions[i]
			if row == unmatched {
				row, rows = len(rows), append(rows, r)
				t.Regions = append(t.Regions, RegionRow{Name: r.Name, Kind: r.Kind, Cells: make([]*RegionCell, len(t.Entries))})
			}
			cells := t.Regions[row].Cells
			cells[column] = &RegionCell{Throughput: r.Throughput, Latency: r.Latency, Bottleneck: r.Bottleneck, Basis: basisOf(r), Matrix: r.Matrix}
			if cells[0] != nil {
				cells[column].Ratio = round(ratio(r.Throughput, cells[0].Throughput))
			}
		}
	}
}

func sameCode(a, b *analysis.Kernel) bool {
	ra, rb := &a.Resources, &b.Resources
	return ra.VGPRs == rb.VGPRs && ra.SGPRs == rb.SGPRs && ra.LDSBytes == rb.LDSBytes &&
		slices.EqualFunc(a.Regions[0].Rows, b.Regions[0].Rows, func(x, y analysis.Row) bool { return x.Text == y.Text })
}
