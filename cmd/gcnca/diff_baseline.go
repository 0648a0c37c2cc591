package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/spf13/cobra"
)

// regressionFlag is --max-regression.
type regressionFlag struct {
	percent *float64
}

func (f *regressionFlag) register(cmd *cobra.Command) {
	cmd.Flags().Func("max-regression", "budget: throughput cycles of each kernel, or of --region, rise by at most `PERCENT`", func(text string) error {
		return limitFlag(&f.percent)(strings.TrimSuffix(text, "%"))
	})
}

// check notes each pair that breaks the budget. A budget with no pair to hold is an error.
func (f *regressionFlag) check(d *compare.Diff, budgets *budgetFlags) error {
	if f.percent == nil {
		return nil
	}
	if len(d.Pairs) == 0 {
		return fmt.Errorf("--max-regression has nothing to check: no kernel of %s matches one of %s by file and name", d.New, d.Old)
	}
	for _, p := range d.Pairs {
		regions := []*compare.RegionPair{p.Headline}
		if p.Headline.Kind != analysis.KernelRegion && slices.Contains(p.Regions, p.Headline) {
			regions = p.Regions[1:] // a name may stand for several
		}
		for _, r := range regions {
			if r.Throughput.Exceeds(*f.percent) {
				budgets.breach(p.New.Listing, p.New.Line, 1, "%s", f.describe(p, r))
			}
		}
	}
	return nil
}

func (f *regressionFlag) describe(p *compare.Pair, r *compare.RegionPair) string {
	name, c := p.New.Name, r.Throughput
	if r.Kind != analysis.KernelRegion {
		name = "region " + r.NewName + " of " + name
	}
	text := fmt.Sprintf("%s went from %s to %s cycles (%+.2f%%), over --max-regression %s",
		name, words.Exact(c.Old), words.Exact(c.New), c.Percent, words.Exact(*f.percent))
	if c.Verdict == compare.Noise {
		text += "; no bound moved, so this may be the scheduler's noise"
	} else if r == p.Headline && len(p.Causes) > 0 {
		text += "; " + p.Causes[0].Message
	}
	for _, warning := range p.Warnings {
		text += "; " + warning.Message
	}
	return text
}

// baselineFlags are analyze's --baseline and --max-regression.
type baselineFlags struct {
	path       string
	regression regressionFlag
	old, now   *compare.Version
}

func (f *baselineFlags) register(cmd *cobra.Command) {
	f.regression.register(cmd)
	cmd.Flags().StringVar(&f.path, "baseline", "", "the saved JSON report that --max-regression counts from, as `FILE`")
}

// load reads the baseline, if there is one.
func (f *baselineFlags) load(ctx context.Context, in *inputFlags, opts analysis.Options) (err error) {
	switch {
	case f.path == "" && f.regression.percent == nil:
		return nil
	case f.path == "":
		return errors.New(`--max-regression needs --baseline FILE, a report saved by "gcnca analyze --format json"`)
	case f.regression.percent == nil:
		return errors.New(`--baseline needs --max-regression PERCENT; "gcnca diff" prints the changes`)
	}
	if f.old, err = in.readReport(ctx, f.path); err != nil {
		return err
	}
	f.now = &compare.Version{Name: "the input"}
	return selectSaved(f.old, opts)
}

func (f *baselineFlags) add(result *analysis.Result) {
	if f.now != nil {
		f.now.Add(result.Kernels...)
	}
}

// check holds what was added against the baseline. It says what the budget did not
// cover, or covered in doubt.
func (f *baselineFlags) check(stderr io.Writer, budgets *budgetFlags) error {
	if f.now == nil {
		return nil
	}
	d := compare.Versions(f.old, f.now)
	if err := f.regression.check(d, budgets); err != nil {
		return err
	}
	const mostNotes = 20
	var notes []string
	for _, k := range d.Added {
		notes = append(notes, fmt.Sprintf("%s:%d:1: note: %s is not in the baseline, so --max-regression does not cover it", k.Listing, k.Line, k.Name))
	}
	for _, p := range d.Pairs {
		for _, w := range p.Warnings {
			if !p.Headline.Throughput.Exceeds(*f.regression.percent) { // else its breach says so
				notes = append(notes, fmt.Sprintf("%s:%d:1: warning: %s, against the baseline: %s", p.New.Listing, p.New.Line, p.New.Name, w.Message))
			}
		}
	}
	if len(notes) > mostNotes {
		notes = append(notes[:mostNotes], fmt.Sprintf("note: and %d more; \"gcnca diff\" lists them", len(notes)-mostNotes))
	}
	for _, note := range notes {
		fmt.Fprintln(stderr, safetext.Line(note))
	}
	return nil
}
