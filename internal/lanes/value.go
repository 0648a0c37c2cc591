package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// A value is what is known of a word in the 64 lanes of one wave:
//
//	lane l holds pattern[l] + offset + U, modulo 2^32
//
// where U is an unknown multiple of 2^align that is the same in every lane. A
// pattern starts with 0 and is stored once, so adding a constant or a scalar
// touches no lane. With group_id*256 in s0, "v_or_b32 v0, s0, v0" gives the
// pattern 0, 1, 2... with an align of 8.
//
// A value with assumptions other than AssumedShape is a guess. It may become an
// address, which then carries them, but it never decides a branch.
type value struct {
	pattern patternID
	offset  uint32 // below 2^align
	bits    uint32 // no lane has a bit outside these, even in a guess
	align   uint8  // 32 if there is no U
	assumed Assumptions
}

const (
	allBits  = ^uint32(0)
	wordBits = 32
)

type patternID int32

const (
	flat      patternID = 0 // every lane alike
	noPattern patternID = -1
)

type pattern [isa.Lanes]uint32

func exactly(c uint32) value          { return value{offset: c, bits: c, align: wordBits} }
func varying(bits uint32) value       { return value{pattern: noPattern, bits: bits} }
func uniformWithin(bits uint32) value { return value{bits: bits, align: trailingZeros(bits)} }

func (v value) guessed() bool  { return v.assumed&^AssumedShape != 0 }
func (v value) exact() bool    { return v.align == wordBits && v.pattern != noPattern && !v.guessed() }
func (v value) uniform() bool  { return v.pattern == flat && !v.guessed() }
func (v value) constant() bool { return v.pattern == flat && v.exact() }

// zeros returns how many low bits are 0 in a value with a flat pattern.
func (v value) zeros() uint8 { return min(v.align, trailingZeros(v.offset)) }

// normalized brings a value into its one normal form.
func (v value) normalized() value {
	if v.pattern == noPattern {
		return varying(v.bits)
	}
	v.offset &= lowBits(v.align)
	return v
}

func trailingZeros(x uint32) uint8 { return uint8(bits.TrailingZeros32(x)) }
func lowBits(count uint8) uint32   { return 1<<count - 1 }

// bitsUpTo returns the bits of any multiple of 2^zeros that is at most limit.
func bitsUpTo(limit uint64, zeros uint8) uint32 {
	return uint32(1<<min(bits.Len64(limit), wordBits)-uint64(1)) &^ lowBits(zeros)
}

// patterns interns the lane patterns of a kernel.
type patterns struct {
	all    []*pattern
	byHash map[uint64]patternID
	// memo holds the results of lane-by-lane work, which unrolled code and repeated passes ask for again.
	memo [512]struct {
		key    laneWork
		result value
	}
}

type laneWork struct {
	op     operation
	flag   bool
	a, b   patternID
	ao, bo uint32
}

// maxPatterns bounds memory at 16 MB. Past it, a new pattern is not known.
const maxPatterns = 1 << 16

// intern returns the exact value with these lanes.
func (p *patterns) intern(lanes *pattern) value {
	v := value{offset: lanes[0], align: wordBits}
	var relative pattern
	var hash uint64
	for l, x := range lanes {
		v.bits |= x
		relative[l] = x - v.offset
		hash = bits.RotateLeft64(hash, 7) + uint64(relative[l])*0x9e3779b97f4a7c15
	}
	for ; ; hash++ {
		id, ok := p.byHash[hash]
		if !ok {
			break
		}
		if *p.all[id] == relative {
			v.pattern = id
			return v
		}
	}
	if len(p.all) == maxPatterns {
		return varying(v.bits)
	}
	v.pattern = patternID(len(p.all))
	stored := relative
	p.all, p.byHash[hash] = append(p.all, &stored), v.pattern
	return v
}

// lane returns a lane of a value that has a pattern, with U taken as zero.
func (p *patterns) lane(v value, l int) uint32 { return p.all[v.pattern][l] + v.offset }

