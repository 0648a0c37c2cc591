package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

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
	memoryFlag(cmd, &c.memory)
	c.asic.register(cmd)
	c.out.register(cmd, "text", "json")
	flags.BoolVar(&c.all, "all", false, "print every failure and note")
	c.in.register(cmd)
	return cmd
}

func (c *crosscheckCommand) run(cmd *cobra.Command, args []string) error {
	ctx, p := cmd.Context(), new(driver.Pipeline)
	opts, err := c.options(cmd, p)
	if err != nil {
		return err
	}
	inputs := []string{args[0], c.launch.Launch}
	if opts.Run.Launch != nil {
		inputs = append(inputs, opts.Run.Launch.Inputs...)
	}
	if err := c.out.refuseOverwrite(inputs); err != nil {
		return err
	}
	in, m, err := p.OpenOn(ctx, args[0], c.in.WithKernel(c.kernel, opts.Run.Launch), c.asic.MachineChoice)
	if err != nil {
		return err
	}
	checked, err := in.Crosscheck(ctx, m, c.kernel, opts)
	if err != nil {
		return err
	}
	err = c.out.write(cmd, func(w io.Writer) error {
		if c.out.format != "json" {
			return toolreport.Crosscheck(w, checked, toolreport.CrosscheckStyle{All: c.all, MadeUpData: c.launch.Launch == ""})
		}
		kernels, err := in.CheckedKernels(ctx, m, opts, checked, c.kernel == "")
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

func (c *crosscheckCommand) options(cmd *cobra.Command, p *driver.Pipeline) (opts crosscheck.Options, err error) {
	if opts.Run, err = p.RunOptions(c.launch.Run); err != nil {
		return opts, err
	}
	if opts.Run.Launch == nil && !cmd.Flags().Changed("max-steps") {
		opts.Run.MaxSteps = unlaunchedSteps
	}
	opts.Run.Seed, opts.Resources, opts.Memory = c.seed, c.group.overrides(), c.memory
	if opts.Detail = analysis.FiguresOnly; c.out.format == "json" {
		opts.Detail = analysis.WithRows
	}
	opts.Simulate = func(k *kernel.Kernel, run emu.Options) (*emu.Result, error) {
		return runWithProgress(cmd.Context(), k, run)
	}
	return opts, nil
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
	return failed(fmt.Errorf("the cross-check failed: %s", strings.Join(names, ", ")))
}
