package lanes

import (
	"slices"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/isa"
)

// translate adds an instruction to the graph.
func (b *builder) translate(index int) {
	in := &b.k.Code[index].Inst
	if b.indexing.used {
		if in = b.followIndexing(in); in == nil {
			return
		}
	}
	lo, hi := b.get(isa.ExecLo), b.get(isa.ExecHi)
	r := ruleOf(in)
	compare, compares := in.Op.Compare()
	switch {
	case b.launch.sampling != nil && b.translateSampled(index, in):
	case accessesByLane(in):
		b.access(index, in)
	case in.Space() == isa.SpaceScalar && b.scalarLoad(in):
	case compares:
		b.compare(in, compare)
	case in.Has(isa.Clamp) && b.saturatedSum(*in):
	case r.form == formOpaque || !b.follow(index, in, r):
		b.opaque(index, in)
	}
	if b.get(isa.ExecLo) != lo || b.get(isa.ExecHi) != hi {
		b.formerExec, b.exec = b.exec, b.maskIn(isa.ExecLo)
	}
}

// source returns one dword of a source.
func (b *builder) source(in *isa.Inst, i, dword int) ref {
	src := &in.Src[i]
	if src.Kind != isa.Register {
		bits, _ := in.Constant(i)
		if dword > 0 && src.Kind == isa.Literal && int32(bits) < 0 {
			return b.fresh(true) // sources differ on whether its sign is extended
		}
		return b.constant(uint32(bits >> (32 * dword)))
	}
	switch r := src.Reg + isa.Reg(dword); {
	case src.Reg.IsVector():
		return b.vector(min(r, fileEnd(src.Reg)-1))
	case src.Reg >= isa.SharedBase && src.Reg <= isa.PrivateLimit:
		return b.aperture(src.Reg, dword)
	case src.Reg >= isa.SharedBase:
		return b.fresh(true)
	default:
		return b.scalar(r)
	}
}

func inScalars(src *isa.Operand) bool { return src.Kind == isa.Register && src.Reg < isa.SharedBase }

// sourceSlot is source, but leaves a mask as it is.
func (b *builder) sourceSlot(in *isa.Inst, i, dword int) slot {
	if inScalars(&in.Src[i]) {
		return b.named(in.Src[i].Reg + isa.Reg(dword))
	}
	return slot(b.source(in, i, dword))
}

func (b *builder) sourceMask(in *isa.Inst, i int) mask {
	if in.Src[i].Reg.IsVector() {
		return b.variable(b.add(node{op: opUnknownMask}))
	}
	return b.pairMask(b.sourceSlot(in, i, 0), b.sourceSlot(in, i, 1))
}

// condition returns the mask that a select or a sum takes: SCC, or the third source in the active lanes.
func (b *builder) condition(in *isa.Inst) mask {
	switch {
	case in.Op.Has(isa.ReadsSCC):
		return b.scc()
	case in.Src[2].Kind == isa.NoOperand:
		return noLanes
	}
	if r := in.Src[2].Reg; inScalars(&in.Src[2]) && holdsMask(b.get(r), b.get(r+1)) {
		if n := &b.nodes[b.get(r)]; n.op == opCarry && n.mask() == b.exec {
			return b.variable(ref(b.get(r)))
		}
	}
	return b.given(b.sourceMask(in, 2), b.exec)
}

func (b *builder) write(r isa.Reg, value ref) {
	switch {
	case r.IsVector():
		b.setVector(r, value)
	case b.nodes[value].uniform:
		b.set(r, slot(value))
	default:
		b.set(r, 0)
	}
}

