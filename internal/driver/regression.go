package driver

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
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
		b.doubts = slices.Insert(b.doubts, 0, d.Old+": warning: "+w.Message)
	}
	for _, p := range d.Pairs {
		regions := []*compare.RegionPair{p.Headline}
		if p.Headline.Kind != analysis.KernelRegion && slices.Contains(p.Regions, p.Headline) {
			regions = p.Regions[1:] // a name may stand for several
		}
		for _, r := range regions {
			b.checkRise(p, r)
		}
	}
	return nil
}

func (b *Budgets) checkRise(p *compare.Pair, r *compare.RegionPair) {
	c, limit := r.Throughput, words.Exact(*b.MaxRegression)
	went := fmt.Sprintf("%s went from %s to %s cycles (%+.2f%%)",
		regionName(p.New.Name, r.NewName, r.Kind), cyclesText(c.Old, r.OldBasis), cyclesText(c.New, r.NewBasis), c.Percent)
	switch {
	case c.Verdict == compare.Added || c.Verdict == compare.Removed:
	case c.Exceeds(*b.MaxRegression):
		text := went + ", over --max-regression " + limit
		if r == p.Headline && len(p.Causes) > 0 {
			text += "; " + p.Causes[0].Message
		}
		for _, warning := range p.Warnings {
			text += "; " + warning.Message
		}
		b.breach(p.New.Listing, p.New.Line, 1, "%s", text)
	case r.OldBasis.AtLeast || r.NewBasis.AtLeast:
		b.doubt(p.New.Listing, p.New.Line, "%s, but a call could not be timed, so --max-regression %s proves nothing", went, limit)
	case r.OldBasis.Method == analysis.Bounded || r.NewBasis.Method == analysis.Bounded:
		b.doubt(p.New.Listing, p.New.Line, "%s, so --max-regression %s holds only by an estimate; --full schedules it", went, limit)
	case c.Percent > *b.MaxRegression:
		b.doubt(p.New.Listing, p.New.Line, "%s, which is over --max-regression %s but within the noise", went, limit)
	}
}

// CheckBaseline notes each kernel of now that breaks MaxRegression, which must be
// set. No diff is printed, so its warnings and its added kernels become doubts.
func (b *Budgets) CheckBaseline(baseline, now *compare.Version) error {
	d := compare.Versions(baseline, now)
	if err := b.CheckRegression(d); err != nil {
		return err
	}
	for _, k := range d.Added {
		b.doubts = append(b.doubts, fmt.Sprintf("%s:%d:1: note: %s is not in the baseline, so --max-regression does not cover it", k.Listing, k.Line, k.Name))
	}
	for _, p := range d.Pairs {
		for _, w := range p.Warnings {
			// A breach gives its warnings, and an untimed call has its doubt already.
			if !p.Headline.Throughput.Exceeds(*b.MaxRegression) && w.Kind != "calls" {
				b.doubt(p.New.Listing, p.New.Line, "%s, against the baseline: %s", p.New.Name, w.Message)
			}
		}
	}
	return nil
}
