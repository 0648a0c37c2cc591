package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// To leap over trips, a stepper needs a state at the loop's header that covers
// them all. It starts from the present one, steps through a trip without counting
// it, and weakens each place that comes back changed: first to a counter with a
// fixed step, then to a value that covers every trip. It repeats that until a trip
// changes nothing. Compares of counters keep the outcome that they have at first,
// up to a horizon (step_guard.go). So a trial proves that the loop goes round
// until the horizon, unless data ends it, and gives the state on any of those trips.

// maxTrialPasses is the pass at which a trial that has not settled makes the stepper give up.
const maxTrialPasses = 24

// A trial is a state at a loop's header, and how the trips from there change it.
type trial struct {
	visit    // of the latest pass
	course   course
	entry    []slot // the registers, and then private memory
	lanes    mask   // EXEC on entry; every lane if the loop may wake some
	nonEmpty mask
	exec     execGuess
	occupied bool // EXEC has a lane at the header
	changes  map[place]*change
	places   []place // the keys of changes, in the order in which they came
	guards
}

// A place is a register, a cell of private memory, or a lane of either that holds a spilled scalar.
type place struct {
	holder int // an index in trial.entry
	lane   int // or whole
}

const whole = -1

type changeKind uint8

const (
	counts   changeKind = iota // it moves by a fixed step
	varies                     // one value covers it
	gathers                    // it is a mask that gathers the lanes that leave
	follows                    // it is a mask that follows EXEC
	anyLanes                   // it is any mask
	lost
)

type change struct {
	kind      changeKind
	first     ref   // its word on entry
	value     value // the step, or what covers it
	widenings int
	idleLost  bool // the lanes that did not enter the loop may change too
}

// flattened lists the registers and private memory, in place of what slots holds.
func (s *stepper) flattened(slots []slot) []slot {
	slots = slices.Grow(slots[:0], isa.NumAllRegs+len(s.private.cells))
	for c := range s.regs {
		slots = append(slots, s.regs[c][:]...)
	}
	return append(slots, s.private.cells...)
}

func (s *stepper) held(holder int) slot {
	if holder < isa.NumAllRegs {
		return s.get(isa.Reg(holder))
	}
	return s.private.cells[holder-isa.NumAllRegs]
}

func (s *stepper) hold(holder int, c slot) {
	if holder < isa.NumAllRegs {
		s.set(isa.Reg(holder), c)
	} else {
		s.private.cells[holder-isa.NumAllRegs] = c
	}
}

// tryLeap makes a trial of the trips from the state in the registers, which it
// leaves there. It gives nil if the next trip is better stepped through.
func (s *stepper) tryLeap(v *visit, guarded bool) *trial {
	s.leaps++
	v.leaps++
	here, muted, until := s.parked(), s.muted, s.until
	s.muted, s.until = true, 0
	t := s.settle(v.loop, guarded)
	if t != nil && guarded && t.doubts > 0 && t.horizon >= farTrips && t.horizon != never {
		s.unpark(&here)
		t = s.settle(v.loop, false)
	}
	s.unpark(&here)
	s.muted, s.until, s.trial = muted, until, nil
	if t != nil && t.horizon < fewTrips/2 {
		return nil
	}
	return t
}

func (s *stepper) settle(loop int, guarded bool) *trial {
	t := &trial{
		course: s.course, entry: s.flattened(nil), lanes: s.exec, nonEmpty: s.nonEmpty, changes: map[place]*change{},
		occupied: s.lanesOf(s.exec).surely != 0 || s.within(s.nonEmpty, s.exec),
	}
	t.guarded = guarded
	var header []slot
	for range maxTrialPasses {
		t.visit = visit{}
		s.enter(t, never)
		header = s.flattened(header)
		exec := s.exec
		if !s.trip(loop, &t.visit) {
			return nil
		}
		s.trial = nil
		if guarded && t.exec == execKept && s.lanesOf(s.exec).maybe != s.lanesOf(exec).maybe && s.row(s.exec).depth <= s.row(exec).depth {
			return nil
		}
		if execChanged := s.reviseExec(t, exec); !s.revise(t, header) && !execChanged {
			return t
		}
	}
	s.giveUp()
	return nil
}

func (s *stepper) reviseExec(t *trial, header mask) (changed bool) {
	switch {
	case !s.within(s.exec, t.lanes) || t.exec == execNarrowed && !s.within(s.exec, header):
		t.exec, t.lanes, t.changes, t.places, changed = execArbitrary, allLanes, map[place]*change{}, nil, true
	case t.exec == execKept && s.exec != header:
		t.exec, changed = execNarrowed, true
	}
	if t.exec != execKept && t.occupied && s.lanesOf(s.exec).surely == 0 && !s.within(s.nonEmpty, s.exec) {
		t.occupied, changed = false, true
	}
	return changed
}

