package lanes

import "github.com/gcnca/gcnca/isa"

// A pair is the two words of a 64-bit number.
type pair struct{ lo, hi ref }

func (b *builder) sourcePair(in *isa.Inst, i int) pair {
	return pair{b.source(in, i, 0), b.source(in, i, 1)}
}

func (b *builder) writePair(in *isa.Inst, x pair) {
	b.write(in.Dst.Reg, x.lo)
	b.write(in.Dst.Reg+1, x.hi)
	if in.Op.Has(isa.WritesSCC) {
		b.set(isa.SCC, slot(b.compareNode(isa.Less|isa.Greater, false, b.binary(opOr, x.lo, x.hi), b.constant(0))))
	}
}

func (b *builder) isZero(r ref) bool {
	c, known := b.constantOf(r)
	return known && c == 0
}

func (b *builder) sumOfPairs(x, y pair) pair {
	switch {
	case b.isZero(y.lo) && b.isZero(y.hi):
		return x
	case b.isZero(x.lo) && b.isZero(x.hi):
		return y
	}
	sum := b.masked(opAdd, x.lo, y.lo, noLanes)
	carry := b.variable(b.add(node{op: opCarry, uniform: b.nodes[sum].uniform, a: sum, c: int32(allLanes)}))
	return pair{sum, b.masked(opAdd, x.hi, y.hi, carry)}
}

func (b *builder) multiplyWide(in *isa.Inst, isSigned bool) {
	x, y := b.source(in, 0, 0), b.source(in, 1, 0)
	total := b.sumOfPairs(pair{b.binary(opMul, x, y), b.signed(opMulHigh, x, y, isSigned)}, b.sourcePair(in, 2))
	b.clobber(in, unknown)
	b.writePair(in, total)
}

// shiftWide follows a 64-bit shift. A count that is no constant is left to a stepper.
func (b *builder) shiftWide(in *isa.Inst, r rule) bool {
	number, by := 0, 1
	if r.has(swapped) {
		number, by = 1, 0
	}
	count := b.source(in, by, 0)
	if fixed, known := b.constantOf(count); known {
		b.writePair(in, b.shifted(r.op, b.sourcePair(in, number), fixed%64))
		return true
	}
	if b.stepper == nil || !b.stepper.value(count).exact() {
		b.hides = b.hides || b.nodes[count].op != opUnknown
		return false
	}
	x := b.sourcePair(in, number)
	for bit := uint32(1); bit < 64; bit *= 2 {
		set := b.compareWords(isa.Equal, false, b.with(opAnd, count, bit), b.constant(bit))
		moved := b.shifted(r.op, x, bit)
		x = pair{b.selection(set, moved.lo, x.lo), b.selection(set, moved.hi, x.hi)}
	}
	b.writePair(in, x)
	return true
}

// shiftAddWide follows the sum by which CDNA 3 indexes a pointer.
func (b *builder) shiftAddWide(in *isa.Inst) bool {
	const most = 4 // that the chip can shift
	count, known := b.constantOf(b.source(in, 1, 0))
	if known && count <= most {
		b.writePair(in, b.sumOfPairs(b.shifted(opShiftLeft, b.sourcePair(in, 0), count), b.sourcePair(in, 2)))
	}
	return known && count <= most
}

func (b *builder) shifted(op operation, x pair, count uint32) pair {
	switch {
	case count == 0:
		return x
	case op == opShiftLeft && count < 32:
		return pair{b.with(op, x.lo, count), b.funnel(x.hi, x.lo, 32-count)}
	case op == opShiftLeft:
		return pair{b.constant(0), b.with(op, x.lo, count)}
	case count < 32:
		return pair{b.funnel(x.hi, x.lo, count), b.with(op, x.hi, count)}
	case op == opShiftRight:
		return pair{b.with(op, x.hi, count), b.constant(0)}
	}
	return pair{b.with(op, x.hi, count), b.with(op, x.hi, 31)}
}

// extractWide follows the extraction of a constant field of at most a word, by which compilers widen a scalar.
func (b *builder) extractWide(in *isa.Inst, isSigned bool) bool {
	field, known := b.constantOf(b.source(in, 1, 0))
	first, width := field%64, field>>16%128
	if !known || width == 0 || width > wordBits || first+width > 64 {
		return false
	}
	x := pair{b.shifted(opShiftRight, b.sourcePair(in, 0), first).lo, b.constant(0)}
	if width < wordBits {
		x.lo = b.low(x.lo, width, isSigned)
	}
	if isSigned {
		x.hi = b.with(opShiftSigned, x.lo, 31)
	}
	b.writePair(in, x)
	return true
}