// follow translates an instruction by its rule, and reports whether it could.
func (b *builder) follow(index int, in *isa.Inst, r rule) bool {
	switch r.form {
	case formBranchIfSet, formBranchIfClear:
	case formRelativeMove:
		return b.relativeMove(in)
	case formMove:
		if in.Enc == isa.SDWA {
			b.output(in, b.input(in, 0))
			break
		}
		if from := &in.Src[0]; b.stepper != nil && in.Dst.Reg.IsVector() && from.Kind == isa.Register && from.Reg.IsVector() {
			b.set(in.Dst.Reg, b.stepper.copied(b.get(in.Dst.Reg), b.stepper.namedCell(from.Reg), b.exec))
			break
		}
		if in.Dst.Reg.IsVector() {
			b.setVector(in.Dst.Reg, b.source(in, 0, 0))
			break
		}
		if in.Src[0].Reg.IsVector() {
			return false
		}
		var words [2]slot
		for i := range in.Op.DstType().Dwords() {
			words[i] = b.sourceSlot(in, 0, i)
		}
		for i := range in.Op.DstType().Dwords() {
			b.set(in.Dst.Reg+isa.Reg(i), words[i])
		}
	case formProgramCounter:
		b.setAddress(in.Dst.Reg, moduleBase+b.k.Address+uint64(b.k.Code[index].Offset)+uint64(in.Size()))
	case formSum:
		b.sum(in, r)
	case formMaskLogic, formSaveExec:
		b.maskLogic(in, r)
	case formWholeQuads:
		b.wholeQuads(in)
	case formShiftWide:
		return b.shiftWide(in, r)
	case formMultiplyWide:
		b.multiplyWide(in, r.has(signed))
	case formMoveWide:
		b.writePair(in, b.sourcePair(in, 0))
	case formMovePacked:
		for i := range 2 {
			if bits, constant := in.Constant(i); constant && bits != 0 && in.Mods.OpSel>>i&1 != 0 {
				return false // a constant has no upper half of its own
			}
		}
		b.writePair(in, pair{b.source(in, 0, int(in.Mods.OpSel&1)), b.source(in, 1, int(in.Mods.OpSel>>1&1))})
	case formShiftAddWide:
		return b.shiftAddWide(in)
	case formExtractWide:
		return b.extractWide(in, r.has(signed))
	case formSwap:
		x, y := b.source(in, 0, 0), b.vector(in.Dst.Reg)
		b.setVector(in.Dst.Reg, x)
		b.setVector(in.Src[0].Reg, y)
	case formWriteLane:
		b.writeLane(in.Dst.Reg, b.source(in, 0, 0), b.source(in, 1, 0))
	case formBitTest:
		bit := b.with(opAnd, b.binary(opShiftRight, b.source(in, 0, 0), b.source(in, 1, 0)), 1)
		want := uint32(1)
		if r.has(notResult) {
			want = 0
		}
		b.set(isa.SCC, slot(b.compareNode(isa.Equal, false, bit, b.constant(want))))
	default:
		if in.Op.DstType().Dwords() == 2 {
			b.selectWide(in)
			break
		}
		value := b.result(index, in, r)
		if value == unknown {
			return false
		}
		b.output(in, value)
		if in.Op.Has(isa.WritesSCC) {
			b.set(isa.SCC, 0)
			if r.has(setsNonZero) {
				b.set(isa.SCC, slot(b.compareNode(isa.Less|isa.Greater, false, value, b.constant(0))))
			}
		}
	}
	return true
}

