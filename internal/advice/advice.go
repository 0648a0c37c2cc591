// Package advice finds changes that would make a region faster.
//
// No advice comes from a rule of thumb. Each kind, in a file of its own, looks cheaply for
// its sign in the code, and then proposes a changed kernel or launch. A change's bounds
// say the most that it could gain, the best are scheduled, and only a gain that is
// noticeable is reported.
//
// Some changes are exact: they come with the edits that make them in the listing
// (reorder.go). The others are a draft of the code that a compiler would give for an edit
// in source (draft.go), which is right in its costs and not in its registers.
package advice

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// Noticeable is the least share of the cycles that a change must gain to count.
const Noticeable = 0.03

const (
	// worthRedrafting is that share for a draft, whose code is only like the compiler's, and
	// worthRestructuring for one that asks for another layout of data or of work.
	worthRedrafting    = 0.05
	worthRestructuring = 0.10
	worthOnHits        = 0.15 // for an edit of source that gains only where loads hit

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
var kinds = []kind{
	moreWaves{}, fewerConflicts{}, cheaperClass{}, cheaperWaits{}, matrixOverlap{}, earlierLoads{}, coalescing{}, widerLoads{},
	strayDoubles{}, cheaperDivision{}, uniformWork{}, idleLanes{}, moreGroups{}, fewerSpills{},
}

// An offer is what one kind has found.
type offer struct {
	proposals []proposal
	// rivals says that the proposals are ways to one end, of which only the best is reported.
	rivals  bool
	timed   []Advice // what the kind has judged by itself
	notes   []Note
	untimed int
}

func offerOf(proposals ...proposal) (offer, error) { return offer{proposals: proposals}, nil }

// A proposal is a change that is not yet timed.
type proposal struct {
	message string
	at      []int // the instructions that it concerns
	edits   []ListingEdit
	// measure gives the focus with the change, and with memory served from a level.
	measure func(model.Level) *timing.Measure
	load    sched.Load
	// work is how many of the focus's present passes one pass then stands for; 0 for one.
	work float64
	// effort is the share of the cycles by which it must beat a rival that is easier to make.
	effort float64
	// least is the share that it must gain; 0 for Noticeable.
	least float64
	// ofMemory says that it is judged under the cache model, unless the user has chosen a level.
	ofMemory bool
	rebuild  *rebuild // nil unless a compiler's limits can make the change
}

// A Basis is the time by which a change is judged. Its values are the words of reports.
type Basis string

// The bases.
const (
	OfThroughput Basis = "throughput"
	OfExpected   Basis = "expected"
	OfDispatch   Basis = "dispatch"
)

// An Advice is a change, with the focus's throughput after it.
type Advice struct {
	Kind, Message string
	Lines         []int
	Edits         []ListingEdit
	After         timing.Steady
	// ExpectedBefore and ExpectedAfter are the focus's cycles under the cache model.
	ExpectedBefore, ExpectedAfter float64
	GainMicroseconds              float64
	Share                         float64 // that it saves of its Basis
	Basis                         Basis
	Recompiled                    bool

	effort float64
}

func (a *Advice) expectedShare() float64 { return 1 - a.ExpectedAfter/a.ExpectedBefore }

// worth decides between rivals. A gain that cache misses would undo counts for less.
func (a *Advice) worth() float64 { return (a.Share+min(a.Share, a.expectedShare()))/2 - a.effort }

// A Report is the advice for one subject.
type Report struct {
	Advice []Advice // best first
	// Bound says what limits the focus, if there is no advice.
	Bound string
	Notes []Note
	// Untimed counts the changes that were passed over to save time. Each could gain
	// less than those that were timed.
	Untimed int
}

// A candidate is a proposal with the largest share that it could save.
type candidate struct {
	proposal
	kind     string
	rival    bool
	basis    Basis
	before   float64
	measured *timing.Measure // at the level of its basis
	most     float64
	refuted  string // a sentence, if its build did not gain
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
			c := candidate{proposal: p, kind: kind.name(), rival: offer.rivals}
			if err := s.bound(ctx, &c); err != nil {
				return report, err
			}
			if c.most >= c.least {
				candidates = append(candidates, c)
			}
		}
		for _, a := range offer.timed {
			a.Kind = kind.name()
			report.Advice = append(report.Advice, a)
		}
		report.Notes = append(report.Notes, offer.notes...)
		report.Untimed += offer.untimed
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.most, a.most) })
	for i := range candidates {
		if report.Advice, err = s.try(ctx, &candidates[i], report.Advice); err != nil {
			return report, err
		}
	}
	slices.SortStableFunc(report.Advice, func(a, b Advice) int { return cmp.Compare(b.Share, a.Share) })
	if report.Advice = report.Advice[:min(len(report.Advice), mostAdvice)]; len(report.Advice) == 0 {
		report.Bound = s.whatBounds()
		for i := range candidates {
			report.Bound += candidates[i].refuted
		}
	}
	return report, nil
}

