package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/finding"
	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
)

// mostBaselineBytes limits a baseline, at about half a million kernels.
const mostBaselineBytes = 64 << 20

// Options say how a plan is checked.
type Options struct {
	// Update writes the baseline, and so accepts every change since the old one.
	Update bool
	// Advice adds advice to the remarks, which takes longer.
	Advice bool
	Tally  *driver.Tally
	// OnRemark is called once for each different remark on a kernel, as it is found.
	OnRemark func(finding.Finding)
}

// A Result is a finished check.
type Result struct {
	*compare.Check
	Budgets driver.Findings
	// Remarks are the faults of inputs, and the diagnostics and advice that break no budget.
	Remarks []finding.Finding
}

// A checker gathers a Result.
type checker struct {
	*Plan
	Options
	result  *Result
	tallies map[*input]*driver.JobTally
	said    map[string]bool
}

// Check analyzes the builds in parallel, and holds each to its budgets and to the
// baseline. The faults of inputs go to the tally, and the rest go on.
func (plan *Plan) Check(ctx context.Context, pipeline *driver.Pipeline, opts Options) (*Result, error) {
	old, err := plan.readBaseline(opts.Update)
	if err != nil {
		return nil, err
	}
	c := &checker{plan, opts, &Result{Check: compare.NewCheck(plan.Path, plan.Baseline, old)}, map[*input]*driver.JobTally{}, map[string]bool{}}
	for _, in := range plan.inputs {
		c.tallies[in] = &driver.JobTally{Tally: opts.Tally}
	}
	jobs := slices.Clone(plan.Jobs)
	for i := range jobs {
		if !opts.Advice {
			jobs[i].Settings.Analysis.Detail |= analysis.SummaryOnly
		}
	}
	for i, outcome := range pipeline.AnalyzeJobs(ctx, jobs) {
		c.add(&jobs[i], &plan.builds[i], outcome)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.refuseUnusedOptions()
	return c.result, c.finish(ctx)
}

// readBaseline returns nil if there is none, or if it is damaged and about to be written again.
func (plan *Plan) readBaseline(updating bool) (*compare.Baseline, error) {
	if _, replaced := outfile.Replaced(plan.Baseline, plan.Paths()); replaced {
		return nil, plan.errorAt(0, "the baseline %s is also an input, or the project file", plan.Baseline)
	}
	data, err := textfile.ReadFile(plan.Baseline, mostBaselineBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, &kernel.Error{File: plan.Baseline, Cause: textfile.Cause(err), Err: err}
	}
	old, err := compare.ReadBaseline(plan.Baseline, data)
	if updating && errors.Is(err, compare.ErrDamagedBaseline) {
		return nil, nil
	}
	return old, err
}

func (c *checker) add(job *driver.Job, b *build, o *driver.Outcome) {
	if fault := c.tallies[b.input].Add(job, o); fault != nil {
		c.result.Fail(b.name, fault)
	}
	for _, fault := range o.Faults {
		c.result.Remarks = append(c.result.Remarks, finding.OfError(job.Path, fault))
	}
	budgets := b.budgets
	if c.Update || !c.result.Found {
		budgets.MaxRegression = nil
	}
	budgets.Check(driver.Labelled(o.Kernels, job.Label))
	c.result.Add(b.name, driver.Launchable(o.Kernels), func(k *analysis.Kernel, line *compare.LineChange) {
		budgets.CheckLine(line, k, driver.WithLabel(line.Kernel, job.Label))
	})
	c.result.Budgets.Merge(&budgets.Findings)
	for _, k := range o.Kernels {
		for _, f := range finding.OfKernel(k, func(d kernel.Diagnostic) bool { return budgets.FailsOn(d) == "" }) {
			if line := f.Identity(); !c.said[line] {
				c.said[line], c.result.Remarks = true, append(c.result.Remarks, f)
				c.OnRemark(f)
			}
		}
	}
}

func (c *checker) fault(err *kernel.Error) {
	c.Tally.Fault(err)
	c.result.Remarks = append(c.result.Remarks, finding.OfError("", err))
}

// refuseUnusedOptions faults each input with an option that matched nothing, which
// would seem to have been obeyed. A default need match in only one input.
func (c *checker) refuseUnusedOptions() {
	for _, in := range c.inputs {
		t := c.tallies[in]
		if noMatch := t.NoMatch(); noMatch != nil {
			c.fault(c.errorAt(cmp.Or(in.settings["region"].line, in.settings["kernel"].line, in.line), "no file of the input matches: %v", noMatch))
			for _, b := range c.builds {
				if b.input == in {
					c.result.Fail(b.name, noMatch)
				}
			}
		}
		for _, option := range t.UnusedOptions() {
			flag, value, _ := strings.Cut(strings.TrimPrefix(option, "--"), " ")
			name := strings.ReplaceAll(flag, "-", "_")
			if slices.Contains(in.own, name) || in == c.inputs[0] && c.matchesNowhere(option) {
				c.fault(c.errorAt(in.settings[name].line, "%s: nothing in any build matches %s", name, value))
			}
		}
	}
}

func (c *checker) matchesNowhere(option string) bool {
	return !slices.ContainsFunc(c.inputs, func(in *input) bool { return !slices.Contains(c.tallies[in].UnusedOptions(), option) })
}

func (c *checker) finish(ctx context.Context) error {
	r := c.result
	now, differs := r.Finish()
	for _, f := range r.Budgets.All() {
		if f.Severity == kernel.SeverityError {
			r.Broken = append(r.Broken, f.String())
		}
	}
	if c.Update {
		if r.Updated = differs && len(now.Builds) > 0; !r.Updated {
			return nil
		}
		return outfile.Write(ctx, c.Baseline, now.Write)
	}
	gated := slices.IndexFunc(c.builds, func(b build) bool { return b.budgets.MaxRegression != nil })
	if held := len(r.Lines) - r.Count(compare.New) - r.Count(compare.Gone); gated >= 0 && held == 0 && r.Count(compare.New) > 0 {
		why := fmt.Sprintf("no kernel is in %s", c.Baseline)
		if !r.Found {
			why = "there is no baseline"
		}
		fault := c.errorAt(c.builds[gated].input.settings["max_regression"].line, "max_regression has nothing to check: %s", why)
		fault.Suggestion = `"gcnca check --update" writes it`
		c.fault(fault)
	}
	return nil
}
