// Package advice finds changes that would make a region faster.
//
// No advice comes from a rule of thumb. Each kind, in a file of its own, proposes
// changes that the model can make. A change's bounds say the most that it could gain,
// the best are scheduled, and only a gain that is noticeable is reported.
package advice

import (
	"cmp"
	"context"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/sched"
)

// Noticeable is the least share of the cycles that a change must gain to count.
const Noticeable = 0.03

const (
	mostAdvice = 5
	// reachesKernel is the least part of a region's gain from more waves that the kernel must see too.
	reachesKernel = 0.5
)

// A kind is one sort of change.
type kind interface {
	// name is the stable word for it in reports.
	name() string
	// propose offers the changes of this kind that might speed up the focus.
	propose(ctx context.Context, s *Subject) (offer, error)
}

// kinds lists every kind. Of two changes that promise the same, the earlier kind's comes first.
var kinds = []kind{moreWaves{}, fewerConflicts{}, cheaperClass{}, cheaperWaits{}}

// An offer is what one kind has found.
type offer struct {
	proposals []proposal
	notes     []Note
	untimed   int
}

// A proposal is a change, measured but not yet scheduled.
type proposal struct {
	message string
	lines   []int
	measure *timing.Measure // of the focus with the change
	load    sched.Load
}

// An Advice is a change, with the focus's throughput after it.
type Advice struct {
	Kind, Message string
	Lines         []int
	After         timing.Steady
}

// A Report is the advice for one subject.
type Report struct {
	Advice []Advice // best first
	Notes  []Note
	// Untimed counts the changes that were passed over to save time. Each could gain
	// less than those that were timed.
	Untimed int
}

// A candidate is a proposal with the least that the focus could take after it.
type candidate struct {
	kind     string
	proposal proposal
	bound    float64
}

// Find gathers the proposals of every kind, and keeps those that prove to gain.
func Find(ctx context.Context, s *Subject) (report Report, err error) {
	var candidates []candidate
	for _, kind := range kinds {
		offer, err := kind.propose(ctx, s)
		if err != nil {
			return report, err
		}
		for _, p := range offer.proposals {
			candidates = append(candidates, candidate{kind.name(), p, p.measure.Bounds(p.load).Cycles})
		}
		report.Notes = append(report.Notes, offer.notes...)
		report.Untimed += offer.untimed
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.bound, b.bound) })
	for _, c := range candidates {
		if !s.gains(c.bound) {
			break
		}
		after, gains, err := s.try(ctx, &c.proposal)
		if err != nil {
			return report, err
		}
		if gains {
			report.Advice = append(report.Advice, Advice{c.kind, c.proposal.message, c.proposal.lines, after})
		}
	}
	slices.SortStableFunc(report.Advice, func(a, b Advice) int { return cmp.Compare(a.After.Cycles, b.After.Cycles) })
	report.Advice = report.Advice[:min(len(report.Advice), mostAdvice)]
	return report, nil
}

// try schedules a proposal, and reports whether its gain is noticeable.
func (s *Subject) try(ctx context.Context, p *proposal) (after timing.Steady, gains bool, err error) {
	if after, err = s.throughput(ctx, &s.Focus, p.measure, p.load); err != nil || !s.gains(after.Cycles) {
		return after, false, err
	}
	if p.load == s.Load || s.Focus.Measure == s.Whole.Measure {
		return after, true, nil
	}
	// Waves that only repeat the focus can lack work that the rest of the kernel would give them.
	whole, err := s.throughput(ctx, &s.Whole, s.Whole.Measure, p.load)
	expected := min(s.Focus.Passes*(s.Focus.Cycles-after.Cycles), Noticeable*s.Whole.Cycles)
	return after, s.Whole.Cycles-whole.Cycles >= reachesKernel*expected, err
}

// throughput times a region with other code or another load.
func (s *Subject) throughput(ctx context.Context, r *Region, changed *timing.Measure, load sched.Load) (timing.Steady, error) {
	steady, err := changed.Throughput(ctx, load, s.Budget)
	if steady.Method == timing.Bounded {
		// The waves are taken to fall as far short of the bound as they do without the change.
		steady.Cycles *= max(1, r.Cycles/r.Measure.Bounds(s.Load).Cycles)
	}
	return steady, err
}