// result returns the one dword that an instruction computes, or unknown.
func (b *builder) result(index int, in *isa.Inst, r rule) ref {
	immediate := uint32(int16(in.Imm))
	switch r.form {
	case formMoveImmediate:
		return b.constant(immediate)
	case formBinaryImmediate:
		return b.with(r.op, b.scalar(in.Dst.Reg), immediate)
	case formReadLane:
		if !in.Src[0].Reg.IsVector() {
			return unknown
		}
		return b.readLane(in.Src[0].Reg, b.source(in, 1, 0))
	}
	x, y := b.input(in, 0), b.input(in, 1)
	if r.has(swapped) {
		x, y = y, x
	}
	if r.form == formSelect {
		return b.selection(b.condition(in), x, y)
	}
	z, isSigned := b.input(in, 2), r.has(signed)
	switch r.form {
	case formBinary:
		if r.has(notSecond) {
			y = b.invert(y)
		}
		if r.op >= opShiftLeft && r.op <= opShiftSigned && isHalf(in.Op.DstType()) {
			y = b.with(opAnd, y, 15)
		}
		if x = b.signed(r.op, x, y, isSigned); r.has(notResult) {
			return b.invert(x)
		}
		return x
	case formMultiply:
		if b.stepper == nil {
			b.ask(probe{kind: multiplyProbe, index: int32(len(b.multiplies)), lanes: b.exec, operands: [6]ref{x, y}})
			b.multiplies = append(b.multiplies, index)
		}
		return b.binary(opMul, x, y)
	case formMultiply24:
		x = b.signed(r.op, b.low(x, 24, isSigned), b.low(y, 24, isSigned), isSigned)
		if in.Src[2].Kind == isa.NoOperand {
			return x
		}
		return b.binary(opAdd, x, z)
	case formChain:
		return b.binary(chains[in.Op.String()][1], b.binary(r.op, x, y), z)
	case formShiftAdd:
		return b.binary(opAdd, b.with(opShiftLeft, x, addShifts[in.Op.String()]), y)
	case formAbs:
		return b.signed(opMax, x, b.binary(opSub, b.constant(0), x), true)
	case formPack:
		return b.binary(opOr, b.half(x, r.has(upper), false), b.with(opShiftLeft, b.half(y, r.has(upperSecond), false), 16))
	case formPermute:
		return b.permute(x, y, z)
	case formTruthTable:
		return b.byTruthTable(in.Mask, [3]ref{x, y, z})
	case formNot:
		return b.invert(x)
	case formSignExtend:
		if r.has(upper) {
			return b.low(x, 16, true)
		}
		return b.low(x, 8, true)
	case formMinMax3:
		return b.signed(r.op, b.signed(r.op, x, y, isSigned), z, isSigned)
	case formMedian:
		return b.signed(opMax, b.signed(opMin, x, y, isSigned), b.signed(opMin, b.signed(opMax, x, y, isSigned), z, isSigned), isSigned)
	case formConditionalMove:
		return b.selection(b.scc(), x, b.scalar(in.Dst.Reg))
	case formExtract:
		return b.extract(x, y, b.with(opAnd, z, 31), isSigned)
	case formExtractPacked:
		return b.extract(x, y, b.with(opAnd, b.with(opShiftRight, y, 16), 127), isSigned)
	case formInsert:
		return b.binary(opOr, b.binary(opAnd, x, y), b.binary(opAnd, b.invert(x), z))
	case formBitMask:
		return b.binary(opShiftLeft, b.onesBelow(x), y)
	case formAlignBit:
		if count, ok := b.constantOf(z); ok {
			return b.funnel(x, y, count%32)
		}
		return b.binary(opOr, b.binary(opShiftLeft, b.with(opShiftLeft, x, 1), b.invert(z)), b.binary(opShiftRight, y, z))
	case formCountBits:
		if in.Op.SrcType(0).Dwords() == 2 {
			y = b.with(opCountBits, b.source(in, 0, 1), 0)
		}
		return b.binary(opAdd, b.with(opCountBits, x, 0), y)
	case formFindWide:
		near, far := x, b.source(in, 0, 1)
		if r.has(upper) {
			near, far = far, near
		}
		// A word with no bit set gives -1, which loses to any place.
		return b.binary(opMin, b.with(r.op, near, 0), b.with(opOr, b.with(r.op, far, 0), wordBits))
	case formCountBelow:
		return b.binary(opAdd, b.with(opCountBits, b.binary(opAnd, x, b.lanesBelow(r.has(upper))), 0), y)
	case formFirstLane:
		return b.add(node{op: opFirstLane, uniform: true, flag: b.within(b.nonEmpty, b.exec), a: x, c: int32(b.exec)})
	}
	return unknown
}

func (b *builder) invert(x ref) ref { return b.binary(opSub, b.constant(allBits), x) }

// byTruthTable gives any function of three words' bits. Most are two plain operations, which hide no pattern.
func (b *builder) byTruthTable(table uint8, words [3]ref) ref {
	columns, ops := [3]uint32{0xf0, 0xcc, 0xaa}, [...]operation{opAnd, opOr, opXor}
	for last := range words {
		x, y := (last+1)%3, (last+2)%3
		for _, inner := range ops {
			for _, outer := range ops {
				if apply(outer, false, apply(inner, false, columns[x], columns[y]), columns[last]) == uint32(table) {
					return b.binary(outer, b.binary(inner, words[x], words[y]), words[last])
				}
			}
		}
	}
	sum := b.constant(0)
	for row := range 8 {
		if table>>row&1 == 0 {
			continue
		}
		term := b.constant(allBits)
		for i, word := range words {
			if columns[i]>>row&1 == 0 {
				word = b.invert(word)
			}
			term = b.binary(opAnd, term, word)
		}
		sum = b.binary(opOr, sum, term)
	}
	return sum
}

