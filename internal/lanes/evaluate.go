package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Nodes are evaluated in order, for one wave at a time. An outermost loop is
// passed over until its phis cover every trip, and then once more with each phi
// at its value on entry, which gives the first trip of every loop in the nest.

const (
	// widenAfter is the pass from which a phi that still changes loses its alignment.
	widenAfter = 3
	// maxPasses is the pass at which a nest that has not settled gives up its phis.
	maxPasses = 12
)

// A result is a node's value if it is a word, and its lanes if it is a mask.
type result struct {
	value
	lanes laneSet
}

type evaluator struct {
	*graph
	patterns
	recorder
	k           *kernel.Kernel
	launch      launch
	wave        int
	need        []bool
	results     []result
	settled     []result // of the present nest, on every trip
	nest        ref      // its first node
	open        []ref    // the loops around the node at hand
	laneNumbers value
	incoming    []value // for the phis of the next trip
	// memos holds the lanes of masks; one is good while its epoch is the present one.
	memos []maskMemo
	epoch uint32
	// stepsLeft is how many more nodes may be evaluated to count trips one by one.
	stepsLeft int
	// sawPrivate says that the code may have made a flat pointer to private memory.
	sawPrivate bool
	// onlyCounts says that the loops are wanted, and no probe.
	onlyCounts bool
	// onlyGraph says that no stepper will follow.
	onlyGraph bool
}

type maskMemo struct {
	laneSet
	epoch uint32
}

func (e *evaluator) word(r ref) value { return e.results[r].value }

func (e *evaluator) unreachable(reach ref) bool { return e.results[reach].lanes.never() }

func (e *evaluator) lanesOf(m mask) laneSet {
	if lanes, known := e.leafLanes(m); known {
		return lanesExactly(lanes)
	}
	memo := &e.memos[m>>1]
	if memo.epoch != e.epoch {
		*memo = maskMemo{e.decided(e.row(m).decision), e.epoch}
	}
	if m&1 != 0 {
		return memo.not()
	}
	return memo.laneSet
}

func (e *evaluator) decided(d decision) laneSet {
	v := e.results[d.variable].lanes
	var s laneSet
	switch {
	case v.never():
		s = e.lanesOf(d.no)
	case v.surely == everyLane:
		s = e.lanesOf(d.yes)
	default:
		yes, no := e.lanesOf(d.yes), e.lanesOf(d.no)
		s = laneSet{
			surely:    v.surely&yes.surely | ^v.maybe&no.surely | yes.surely&no.surely,
			maybe:     v.maybe&yes.maybe | ^v.surely&no.maybe,
			assumed:   yes.assumed | no.assumed,
			uniform:   v.uniform && yes.uniform && no.uniform,
			divergent: yes.divergent || no.divergent,
		}
		s.uniform = s.uniform || s.never() || s.surely == everyLane
	}
	s.divergent = s.divergent || v.divergent
	return s.assuming(v.assumed)
}

// runWave evaluates the graph for one wave and records what the probes see.
func (e *evaluator) runWave() {
	e.epoch++
	for r := ref(1); int(r) < len(e.nodes); r++ {
		switch n := &e.nodes[r]; {
		case !e.need[r]:
		case n.op == opLoop:
			e.runNest(int(n.a))
			r = e.loops[n.a].end - 1
		case n.op == opProbe:
			e.record(&e.probes[n.a])
		default:
			e.evaluate(r)
		}
	}
}

func (e *evaluator) runNest(outermost int) {
	first, end := e.loops[outermost].first, e.loops[outermost].end
	for pass := 0; ; pass++ {
		if changed := e.pass(first, end, pass); !changed && pass > 0 || pass == maxPasses {
			break
		}
	}
	e.nest, e.settled = first, append(e.settled[:0], e.results[first:end]...)
	for r := first; r < end; r++ {
		switch n := &e.nodes[r]; n.op {
		case opProbe:
			if e.need[r] {
				e.record(&e.probes[n.a])
			}
		case opLoop:
			e.recordLoop(int(n.a))
		}
	}
	e.runFirstTrips(first, end)
}

