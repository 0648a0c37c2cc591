package lanes

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

const (
	// fewTrips is how many trips cost less to step through than to leap over.
	fewTrips = 8
	// manyTrips is the trip on which a loop with no count is tried, to see whether its end is in reach.
	manyTrips = 72
	// maxDoubtfulTrips is how many trips that data may end are stepped through.
	maxDoubtfulTrips = 64
	// maxLeaps is how often one entry of a loop may leap, and maxDoubtfulLeaps the same if data may end it.
	maxLeaps, maxDoubtfulLeaps = 160, 6
	// farTrips is a horizon that only a counter's wrapping gives. It is no bound on a loop that data may end.
	farTrips = 1 << 30
	// unboundedWeight is how many trips the rest of a loop with no bound counts for.
	unboundedWeight = 16
)

// A visit is one entry of a loop.
type visit struct {
	loop   int
	weight float64
	runs   uint64 // so far
	exits  []arrival
	doubts int // the trips that data may have ended
	leaps  int
}

// stepLoop steps through a loop from the block that the state in the registers is bound for.
func (s *stepper) stepLoop(loop int) {
	v := &visit{loop: loop, weight: s.weight}
	outer, trial := s.frame.waiting, s.trial
	s.frame.waiting, s.trial = nil, nil
	outer = slices.DeleteFunc(outer, func(a arrival) bool {
		enters := a.to >= 0 && s.k.InLoop(a.to, loop)
		if enters {
			s.frame.waiting, v.weight = append(s.frame.waiting, a), v.weight+a.weight
		}
		return enters
	})
	sideEntries := len(s.frame.waiting) > 0
	bounded := s.stepTrips(v)

	exit, live, weight := s.from, s.course, 0.0
	if !bounded {
		v.runs = 0
		c := &s.frame.loops[loop]
		c.unbounded = c.unbounded || !s.muted
	}
	if s.to == ended && len(v.exits) > 0 {
		exit = v.exits[len(v.exits)-1].from
	}
	if exit == kernel.None || s.k.Blocks[exit].Loop != loop {
		exit = kernel.None
	}
	s.weight = v.weight
	s.countLoop(loop, v.runs, exit, v.doubts > 0 || sideEntries || len(v.exits) > 0)
	if s.course = live; s.to != ended {
		weight = s.weight
	}
	for i := range v.exits {
		weight += v.exits[i].weight
	}
	for i := range v.exits {
		v.exits[i].weight *= v.weight / weight
	}
	if s.to != ended {
		s.weight *= v.weight / weight
	}
	outer = append(outer, v.exits...)
	s.frame.waiting, s.trial = outer, trial
}

// stepTrips runs a loop to its end, and reports whether its trips have a bound.
func (s *stepper) stepTrips(v *visit) (bounded bool) {
	known := s.frame.known.loops[v.loop].fact.Runs
	start, patience := s.spent, uint64(fewTrips)
	for !s.failed() {
		if s.to == s.k.Loops[v.loop].Header {
			v.runs++
		}
		before, doubts := s.exec, v.doubts
		if !s.trip(v.loop, v) {
			return true
		}
		s.weight = v.weight
		affords := func(trips uint64) bool {
			return float64(trips)*float64(s.spent-start)/float64(v.runs) < float64(s.until-s.spent)
		}
		doubtful := v.doubts > doubts
		switch {
		case doubtful:
			// Lanes that constants take out of the loop, or a short bound, may yet end it.
			if v.doubts < maxDoubtfulTrips && s.row(s.exec).depth <= s.row(before).depth &&
				(s.lanesOf(s.exec).maybe != s.lanesOf(before).maybe || known > v.runs && known <= maxDoubtfulTrips) {
				continue
			}
		case v.runs < patience, affords(max(known, v.runs+1)-v.runs) && (known > 0 || v.runs != manyTrips):
			continue
		}
		switch t := s.tryLeap(v, v.leaps < maxLeaps && (v.doubts == 0 || v.leaps < maxDoubtfulLeaps)); {
		case t == nil:
		case !doubtful && affords(t.horizon):
			patience = v.runs + t.horizon + 2
		case t.horizon == never && v.doubts == 0 && len(t.exits) > 0 && v.runs < maxSteppedRuns:
			patience = maxSteppedRuns // no counter ends it, but constants have decided each trip so far
		case t.horizon == never:
			s.finishUnbounded(v, t)
			return false
		default:
			s.leap(v, t)
			patience = v.runs + 2 // to get past what ended the leap
			known = never
		}
	}
	return false
}

