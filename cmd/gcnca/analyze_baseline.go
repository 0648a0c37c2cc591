package main

import (
	"context"
	"errors"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
)

// baselineFlag is analyze's --baseline, with the two versions that --max-regression compares.
type baselineFlag struct {
	path     string
	old, now *compare.Version // nil without the flag
}

func (f *baselineFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "baseline", "", "the saved JSON report that --max-regression counts from, as `FILE`")
}

// load reads the baseline, if there is one.
func (f *baselineFlag) load(ctx context.Context, p *driver.Pipeline, budgets *budgetFlags, opts analysis.Options) (err error) {
	switch {
	case f.path == "" && budgets.MaxRegression == nil:
		return nil
	case f.path == "":
		return errors.New(`--max-regression needs --baseline FILE, a report saved by "gcnca analyze --format json"`)
	case budgets.MaxRegression == nil:
		return errors.New(`--baseline needs --max-regression PERCENT; "gcnca diff" prints the changes`)
	}
	if f.old, err = p.ReadReport(ctx, f.path); err != nil {
		return err
	}
	f.now = &compare.Version{Name: "the input"}
	return driver.SelectSaved(f.old, opts)
}

func (f *baselineFlag) add(result *analysis.Result) {
	if f.now != nil {
		f.now.Add(result.Kernels...)
	}
}

// check holds what was added against the baseline.
func (f *baselineFlag) check(budgets *budgetFlags) error {
	if f.now == nil {
		return nil
	}
	return budgets.CheckBaseline(f.old, f.now)
}