// each applies an operation lane by lane, with both unknowns taken as zero.
func (p *patterns) each(op operation, flag bool, a, b value) value {
	if a.pattern == noPattern || b.pattern == noPattern {
		return varying(allBits)
	}
	if a.pattern == flat && b.pattern == flat {
		return exactly(apply(op, flag, a.offset, b.offset))
	}
	key := laneWork{op, flag, a.pattern, b.pattern, a.offset, b.offset}
	hash := (((uint32(a.pattern)*31+uint32(b.pattern))*127+a.offset)*8191+b.offset)*61 + uint32(op)
	slot := &p.memo[hash*2654435761>>23]
	if slot.key != key {
		var lanes pattern
		x, y := p.all[a.pattern], p.all[b.pattern]
		for l := range lanes {
			lanes[l] = apply(op, flag, x[l]+a.offset, y[l]+b.offset)
		}
		slot.key, slot.result = key, p.intern(&lanes)
	}
	return slot.result
}

// ordered maps a word to one whose unsigned order is the wanted one.
func ordered(x uint32, signed bool) uint32 {
	if signed {
		return x ^ 1<<31
	}
	return x
}

func outcomeOf[T uint64 | float64](x, y T) isa.Condition {
	switch {
	case x < y:
		return isa.Less
	case x > y:
		return isa.Greater
	}
	return isa.Equal
}

// apply computes an operation for one lane.
func apply(op operation, signed bool, x, y uint32) uint32 {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		return x * y
	case opMulHigh:
		if signed {
			return uint32(int64(int32(x)) * int64(int32(y)) >> 32)
		}
		return uint32(uint64(x) * uint64(y) >> 32)
	case opAnd:
		return x & y
	case opOr:
		return x | y
	case opXor:
		return x ^ y
	case opShiftLeft:
		return x << (y % 32)
	case opShiftRight:
		return x >> (y % 32)
	case opShiftSigned:
		return uint32(int32(x) >> (y % 32))
	case opMin, opMax:
		if (ordered(x, signed) < ordered(y, signed)) == (op == opMin) {
			return x
		}
		return y
	case opSignExtend:
		return uint32(int32(x<<(32-y)) >> (32 - y))
	case opReverse:
		return bits.Reverse32(x)
	case opLeadingZeros, opTrailingZeros:
		if x == 0 {
			return allBits
		}
		if op == opLeadingZeros {
			return uint32(bits.LeadingZeros32(x))
		}
		return uint32(bits.TrailingZeros32(x))
	}
	return uint32(bits.OnesCount32(x))
}

// join returns a value that covers both a and b, where all lanes take the same one.
func join(a, b value) value {
	if a.pattern != b.pattern {
		return varying(a.bits | b.bits)
	}
	a.align = min(a.align, b.align, trailingZeros(a.offset-b.offset))
	a.bits |= b.bits
	a.assumed |= b.assumed
	return a.normalized()
}

// A laneSet is what is known of a mask in one wave.
type laneSet struct {
	surely, maybe uint64
	assumed       Assumptions // AssumedBits concerns only uniform
	uniform       bool        // it has every lane or none
	divergent     bool        // it is a verdict on a mask whose lanes may differ
}

const everyLane = ^uint64(0)

func lanesExactly(lanes uint64) laneSet {
	return laneSet{surely: lanes, maybe: lanes, uniform: lanes == 0 || lanes == everyLane}
}

func lanesUnknown(uniform bool) laneSet { return laneSet{maybe: everyLane, uniform: uniform} }

func (s laneSet) exact() bool { return s.surely == s.maybe }
func (s laneSet) never() bool { return s.maybe == 0 }

func (s laneSet) not() laneSet {
	s.surely, s.maybe = ^s.maybe, ^s.surely
	return s
}

func (s laneSet) assuming(a Assumptions) laneSet {
	s.assumed |= a
	return s
}
