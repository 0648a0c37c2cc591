package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/spf13/cobra"
)

// launchFlags are --launch and --max-steps for the commands that analyze.
type launchFlags struct {
	runFlags
	// read loads the launch file once, however many inputs and machines use it.
	read func() (emu.Options, error)
}

func (f *launchFlags) register(cmd *cobra.Command) {
	f.runFlags.register(cmd)
	cmd.Flags().Lookup("launch").Usage = "take trips, branches and addresses from a run of the launch file `TOML`"
	f.read = sync.OnceValues(f.options)
}

// profile runs the launch, if there is one, and puts its counts, group, LDS and
// dispatch into opts, below the user's own. It is safe in parallel.
func (f *launchFlags) profile(ctx context.Context, module *kernel.Module, m *machines.Machine, opts *analysis.Options, showProgress bool) error {
	run, err := f.read()
	if err != nil || run.Launch == nil {
		return err
	}
	k, err := launchedKernel(module, opts.Kernel, run.Launch)
	if err != nil {
		return err
	}
	profiler := crosscheck.NewProfiler(m)
	run.Observer = profiler
	ran, err := runWithContext(ctx, k, run, showProgress)
	if err != nil {
		return err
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
	return nil
}

// runWithContext is runKernel for work that has a context of its own.
func runWithContext(ctx context.Context, k *kernel.Kernel, opts emu.Options, showProgress bool) (*emu.Result, error) {
	var cmd cobra.Command
	cmd.SetContext(ctx)
	return runKernel(&cmd, k, opts, showProgress)
}

// launchedKernel is kernelToRun for a --kernel that may also name a stage, or a
// function that the launched kernel calls.
func launchedKernel(module *kernel.Module, name string, l *launch.Launch) (*kernel.Kernel, error) {
	switch chosen := kernelsNamed(module, name); {
	case name == "" || len(chosen) == 0:
	case chosen[0].Stage == kernel.Function && len(module.Kernels) > 1:
		name = ""
	case len(chosen) > 1:
		return nil, errors.New("--kernel " + name + " matches several kernels, and a launch runs one")
	default:
		return chosen[0], nil
	}
	return kernelToRun(module, name, l)
}

// kernelsNamed returns the kernels with code that a --kernel selects, as analyze
// does: all for "", else by name, else by stage or by name in another case.
func kernelsNamed(module *kernel.Module, name string) []*kernel.Kernel {
	var named, alike []*kernel.Kernel
	for _, k := range module.Kernels {
		switch {
		case len(k.Code) == 0:
		case name == "" || k.Name == name:
			named = append(named, k)
		case strings.EqualFold(k.Name, name) || strings.EqualFold(string(k.Stage), name):
			alike = append(alike, k)
		}
	}
	if len(named) > 0 {
		return named
	}
	return alike
}
