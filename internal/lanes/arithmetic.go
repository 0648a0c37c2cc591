package lanes

import "github.com/gcnca/gcnca/isa"

// assumedPitch stands in for an unknown factor of a lane's part. It is large
// enough that rows share no cache line.
const assumedPitch = 1 << 12

// Shifted right this far or more, a word of an address holds only what the
// lanes of a wave have in common.
const topBitsShift = 24

// compute applies an operation to two values.
func (p *patterns) compute(op operation, signed bool, a, b value) value {
	assumed := a.assumed | b.assumed
	var v value
	switch {
	case a.pattern == noPattern || b.pattern == noPattern:
		return varying(resultBits(op, signed, a, b))
	case a.exact() && b.exact():
		if v = p.each(op, signed, a, b); assumed == 0 {
			return v
		}
	default:
		v = p.inexact(op, signed, a, b)
	}
	v.bits = resultBits(op, signed, a, b)
	v.assumed |= assumed
	return v.normalized()
}

// resultBits returns the bits that a result may have, from those of the operands alone.
func resultBits(op operation, signed bool, a, b value) uint32 {
	x, y := uint64(a.bits), uint64(b.bits)
	zerosA, zerosB := trailingZeros(a.bits), trailingZeros(b.bits)
	negative := signed && (a.bits|b.bits)>>31 != 0
	fixed := b.constant() && b.assumed == 0
	switch {
	case op == opAnd:
		return a.bits & b.bits
	case op == opOr || op == opXor || op == opAdd && x&y == 0:
		return a.bits | b.bits
	case op == opAdd:
		return bitsUpTo(x+y, min(zerosA, zerosB))
	case op == opSub:
		return ^lowBits(min(zerosA, zerosB))
	case op == opMul:
		return bitsUpTo(x*y, zerosA+zerosB)
	case op == opMulHigh && !negative:
		return bitsUpTo(x*y>>32, 0)
	case op == opMin && !negative:
		return bitsUpTo(min(x, y), 0)
	case op == opMin || op == opMax:
		return a.bits | b.bits
	case op == opCountBits:
		return bitsUpTo(wordBits, 0)
	case op == opMulHigh || op == opLeadingZeros || op == opTrailingZeros:
		return allBits
	case fixed:
		return apply(op, false, a.bits, b.offset)
	case op == opShiftRight:
		return bitsUpTo(x, 0)
	}
	return allBits
}

// inexact finds the pattern, offset and alignment of a result when both operands have patterns.
func (p *patterns) inexact(op operation, signed bool, a, b value) value {
	switch op {
	case opAdd, opSub:
		return p.sum(op, a, b)
	case opMul:
		return p.product(a, b)
	case opAnd, opOr, opXor:
		return p.bitwise(op, a, b)
	case opShiftLeft:
		if b.constant() {
			return p.product(a, exactly(1<<(b.offset%32)))
		}
		if b.pattern == flat {
			return p.product(a, value{})
		}
	case opShiftRight, opShiftSigned:
		if b.constant() {
			return p.shiftRight(a, uint8(b.offset%32))
		}
	case opSignExtend:
		width := uint8(b.offset)
		if a.bits>>(width-1) == 0 {
			return a
		}
		return p.truncate(a, width-1)
	case opMulHigh:
		if a.pattern != flat || b.pattern != flat {
			return value{assumed: AssumedBits}
		}
	case opMin, opMax:
		// A min or max against a bound that all lanes share is assumed to change no lane.
		if a.pattern == flat {
			a, b = b, a
		}
		if a.pattern != flat && b.pattern == flat {
			return value{pattern: a.pattern, assumed: AssumedBits}
		}
	}
	if a.pattern == flat && b.pattern == flat {
		return value{}
	}
	return varying(resultBits(op, signed, a, b))
}

func (p *patterns) sum(op operation, a, b value) value {
	v := value{pattern: a.pattern, offset: apply(op, false, a.offset, b.offset), align: min(a.align, b.align)}
	switch {
	case b.pattern == flat:
	case a.pattern == flat && op == opAdd:
		v.pattern = b.pattern
	default:
		v.pattern = p.each(op, false, value{pattern: a.pattern}, value{pattern: b.pattern}).pattern
	}
	return v
}

