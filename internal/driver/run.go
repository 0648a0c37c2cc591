package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A Run says how a kernel is run in the simulator.
type Run struct {
	Launch   string // the launch file, or "" for none
	MaxSteps int64  // wave instructions, at least 1
	// Simulate stands in for emu.Run, as to show progress. It may be nil.
	Simulate func(context.Context, *kernel.Kernel, emu.Options) (*emu.Result, error)
}

// RunOptions reads the launch file, if there is one.
func (p *Pipeline) RunOptions(r Run) (opts emu.Options, err error) {
	if opts.MaxSteps = r.MaxSteps; r.MaxSteps < 1 {
		return opts, errors.New("--max-steps must be at least 1")
	}
	if r.Launch != "" {
		opts.Launch, err = p.launches.get(r.Launch, func() (*launch.Launch, error) { return launch.Load(r.Launch) })
	}
	return opts, err
}

// forLaunch picks, where the user picked none, the kernel that the launch names.
func (p *Pipeline) forLaunch(s Source, r Run) Source {
	if run, err := p.RunOptions(r); err == nil { // an error shows when the launch is run
		return s.WithKernel(s.Kernel, run.Launch)
	}
	return s
}

// WithKernel returns the source with the kernel that KernelToRun will look for. The launch may be nil.
func (s Source) WithKernel(name string, l *launch.Launch) Source {
	if s.Kernel = name; name == "" && l != nil {
		s.Kernel = l.Kernel
	}
	return s
}

// IsRunFault reports whether err is the fault of a kernel that ran, and not of bad input.
func IsRunFault(err error) bool {
	_, ok := errors.AsType[*emu.Fault](err)
	return ok
}

// Profile runs the launch, if there is one, and returns opts with the run's counts,
// group, LDS and dispatch. What opts already says wins.
func (p *Pipeline) Profile(ctx context.Context, module *kernel.Module, m *machines.Machine, r Run, opts analysis.Options) (analysis.Options, error) {
	run, err := p.RunOptions(r)
	if err != nil || run.Launch == nil {
		return opts, err
	}
	k, err := launchedKernel(module, opts.Kernel, run.Launch)
	if err != nil {
		return opts, err
	}
	profiler := crosscheck.NewProfiler(m)
	run.Observer = profiler
	if r.Simulate == nil {
		r.Simulate = emu.Run
	}
	ran, err := r.Simulate(ctx, k, run)
	if err != nil {
		return opts, err
	}
	opts.Profiles = profiler.Profiles
	opts.Resources = crosscheck.Resources(k, run.Launch, ran, opts.Resources)
	if opts.Groups == [3]int{} && k.Stage == kernel.Compute {
		opts.Groups = run.Launch.Groups
	}
	// The launch says nothing of the file's other kernels.
	if opts.Kernel == "" && slices.ContainsFunc(module.Kernels, func(other *kernel.Kernel) bool { return other != k && other.Stage != kernel.Function }) {
		opts.Kernel = k.Name
	}
	return opts, nil
}

// KernelToRun returns the kernel that --kernel names, else the one that the
// launch names, else the module's only one. The launch may be nil.
func KernelToRun(module *kernel.Module, name string, l *launch.Launch) (*kernel.Kernel, error) {
	asker := "--kernel"
	if name == "" && l != nil {
		name, asker = l.Kernel, l.File
	}
	var launchable []*kernel.Kernel
	var names []string
	for _, k := range module.Kernels {
		if k.Name == name && name != "" {
			return k, nil
		}
		if k.Stage != kernel.Function || len(module.Kernels) == 1 {
			launchable, names = append(launchable, k), append(names, cxxname.Short(k.Name))
		}
	}
	list := cmp.Or(strings.Join(names, ", "), "only functions")
	switch matches := slices.DeleteFunc(module.Select(name), func(k *kernel.Kernel) bool { return !slices.Contains(launchable, k) }); {
	case name != "" && len(matches) == 1:
		return matches[0], nil
	case name != "" && len(matches) > 1:
		return nil, fmt.Errorf("%s asks for %q, which is several kernels, and a launch runs one: %s has %s", asker, name, module.File, list)
	case name != "":
		return nil, fmt.Errorf("%s asks for the kernel %q, but %s has %s", asker, name, module.File, list)
	case len(launchable) != 1:
		return nil, fmt.Errorf("choose a kernel with --kernel: %s has %s", module.File, list)
	}
	return launchable[0], nil
}

// launchedKernel is KernelToRun for a --kernel that may also name a stage, or a
// function that the launched kernel calls.
func launchedKernel(module *kernel.Module, name string, l *launch.Launch) (*kernel.Kernel, error) {
	switch chosen := module.Select(name); {
	case name == "" || len(chosen) == 0:
	case chosen[0].Stage == kernel.Function && len(module.Kernels) > 1:
		name = ""
	case len(chosen) > 1:
		return nil, errors.New("--kernel " + name + " matches several kernels, and a launch runs one")
	default:
		return chosen[0], nil
	}
	return KernelToRun(module, name, l)
}
