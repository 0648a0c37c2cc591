package isa

import (
	"fmt"
	"math/bits"
)

func register(r Reg, count int) Operand { return Operand{Kind: Register, Reg: r, Count: uint8(count)} }

var vcc = register(VCCLo, 2)

func (o Operand) isVGPR() bool   { return o.Kind == Register && o.Reg.IsVGPR() }
func (o Operand) isAGPR() bool   { return o.Kind == Register && o.Reg.IsAGPR() }
func (o Operand) isScalar() bool { return o.Kind == Register && o.Reg < inlineZero }

// isFlag reports whether r is a source that serves at any width.
func (r Reg) isFlag() bool {
	return r >= VCCZ && r <= LDSDirect || r >= SharedBase && r <= ExitingWaveID
}

// alignment is the number that the first of count scalar registers must be a multiple of.
func alignment(count uint8) Reg { return Reg(min(max(count, 1), 4)) }

func (o Operand) aligned() bool { return !o.isScalar() || o.Reg%alignment(o.Count) == 0 }

// checkOperands finds what no encoding or register file can hold.
func (g *generation) checkOperands(in *Inst) error {
	for _, o := range [...]Operand{in.Dst, in.SDst, in.Src[0], in.Src[1], in.Src[2], in.Src[3]} {
		switch {
		case o.Kind == Literal && !g.format(in.Enc).takesLiteral:
			return fmt.Errorf("%s cannot take a literal in the %s format", in.Mnemonic(), in.Enc)
		case o.Kind != Register:
		case !g.exists(o.Reg, int(o.Count)):
			return fmt.Errorf("%s names %s, which %s does not have", in.Mnemonic(), g.operandName(o), g.name)
		case !o.aligned():
			return fmt.Errorf("%s names %s, which does not start at a multiple of %d", in.Mnemonic(), g.operandName(o), alignment(o.Count))
		}
	}
	if in.Enc == ScaledMAI {
		for i := range 2 {
			if o := in.scale(i); o.Kind != Inline && !g.exists(o.Reg, 1) {
				return fmt.Errorf("%s takes a scale from %s", in.Mnemonic(), g.operandName(o))
			}
		}
	}
	if in.Has(GLC) && g.row(in.Op).hasSyntax(neverReturns) {
		return fmt.Errorf("%s names a result, which it does not have on %s", in.Mnemonic(), g.name)
	}
	if in.Dst.Reg.isFlag() && !g.discardsLane(in, in.Dst.Reg) || in.SDst.Reg.isFlag() && !g.discardsMask(in, in.SDst.Reg) {
		return fmt.Errorf("%s writes a register that can only be read", in.Mnemonic())
	}
	return nil
}

// takesGDS reports whether a DS opcode may have the gds flag. From gfx90a on only the semaphores are left.
func (g *generation) takesGDS(r *row) bool { return !g.unified || r.class == ClassGDS }

// holdsData reports whether Src[i] of a memory operation is data, which like Dst may lie in AGPRs.
func (r *row) holdsData(i int) bool {
	if r.class == ClassGDS && r.dst == NoType { // a semaphore has its data where others have an address
		return i == 0
	}
	return i == 1 || i == 2 && r.enc == DS
}

// hasAGPRData reports whether a memory operation's data lies in AGPRs.
func (in *Inst) hasAGPRData() bool {
	return in.Dst.isAGPR() || in.Src[0].isAGPR() || in.Src[1].isAGPR() || in.Src[2].isAGPR()
}

// discardsMask reports whether a compare may name a register that can only be
// read as its mask. The field has room for it, and llvm-mc takes it.
func (g *generation) discardsMask(in *Inst, mask Reg) bool {
	return mask.isFlag() && mask != LDSDirect && in.Enc == VOP3 && g.row(in.Op).enc == VOPC && g.major >= 8
}

// discardsLane is discardsMask for the result of a lane read.
func (g *generation) discardsLane(in *Inst, dst Reg) bool {
	return dst.isFlag() && dst != LDSDirect && g.row(in.Op).hasSyntax(scalarDst) && g.major >= 8
}