// pass evaluates a nest once, and reports whether any phi changed. The first
// pass takes each phi as it enters; later ones add what the last pass brought back.
func (e *evaluator) pass(first, end ref, pass int) (changed bool) {
	e.epoch++
	var again laneSet // whether the loop whose phis are at hand repeats
	for r := first; r < end; r++ {
		switch n := &e.nodes[r]; {
		case !e.need[r]:
		case n.op == opLoop:
			again = e.results[e.loops[n.a].again].lanes
		case n.op != opPhi:
			e.evaluate(r)
		case pass == 0:
			e.results[r].value = e.word(n.a)
		default:
			old := e.word(r)
			v := join(old, e.word(n.a))
			if !again.never() {
				v = join(v, e.word(n.b))
			} else {
				v.assumed |= again.assumed
			}
			if v.bits != old.bits {
				v.bits = ^lowBits(trailingZeros(v.bits))
			}
			if v.normalized() != old && pass >= widenAfter || pass == maxPasses {
				v.align, v.bits = 0, allBits
			}
			if pass == maxPasses {
				v = e.anyValue(n.uniform)
			}
			e.results[r].value = v.normalized()
			changed = changed || v.normalized() != old
		}
	}
	return changed
}

func (e *evaluator) anyValue(uniform bool) value {
	if uniform {
		return uniformWithin(allBits)
	}
	return varying(allBits)
}

// runFirstTrips evaluates the first trip of each loop in a nest. Code after a loop sees its settled values.
func (e *evaluator) runFirstTrips(first, end ref) {
	e.epoch++
	open := e.open[:0]
	for r := first; r <= end; r++ {
		for len(open) > 0 && e.loops[open[len(open)-1]].end == r {
			e.restoreSettled(&e.loops[open[len(open)-1]])
			open = open[:len(open)-1]
		}
		if r == end || !e.need[r] {
			continue
		}
		switch n := &e.nodes[r]; n.op {
		case opLoop:
			open = append(open, n.a)
		case opPhi:
			e.results[r].value = e.word(n.a)
		case opLoopMask:
			e.results[r].lanes = e.lanesOf(e.loops[open[len(open)-1]].entry)
		case opProbe:
			e.recordFirstTrip(&e.probes[n.a])
		default:
			e.evaluate(r)
		}
	}
	e.open = open
}

// nextOwnNode returns the node of l after r, passing over inner loops.
func (g *graph) nextOwnNode(l *loopShape, r ref) ref {
	for r++; r < l.end && g.nodes[r].op == opLoop; {
		r = g.loops[g.nodes[r].a].end
	}
	return r
}

// restoreSettled gives a loop's own nodes back the values that cover every trip.
func (e *evaluator) restoreSettled(l *loopShape) {
	e.epoch++
	for r := e.nextOwnNode(l, l.first); r < l.end; r = e.nextOwnNode(l, r) {
		e.results[r] = e.settled[r-e.nest]
	}
}

func (e *evaluator) evaluate(r ref) {
	n := &e.nodes[r]
	if n.isMask() {
		e.results[r].lanes = e.evaluateMask(n)
		return
	}
	v := e.evaluateWord(n)
	if n.uniform && !v.uniform() {
		v = uniformWithin(v.bits)
	}
	e.results[r].value = v
}

func (e *evaluator) evaluateWord(n *node) value {
	switch n.op {
	case opUnknown:
		return varying(uint32(n.a))
	case opConstant:
		return exactly(uint32(n.a))
	case opLoad:
		return e.load(n)
	case opID, opLane:
		return e.id(n)
	case opWave:
		if e.launch.placed {
			return exactly(uint32(e.wave))
		}
		return uniformWithin(allBits)
	case opOpaque:
		if s := e.operandsUniform(n); s.uniform {
			return value{bits: allBits, assumed: s.assumed}
		}
		return varying(allBits)
	case opHalf:
		s := e.lanesOf(mask(n.a))
		if n.flag {
			s.surely, s.maybe = s.surely>>32, s.maybe>>32
		}
		if v := exactly(uint32(s.maybe)); uint32(s.surely) == v.offset {
			return withShapeAssumption(v, s.assumed)
		}
		return uniformWithin(allBits)
	case opSelect:
		return e.pick(e.lanesOf(n.mask()), e.word(n.a), e.word(n.b))
	case opFirstLane:
		s := e.lanesOf(n.mask())
		if first := bits.TrailingZeros64(s.maybe); s.surely>>first&1 != 0 {
			return withShapeAssumption(e.oneLane(e.word(n.a), first), s.assumed)
		}
		if v := e.word(n.a); v.uniform() && n.flag {
			return v
		}
		return uniformWithin(allBits)
	case opReadLane:
		if lane := e.word(n.b); lane.constant() {
			return withShapeAssumption(e.oneLane(e.word(n.a), int(lane.offset%isa.Lanes)), lane.assumed)
		}
		return uniformWithin(allBits)
	case opSpill:
		return varying(allBits)
	case opFloatAdd, opFloatMul, opReciprocal, opToFloat, opFromFloat:
		return e.float(n)
	}
	v := e.compute(n.op, n.flag, e.word(n.a), e.word(n.b))
	if n.mask() != noLanes {
		v = e.compute(n.op, false, v, e.pick(e.lanesOf(n.mask()), exactly(1), exactly(0)))
	}
	return v
}