// enter puts in the registers the state so many trips after a trial's first, or with never that of any trip.
func (s *stepper) enter(t *trial, trip uint64) {
	for c := range s.regs {
		s.regs[c] = chunk(t.entry[c*chunkRegs:])
	}
	s.dirty = 1<<numChunks - 1
	s.private.load(t.entry[isa.NumAllRegs:])
	s.set(isa.SCC, 0)
	s.course, s.nonEmpty, s.exec, s.trial = t.course, t.nonEmpty, t.lanes, nil
	s.spent += mergeSteps + len(t.places)
	if t.exec != execKept {
		s.exec = s.and(t.lanes, s.variable(s.add(node{op: opUnknownMask})))
		if s.setMask(isa.ExecLo, s.exec); t.occupied {
			s.nonEmpty = s.exec
		}
	}
	if trip == never {
		t.startGuards(ref(len(s.nodes)))
	}
	for _, at := range t.places {
		s.enterPlace(t, at, trip)
	}
	if trip == never && t.guarded {
		s.trial = t
	}
}

func (s *stepper) enterPlace(t *trial, at place, trip uint64) {
	c := t.changes[at]
	switch {
	case c.kind == lost:
		s.put(at, unknown)
	case c.kind >= gathers:
		m := s.expectedMask(t, at, c.kind)
		if c.kind == anyLanes {
			m = s.variable(s.add(node{op: opUnknownMask}))
		}
		lo, hi := s.halves(m)
		s.put(at, lo)
		s.put(at.next(), hi)
	case at.lane != whole || at.holder < int(isa.V0):
		s.put(at, s.wordOn(t, c, trip))
	default:
		old := t.entry[at.holder]
		if c.idleLost {
			old = 0
		} else if t.exec != execKept {
			old = s.written(old, unknown, t.lanes)
		}
		lanes := s.exec
		if t.exec == execArbitrary {
			lanes = allLanes
		}
		s.hold(at.holder, s.written(old, s.wordOn(t, c, trip), lanes))
	}
}

func (at place) next() place {
	if at.lane == whole {
		return place{at.holder + 1, whole}
	}
	return place{at.holder, at.lane + 1}
}

// put sets a scalar place. For a VGPR, only unknown may be put.
func (s *stepper) put(at place, word ref) {
	if at.lane == whole {
		s.hold(at.holder, slot(word))
	} else if old := s.spillIn(s.held(at.holder)); old != nil {
		lanes := *old
		lanes[at.lane] = word
		s.hold(at.holder, s.newSpill(&lanes))
	}
}

// scalarIn returns a scalar place of a flattened state.
func (s *stepper) scalarIn(state []slot, at place) slot {
	switch holder := slotAt(state, at.holder); {
	case at.lane == whole:
		return holder
	case at.lane < isa.Lanes:
		return slot(s.spillIn(holder)[at.lane])
	}
	return 0
}

func (s *stepper) wordOn(t *trial, c *change, trip uint64) ref {
	switch {
	case c.kind == varies:
		return s.nodeOf(c.value)
	case c.value.constant() && c.value.offset == 0:
		return c.first
	case trip != never:
		return s.binary(opAdd, c.first, s.nodeOf(s.eval.compute(opMul, false, c.value, exactly(uint32(trip)))))
	}
	v := varying(allBits)
	if c.value.pattern == flat {
		v = s.eval.compute(opAdd, false, s.value(c.first), s.eval.compute(opMul, false, uniformWithin(allBits), c.value))
	}
	start, _ := s.lineOf(t, c.first)
	r := s.nodeOf(v)
	t.lines[r] = line{start.root, start.first, c.value, true}
	return r
}

// expectedMask returns what a mask that gathers or follows lanes holds under the present EXEC.
func (s *stepper) expectedMask(t *trial, at place, kind changeKind) mask {
	first := s.pairMask(s.scalarIn(t.entry, at), s.scalarIn(t.entry, at.next()))
	if kind == gathers {
		return s.or(first, s.and(t.lanes, s.exec.not()))
	}
	return s.choose(t.lanes, s.exec, first)
}

