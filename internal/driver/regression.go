package driver

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/finding"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// CheckRegression notes each pair that breaks MaxRegression. A budget with no pair to hold is an error.
func (b *Budgets) CheckRegression(d *compare.Diff) error {
	if b.MaxRegression == nil {
		return nil
	}
	if len(d.Pairs) == 0 {
		return fmt.Errorf("--max-regression has nothing to check: no kernel of %s matches one of %s by file and name", d.New, d.Old)
	}
	for _, w := range d.Warnings {
		b.doubts = slices.Insert(b.doubts, 0, finding.Finding{
			Rule: finding.MaxRegression, Severity: kernel.SeverityWarning, Message: w.Message, Place: finding.Place{File: d.Old},
		})
	}
	for _, p := range d.Pairs {
		regions := []*compare.RegionPair{p.Headline}
		if p.Headline.Kind != analysis.KernelRegion && slices.Contains(p.Regions, p.Headline) {
			regions = p.Regions[1:] // a name may stand for several
		}
		for _, r := range regions {
			b.checkRise(riseOf(p, r))
		}
	}
	return nil
}

// A rise is a change in time that MaxRegression concerns.
type rise struct {
	compare.Change
	at         finding.Place
	name, unit string
	old, now   compare.Basis
	// remarks are the likeliest cause and the warnings, for the message of a breach.
	remarks      []string
	assumedTrips []string
	workDiffers  bool
}

const (
	inCycles = "cycles"
	inTime   = "µs expected"
)

func riseOf(p *compare.Pair, r *compare.RegionPair) rise {
	c := rise{
		Change: r.Throughput, at: finding.AtKernel(p.New), name: regionName(p.New.Name, r.NewName, r.Kind), unit: inCycles,
		old: r.OldBasis, now: r.NewBasis, assumedTrips: p.AssumedTrips, workDiffers: p.WorkDiffers(),
	}
	if t := p.Time; t != nil {
		c.Change, c.unit, c.old, c.now = t.Microseconds, inTime, t.OldBasis, t.NewBasis
	}
	if cause := p.FirstCause(); r == p.Headline && cause != "" {
		c.remarks = append(c.remarks, cause)
	}
	for _, warning := range p.Warnings {
		c.remarks = append(c.remarks, warning.Message)
	}
	return c
}

func (b *Budgets) checkRise(r rise) {
	limit := words.Exact(*b.MaxRegression)
	went := fmt.Sprintf("%s went from %s to %s %s (%+.2f%%)", r.name, cyclesText(r.Old, r.old), cyclesText(r.New, r.now), r.unit, r.Percent)
	doubt := func(format string, args ...any) {
		b.doubt(finding.MaxRegression, r.at, "%s, %s", went, fmt.Sprintf(format, args...))
	}
	switch {
	case r.Verdict == compare.Added || r.Verdict == compare.Removed:
	case r.Exceeds(*b.MaxRegression):
		text := went + ", over --max-regression " + limit
		for _, remark := range r.remarks {
			text += "; " + remark
		}
		b.breach(finding.MaxRegression, r.at, "%s", text)
	case r.old.AtLeast || r.now.AtLeast:
		doubt("but a call could not be timed, so --max-regression %s proves nothing", limit)
	case r.workDiffers:
		doubt("but for different work, so --max-regression %s proves nothing", limit)
	case r.old.Method == analysis.Bounded || r.now.Method == analysis.Bounded:
		doubt("so --max-regression %s holds only by an estimate; --full schedules it", limit)
	case r.Percent > *b.MaxRegression:
		doubt("which is over --max-regression %s but within the noise", limit)
	case len(r.assumedTrips) > 0:
		doubt("but its code changed, so --max-regression %s holds only with the assumed trips of %s", limit, words.AndMore(r.assumedTrips, 3))
	}
}

// uncovered notes a kernel that has nothing to be held against.
func (b *Budgets) uncovered(at finding.Place, name string) {
	b.doubts = append(b.doubts, finding.Finding{
		Rule: finding.MaxRegression, Severity: kernel.SeverityNote, Place: at,
		Message: name + " is not in the baseline, so --max-regression does not cover it",
	})
}

// CheckBaseline notes each kernel of now that breaks MaxRegression, which must be
// set. No diff is printed, so its warnings and its added kernels become doubts.
func (b *Budgets) CheckBaseline(baseline, now *compare.Version) error {
	d := compare.Versions(baseline, now)
	if err := b.CheckRegression(d); err != nil {
		return err
	}
	for _, k := range d.Added {
		b.uncovered(finding.AtKernel(k), k.Name)
	}
	for _, p := range d.Pairs {
		for _, w := range p.Warnings {
			// A breach gives its warnings, and an untimed call or different work has its doubt already.
			if !p.Judged().Exceeds(*b.MaxRegression) && w.Kind != "calls" && w.Kind != "work" {
				b.doubt(finding.MaxRegression, finding.AtKernel(p.New), "%s, against the baseline: %s", p.New.Name, w.Message)
			}
		}
	}
	return nil
}

// CheckLine notes a line of a project's baseline that breaks MaxRegression, if that is set.
// It is of k, which name stands for in messages.
func (b *Budgets) CheckLine(c *compare.LineChange, k *analysis.Kernel, name string) {
	if b.MaxRegression == nil {
		return
	}
	at := finding.AtRegion(k, k.Headline())
	if c.Old == nil {
		b.uncovered(at, name)
		return
	}
	r := rise{Change: c.Judged, at: at, name: name, unit: inCycles, old: c.Old.Basis(), now: c.New.Basis(), remarks: c.Causes, workDiffers: c.WorkDiffers}
	if c.ByTime {
		r.unit = inTime
	}
	if c.Status == compare.Unchanged { // an estimate of what did not change needs no doubt
		return
	}
	if c.New.AssumedTrips {
		r.assumedTrips = []string{"its loops"}
	}
	b.checkRise(r)
}
