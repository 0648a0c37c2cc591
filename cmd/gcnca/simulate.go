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
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

var _ = register(newSimulateCommand)

type simulateFlags struct {
	in                    inputFlags
	run                   runFlags
	out                   outputFlags
	asic                  string
	kernel, against, dump string
	trace                 int
	starter               bool

	openCL bool // the file last opened was OpenCL C
}

func newSimulateCommand() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate FILE --launch TOML",
		Short: "Run a kernel and check its output",
		Long: `Run a kernel for a whole dispatch, as a launch file describes it, and check each
result that the launch expects. The simulator knows values and no timing.

The exit status is 1 if the run faults or a result differs.`,
		Example: `  gcnca simulate saxpy.s --init -o launch.toml
  gcnca simulate saxpy.s --launch launch.toml --dump results
  gcnca simulate edited.s --launch launch.toml --against saxpy.s
  gcnca simulate saxpy.s --launch launch.toml --trace=3`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.simulate(cmd, args[0]) },
	}
	f.in.register(cmd)
	f.run.register(cmd)
	f.out.register(cmd, "text", "json")
	flags := cmd.Flags()
	flags.VarP((*chipValue)(&f.asic), "asic", "c", "source: compile for the chip or board `NAME`")
	flags.StringVar(&f.kernel, "kernel", "", "the `NAME` of the kernel to run (default: the launch's, or the only one)")
	flags.StringVar(&f.against, "against", "", "also run the version in `OTHER`, and name the first output that differs")
	flags.StringVar(&f.dump, "dump", "", "write each buffer, image and export to `DIR`/NAME.bin")
	flags.IntVar(&f.trace, "trace", 0, "show the instructions of one `WAVE` of the dispatch, and what they write")
	flags.Lookup("trace").NoOptDefVal = "0"
	flags.BoolVar(&f.starter, "init", false, "write a launch file to start from, and run nothing")
	complete(cmd, "asic", completeMachine)
	for _, other := range []string{"launch", "against", "dump", "trace", "format"} {
		cmd.MarkFlagsMutuallyExclusive("init", other)
	}
	return cmd
}

func (f *simulateFlags) open(cmd *cobra.Command, path string, l *launch.Launch) (*kernel.Kernel, error) {
	in, err := f.in.open(cmd.Context(), path, f.asic)
	if err != nil {
		return nil, err
	}
	f.openCL = in.Compiled != nil && in.Compiled.Kind == compile.OpenCL
	k, err := kernelToRun(in.Module, f.kernel, l)
	if err != nil {
		return nil, err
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
	return k, nil
}

func (f *simulateFlags) simulate(cmd *cobra.Command, path string) error {
	if f.run.launch == "" && !f.starter {
		return errors.New("simulate needs --launch TOML; --init writes a launch file to start from")
	}
	if err := refuseOverwrite(f.out.path, []string{path, f.against, f.run.launch}); err != nil {
		return err
	}
	opts, err := f.run.options()
	if err != nil {
		return err
	}
	f.in.many = f.against != ""
	k, err := f.open(cmd, path, opts.Launch)
	if err != nil {
		return err
	}
	if f.starter {
		f.findArguments(cmd.Context(), path, k)
		return f.out.write(cmd, func(w io.Writer) error { launch.WriteStarter(w, k); return nil })
	}
	var other *kernel.Kernel
	if f.against != "" {
		if other, err = f.open(cmd, f.against, opts.Launch); err != nil {
			return err
		}
		if err := opts.Launch.Fit(other); err != nil {
			return fmt.Errorf("%w\nnote: this concerns %s", err, f.against)
		}
	}
	if waves := opts.Launch.GroupCount() * opts.Launch.WavesPerGroup(); f.trace < 0 || f.trace >= waves {
		return fmt.Errorf("--trace: the launch has the waves 0 to %d, not %d", waves-1, f.trace)
	}
	if err := f.checkDump(opts.Launch); err != nil {
		return err
	}
	var s simulation
	err = f.out.write(cmd, func(w io.Writer) error {
		if err := f.runBoth(cmd, w, &s, k, other, opts); err != nil {
			return err
		}
		return s.write(w, f.out.format)
	})
	return cmp.Or(err, s.verdict())
}

// findArguments gives k the arguments of its OpenCL source, if it has one. The
// usual target has no metadata, so this compiles again for one that has. If that
// fails, the starting file has examples in their place.
func (f *simulateFlags) findArguments(ctx context.Context, path string, k *kernel.Kernel) {
	if !f.openCL {
		return
	}
	f.in.isa = ""
	f.in.options.Flags = append(f.in.options.Flags, "--target=amdgcn-amd-amdhsa", "-cl-kernel-arg-info")
	if in, err := f.in.open(ctx, path, f.asic); err == nil {
		if described, err := kernelToRun(in.Module, k.Name, nil); err == nil {
			k.ABI.Args = described.ABI.Args
		}
	}
}

// runBoth fills in s. A trace in text goes straight to w.
func (f *simulateFlags) runBoth(cmd *cobra.Command, w io.Writer, s *simulation, k, other *kernel.Kernel, opts emu.Options) error {
	traced := opts
	if cmd.Flags().Changed("trace") {
		// A trace that nobody reads any more ends the run.
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		defer cmd.SetContext(cmd.Context())
		cmd.SetContext(ctx)
		t := &tracer{wave: f.trace, emit: s.keepStep}
		if f.out.format == "text" {
			t.emit = func(step *tracedStep) {
				if _, err := w.Write(step.text()); err != nil {
					cancel()
				}
			}
		}
		traced.Observer = t
	}
	result, err := runKernel(cmd, k, traced, traced.Observer == nil)
	fault, faulted := errors.AsType[*emu.Fault](err)
	if err != nil && !faulted {
		return err
	}
	if s.describe(k, opts.Launch, result, fault); faulted {
		return nil
	}
	if other != nil {
		second, err := runKernel(cmd, other, opts, true)
		fault, faulted := errors.AsType[*emu.Fault](err)
		if err != nil && !faulted {
			return err
		}
		s.compareWith(other, result, second, fault)
	}
	return f.writeDump(cmd.Context(), result)
}

// checkDump refuses a --dump that would replace one of the launch's own inputs.
func (f *simulateFlags) checkDump(l *launch.Launch) error {
	for _, r := range l.Resources {
		old, err := os.Stat(f.dumpPath(r))
		if f.dump == "" || err != nil {
			continue
		}
		for _, path := range l.Inputs {
			if input, err := os.Stat(path); err == nil && os.SameFile(old, input) {
				return fmt.Errorf("--dump would replace %s, which %s reads; choose another folder", path, l.File)
			}
		}
	}
	return nil
}

func (f *simulateFlags) dumpPath(r *launch.Resource) string {
	return filepath.Join(f.dump, r.Name+".bin")
}

func (f *simulateFlags) writeDump(ctx context.Context, result *emu.Result) error {
	if f.dump == "" {
		return nil
	}
	if err := os.MkdirAll(f.dump, 0o777); err != nil {
		return writeError(f.dump, err)
	}
	var files fileSet
	defer files.discard()
	for _, out := range result.Outputs {
		err := files.add(ctx, f.dumpPath(out.Resource), func(w io.Writer) error {
			_, err := w.Write(out.Got)
			return err
		})
		if err != nil {
			return err
		}
	}
	return files.commit()
}