// addressWidth is the number of VGPRs in a buffer operation's address.
func (in *Inst) addressWidth() int {
	if in.Has(Addr64) {
		return 2
	}
	return bits.OnesCount16(uint16(in.Flags & (OffEn | IdxEn)))
}

// channels is the number of values that a memory operation moves for each lane.
func (in *Inst) channels(r *row) int {
	switch {
	case r.has(Gather):
		return 4
	case r.enc == MIMG:
		return max(1, bits.OnesCount8(in.Mask))
	case r.has(CompareSwap):
		return 2 * int(r.dwords)
	}
	return int(r.dwords)
}

// hasHalfChannels reports whether a format converts to or from channels of 16 bits.
func (in *Inst) hasHalfChannels(r *row) bool {
	return in.Mods.Has(D16) || r.has(HalfData) && r.has(Formatted)
}

// dataWidth is the number of registers that a memory operation's data field names.
func (in *Inst) dataWidth() int {
	r := in.row()
	n := in.channels(r)
	if in.hasHalfChannels(r) && in.Arch.generation().packedD16 {
		n = (n + 1) / 2
	}
	if in.Has(TFE) && (r.enc == MIMG || r.has(Load)) || in.warnsOfLOD(r) {
		n++
	}
	return n
}

// warnsOfLOD reports whether lwe alone adds a status dword to an image's result,
// as tfe does. Compilers allocate and print that VGPR, and llvm-mc leaves it out.
func (in *Inst) warnsOfLOD(r *row) bool { return in.Flags&(LWE|TFE) == LWE && r.has(Returns) }

// AddressWidth is Op.AddressWidth, but knows that A16 packs two coordinates into a register.
func (in *Inst) AddressWidth() (least, most int) {
	r := in.row()
	if !in.Mods.Has(A16) || r.maxAddress == 1 {
		return int(r.minAddress), int(r.maxAddress)
	}
	least = int(r.minAddress) - int(oneIf(r.hasLevel))
	if r.has(Gradient) {
		return least, least + 3
	}
	return least, least + 1
}

// addressIsCut reports whether an image's address has fewer registers than are read, since the VGPRs end.
func (in *Inst) addressIsCut() bool {
	least, _ := in.AddressWidth()
	return int(in.Src[0].Count) < least
}

// setData gives the data registers of a buffer or image operation their roles.
func (in *Inst) setData(first Reg) {
	r, n := in.row(), in.dataWidth()
	if r.has(Store | Atomic) {
		in.Src[1] = register(first, n)
	}
	if r.has(CompareSwap) {
		n = (n + 1) / 2
	}
	if in.warnsOfLOD(r) && (int(first)+n)%NumVGPRs == 1 {
		n-- // a write past the last VGPR is dropped
	}
	if in.returnsData(r) {
		in.Dst = register(first, n)
	}
}

// data returns the operand that a buffer or image operation's data field names.
func (in *Inst) data() Operand {
	if in.Src[1].Kind != NoOperand {
		return in.Src[1]
	}
	return in.Dst
}

// resourceWidth is the number of SGPRs in an image's descriptor.
func (in *Inst) resourceWidth() int {
	if in.Has(R128) {
		return 4
	}
	return 8
}

// baseWidth is the number of SGPRs in a scalar load's base.
func (r *row) baseWidth() int {
	if r.has(ScalarBuffer) {
		return 4
	}
	return 2
}

// ldsDstWidth is the number of VGPRs that a DS operation writes.
func (r *row) ldsDstWidth() int {
	if r.has(TwoAddress) {
		return 2 * r.dst.Dwords()
	}
	return r.dst.Dwords()
}

// setImm16 stores the immediate of a SOPK or SOPP instruction.
func (in *Inst) setImm16(imm uint16) {
	in.Imm = int32(imm)
	if r := in.row(); r.has(Branch) || r.enc == SOPK && !r.hasSyntax(unsignedImm) {
		in.Imm = int32(int16(imm))
	}
}
