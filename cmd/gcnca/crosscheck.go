package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

var _ = register(newCrosscheckCommand)

// unlaunchedSteps is the default step limit of a run on made-up data, which often never ends.
const unlaunchedSteps = 2_000_000

type crosscheckCommand struct {
	asic   machineFlags
	in     inputFlags
	launch runFlags
	group  groupFlags
	out    outputFlags
	kernel string
	memory model.Level
	seed   uint64
	all    bool
}

func newCrosscheckCommand() *cobra.Command {
	c := &crosscheckCommand{}
	cmd := &cobra.Command{
		Use:     "crosscheck FILE",
		Aliases: []string{"cross-check"},
		Short:   "Run a kernel and hold the static analysis against what happened",
		Long: `Run a kernel in the simulator, and hold the static analysis against what happened:
dependencies, liveness, waits, allocation, trips, branches, memory patterns and time.

This checks the analysis and the listing. It does not check the machine's constants,
which both sides share. Without --launch, each kernel runs one group on made-up data.
The status is 1 if a check fails.`,
		Example: `  gcnca crosscheck kernel.s --launch launch.toml
  gcnca crosscheck shader.isa --group-size 8,8
  gcnca crosscheck blur.hlsl --entry main --format json`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.launch.register(cmd)
	flags.Lookup("max-steps").Usage += fmt.Sprintf("; without --launch, after %d", unlaunchedSteps)
	flags.StringVar(&c.kernel, "kernel", "", "only the kernel, or the shader stage, with this `NAME`")
	flags.Uint64Var(&c.seed, "seed", 0, "without --launch, make up the data from `N`")
	c.group.register(cmd)
	flags.Func("memory", "the `LEVEL` that serves vector memory: l1, l2 or dram (default l1)", func(text string) (err error) {
		c.memory, err = analysis.ParseLevel(text)
		return err
	})
	complete(cmd, "memory", cobra.FixedCompletions([]string{"l1", "l2", "dram"}, cobra.ShellCompDirectiveNoFileComp))
	c.asic.register(cmd)
	c.out.register(cmd, "text", "json")
	flags.BoolVar(&c.all, "all", false, "print every failure and note")
	c.in.register(cmd)
	return cmd
}

func (c *crosscheckCommand) run(cmd *cobra.Command, args []string) error {
	opts, err := c.options(cmd)
	if err != nil {
		return err
	}
	inputs := []string{args[0], c.launch.launch}
	if opts.Run.Launch != nil {
		inputs = append(inputs, opts.Run.Launch.Inputs...)
	}
	if err := refuseOverwrite(c.out.path, inputs); err != nil {
		return err
	}
	in, err := c.in.open(cmd.Context(), args[0], c.asic.asic)
	if err != nil {
		return err
	}
	m, err := c.asic.machine(in.Module.Target)
	if err != nil {
		return err
	}
	checked, err := c.check(cmd.Context(), in.Module, m, opts)
	if err != nil {
		return err
	}
	err = c.out.write(cmd, func(w io.Writer) error {
		if c.out.format != "json" {
			return c.writeText(w, checked)
		}
		kernels, err := analyzedKernels(cmd.Context(), in, m, opts, checked, c.kernel == "")
		if err != nil {
			return err
		}
		return reports.JSON(w, slices.Values(kernels))
	})
	if err != nil {
		return err
	}
	return failedChecks(checked)
}

func (c *crosscheckCommand) options(cmd *cobra.Command) (opts crosscheck.Options, err error) {
	if opts.Run, err = c.launch.options(); err != nil {
		return opts, err
	}
	if opts.Run.Launch == nil && !cmd.Flags().Changed("max-steps") {
		opts.Run.MaxSteps = unlaunchedSteps
	}
	opts.Run.Seed, opts.Resources, opts.Memory = c.seed, c.group.overrides(), c.memory
	if opts.Detail = analysis.FiguresOnly; c.out.format == "json" {
		opts.Detail = analysis.WithRows
	}
	opts.Simulate = func(k *kernel.Kernel, run emu.Options) (*emu.Result, error) { return runKernel(cmd, k, run, true) }
	return opts, nil
}

// check runs the launch's kernel or, with no launch, each kernel and function in turn.
func (c *crosscheckCommand) check(ctx context.Context, module *kernel.Module, m *machines.Machine, opts crosscheck.Options) ([]*crosscheck.Report, error) {
	chosen := kernelsNamed(module, c.kernel)
	if opts.Run.Launch != nil || len(chosen) == 0 {
		k, err := launchedKernel(module, c.kernel, opts.Run.Launch)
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

// analyzedKernels returns the analyses of the checked kernels. With others, it adds
// those that a launch left out, with no checks.
func analyzedKernels(ctx context.Context, in *input, m *machines.Machine, opts crosscheck.Options, checked []*crosscheck.Report, others bool) ([]*analysis.Kernel, error) {
	var kernels []*analysis.Kernel
	for _, r := range checked {
		kernels = append(kernels, r.Kernel)
	}
	if all := kernelsNamed(in.Module, ""); others && len(all) > len(checked) {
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

func failedChecks(checked []*crosscheck.Report) error {
	var names []string
	for _, r := range checked {
		for _, name := range r.Failed() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	return failed("the cross-check failed: %s", strings.Join(names, ", "))
}