// trip steps from the state in the registers to the loop's header, and reports whether any state gets
// there. If so it is in the registers, and those that have left are among the visit's exits.
func (s *stepper) trip(loop int, v *visit) (again bool) {
	header := s.k.Loops[loop].Header
	weight := s.weight
	if s.to == header {
		s.from = kernel.None
	}
	s.pass(loop)
	again = s.resume(func(c *course) bool { return c.to == header })
	if again && (len(s.frame.waiting) > 0 || s.weight < weight*(1-unlikely/2)) {
		v.doubts++
	}
	v.exits, s.frame.waiting = append(v.exits, s.frame.waiting...), s.frame.waiting[:0]
	return again && !s.failed()
}

// finishUnbounded counts one trip that stands for all the rest, and leaves by its exits.
func (s *stepper) finishUnbounded(v *visit, t *trial) {
	if !s.muted {
		unbounded := s.unbounded
		s.unbounded = true
		s.replay(v, t, never, unboundedWeight)
		s.unbounded = unbounded
	}
	v.exits, s.to = append(v.exits, t.exits...), ended
}

// leap counts the trips up to a trial's horizon, and puts the state after them in the registers.
func (s *stepper) leap(v *visit, t *trial) {
	if !s.muted {
		s.countTrips(v, t)
	}
	if v.runs += t.horizon; t.doubts > 0 {
		v.exits, v.doubts = append(v.exits, t.exits...), v.doubts+1
	}
	s.enter(t, t.horizon)
	s.weight = v.weight
}

// replay counts the trip so many after a trial's first, or with never any trip, as so many trips.
func (s *stepper) replay(v *visit, t *trial, trip uint64, times float64) {
	s.enter(t, trip)
	s.weight = v.weight * times
	s.trip(v.loop, &visit{})
	s.trial = nil
}

// The fewest and the most trips in a sample.
const (
	fewestSamples = 1 << 5
	mostSamples   = 1 << 12
)

// countTrips counts the trips of a leap: by one that stands for them all, or,
// if a single trip decides more than that one, by a sample.
func (s *stepper) countTrips(v *visit, t *trial) {
	before := *s.progress()
	s.muted, s.until = true, 0
	for _, trip := range [...]uint64{0, t.horizon / 2, t.horizon - 1} {
		s.replay(v, t, trip, 1)
	}
	s.muted = false
	if s.gains == before.gains {
		s.replay(v, t, never, float64(t.horizon))
		s.until = before.until
		return
	}
	steps, cost := before.spare*3/4, (s.spent-before.spent)/3+mergeSteps
	if s.leaps > before.leaps {
		cost *= fewTrips // inner loops need samples of their own
	}
	size := min(t.horizon, 1<<(bits.Len(uint(min(max(steps/cost, fewestSamples), mostSamples)))-1))
	sampled := s.sampled
	s.sampled = sampled || size < t.horizon
	trips := newSample(t.horizon, size, uint64(s.leaps))
	for i := range size {
		s.spare = steps / int(size) / 2
		s.until = s.spent + s.spare
		if s.replay(v, t, trips.at(i), float64(t.horizon)/float64(size)); s.failed() {
			break
		}
	}
	s.sampled, s.until, s.spare = sampled, before.until, max(before.spare-(s.spent-before.spent), before.spare/4)
}

type progress struct {
	budget
	gains, leaps int
}

func (s *stepper) progress() *progress { return &progress{s.budget, s.gains, s.leaps} }

// A sample picks trips by striding round a span. The stride is near the span's golden section,
// which spreads the trips evenly, and shares no factor with it. The span is a multiple of
// a large power of two, so that every remainder by a smaller one comes up equally often.
type sample struct{ margin, span, stride, first uint64 }

func newSample(trips, size, seed uint64) sample {
	if size == trips {
		return sample{span: trips, stride: 1}
	}
	unit := min(size, uint64(1)<<bits.Len64(trips/32))
	s := sample{margin: trips % unit / 2, span: trips - trips%unit}
	for s.stride = uint64(float64(s.span)/math.Phi) | 1; gcd(s.stride, s.span) != 1; {
		s.stride += 2
	}
	s.first = seed * 0x9e3779b97f4a7c15 >> 16 % s.span
	return s
}

func (s sample) at(i uint64) uint64 { return s.margin + (s.first+i*s.stride)%s.span }

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
