package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

var _ = register(newAnalyzeCommand)

type analyzeCommand struct {
	asic     machineFlags
	in       inputFlags
	analysis analysisFlags
	launch   launchFlags
	budgets  budgetFlags
	baseline baselineFlags
	view     viewFlags
}

func newAnalyzeCommand() *cobra.Command {
	c := &analyzeCommand{}
	cmd := &cobra.Command{
		Use:     "analyze FILE...",
		Aliases: []string{"analyse"},
		Short:   "Cycles, occupancy and bottleneck of each kernel, and what would help",
		Long: `Print the cycles, occupancy and bottleneck of each kernel, why, and what would help.

A FILE is a listing, an object file, machine code or shader source; "-" is standard
input. Several files, or a folder, give one summary row for each kernel. A bad file
is reported and the rest go on. The status is 1 if a budget breaks, and 2 if any
input is bad.`,
		Example: `  gcnca analyze kernel.s --asic tahiti
  gcnca analyze kernel.s --region .LBB0_1 --trips .LBB0_1=64 --timeline
  gcnca analyze blur.hlsl --entry main --groups 240,135
  gcnca analyze shaders/ --sort cycles --min-waves 4 --fail-on scratch
  gcnca analyze kernel.s --format html -o report.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().SortFlags = false
	c.asic.register(cmd)
	c.analysis.register(cmd)
	c.launch.register(cmd)
	c.view.register(cmd)
	c.budgets.register(cmd)
	c.baseline.register(cmd)
	c.in.register(cmd)
	return cmd
}

func (c *analyzeCommand) run(cmd *cobra.Command, args []string) error {
	files, many, faults := listFiles(args)
	if err := c.view.settle(cmd, many); err != nil {
		return usageError(cmd, err)
	}
	if err := refuseOverwrite(c.view.out.path, files); err != nil {
		return err
	}
	if many { // a bad machine is one error, and not one for each file
		if _, err := c.asic.machine(""); err != nil {
			return err
		}
	}
	if err := c.baseline.load(cmd.Context(), &c.in, c.analysis.options()); err != nil {
		return err
	}
	c.in.many = many
	b := &batch{analyzeCommand: c, cmd: cmd, files: files, many: many, progress: newFileProgress(nil, len(files))}
	if many && isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" && !c.view.streamsToTerminal() {
		b.progress.w = cmd.ErrOrStderr()
	}
	for _, fault := range faults {
		b.fault(fault)
	}
	err := c.view.out.write(cmd, func(w io.Writer) error {
		return errors.Join(c.view.render(w, b.kernels()), b.err())
	})
	if err != nil {
		return err
	}
	if err := c.baseline.check(cmd.ErrOrStderr(), &c.budgets); err != nil {
		return err
	}
	broken := c.budgets.err()
	if b.faults == 0 {
		return broken
	}
	if broken != nil {
		printError(cmd.ErrOrStderr(), broken)
	}
	return b.faultCount()
}

// A batch is one run of analyze over its files.
type batch struct {
	*analyzeCommand
	cmd      *cobra.Command
	files    []string
	many     bool
	progress *fileProgress

	analyzed, faults int
	lastFault        string
	failedRuns       int // the faults that are runs of --launch, and not bad input
	// noMatch is the first of the files without the kernel or region asked for, and
	// unmatched the options that no file has matched so far.
	noMatch   error
	unmatched []string
}

type fileResult struct {
	result *analysis.Result
	err    error
}

func (b *batch) analyzeFile(ctx context.Context, path string) fileResult {
	in, err := b.in.open(ctx, path, b.asic.asic)
	if err != nil {
		return fileResult{err: err}
	}
	m, err := b.asic.machine(in.Module.Target)
	if err != nil {
		return fileResult{err: err}
	}
	opts := b.analysis.options()
	opts.Lenient, opts.Detail = b.many, b.view.detail()
	if err := b.launch.profile(ctx, in.Module, m, &opts, !b.many); err != nil {
		return fileResult{err: err}
	}
	result, err := analyzeInput(ctx, in, m, opts)
	return fileResult{result, err}
}

// kernels yields the kernels of every good file, and holds them against the budgets.
func (b *batch) kernels() iter.Seq[*analysis.Kernel] {
	return func(yield func(*analysis.Kernel) bool) {
		defer b.progress.wipe()
		for file := range inOrder(b.cmd.Context(), b.files, b.analyzeFile) {
			b.progress.step()
			switch {
			case b.many && errors.Is(file.err, analysis.ErrNoMatch):
				if b.noMatch == nil {
					b.noMatch = file.err
				}
			case file.err != nil:
				b.fault(file.err)
			default:
				b.noteUnmatched(file.result.Unmatched)
				b.analyzed++
				b.baseline.add(file.result)
				b.budgets.check(file.result.Kernels)
				b.view.arrange(file.result)
				for _, k := range file.result.Kernels {
					if b.warn(k); !yield(k) {
						return
					}
				}
			}
		}
	}
}

// noteUnmatched keeps the options that this file too has not matched.
func (b *batch) noteUnmatched(options []string) {
	if b.analyzed == 0 {
		b.unmatched = slices.Clone(options)
	}
	b.unmatched = slices.DeleteFunc(b.unmatched, func(option string) bool { return !slices.Contains(options, option) })
}

// warn prints a kernel's warnings on standard error, for editors and build logs.
// One that breaks a budget is printed later, as an error.
func (b *batch) warn(k *analysis.Kernel) {
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote && b.budgets.failsOn(d) == "" && !b.view.sharesStandardError() {
			b.progress.wipe()
			fmt.Fprintln(b.cmd.ErrOrStderr(), reports.Diagnostic(k, d))
		}
	}
}

// fault reports a bad input at once. A fault of the flags, which every file repeats, shows once.
func (b *batch) fault(err error) {
	if b.faults++; err.Error() != b.lastFault {
		b.progress.wipe()
		printError(b.cmd.ErrOrStderr(), err)
	}
	b.lastFault = err.Error()
	if exit, ok := errors.AsType[*exitError](err); ok && exit.status == statusFailed {
		b.failedRuns++
	}
}

func (b *batch) faultCount() error {
	exit := &exitError{status: statusBadInput}
	if b.failedRuns > 0 && b.failedRuns == b.faults {
		exit.status = statusFailed
	}
	if b.many {
		exit.err = fmt.Errorf("%d of %d inputs could not be analyzed", b.faults, max(b.faults+b.analyzed, len(b.files)))
	}
	return exit
}

// err says why there must be no report: it would be empty, cut short, or look as
// if an option had been obeyed.
func (b *batch) err() error {
	switch {
	case b.cmd.Context().Err() != nil:
		return b.cmd.Context().Err()
	case b.analyzed == 0 && b.noMatch != nil:
		return fmt.Errorf("no file matches; %w", b.noMatch)
	case b.analyzed == 0:
		return b.faultCount()
	case len(b.unmatched) > 0:
		return fmt.Errorf("nothing in any file matches %s", strings.Join(b.unmatched, ", "))
	}
	return nil
}
