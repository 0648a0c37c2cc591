package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
)

type analyzeCommand struct {
	asic     machineFlags
	in       inputFlags
	analysis analysisFlags
	launch   runFlags
	budgets  budgetFlags
	baseline baselineFlag
	view     viewFlags
}

func newAnalyzeCommand() *cobra.Command {
	c := &analyzeCommand{}
	cmd := &cobra.Command{
		Use:     "analyze FILE...",
		Aliases: []string{"analyse"},
		Short:   "Cycles, occupancy and bottleneck of each kernel, and what would help",
		Long: `Print the cycles, occupancy and bottleneck of each kernel, why, and what would help.
The report has at most 100 lines for each kernel; --details gives the rest.

A FILE is a listing, an object file, a HIP program or library, machine code or source;
"-" is standard input. Several files, or a folder, give one summary row for each
kernel. A bad file is reported and the rest go on. The status is 1 if a budget breaks,
and 2 if any input is bad.`,
		Example: `  gcnca analyze kernel.s --asic tahiti
  gcnca analyze kernel.s --region .LBB0_1 --trips .LBB0_1=64 --timeline
  gcnca analyze blur.hlsl --entry main --groups 240,135
  gcnca analyze shaders/ --sort cycles --min-waves 4 --fail-on scratch
  gcnca analyze librocblas.so --asic mi300x --kernel '*gemv*' --summary
  gcnca analyze kernel.s --format html -o report.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	cmd.Flags().SortFlags = false
	c.asic.register(cmd)
	c.analysis.register(cmd)
	c.launch.registerForAnalysis(cmd)
	c.view.register(cmd)
	c.budgets.register(cmd)
	c.budgets.registerRegression(cmd)
	c.baseline.register(cmd)
	c.in.register(cmd)
	return cmd
}

func (c *analyzeCommand) run(cmd *cobra.Command, args []string) error {
	ctx, stderr, p := cmd.Context(), cmd.ErrOrStderr(), new(driver.Pipeline)
	files := driver.ListFiles(args...)
	if err := c.view.settle(cmd, files.Many); err != nil {
		return usageError(cmd, err)
	}
	if err := c.view.out.refuseOverwrite(files.Paths); err != nil {
		return err
	}
	if files.Many { // a bad machine is one error, and not one for each file
		if _, err := p.Machine(c.asic.MachineChoice, ""); err != nil {
			return err
		}
	}
	batch := &driver.Batch{Files: files, Settings: c.settings(files.Many)}
	if err := c.baseline.load(ctx, p, &c.budgets, batch.Settings.Analysis); err != nil {
		return err
	}
	bar := newFileProgress(cmd, len(files.Paths), !c.view.streamsToTerminal())
	p.OnKernel = bar.stepKernel
	if c.view.out.format == "sarif" {
		return c.writeSARIF(cmd, p, batch, bar)
	}
	tally := bar.newTally(stderr)
	kernels := c.kernels(p.AnalyzeAll(ctx, batch, tally), bar, stderr)
	checkBaseline := sync.OnceValue(func() error { return c.baseline.check(&c.budgets) })
	page := reports.Page{Notices: func() []reports.Notice {
		_ = checkBaseline() // its error is returned below
		return noticesOf(tally, &c.budgets.Findings)
	}}
	err := c.view.out.write(cmd, func(w io.Writer) error {
		return errors.Join(c.view.render(w, kernels, page), reasonForNoReport(ctx, batch, tally))
	})
	if err != nil {
		return err
	}
	if err := checkBaseline(); err != nil {
		return err
	}
	return statusOfBatch(stderr, files, tally, c.budgets.verdict(stderr))
}

// statusOfBatch ends a command that has written its report. Bad input outranks a broken budget.
func statusOfBatch(stderr io.Writer, files driver.FileList, tally *driver.Tally, broken error) error {
	if tally.Faults == 0 {
		return broken
	}
	if broken != nil {
		printError(stderr, broken)
	}
	return faultsError(files, tally)
}

func (c *analyzeCommand) settings(many bool) driver.Settings {
	s := driver.Settings{Source: c.in.Source, Machine: c.asic.MachineChoice, Run: c.launch.settings(many), Analysis: c.analysis.options()}
	s.MemoryChosen = c.analysis.memory.Changed
	s.Source.Many, s.Analysis.Lenient, s.Analysis.Detail = many, many, c.view.detail()
	s.Analysis.Short, s.WithSourceText = c.view.short, c.view.showsSource()
	if c.view.summary && len(c.budgets.FailOn) == 0 && c.baseline.path == "" { // those read notes and loops
		s.Analysis.Detail |= analysis.SummaryOnly
		if c.view.out.format != "csv" && c.budgets.MaxCycles == nil {
			s.Analysis.Detail |= analysis.Quick
		}
	}
	return s
}

// kernels yields the kernels of the files, and holds them against the budgets. It
// prints their warnings on standard error, for editors and build logs; one that
// breaks a budget is printed later, as an error.
func (c *analyzeCommand) kernels(files iter.Seq[driver.File], bar *fileProgress, stderr io.Writer) iter.Seq[*analysis.Kernel] {
	return func(yield func(*analysis.Kernel) bool) {
		defer bar.wipe()
		for file := range files {
			c.baseline.add(file.Result)
			c.budgets.Check(file.Result.Kernels)
			c.view.arrange(file.Result)
			for _, k := range file.Result.Kernels {
				for _, warning := range c.warnings(k) {
					bar.wipe()
					fmt.Fprintln(stderr, warning)
				}
				if !yield(k) {
					return
				}
			}
		}
	}
}

// warnings gives those of k that go to standard error, with their repeats grouped.
func (c *analyzeCommand) warnings(k *analysis.Kernel) []string {
	warnings := slices.DeleteFunc(slices.Clone(k.Diagnostics), func(d kernel.Diagnostic) bool {
		return d.Severity == kernel.SeverityNote || c.budgets.FailsOn(d) != ""
	})
	if len(warnings) == 0 || c.view.sharesStandardError() {
		return nil
	}
	return reports.Diagnostics(k, warnings)
}

// faultsError ends a command whose faults have been printed. It counts them if there were many files.
func faultsError(files driver.FileList, t *driver.Tally) error {
	exit := &exitError{status: statusBadInput}
	if t.RunFaults > 0 && t.RunFaults == t.Faults {
		exit.status = statusFailed
	}
	if files.Many {
		exit.err = notAnalyzed(t.Faults, max(t.Faults+t.Analyzed, len(files.Paths)))
	}
	return exit
}

func notAnalyzed(faults, inputs int) error {
	return fmt.Errorf("%d of %d inputs could not be analyzed", faults, inputs)
}

// reasonForNoReport is an error if the report would be empty, be cut short, or look
// as if an option had been obeyed.
func reasonForNoReport(ctx context.Context, b *driver.Batch, t *driver.Tally) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case t.Analyzed == 0 && b.NoMatch != nil:
		return fmt.Errorf("no file matches; %w", b.NoMatch)
	case t.Analyzed == 0:
		return faultsError(b.Files, t)
	case len(t.Unmatched) > 0:
		return fmt.Errorf("nothing in any file matches %s", strings.Join(t.Unmatched, ", "))
	}
	return nil
}
