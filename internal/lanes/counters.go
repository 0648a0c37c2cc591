package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// laneTrips is, for each lane, the first trip on which something holds, or never.
type laneTrips struct {
	trip    [isa.Lanes]uint64
	assumed Assumptions
}

// A linear form is a sum of nodes, each times a factor, modulo 2^32.
type linear struct {
	terms    [8]term
	count    int
	constant uint32
	assumed  Assumptions
	steps    int // nodes expanded so far
	failed   bool
}

type term struct {
	node   ref
	factor uint32
}

// maxExpansions bounds the work, and the recursion, of one linear form.
const maxExpansions = 256

func (f *linear) add(r ref, factor uint32) {
	for i := range f.count {
		if f.terms[i].node == r {
			f.terms[i].factor += factor
			return
		}
	}
	if f.count == len(f.terms) || r == unknown {
		f.failed = true
		return
	}
	f.terms[f.count] = term{r, factor}
	f.count++
}

// expand adds a node times a factor to f, looking through sums and scalings.
func (e *evaluator) expand(f *linear, r ref, factor uint32) {
	n, v := e.nodes[r], e.word(r)
	switch f.steps++; {
	case f.steps > maxExpansions:
		f.failed = true
	case v.constant():
		f.constant, f.assumed = f.constant+v.offset*factor, f.assumed|v.assumed
	case v.exact():
		f.add(r, factor)
	case (n.op == opAdd || n.op == opSub) && n.mask() == noLanes:
		e.expand(f, n.a, factor)
		e.expand(f, n.b, apply(n.op, false, 0, factor))
	case (n.op == opMul || n.op == opShiftLeft) && e.word(n.b).constant():
		f.assumed |= e.word(n.b).assumed
		e.expand(f, n.a, apply(n.op, false, factor, e.word(n.b).offset))
	case n.op == opSelect:
		chosen := e.lanesOf(n.mask())
		switch {
		case chosen.surely == everyLane:
			f.assumed |= chosen.assumed & AssumedShape
			e.expand(f, n.a, factor)
		case chosen.never():
			f.assumed |= chosen.assumed & AssumedShape
			e.expand(f, n.b, factor)
		default:
			f.add(r, factor)
		}
	default:
		f.add(r, factor)
	}
}

// A counter is start + trip*step in each lane.
type counter struct {
	start, step [2]value // the low word and the high one
}

func (e *evaluator) wideLane(v [2]value, lane int) uint64 {
	return uint64(e.lane(v[1], lane))<<32 | uint64(e.lane(v[0], lane))
}

func (c *counter) exact() bool {
	return c.start[0].exact() && c.start[1].exact() && c.step[0].exact() && c.step[1].exact()
}

func (c *counter) assumed() Assumptions {
	return c.start[0].assumed | c.start[1].assumed | c.step[0].assumed | c.step[1].assumed
}

func (c *counter) flat() bool {
	return c.start[0].pattern|c.start[1].pattern|c.step[0].pattern|c.step[1].pattern == flat
}

func (e *evaluator) total(f *linear) value {
	if f.failed {
		return varying(allBits)
	}
	sum := withShapeAssumption(exactly(f.constant), f.assumed)
	for _, t := range f.terms[:f.count] {
		if t.factor != 0 {
			sum = e.compute(opAdd, false, sum, e.compute(opMul, false, e.word(t.node), exactly(t.factor)))
		}
	}
	return sum
}

// counterOf returns the word r, less the word minus unless that is unknown, as a counter of a loop.
func (e *evaluator) counterOf(l *loopShape, r, minus ref) counter {
	var whole, start, step linear
	e.expand(&whole, r, 1)
	if minus != unknown {
		e.expand(&whole, minus, allBits)
	}
	start.constant, start.assumed, start.failed = whole.constant, whole.assumed, whole.failed
	for _, t := range whole.terms[:whole.count] {
		if !e.isPhiOf(l, t.node) || e.word(t.node).exact() {
			start.add(t.node, t.factor)
			continue
		}
		e.expand(&start, e.nodes[t.node].a, t.factor)
		// Each phi must move by a fixed step of its own.
		var own linear
		e.expand(&own, e.nodes[t.node].b, t.factor)
		own.add(t.node, -t.factor)
		step.failed = step.failed || !e.total(&own).exact()
		e.expand(&step, e.nodes[t.node].b, t.factor)
		step.add(t.node, -t.factor)
	}
	return counter{[2]value{e.total(&start), exactly(0)}, [2]value{e.total(&step), exactly(0)}}
}

// wideOffset takes constants off a pair of words that chains of carries have added.
func (e *evaluator) wideOffset(lo, hi ref) (baseLo, baseHi ref, offset uint64, assumed Assumptions) {
	for range maxExpansions {
		low, high := e.nodes[lo], e.nodes[hi]
		if low.op != opAdd && low.op != opSub || high.op != low.op || low.mask() != noLanes {
			break
		}
		if carry, plain, ok := e.literal(high.mask()); !ok || !plain || e.nodes[carry].op != opCarry || e.nodes[carry].a != lo {
			break
		}
		for _, n := range [...]*node{&low, &high} {
			if n.op == opAdd && e.word(n.a).constant() {
				n.a, n.b = n.b, n.a
			}
		}
		x, y := e.word(low.b), e.word(high.b)
		if !x.constant() || !y.constant() {
			break
		}
		amount := uint64(y.offset)<<32 | uint64(x.offset)
		if low.op == opSub {
			amount = -amount
		}
		lo, hi, offset, assumed = low.a, high.a, offset+amount, assumed|x.assumed|y.assumed
	}
	return lo, hi, offset, assumed
}