func (p *patterns) product(a, b value) value {
	if b.pattern != flat || a.constant() {
		a, b = b, a
	}
	switch {
	case b.pattern != flat:
		return varying(allBits)
	case a.pattern == flat:
		align := min(a.align+b.zeros(), b.align+a.zeros(), wordBits)
		return value{offset: a.offset * b.offset, align: align}
	case b.align == wordBits:
		v := p.each(opMul, false, value{pattern: a.pattern}, b)
		v.offset, v.align = a.offset*b.offset, min(a.align+b.zeros(), wordBits)
		return v
	case a.assumed&AssumedPitch != 0 || b.zeros() > topBitsShift/2:
		return varying(allBits)
	}
	v := p.each(opMul, false, value{pattern: a.pattern}, exactly(assumedPitch<<b.zeros()))
	return value{pattern: v.pattern, align: b.zeros(), assumed: AssumedPitch}
}

// highAlike reports whether the lanes of v agree in all bits from one on, which must be at most v.align.
func (p *patterns) highAlike(v value, from uint8) bool {
	return from == wordBits || p.each(opShiftRight, false, v, exactly(uint32(from))).pattern == flat
}

// truncate returns v with its bits from width on replaced by a function of themselves.
func (p *patterns) truncate(v value, width uint8) value {
	v.align = min(v.align, width)
	if !p.highAlike(v, v.align) {
		v.assumed |= AssumedBits
	}
	return v
}

func (p *patterns) bitwise(op operation, a, b value) value {
	if a.exact() && !b.exact() {
		a, b = b, a
	}
	known := min(a.align, b.align)
	low := lowBits(known)
	switch {
	case op != opAnd && a.bits&b.bits == 0:
		return p.sum(opAdd, a, b)
	case op == opAnd && b.constant() && a.bits&^b.offset == 0:
		return a
	case op == opAnd && a.bits&b.bits&^low == 0:
		return p.each(opAnd, false, a, p.each(opAnd, false, b, exactly(low)))
	}
	v := p.each(op, false, a, b)
	v.align = known
	untouched := op != opAnd && b.exact() && p.each(opAnd, false, b, exactly(^low)) == exactly(0) ||
		op == opAnd && b.constant() && b.offset|low == allBits
	switch {
	case untouched || p.highAlike(a, known) && p.highAlike(b, known):
		return v
	case op != opAnd && (a.pattern == flat || b.pattern == flat):
		v.assumed = AssumedBits
		return v
	case op != opAnd || !b.constant():
		return varying(allBits)
	case b.offset&(b.offset+1) == 0 && p.each(opAnd, false, value{pattern: a.pattern}, exactly(^b.offset)).bits == 0 && b.offset >= lowBits(topBitsShift):
		// The mask is wide enough for the pattern, unless the unknown part makes it wrap.
		a.assumed |= AssumedBits
		return a
	}
	v.assumed = AssumedBits
	return v
}

func (p *patterns) shiftRight(a value, count uint8) value {
	if count == 0 {
		return a
	}
	alike := p.highAlike(a, a.align)
	if count >= a.align && alike {
		return value{}
	}
	if count >= topBitsShift && !alike {
		return value{assumed: AssumedBits}
	}
	v := p.each(opShiftSigned, false, a, exactly(uint32(count)))
	v.align = min(a.align-min(count, a.align), wordBits-count)
	if !alike || a.guessed() {
		v.assumed = AssumedBits
	}
	return v
}

// pick returns yes in the lanes of s, and no in the others.
func (p *patterns) pick(s laneSet, yes, no value) value {
	v := varying(yes.bits | no.bits)
	switch {
	case s.surely == everyLane:
		v = yes
	case s.never():
		v = no
	case s.uniform || yes.exact() && yes.pattern == no.pattern && yes.offset == no.offset && no.exact():
		v = join(yes, no)
	case s.exact() && yes.exact() && no.exact():
		var lanes pattern
		for l := range lanes {
			if lanes[l] = p.lane(no, l); s.surely>>l&1 != 0 {
				lanes[l] = p.lane(yes, l)
			}
		}
		v = p.intern(&lanes)
		v.assumed = yes.assumed | no.assumed
	}
	if v.assumed |= s.assumed; v.assumed != 0 {
		v.bits = yes.bits | no.bits
	}
	return v.normalized()
}