// withShapeAssumption marks a value as resting on the group's shape, if assumed says
// so. It then forgets which bits may be set, since those must hold for any shape.
func withShapeAssumption(v value, assumed Assumptions) value {
	if assumed&AssumedShape != 0 {
		v.assumed, v.bits = v.assumed|AssumedShape, allBits
	}
	return v
}

func (e *evaluator) oneLane(v value, lane int) value {
	if v.pattern == noPattern || v.guessed() {
		return uniformWithin(v.bits)
	}
	v.pattern, v.offset = flat, e.lane(v, lane)
	return v.normalized()
}

// operandsUniform tells whether the three operands of an opaque node are the same in every lane.
func (e *evaluator) operandsUniform(n *node) laneSet {
	a, b, c := e.word(n.a), e.word(n.b), e.word(ref(n.c))
	return lanesUnknown(a.uniform() && b.uniform() && c.uniform()).assuming((a.assumed | b.assumed | c.assumed) & AssumedShape)
}

func (e *evaluator) id(n *node) value {
	var lanes pattern
	for l := range lanes {
		if lanes[l] = uint32(l); n.op == opID {
			lanes[l] = e.launch.id(e.wave, l, int(n.a))
		}
	}
	v := e.intern(&lanes)
	switch {
	case n.op != opID || e.launch.stated:
	case n.a == 0:
		v.assumed, v.bits = AssumedShape, idBits
	default:
		v = value{bits: idBits, assumed: assumedRow}
	}
	return v
}

func (e *evaluator) evaluateMask(n *node) laneSet {
	switch n.op {
	case opOpaqueMask:
		return e.operandsUniform(n)
	case opMask:
		return e.lanesOf(n.mask())
	case opPair:
		if lo, hi := e.word(n.a), e.word(n.b); lo.constant() && hi.constant() {
			return lanesExactly(uint64(hi.offset)<<32 | uint64(lo.offset)).assuming(lo.assumed | hi.assumed)
		}
	case opEntryLanes:
		return e.launch.lanes(e.wave)
	case opCarry:
		sum := &e.nodes[n.a]
		return e.carry(sum.op, e.word(sum.a), e.word(sum.b), e.lanesOf(sum.mask()))
	case opCompare:
		return e.compare(n.condition, n.flag, []value{e.word(n.a)}, []value{e.word(n.b)})
	case opCompareFloat:
		return e.compareFloats(n)
	case opCompareWide:
		a, b := &e.nodes[n.a], &e.nodes[n.b]
		return e.compare(n.condition, n.flag, []value{e.word(a.b), e.word(a.a)}, []value{e.word(b.b), e.word(b.a)})
	case opAny:
		tested, among := e.lanesOf(n.mask()), e.lanesOf(mask(n.b))
		s := lanesUnknown(true)
		if tested.never() || tested.surely != 0 {
			s = lanesExactly(-min(tested.surely, 1)).assuming(tested.assumed & AssumedShape)
		}
		s.divergent = !among.uniform || among.assumed&AssumedBits != 0
		return s
	case opEdge, opEither, opCameBy:
		return e.evaluateFlow(n)
	case opUnknownMask:
		s := lanesUnknown(n.uniform)
		s.divergent = n.flag
		return s
	}
	return lanesUnknown(false)
}

// evaluateFlow tells whether a wave can reach an edge or a block. The answer is
// "never", with what that rests on, or else unknown.
func (e *evaluator) evaluateFlow(n *node) laneSet {
	a, b := e.results[n.a].lanes, e.results[n.b].lanes
	switch {
	case n.op == opEdge && a.never():
		return a
	case n.op == opEdge && e.lanesOf(n.mask()).never():
		return lanesExactly(0).assuming(e.lanesOf(n.mask()).assumed & AssumedShape)
	case n.op == opEither && a.never() && b.never():
		return a.assuming(b.assumed)
	case n.op == opCameBy && b.never():
		return b.not()
	case n.op == opCameBy && a.never():
		return a
	}
	return lanesUnknown(true)
}