func (b *builder) onesBelow(count ref) ref {
	return b.with(opSub, b.binary(opShiftLeft, b.constant(1), count), 1)
}

// lanesBelow returns, for each lane, one half of the mask of the lanes below it.
func (b *builder) lanesBelow(upperHalf bool) ref {
	lane := b.add(node{op: opLane})
	inUpper := b.binary(opSub, b.constant(0), b.with(opShiftRight, lane, 5))
	if upperHalf {
		return b.binary(opAnd, b.onesBelow(lane), inUpper)
	}
	return b.binary(opOr, b.onesBelow(lane), inUpper)
}

// low returns the low bits of x, extended to a word.
func (b *builder) low(x ref, width uint32, isSigned bool) ref {
	if isSigned && width > 0 {
		return b.with(opSignExtend, x, width)
	}
	return b.with(opAnd, x, 1<<width-1)
}

func (b *builder) extract(x, offset, width ref, isSigned bool) ref {
	bits, ok := b.constantOf(width)
	if !ok && !isSigned && b.nodes[width].op == opAnd && b.nodes[width].b == b.constant(31) {
		return b.binary(opAnd, b.binary(opShiftRight, x, offset), b.onesBelow(width))
	}
	if from, fixed := b.constantOf(offset); !ok || bits >= 32 || isSigned && (!fixed || from%32+bits > 32) {
		return unknown
	}
	return b.low(b.binary(opShiftRight, x, offset), bits, isSigned)
}

// funnel returns the low word of hi:lo shifted right by less than 32.
func (b *builder) funnel(hi, lo ref, count uint32) ref {
	if count == 0 {
		return lo
	}
	return b.binary(opOr, b.with(opShiftLeft, hi, 32-count), b.with(opShiftRight, lo, count))
}

func (b *builder) sum(in *isa.Inst, r rule) {
	x, y := b.input(in, 0), b.input(in, 1)
	if r.has(swapped) {
		x, y = y, x
	}
	total := b.masked(r.op, x, y, b.condition(in))
	carry := node{op: opCarry, uniform: b.nodes[total].uniform, a: total, c: int32(allLanes)}
	b.output(in, total)
	if in.Op.Has(isa.WritesSCC) {
		b.set(isa.SCC, slot(b.add(carry)))
		return
	}
	carry.c = int32(b.exec)
	b.setMaskNode(in.SDst.Reg, b.add(carry))
}

// saturatedSum translates an unsigned sum or difference with clamp, by which compilers count
// a loop's trips, and reports whether the instruction is one.
func (b *builder) saturatedSum(in isa.Inst) bool {
	if !in.Arch.ClampsIntegers() || !slices.Contains(unsignedSums(), in.Op) {
		return false
	}
	if in.Flags &^= isa.Clamp; !in.Plain() {
		return false
	}
	r := ruleOf(&in)
	x, y := b.input(&in, 0), b.input(&in, 1)
	if r.has(swapped) {
		x, y = y, x
	}
	if r.op == opAdd {
		x = b.binary(opMin, x, b.invert(y))
	} else {
		x = b.binary(opMax, x, y)
	}
	b.output(&in, b.binary(r.op, x, y))
	for i := range isa.Reg(in.SDst.Count) {
		b.set(in.SDst.Reg+i, 0)
	}
	return true
}

var unsignedSums = sync.OnceValue(func() (ops []isa.Op) {
	for name := range strings.FieldsSeq("v_add_i32 v_sub_i32 v_subrev_i32 v_add_nc_u32 v_sub_nc_u32 v_subrev_nc_u32") {
		ops = append(ops, isa.MustOp(name))
	}
	return ops
})
