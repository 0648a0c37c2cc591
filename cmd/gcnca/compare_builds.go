package main

// compare --sweep-define: the builds of a source, ranked.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/permute"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/reports"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// buildFlags are --sweep-define, and the flags that may be formulas of its macros.
type buildFlags struct {
	axes []permute.Axis
	// formulas are kept as they were typed, until the macros have values.
	formulas []formula
}

type formula struct{ flag, text string }

// A deferredValue stands in for a flag's value, and keeps what it is set to.
type deferredValue struct {
	pflag.Value
	name     string
	formulas *[]formula
}

func (v *deferredValue) Set(text string) error {
	*v.formulas = append(*v.formulas, formula{v.name, text})
	return nil
}

// register must follow that of the flags which take formulas.
func (f *buildFlags) register(cmd *cobra.Command) {
	cmd.Flags().Func("sweep-define", "build with each value of a macro, as `NAME=A,B,C`, and rank the builds (may be repeated)", func(text string) error {
		axis, err := permute.ParseAxis(text)
		f.axes = append(f.axes, axis)
		return err
	})
	for _, name := range permute.FormulaFlags {
		flag := cmd.Flags().Lookup(name)
		flag.Value = &deferredValue{flag.Value, name, &f.formulas}
	}
}

// settle gives the flags their values, worked out with the defines.
func (f *buildFlags) settle(flags *pflag.FlagSet, defines []string) error {
	for _, typed := range f.formulas {
		flag := flags.Lookup(typed.flag)
		if deferred, ok := flag.Value.(*deferredValue); ok {
			flag.Value = deferred.Value
		}
		value, err := permute.Expand(typed.flag, typed.text, defines)
		if err != nil {
			return fmt.Errorf("--%s: %w", typed.flag, err)
		}
		if err := flags.Set(typed.flag, value); err != nil {
			return err
		}
	}
	return nil
}

// buildSettings returns the settings of one build. It works on a copy of the command's
// flags, in which those that take formulas are still unset.
func (c *compareCommand) buildSettings(own []string, many bool) (driver.Settings, error) {
	f := newSettingFlags()
	f.analysis.chosen, f.launch, f.in, f.asic = c.analysis.chosen, c.launch, c.in, c.asic
	f.in.Compile.Defines = permute.Override(c.in.Compile.Defines, own)
	if err := c.builds.settle(f.FlagSet, f.in.Compile.Defines); err != nil {
		return driver.Settings{}, err
	}
	s := f.Settings()
	s.Source.Many, s.Analysis.Detail = many, c.detail()
	s.WithSourceText = c.out.format == "html"
	s.Analysis.Lenient = true // a label may be in some builds only
	return s, nil
}

// planBuilds lists a job and its build for each file, machine and permutation.
func (c *compareCommand) planBuilds(files driver.FileList, machines []string) (jobs []driver.Job, builds []*compare.Build, err error) {
	if c.sweep.key != "" || c.analysis.chosen.Region != "" {
		return nil, nil, errors.New("--sweep-define ranks whole kernels on fixed machines, so it takes no --sweep or --region")
	}
	permutations, err := permute.Builds(c.builds.axes)
	if err != nil {
		return nil, nil, fmt.Errorf("--sweep-define: %w", err)
	}
	if len(machines)*len(permutations) > mostColumns {
		return nil, nil, fmt.Errorf("a comparison has at most %d builds, counting each machine", mostColumns)
	}
	settings := make([]driver.Settings, len(permutations))
	for i, defines := range permutations {
		if settings[i], err = c.buildSettings(defines, files.Many); err != nil {
			return nil, nil, fmt.Errorf("with %s: %w", (&compare.Build{Defines: defines}).Label(), err)
		}
	}
	if machines == nil {
		machines = []string{""}
	}
	for _, path := range files.Paths {
		for _, machine := range machines {
			for i, defines := range permutations {
				build := &compare.Build{File: path, Defines: defines, Machine: machine}
				job := driver.Job{Path: path, Label: build.Label(), Settings: settings[i]}
				if job.Settings.Machine.ASIC = machine; len(machines) > 1 {
					job.Label += " on " + machine
				}
				jobs, builds = append(jobs, job), append(builds, build)
			}
		}
	}
	return jobs, builds, nil
}

