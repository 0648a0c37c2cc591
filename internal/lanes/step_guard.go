package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// guards decide, in a trial, what counters decide in the same way for many trips.
type guards struct {
	guarded bool
	// horizon is the first trip, counted from the trial's, on which a guard may come out otherwise; or never.
	horizon uint64
	first   ref // older nodes do not change from trip to trip
	lines   map[ref]line
}

// A line is a word that is root + first + trip*step, with first and step known in each lane.
type line struct {
	root        ref // an unknown that the loop does not change, if there is one
	first, step value
	ok          bool
}

func (g *guards) startGuards(first ref) { g.horizon, g.first, g.lines = never, first, map[ref]line{} }

func (l *line) moves() bool { return l.step.pattern != flat || l.step.offset != 0 }

// lineOf returns a word as a line, if it is one.
func (s *stepper) lineOf(t *trial, r ref) (line, bool) {
	if l, found := t.lines[r]; found {
		return l, l.ok
	}
	switch v := s.value(r); {
	case v.exact():
		return line{unknown, v, exactly(0), true}, true
	case r < t.first:
		return line{r, exactly(0), exactly(0), r != unknown}, r != unknown
	}
	l := s.computedLine(t, s.nodes[r])
	l.ok = l.ok && l.first.exact() && l.step.exact()
	t.lines[r] = l
	return l, l.ok
}

func (s *stepper) computedLine(t *trial, n node) line {
	if n.op != opAdd && n.op != opSub && n.op != opMul && n.op != opShiftLeft && n.op != opSelect {
		return line{}
	}
	a, okA := s.lineOf(t, n.a)
	b, okB := s.lineOf(t, n.b)
	e, lanes := s.eval, s.lanesOf(n.mask())
	if (n.op == opAdd && b.root != unknown) || (n.op == opMul && b.moves()) {
		a, b = b, a
	}
	switch {
	case !okA || !okB || !lanes.exact():
	case n.op == opSelect:
		return line{a.root, e.pick(lanes, a.first, b.first), e.pick(lanes, a.step, b.step), a.root == b.root}
	case b.root != unknown:
	case n.op == opAdd || n.op == opSub:
		first := e.compute(n.op, false, e.compute(n.op, false, a.first, b.first), e.pick(lanes, exactly(1), exactly(0)))
		return line{a.root, first, e.compute(n.op, false, a.step, b.step), true}
	case a.root == unknown && !b.moves():
		return line{unknown, e.compute(n.op, false, a.first, b.first), e.compute(n.op, false, a.step, b.first), true}
	}
	return line{}
}

// guard decides a compare, a carry or a sign that a counter leaves open as on the trial's first trip, and lowers the horizon to match.
func (s *stepper) guard(r ref) {
	t, n, e := s.trial, s.nodes[r], s.eval
	if r < t.first {
		return
	}
	known := func(r ref) (line, bool) {
		l, ok := s.lineOf(t, r)
		return l, ok && l.root == unknown
	}
	result := e.results[r]
	switch n.op {
	case opShiftSigned, opShiftRight:
		if by := e.word(n.b); result.exact() || !by.constant() || by.offset%32 != 31 {
			return
		}
		if a, ok := known(n.a); ok && s.holdsUntil(isa.Less, true, a, line{first: exactly(0), step: exactly(0)}, everyLane) {
			result.value = e.compute(n.op, false, a.first, exactly(31))
		}
	case opCompare, opCompareWide:
		x, y, highX, highY := n.a, n.b, exactly(0), exactly(0)
		if n.op == opCompareWide {
			x, y, highX, highY = s.nodes[x].a, s.nodes[y].a, e.word(s.nodes[x].b), e.word(s.nodes[y].b)
		}
		if result.lanes.exact() || !highX.exact() || !highY.exact() {
			return
		}
		a, okA := known(x)
		b, okB := known(y)
		if !okA || !okB || !s.holdsUntil(n.condition, n.flag && n.op == opCompare, a, b, s.lanesOf(s.exec).maybe) {
			return
		}
		if result.lanes = e.compare(n.condition, n.flag, []value{a.first}, []value{b.first}); n.op == opCompareWide {
			result.lanes = e.compare(n.condition, n.flag, []value{highX, a.first}, []value{highY, b.first})
		}
	case opCarry:
		sum := s.nodes[n.a]
		if result.lanes.exact() || sum.mask() != noLanes {
			return
		}
		a, okA := known(sum.a)
		b, okB := known(sum.b)
		if sum.op == opAdd && b.moves() {
			a, b = b, a
		}
		left := a // of the compare with b that is true where there is a carry
		if sum.op == opAdd {
			left, _ = known(n.a)
		}
		if okA && okB && s.holdsUntil(isa.Less, false, left, b, everyLane) {
			result.lanes = e.carry(sum.op, a.first, b.first, lanesExactly(0))
		}
	}
	e.results[r] = result
}

// holdsUntil lowers the horizon to the first trip on which a compare of two lines
// changes in some of these lanes, and reports whether that could be found.
func (s *stepper) holdsUntil(c isa.Condition, signed bool, a, b line, lanes uint64) bool {
	e := s.eval
	if b.moves() {
		a, b, c = b, a, mirrored(c)
	}
	if b.moves() {
		return false
	}
	if a.first.pattern == flat && a.step.pattern == flat && b.first.pattern == flat {
		lanes = 1
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros64(lanes)
		x, y, other := uint64(ordered(e.lane(a.first, l), signed)), uint64(ordered(e.lane(b.first, l), signed)), c
		if c&outcomeOf(x, y) != 0 {
			other ^= anyOutcome
		}
		// Where the counter leaps the other outcome's range, that trip is still a safe horizon.
		trip, _ := firstTrip(other, x, uint64(e.lane(a.step, l)), y, wordBits)
		s.trial.horizon = min(s.trial.horizon, trip)
	}
	s.assumed |= (a.first.assumed | a.step.assumed | b.first.assumed) & AssumedShape
	return true
}
