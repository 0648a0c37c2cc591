// Package analysis joins the facts of the code, the machine model and the
// scheduler into a Result: how many cycles each region takes, what limits it,
// and what would help.
package analysis

import (
	"context"

	"github.com/gcnca/gcnca/internal/pick"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// Analyze analyzes a module's kernels, shader stages and functions on a machine of
// their generation. The same input always gives the same Result. Its first kernel also
// carries the diagnostics of the file.
func Analyze(ctx context.Context, module *kernel.Module, machine *machines.Machine, opts Options) (*Result, error) {
	if err := machine.CheckArch(module.Arch); err != nil {
		return nil, &kernel.Error{File: module.File, Cause: err.Error(), Err: err}
	}
	if err := opts.check(machine); err != nil {
		return nil, err
	}
	selected, err := selectKernels(module, &opts)
	if err != nil {
		return nil, err
	}
	outcomes, used := analyzeAll(ctx, selected, func() *setup { return newSetup(module, machine, &opts, len(selected)) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := &Result{Schema: Schema, Version: version.String(), Kernels: []*Kernel{}}
	var otherRegions []string
	for _, o := range outcomes {
		switch {
		case o.err != nil && opts.KeepGoing:
			result.Faults = append(result.Faults, o.err)
		case o.err != nil:
			return nil, o.err
		case o.out == nil:
			otherRegions = append(otherRegions, o.regions...)
		default:
			result.Kernels = append(result.Kernels, o.out)
		}
	}
	if len(result.Kernels) > 0 {
		first := result.Kernels[0]
		first.Diagnostics = byLine(module.Diagnostics, first.Diagnostics)
	}
	if len(result.Kernels)+len(result.Faults) == 0 && opts.Region != "" {
		return nil, noMatch("%s has no region %q; it has %s", module.File, opts.Region, words.List(otherRegions))
	}
	if result.Unmatched, err = used.check(module.File, &opts, selected); err != nil {
		return nil, err
	}
	return result, nil
}

// analyzeKernel runs every step from a planned kernel to its result.
func analyzeKernel(ctx context.Context, s *study) (out *Kernel, err error) {
	out = describeKernel(s)
	if out.Regions, err = measureRegions(ctx, s); err != nil {
		return nil, err
	}
	out.WavesPerSecond = wavesPerSecond(s)
	if out.Dispatch, err = timeDispatch(ctx, s); err != nil {
		return nil, err
	}
	if !s.setup.isQuick() {
		if out.Expected, err = expect(ctx, s); err != nil {
			return nil, err
		}
	}
	untimedChanges := 0
	if !s.isSummary() && s.flow != nil {
		if untimedChanges, err = advise(ctx, s, out); err != nil {
			return nil, err
		}
		if !s.setup.opts.Short {
			if out.Levels, err = compareLevels(ctx, s); err != nil {
				return nil, err
			}
			if out.Curve, err = drawCurve(ctx, s); err != nil {
				return nil, err
			}
		}
		if out.Timeline, err = drawTimeline(s); err != nil {
			return nil, err
		}
		out.Waits = explainWaits(s)
		out.Peak = findPeak(s)
		out.SourceLines = costSourceLines(s)
		out.Ruler = drawRuler(s)
	}
	warnOfUntimedCalls(s)
	out.Branches = listBranches(s)
	out.Accesses = listAccesses(s)
	if s.flow != nil && s.setup.opts.Detail&WithGraphs != 0 {
		out.Staircases, out.Blocks, out.Dependencies = drawStaircases(s), drawBlocks(s), drawDependencies(s)
	}
	out.Assumptions = stateAssumptions(s, out, untimedChanges)
	out.Diagnostics = gatherDiagnostics(s)
	addPositions(s, out)
	return out, ctx.Err()
}

// selectKernels is Options.Kernels or module.Select, with an error that says what there is to select.
func selectKernels(module *kernel.Module, opts *Options) ([]*kernel.Kernel, error) {
	name := opts.Kernel
	if opts.Kernels != nil {
		return opts.Kernels, nil
	}
	if selected := module.Select(name); len(selected) > 0 {
		return selected, nil
	}
	var names []string
	for _, k := range module.Select("") {
		names = append(names, k.Name)
	}
	if len(names) == 0 {
		return nil, &kernel.Error{File: module.File, Cause: "there is no instruction to analyze"}
	}
	return nil, noMatch("%s has no kernel %q; it has %s", module.File, name, pick.Offer(names, name))
}
