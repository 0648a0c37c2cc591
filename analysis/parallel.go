package analysis

// The kernels of a module are analyzed in parallel. No figure depends on which worker
// found it, so any number of cores gives the same result.

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gcnca/gcnca/kernel"
)

// An outcome is what became of one kernel. With no result and no error, it lacks the focus.
type outcome struct {
	out     *Kernel
	regions []string // the names of those that it has, if it lacks the focus
	err     error
}

// unitsOf divides kernels, by index, into units of work. Functions and their callers are
// one unit, so that each function is planned once; any other kernel is a unit by itself.
func unitsOf(kernels []*kernel.Kernel) [][]int {
	units := [][]int{nil}
	for i, k := range kernels {
		if k.Stage == kernel.Function || len(k.Calls) > 0 {
			units[0] = append(units[0], i)
		} else {
			units = append(units, []int{i})
		}
	}
	if units[0] == nil {
		return units[1:]
	}
	return units
}

// analyzeAll gives each kernel's outcome, and the options that some kernel has used.
func analyzeAll(ctx context.Context, kernels []*kernel.Kernel, newSetup func() *setup) ([]outcome, usedOptions) {
	var (
		units    = unitsOf(kernels)
		outcomes = make([]outcome, len(kernels))
		used     = make([]usedOptions, len(units))
		next     atomic.Int64
		workers  sync.WaitGroup
	)
	for range min(runtime.GOMAXPROCS(0), len(units)) {
		workers.Go(func() {
			setup := newSetup()
			for u := next.Add(1) - 1; u < int64(len(units)); u = next.Add(1) - 1 {
				planner := newPlanner(setup)
				used[u] = planner.used
				for _, i := range units[u] {
					if outcomes[i] = analyzeOne(ctx, planner, kernels[i]); outcomes[i].err != nil {
						planner = newPlanner(setup) // the old one holds half-planned functions
						planner.used = used[u]
					}
				}
			}
		})
	}
	workers.Wait()
	all := usedOptions{}
	for _, some := range used {
		maps.Copy(all, some)
	}
	return outcomes, all
}

func analyzeOne(ctx context.Context, planner *planner, k *kernel.Kernel) (o outcome) {
	if o.err = ctx.Err(); o.err != nil {
		return o
	}
	if done := planner.setup.opts.OnKernel; done != nil {
		defer done()
	}
	classes, group, err := planner.planClasses(k)
	if err != nil {
		return outcome{err: err}
	}
	s, err := newStudy(planner.setup, classes, group, planner.used)
	if errors.Is(err, errNoFocus) {
		return outcome{regions: s.regionNames()}
	}
	if err != nil {
		return outcome{err: err}
	}
	o.out, o.err = analyzeKernel(ctx, s)
	return o
}