// bound measures a candidate on its basis.
func (s *Subject) bound(ctx context.Context, c *candidate) (err error) {
	c.work, c.least = cmp.Or(c.work, 1), cmp.Or(c.least, Noticeable)
	level := s.Level
	if c.basis, c.before = OfThroughput, s.Focus.Cycles; c.ofMemory && level == model.FromL1 {
		c.basis, level = OfExpected, model.Auto
		c.before, err = s.expectedCycles(ctx)
	}
	c.measured = c.measure(level)
	c.most = 1 - c.measured.Bounds(c.load).Cycles/c.work/c.before
	return err
}

// try schedules a candidate, and adds it to the advice if its gain is large enough.
func (s *Subject) try(ctx context.Context, c *candidate, list []Advice) ([]Advice, error) {
	rival := slices.IndexFunc(list, func(a Advice) bool { return c.rival && a.Kind == c.kind })
	isBeaten := func(worth float64) bool { return rival >= 0 && list[rival].worth() >= worth }
	if isBeaten(c.most - c.effort) {
		return list, nil
	}
	a := Advice{Kind: c.kind, Message: c.message, Lines: s.lines(c.at), Edits: c.edits, Basis: c.basis, effort: c.effort}
	judged, err := s.timeChanged(ctx, c, c.measured, c.basis == OfExpected)
	if a.Share = 1 - judged.Cycles/c.before; err != nil || a.Share < c.least || isBeaten(a.Share-c.effort) {
		return list, err
	}
	// Another order of the same instructions shifts a schedule by chance, and bounds do not see it at all.
	if c.edits != nil && (judged.Method == timing.Bounded || a.Share < c.least+math.Hypot(judged.Error, s.Focus.Error)/c.before) {
		return list, nil
	}
	if reaches, err := s.reachesKernel(ctx, c, judged.Cycles); !reaches {
		return list, err
	}
	if err := s.timeOtherBasis(ctx, c, judged, &a); err != nil || a.Share < c.least || s.isUndoneByMisses(&a) || isBeaten(a.worth()) {
		return list, err
	}
	if c.refuted, err = s.recompile(ctx, c, &a); err != nil || c.refuted != "" {
		return list, err
	}
	if rival >= 0 {
		list = slices.Delete(list, rival, rival+1)
	}
	return append(list, a), nil
}

// isUndoneByMisses reports whether the expected misses turn a gain into a loss, or leave
// nothing of one that was too small to ask for an edit of source on the chance of hits.
func (s *Subject) isUndoneByMisses(a *Advice) bool {
	expected := a.expectedShare()
	return s.Level == model.FromL1 && (expected < -Noticeable || s.Language != Assembly && expected < Noticeable && a.Share < worthOnHits)
}

// reachesKernel holds more waves against the whole kernel: those that only repeat the
// focus can lack work that the rest of the kernel would give them.
func (s *Subject) reachesKernel(ctx context.Context, c *candidate, after float64) (bool, error) {
	if c.measured != s.Focus.Measure || s.isWhole() {
		return true, nil
	}
	whole, err := s.throughput(ctx, s.Whole.Measure, c.load, s.Whole.Cycles/s.Whole.Measure.Bounds(s.Load).Cycles)
	expected := min(s.Focus.Passes*(s.Focus.Cycles-after), Noticeable*s.Whole.Cycles)
	return err == nil && s.Whole.Cycles-whole.Cycles >= reachesKernel*expected, err
}

// timeOtherBasis gives advice its figures both at the report's level and under the cache model.
func (s *Subject) timeOtherBasis(ctx context.Context, c *candidate, judged timing.Steady, a *Advice) (err error) {
	a.After, a.ExpectedAfter = judged, judged.Cycles
	if a.ExpectedBefore, err = s.expectedCycles(ctx); err != nil || s.expectedMeasure() == s.Focus.Measure {
		return err
	}
	if c.basis == OfExpected {
		a.After, err = s.timeChanged(ctx, c, c.measure(s.Level), false)
	} else {
		judged, err = s.timeChanged(ctx, c, c.measure(model.Auto), true)
		a.ExpectedAfter = judged.Cycles
	}
	if s.Level != model.FromL1 {
		return err
	}
	a.ExpectedAfter = max(a.ExpectedAfter, a.After.Cycles) // no miss makes code faster
	if expected := a.expectedShare(); c.basis == OfExpected {
		a.Share = expected
	} else {
		a.Message += underMisses(a.Share, expected)
	}
	return err
}

// timeChanged gives the throughput of a candidate's measure, for the work of one present pass.
func (s *Subject) timeChanged(ctx context.Context, c *candidate, changed *timing.Measure, expected bool) (timing.Steady, error) {
	aboveBound := s.Focus.Cycles / s.Focus.Measure.Bounds(s.Load).Cycles
	if expected {
		aboveBound = s.Focus.ExpectedCycles / s.expectedMeasure().Bounds(s.Load).Cycles
	}
	steady, err := s.throughput(ctx, changed, c.load, aboveBound)
	steady.Cycles, steady.Error = steady.Cycles/c.work, steady.Error/c.work
	return steady, err
}

// throughput schedules a measure. Past the budget, the waves are taken to lie as far above
// their bound as they do without the change.
func (s *Subject) throughput(ctx context.Context, m *timing.Measure, load sched.Load, aboveBound float64) (timing.Steady, error) {
	steady, err := m.Throughput(ctx, load, s.Budget)
	if steady.Method == timing.Bounded {
		steady.Cycles *= max(1, aboveBound)
	}
	return steady, err
}