func (c *compareCommand) rankBuilds(cmd *cobra.Command, files driver.FileList, machines []string) error {
	ctx, stderr, p := cmd.Context(), cmd.ErrOrStderr(), new(driver.Pipeline)
	jobs, builds, err := c.planBuilds(files, machines)
	if err != nil {
		return usageError(cmd, err)
	}
	for _, machine := range machines { // a bad machine is one error, and not one for each build
		if _, err := p.LoadMachine(machine, c.asic.Sets); err != nil {
			return err
		}
	}
	if len(jobs) == 0 {
		return errors.Join(files.Faults...)
	}
	bar := newFileProgress(cmd, len(jobs), true)
	defer bar.wipe()
	tally, printNotes := &driver.JobTally{Tally: bar.newTally(stderr)}, notePrinter(stderr, bar)
	p.OnKernel = bar.stepKernel
	for _, fault := range files.Faults {
		tally.Fault(fault)
	}
	for i, o := range p.AnalyzeJobs(ctx, jobs) {
		if fault := tally.Add(&jobs[i], o); fault != nil {
			builds[i].Error = fault.Error()
		}
		printNotes(o)
		builds[i].Kernels = driver.Launchable(o.Kernels)
		c.budgets.Check(driver.Labelled(o.Kernels, jobs[i].Label))
	}
	bar.wipe()
	if err := cmp.Or(ctx.Err(), tally.NoMatch()); err != nil {
		return err
	}
	if unused := tally.UnusedOptions(); len(unused) > 0 {
		return fmt.Errorf("nothing in any build matches %s", strings.Join(unused, ", "))
	}
	if tally.Analyzed == 0 {
		return &exitError{status: statusBadInput}
	}
	rankings := compare.Rank(builds)
	if err := c.out.write(cmd, func(w io.Writer) error {
		return c.renderRankings(w, rankings, pageOf(tally.Tally, &c.budgets.Findings))
	}); err != nil {
		return err
	}
	return statusOfJobs(stderr, tally.Tally, len(rankings.Failed), len(jobs), c.budgets.verdict(stderr))
}

// statusOfJobs ends a command that has written its report. Bad input outranks a broken budget.
func statusOfJobs(stderr io.Writer, t *driver.Tally, failed, jobs int, broken error) error {
	if t.Faults == 0 {
		return broken
	}
	if broken != nil {
		printError(stderr, broken)
	}
	exit := &exitError{status: statusBadInput}
	if t.RunFaults == t.Faults {
		exit.status = statusFailed
	}
	if failed > 0 {
		exit.err = fmt.Errorf("%d of %d builds could not be analyzed", failed, jobs)
	}
	return exit
}

func (c *compareCommand) renderRankings(w io.Writer, all *compare.Rankings, page reports.Page) error {
	style := reports.Style{Colour: c.out.colour(), All: c.all}
	switch c.out.format {
	case "json":
		return toolreport.JSON(w, all)
	case "html":
		return page.Rankings(w, all)
	case "csv":
		return reports.RankingsCSV(w, all)
	case "markdown":
		return reports.RankingsMarkdown(w, all, style)
	}
	return reports.RankingsText(w, all, style)
}

// notePrinter prints how a file was read, each note once however many builds repeat it.
func notePrinter(stderr io.Writer, bar *fileProgress) func(*driver.Outcome) {
	seen := map[string]bool{}
	return func(o *driver.Outcome) {
		for _, d := range o.Notes {
			if line := reports.Diagnostic(o.Kernels[0], d); !seen[line] {
				seen[line] = true
				bar.wipe()
				fmt.Fprintln(stderr, line)
			}
		}
	}
}
