package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

type simulateCommand struct {
	in                    inputFlags
	launch                runFlags
	out                   outputFlags
	asic                  string
	kernel, against, dump string
	againstLaunch         string
	trace                 int
	starter               bool

	pipeline driver.Pipeline
}

func newSimulateCommand() *cobra.Command {
	c := &simulateCommand{}
	cmd := &cobra.Command{
		Use:   "simulate FILE --launch TOML",
		Short: "Run a kernel and check its output",
		Long: `Run a kernel for a whole dispatch, as a launch file describes it, and check each
result that the launch expects. The simulator knows values and no timing.

The exit status is 1 if the run faults or a result differs.`,
		Example: `  gcnca simulate saxpy.s --init -o launch.toml
  gcnca simulate saxpy.s --launch launch.toml --dump results
  gcnca simulate edited.s --launch launch.toml --against saxpy.s
  gcnca simulate wide.cl --launch wide.toml --against saxpy.cl --against-launch launch.toml
  gcnca simulate saxpy.s --launch launch.toml --trace=3`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.in.register(cmd)
	c.launch.register(cmd)
	c.out.register(cmd, "text", "json")
	flags := cmd.Flags()
	flags.VarP((*chipValue)(&c.asic), "asic", "c", "source: compile for the chip or board `NAME`")
	flags.StringVar(&c.kernel, "kernel", "", "the `NAME` of the kernel to run (default: the launch's, or the only one)")
	flags.StringVar(&c.against, "against", "", "also run the version in `OTHER`, and name the first output that differs")
	flags.StringVar(&c.againstLaunch, "against-launch", "", "the launch file `TOML` of the other version (default: that of --launch)")
	flags.StringVar(&c.dump, "dump", "", "write each buffer, image and export to `DIR`/NAME.bin")
	flags.IntVar(&c.trace, "trace", 0, "show the instructions of one `WAVE` of the dispatch, and what they write")
	flags.Lookup("trace").NoOptDefVal = "0"
	flags.BoolVar(&c.starter, "init", false, "write a launch file to start from")
	complete(cmd, "asic", completeMachine)
	complete(cmd, "against-launch", cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt))
	for _, other := range []string{"launch", "against", "against-launch", "dump", "trace", "format"} {
		cmd.MarkFlagsMutuallyExclusive("init", other)
	}
	return cmd
}

// open returns a file and its kernel to run, and prints their warnings.
func (c *simulateCommand) open(cmd *cobra.Command, path string, l *launch.Launch) (*driver.Input, *kernel.Kernel, error) {
	in, _, err := c.pipeline.OpenOn(cmd.Context(), path, c.in.WithKernel(c.kernel, l), driver.MachineChoice{ASIC: c.asic})
	if err != nil {
		return nil, nil, err
	}
	k, err := driver.KernelToRun(in.Module, c.kernel, l)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range slices.Concat(in.Module.Diagnostics, k.Diagnostics) {
		if d.Severity != kernel.SeverityNote {
			place := in.Module.File
			if d.Line > 0 {
				place = fmt.Sprint(place, ":", d.Line)
			}
			fmt.Fprintln(cmd.ErrOrStderr(), safetext.Line(fmt.Sprintf("%s: %s: %s", place, d.Severity, d.Message)))
		}
	}
	return in, k, nil
}

func (c *simulateCommand) run(cmd *cobra.Command, args []string) error {
	path := args[0]
	if c.launch.Launch == "" && !c.starter {
		return errors.New("simulate needs --launch TOML; --init writes a launch file to start from")
	}
	if c.againstLaunch != "" && c.against == "" {
		return errors.New("--against-launch needs --against OTHER")
	}
	if err := c.out.refuseOverwrite([]string{path, c.against, c.launch.Launch, c.againstLaunch}); err != nil {
		return err
	}
	opts, err := c.pipeline.RunOptions(c.launch.Run)
	if err != nil {
		return err
	}
	c.in.Many = c.against != ""
	in, k, err := c.open(cmd, path, opts.Launch)
	if err != nil {
		return err
	}
	if c.starter {
		if in.Compiled != nil && in.Compiled.Kind == compile.OpenCL {
			c.pipeline.FindArguments(cmd.Context(), path, c.asic, c.in.Source, k)
		}
		return c.writeStarter(cmd, k)
	}
	other, err := c.openOther(cmd, opts)
	if err != nil {
		return err
	}
	if waves := opts.Launch.GroupCount() * opts.Launch.WavesPerGroup(); c.trace < 0 || c.trace >= waves {
		return fmt.Errorf("--trace: the launch has the waves 0 to %d, not %d", waves-1, c.trace)
	}
	if err := cmp.Or(c.checkDump(opts.Launch, opts.Launch), c.checkDump(opts.Launch, other.Launch)); err != nil {
		return err
	}
	var s toolreport.Simulation
	err = c.out.write(cmd, func(w io.Writer) error {
		if err := c.runBoth(cmd, w, &s, k, other, opts); err != nil {
			return err
		}
		return s.Write(w, c.out.format)
	})
	return cmp.Or(err, failed(s.Failure()))
}