// wideCounter returns a 64-bit operand as a counter, and a constant to add to it.
func (e *evaluator) wideCounter(l *loopShape, r ref) (c counter, offset uint64) {
	n := e.nodes[r]
	c = counter{[2]value{e.word(n.a), e.word(n.b)}, [2]value{exactly(0), exactly(0)}}
	if c.exact() {
		return c, 0
	}
	lo, hi, offset, assumed := e.wideOffset(n.a, n.b)
	if !e.isPhiOf(l, lo) || !e.isPhiOf(l, hi) {
		return c, 0
	}
	backLo, backHi, step, alsoAssumed := e.wideOffset(e.nodes[lo].b, e.nodes[hi].b)
	if backLo != lo || backHi != hi {
		return c, 0
	}
	return counter{
		[2]value{e.word(e.nodes[lo].a), e.word(e.nodes[hi].a)},
		[2]value{withShapeAssumption(exactly(uint32(step)), assumed|alsoAssumed), exactly(uint32(step >> 32))},
	}, offset
}

// solveCompare finds, for some lanes, the first trip on which a compare comes out as wanted.
func (e *evaluator) solveCompare(l *loopShape, test ref, want bool, lanes uint64, out *laneTrips) bool {
	n := e.nodes[test]
	condition, width := n.condition, 32
	if !want {
		condition ^= anyOutcome
	}
	var a, b counter
	var offsetA, offsetB uint64
	switch {
	case n.op == opCompareFloat && n.flag:
		return false
	case n.op == opCompareFloat:
		return e.solveFloats(l, n, condition, lanes, out)
	case n.op == opCompareWide:
		a, offsetA = e.wideCounter(l, n.a)
		b, offsetB = e.wideCounter(l, n.b)
		width = 64
	case n.op != opCompare || n.b == unknown:
		return false
	case condition == mirrored(condition):
		// An unknown base that both sides share drops out of a test for equality.
		zero := [2]value{exactly(0), exactly(0)}
		a, b = e.counterOf(l, n.a, n.b), counter{zero, zero}
	default:
		a, b = e.counterOf(l, n.a, unknown), e.counterOf(l, n.b, unknown)
	}
	if !a.exact() || !b.exact() {
		return false
	}
	out.assumed = a.assumed() | b.assumed()
	var bias uint64
	if n.flag {
		bias = 1 << (width - 1)
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros64(lanes)
		x, y := e.wideLane(a.start, lane)+offsetA+bias, e.wideLane(b.start, lane)+offsetB+bias
		stepX, stepY, c := e.wideLane(a.step, lane), e.wideLane(b.step, lane), condition
		if stepX == 0 {
			x, y, stepX, stepY, c = y, x, stepY, stepX, mirrored(c)
		}
		trip, ok := firstTrip(c, x, stepX, y, width)
		if !ok || stepY != 0 {
			return false
		}
		if out.trip[lane] = trip; a.flat() && b.flat() {
			for lane := range out.trip {
				out.trip[lane] = trip
			}
			break
		}
	}
	return true
}

// firstTrip returns the least n for which start + n*step stands in a condition to
// limit, as unsigned numbers of a width. It fails if the counter would leap the
// range in which the condition holds.
func firstTrip(c isa.Condition, start, step, limit uint64, width int) (uint64, bool) {
	top := never >> (64 - width)
	start, step, limit = start&top, step&top, limit&top
	switch {
	case c&outcomeOf(start, limit) != 0:
		return 0, true
	case step == 0 || c == 0 || c == isa.Less && limit == 0 || c == isa.Greater && limit == top:
		return never, true
	case c == isa.Less|isa.Greater:
		return 1, true
	case c == isa.Equal:
		zeros, distance := bits.TrailingZeros64(step), (limit-start)&top
		if bits.TrailingZeros64(distance) < zeros {
			return never, true
		}
		n := distance >> zeros * inverse(step>>zeros) & (top >> zeros)
		return n, n != never
	}
	least, most := uint64(0), top
	switch c {
	case isa.Less:
		most = limit - 1
	case isa.Less | isa.Equal:
		most = limit
	case isa.Greater:
		least = limit + 1
	default:
		least = limit
	}
	distance, stride := (least-start)&top, step
	if step > top/2 {
		distance, stride = (start-most)&top, -step&top
	}
	n := (distance-1)/stride + 1
	return n, n != never && c&outcomeOf((start+n*step)&top, limit) != 0
}

// inverse returns the inverse of an odd number modulo 2^64, by Newton's method.
func inverse(odd uint64) uint64 {
	x := odd
	for range 5 {
		x *= 2 - odd*x
	}
	return x
}
