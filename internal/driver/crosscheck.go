package driver

import (
	"context"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// Crosscheck runs the launch's kernel or, with no launch, each kernel and function
// that name selects. An empty name selects all.
func (in *Input) Crosscheck(ctx context.Context, m *machines.Machine, name string, opts crosscheck.Options) ([]*crosscheck.Report, error) {
	chosen := in.Module.Select(name)
	if opts.Run.Launch != nil || len(chosen) == 0 {
		k, err := launchedKernel(in.Module, name, opts.Run.Launch)
		if err != nil {
			return nil, err
		}
		chosen = []*kernel.Kernel{k}
	}
	var checked []*crosscheck.Report
	for _, k := range chosen {
		r, err := crosscheck.Run(ctx, k, m, opts)
		if err != nil {
			return nil, err
		}
		checked = append(checked, r)
	}
	return checked, nil
}

// CheckedKernels returns the analyses of the checked kernels. With others, it adds
// those that a launch left out, with no checks.
func (in *Input) CheckedKernels(ctx context.Context, m *machines.Machine, opts crosscheck.Options, checked []*crosscheck.Report, others bool) ([]*analysis.Kernel, error) {
	var kernels []*analysis.Kernel
	for _, r := range checked {
		kernels = append(kernels, r.Kernel)
	}
	if all := in.Module.Select(""); others && len(all) > len(checked) {
		rest, err := analysis.Analyze(ctx, in.Module, m, analysis.Options{Memory: opts.Memory, Detail: opts.Detail, Profiles: checked[0].Profiles})
		if err != nil {
			return nil, err
		}
		kernels = rest.Kernels
		kernels[slices.Index(all, checked[0].Code)] = checked[0].Kernel
	}
	if in.Compiled != nil {
		for _, k := range kernels {
			k.Compiler = &analysis.Compiler{Name: in.Compiled.Compilers()}
		}
	}
	return kernels, nil
}