// revise weakens what a trip from header has shown to be wrong, and reports whether there is any.
func (s *stepper) revise(t *trial, header []slot) (changed bool) {
	s.afterTrip = s.flattened(s.afterTrip)
	back := s.afterTrip
	for holder := 0; holder < len(t.entry); holder++ {
		at := place{holder, whole}
		switch r := isa.Reg(holder); {
		case t.entry[holder] == 0 || holder < isa.NumAllRegs && (r == isa.SCC || r&^1 == isa.ExecLo):
		case holder < int(isa.V0):
			isPair, wrong := s.reviseScalar(t, at, header, back)
			if changed = changed || wrong; isPair {
				holder++
			}
		case t.changes[at] != nil && t.changes[at].kind == lost:
		case s.spillIn(t.entry[holder]) == nil:
			changed = s.reviseVector(t, at, header[holder], back[holder]) || changed
		case s.spillIn(back[holder]) == nil:
			t.changeAt(at).kind, changed = lost, true
		default:
			for at.lane = 0; at.lane < isa.Lanes; at.lane++ {
				isPair, wrong := s.reviseScalar(t, at, header, back)
				if changed = changed || wrong; isPair {
					at.lane++
				}
			}
		}
	}
	return changed
}

func (t *trial) changeAt(at place) *change {
	if t.changes[at] == nil {
		t.changes[at], t.places = &change{}, append(t.places, at)
	}
	return t.changes[at]
}

func (s *stepper) reviseScalar(t *trial, at place, header, back []slot) (isPair, changed bool) {
	first, last, c := s.scalarIn(t.entry, at), s.scalarIn(back, at), t.changes[at]
	if first == 0 || c == nil && last == s.scalarIn(header, at) {
		return false, false
	}
	firstHigh, lastHigh := s.scalarIn(t.entry, at.next()), s.scalarIn(back, at.next())
	isMask := c != nil && c.kind >= gathers && c.kind != lost
	if isMask || c == nil && firstHigh != 0 && (at.lane != whole || at.holder%2 == 0) && (s.isFormula(first, firstHigh) || s.isFormula(last, lastHigh)) {
		found := s.pairMask(last, lastHigh)
		switch {
		case c == nil && found == s.pairMask(first, firstHigh), c != nil && (c.kind == anyLanes || found == s.expectedMask(t, at, c.kind)):
			return true, false
		case c == nil:
			t.changeAt(at).kind = gathers
			delete(t.changes, at.next())
			t.places = slices.DeleteFunc(t.places, func(p place) bool { return p == at.next() })
		default:
			c.kind++
		}
		return true, true
	}
	if c != nil {
		return false, s.reviseWord(t, c, s.word(last))
	}
	c = &change{first: s.word(first), value: exactly(0)}
	if changed = s.reviseWord(t, c, s.word(last)); changed {
		*t.changeAt(at) = *c
	}
	return false, changed
}

func (s *stepper) reviseVector(t *trial, at place, header, back slot) (changed bool) {
	c, entry := t.changes[at], t.entry[at.holder]
	if c == nil {
		if back == header {
			return false
		}
		c, changed = t.changeAt(at), t.exec != execKept
		c.first, c.value = s.valueIn(entry, t.lanes, s.layers), exactly(0)
	}
	if !c.idleLost && s.under(back, t.lanes) != s.under(entry, t.lanes) {
		c.idleLost, changed = true, true
	}
	lanes := s.exec
	if t.exec == execArbitrary {
		lanes = allLanes
	}
	return s.reviseWord(t, c, s.valueIn(back, lanes, s.layers)) || changed
}

// reviseWord holds a change against the word that a trip brings back.
func (s *stepper) reviseWord(t *trial, c *change, back ref) (changed bool) {
	if c.kind == counts {
		start, _ := s.lineOf(t, c.first)
		if found, ok := s.lineOf(t, back); ok && start.ok && found.root == start.root {
			step := s.eval.compute(opSub, false, found.first, start.first)
			if sameLanes(step, c.value) && sameLanes(found.step, c.value) {
				return false
			}
			if c.widenings++; c.widenings == 1 && step.exact() {
				c.value = step
				return true
			}
		}
		c.kind, c.value, c.widenings, changed = varies, s.value(c.first), 0, true
	}
	v := join(c.value, s.value(back))
	if v.bits != c.value.bits {
		v.bits = ^lowBits(trailingZeros(v.bits))
	}
	if v = v.normalized(); v == c.value {
		return changed
	}
	if c.widenings++; c.widenings >= widenAfter {
		v.align, v.bits = 0, allBits
	}
	c.value = v.normalized()
	return true
}

func sameLanes(a, b value) bool {
	return a.exact() && b.exact() && a.pattern == b.pattern && a.offset == b.offset
}