func (c *simulateCommand) writeStarter(cmd *cobra.Command, k *kernel.Kernel) error {
	starter, stopped := emu.FindStarter(cmd.Context(), k)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if stopped != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), safetext.Line("warning: this launch needs editing before it runs: "+stopped.Error()))
	}
	return c.out.write(cmd, func(w io.Writer) error { starter.Write(w); return nil })
}

// An otherVersion is what --against runs. Without that flag it has no kernel.
type otherVersion struct {
	kernel *kernel.Kernel
	emu.Options
}

func (c *simulateCommand) openOther(cmd *cobra.Command, first emu.Options) (other otherVersion, err error) {
	if other.Options = first; c.against == "" {
		return other, nil
	}
	if c.againstLaunch != "" {
		if other.Launch, err = launch.Load(c.againstLaunch); err != nil {
			return other, err
		}
		if err := first.Launch.Comparable(other.Launch); err != nil {
			return other, err
		}
	}
	if _, other.kernel, err = c.open(cmd, c.against, other.Launch); err != nil {
		return other, err
	}
	if err := other.Launch.Fit(other.kernel); err != nil {
		return other, fmt.Errorf("%w\nnote: this concerns %s, whose own launch --against-launch gives", err, c.against)
	}
	return other, nil
}

// runBoth runs k and then other, if there is one, and fills in s. A trace in text goes straight to w.
func (c *simulateCommand) runBoth(cmd *cobra.Command, w io.Writer, s *toolreport.Simulation, k *kernel.Kernel, other otherVersion, opts emu.Options) error {
	ctx, stop := context.WithCancel(cmd.Context()) // a trace that nobody reads any more ends the run
	defer stop()
	run, traced := runWithProgress, opts
	if cmd.Flags().Changed("trace") {
		if run, traced.Observer = emu.Run, s.KeepTrace(c.trace); c.out.format == "text" {
			traced.Observer = toolreport.TextTrace(w, c.trace, stop)
		}
	}
	result, err := run(ctx, k, traced)
	fault, faulted := errors.AsType[*emu.Fault](err)
	if err != nil && !faulted {
		return err
	}
	if s.Describe(k, opts.Launch, result, fault); faulted {
		return nil
	}
	if other.kernel != nil {
		second, err := runWithProgress(ctx, other.kernel, other.Options)
		fault, faulted := errors.AsType[*emu.Fault](err)
		if err != nil && !faulted {
			return err
		}
		s.CompareWith(other.kernel, result, second, fault)
	}
	return c.writeDump(ctx, result)
}

// checkDump refuses a --dump that would replace one of a launch's inputs.
func (c *simulateCommand) checkDump(dumped, l *launch.Launch) error {
	for _, r := range dumped.Resources {
		if input, replaced := outfile.Replaced(c.dumpPath(r), l.Inputs); c.dump != "" && replaced {
			return fmt.Errorf("--dump would replace %s, which %s reads; choose another folder", input, l.File)
		}
	}
	return nil
}

func (c *simulateCommand) dumpPath(r *launch.Resource) string {
	return filepath.Join(c.dump, r.Name+".bin")
}

func (c *simulateCommand) writeDump(ctx context.Context, result *emu.Result) error {
	if c.dump == "" {
		return nil
	}
	if err := os.MkdirAll(c.dump, 0o777); err != nil {
		return outfile.Error(c.dump, err)
	}
	var files outfile.Set
	defer files.Discard()
	for _, out := range result.Outputs {
		err := files.Add(ctx, c.dumpPath(out.Resource), func(w io.Writer) error {
			_, err := w.Write(out.Got)
			return err
		})
		if err != nil {
			return err
		}
	}
	return files.Commit()
}