// span returns the least and the most that a lane of v may hold, in the order of ordered.
func (p *patterns) span(v value, l int, signed bool) (least, most uint64) {
	switch {
	case v.exact():
		x := uint64(ordered(p.lane(v, l), signed))
		return x, x
	case signed && v.bits>>31 != 0:
		return 0, uint64(allBits)
	}
	return uint64(ordered(0, signed)), uint64(ordered(v.bits, signed))
}

// compare compares two numbers of one word or two, the high word first.
func (p *patterns) compare(c isa.Condition, signed bool, a, b []value) laneSet {
	s, alike := laneSet{uniform: true}, true
	for _, side := range [...][]value{a, b} {
		for _, v := range side {
			s.uniform = s.uniform && v.uniform()
			s.assumed |= v.assumed & AssumedShape
			alike = alike && (v.pattern == flat || !v.exact())
		}
	}
	unbounded := func(v value) bool { return !v.exact() && v.bits == allBits }
	if (unbounded(a[0]) || unbounded(b[0])) && c != 0 && c != anyOutcome {
		return lanesUnknown(s.uniform)
	}
	if len(a) == 1 && !alike && a[0].exact() && b[0].exact() {
		return lanesExactly(p.holding(c, signed, a[0], b[0])).assuming(s.assumed)
	}
	for l := range isa.Lanes {
		var leastA, mostA, leastB, mostB uint64
		for i := range a {
			least, most := p.span(a[i], l, signed && i == 0)
			leastA, mostA = leastA<<32|least, mostA<<32|most
			least, most = p.span(b[i], l, signed && i == 0)
			leastB, mostB = leastB<<32|least, mostB<<32|most
		}
		possible := outcomeOf(leastA, mostB) | outcomeOf(mostA, leastB)
		if possible == isa.Less|isa.Greater {
			possible = anyOutcome
		}
		lanes := uint64(1) << l
		if alike {
			lanes = everyLane
		}
		if possible&c != 0 {
			s.maybe |= lanes
		}
		if possible&^c == 0 {
			s.surely |= lanes
		}
		if alike {
			break
		}
	}
	s.uniform = s.uniform || s.never() || s.surely == everyLane
	return s
}

// holding returns the lanes in which two exact words stand in a condition.
func (p *patterns) holding(c isa.Condition, signed bool, a, b value) (lanes uint64) {
	x, y := p.all[a.pattern], p.all[b.pattern]
	fromX, fromY := ordered(a.offset, signed), ordered(b.offset, signed)
	for l := range x {
		if c&outcomeOf(uint64(x[l]+fromX), uint64(y[l]+fromY)) != 0 {
			lanes |= 1 << l
		}
	}
	return lanes
}

// carry returns the carry or borrow out of a sum. Where lanes lie a known
// distance from an unknown base, they are taken to carry alike.
func (p *patterns) carry(op operation, a, b value, in laneSet) laneSet {
	assumed := (a.assumed | b.assumed | in.assumed) & AssumedShape
	switch {
	case a.exact() && b.exact() && in.exact():
		var out uint64
		for l := range isa.Lanes {
			x, y, c := uint64(p.lane(a, l)), uint64(p.lane(b, l)), in.surely>>l&1
			if op == opAdd {
				out |= (x + y + c) >> 32 << l
			} else {
				out |= (x - y - c) >> 63 << l
			}
			if a.pattern == flat && b.pattern == flat && in.uniform {
				out = -out
				break
			}
		}
		return lanesExactly(out).assuming(assumed)
	case op == opAdd && uint64(a.bits)+uint64(b.bits)+min(in.maybe, 1) <= uint64(allBits):
		return lanesExactly(0).assuming(assumed)
	case a.pattern == noPattern || b.pattern == noPattern || !in.uniform:
		return lanesUnknown(false)
	case a.uniform() && b.uniform():
		return lanesUnknown(true).assuming(assumed | in.assumed)
	}
	return lanesUnknown(true).assuming(assumed | AssumedBits)
}
