package isa

import "math"

// Uses are the registers that an instruction touches, implicit ones
// included. A read of VCCZ or EXECZ counts as a read of VCC or EXEC.
type Uses struct {
	Reads Regs
	// MayRead is the rest of an image address, which the descriptor may not
	// call for, and the base of a relative source.
	MayRead Regs
	Writes  Regs
	// Partial says that the written registers may keep their old values, even
	// in active lanes.
	Partial bool
}

// Effects are Uses without the AGPRs.
type Effects struct {
	Reads   RegSet
	MayRead RegSet
	Writes  RegSet
	Partial bool
}

// Effects overwrites e with the instruction's Uses of the registers below A0.
func (in *Inst) Effects(e *Effects) {
	var u Uses
	in.Uses(&u)
	*e = Effects{Reads: RegSet(u.Reads[:]), MayRead: RegSet(u.MayRead[:]), Writes: RegSet(u.Writes[:]), Partial: u.Partial}
}

// Uses overwrites u with the registers that the instruction touches. Relative
// addressing shows as the base register alone.
func (in *Inst) Uses(u *Uses) {
	r := in.Op.row()
	*u = Uses{Partial: r.has(PartialWrite)}
	for i := range in.Src {
		src := &in.Src[i]
		if src.Kind != Register {
			continue
		}
		count := int(src.Count)
		switch {
		case i == 0 && r.enc == MIMG:
			least := int(r.minAddress)
			u.Reads.Add(src.Reg, least)
			u.MayRead.Add(src.Reg+Reg(least), count-least)
		case i == 0 && r.has(RelativeSrc):
			u.MayRead.Add(src.Reg, count)
		case src.Reg == VCCZ:
			u.Reads.Add(VCCLo, 2)
		case src.Reg == ExecZ:
			u.Reads.Add(ExecLo, 2)
		case src.Reg == SCC:
			u.Reads.Add(SCC, 1)
		case src.Reg == LDSDirect:
			u.Reads.Add(M0, 1)
		default:
			u.Reads.Add(src.Reg, count)
		}
	}
	if in.Dst.Kind == Register {
		u.Writes.Add(in.Dst.Reg, int(in.Dst.Count))
		if r.has(ReadsDst) {
			u.Reads.Add(in.Dst.Reg, int(in.Dst.Count))
		}
	}
	if in.SDst.Kind == Register {
		u.Writes.Add(in.SDst.Reg, int(in.SDst.Count))
	}
	if r.has(ReadsExec) {
		u.Reads.Add(ExecLo, 2)
	}
	if r.has(ReadsVCC) {
		u.Reads.Add(VCCLo, 2)
	}
	if r.has(ReadsSCC) {
		u.Reads.Add(SCC, 1)
	}
	if r.has(ReadsM0) || in.Has(ToLDS) {
		u.Reads.Add(M0, 1)
	}
	if r.has(WritesExec) {
		u.Writes.Add(ExecLo, 2)
	}
	if r.has(WritesSCC) {
		u.Writes.Add(SCC, 1)
	}
}

// HasLiteral reports whether a literal follows the instruction's first dword.
func (in *Inst) HasLiteral() bool {
	return in.Src[0].Kind == Literal || in.Src[1].Kind == Literal || in.Src[2].Kind == Literal
}

// Size returns the instruction's length in bytes: 4 or 8.
func (in *Inst) Size() int {
	if in.Enc == VOP3 || in.Enc >= DS || in.HasLiteral() {
		return 8
	}
	return 4
}

// The codes of constants in a source field.
const (
	inlineZero     Reg = 128 // up to 64
	inlineMinusOne Reg = 193 // down to -16
	inlineLast     Reg = 208
	inlineHalf     Reg = 240 // and the rest of inlineFloats
	literalCode    Reg = 255
)

var inlineFloats = [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4}

// Constant returns the bits of Src[i] if it is a constant, before Neg and Abs.
// The upper half is zero for a 32-bit operand. A literal is the upper half of
// an F64, is sign-extended to an I64, and is zero-extended to other types.
func (in *Inst) Constant(i int) (bits uint64, ok bool) {
	typ := in.Op.SrcType(i)
	switch src := in.Src[i]; {
	case src.Kind == Inline:
		return inlineBits(src.Reg, typ), true
	case src.Kind != Literal:
		return 0, false
	case typ == F64:
		return uint64(in.Literal) << 32, true
	case typ == I64:
		return uint64(int32(in.Literal)), true
	}
	return uint64(in.Literal), true
}

func inlineInteger(code Reg) int64 {
	if code >= inlineMinusOne {
		return int64(inlineMinusOne) - 1 - int64(code)
	}
	return int64(code) - int64(inlineZero)
}

func inlineBits(code Reg, typ Type) uint64 {
	wide := typ.Dwords() == 2
	if code < inlineHalf {
		if wide {
			return uint64(inlineInteger(code))
		}
		return uint64(uint32(inlineInteger(code)))
	}
	f := inlineFloats[(code-inlineHalf)%8]
	if wide {
		return math.Float64bits(f)
	}
	return uint64(math.Float32bits(float32(f)))
}

// NoWait stands for a counter that an s_waitcnt does not wait on.
const NoWait = -1

// Waits are the counts at or below which an s_waitcnt lets a wave go on.
type Waits struct{ VM, Exp, LGKM int }

// Waits returns the fields of an s_waitcnt, and three times NoWait for any
// other instruction. LLVM gives lgkmcnt four bits and AMD five, so 15 and
// above all mean no wait.
func (in *Inst) Waits() Waits {
	if !in.Op.Has(Wait) {
		return Waits{NoWait, NoWait, NoWait}
	}
	field := func(n, full int32) int {
		if n >= full {
			return NoWait
		}
		return int(n)
	}
	return Waits{field(in.Imm&15, 15), field(in.Imm>>4&7, 7), field(in.Imm>>8&31, 15)}
}

// Imm returns the operand of the s_waitcnt with these fields, as LLVM writes it.
func (w Waits) Imm() int32 { return int32(w.VM&15 | w.Exp&7<<4 | w.LGKM&15<<8) }

// BranchDelta returns the bytes from a direct branch's own start to its target.
func (in *Inst) BranchDelta() (int, bool) {
	if !in.Op.Has(Branch) {
		return 0, false
	}
	return 4 + 4*int(int16(in.Imm)), true
}

// SetBranchDelta aims a direct branch at delta bytes from its own start, and
// reports whether the encoding reaches that far.
func (in *Inst) SetBranchDelta(delta int) bool {
	dwords := delta/4 - 1
	in.Imm = int32(int16(dwords))
	return delta%4 == 0 && int(in.Imm) == dwords
}

// HWReg returns the hardware register and the bits of it that an s_getreg or
// s_setreg names. MODE is register 1.
func (in *Inst) HWReg() (id, first, bits int) {
	return int(in.Imm & 63), int(in.Imm >> 6 & 31), int(in.Imm>>11&31) + 1
}
