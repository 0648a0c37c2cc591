package isa

import (
	"bytes"
	"math/bits"
)

// AssemblesTo reports whether llvm-mc turns the instruction's text into exactly
// code. It does not where code has junk bits, or uses something that the chip
// allows and llvm-mc does not.
func (in *Inst) AssemblesTo(code []byte) bool {
	if !in.llvmAccepts() {
		return false
	}
	again, _, err := in.Arch.Parse(in.String(), nil)
	if err != nil {
		return false
	}
	encoded, err := Encode(make([]byte, 0, 4*maxDwords), &again)
	return err == nil && bytes.Equal(encoded, code)
}

// llvmAccepts lists where llvm-mc is stricter than Parse.
func (in *Inst) llvmAccepts() bool {
	r := in.row()
	switch {
	case r.hasSyntax(notInLLVM):
		return false
	case r.enc == VINTRP:
		return in.Imm>>2 <= 32 && in.Mask < 3
	case r.enc.IsVALU():
		return in.llvmAcceptsVector()
	case r.enc == SMRD:
		return in.Dst.Reg < M0 && (in.Dst.Reg < VCCLo || in.Dst.Count <= 2)
	case r.enc == MUBUF && in.Src[3].Kind == Register && in.Src[3].Reg == SCC:
		return false // llvm-mc takes the word for a later chip's modifier
	case r.enc == MUBUF, r.enc == MTBUF:
		return (!in.Has(TFE) || r.has(Load) && r.enc == MUBUF && !in.Has(ToLDS)) && (!in.Has(ToLDS) || r.dwords == 1)
	case r.has(Gather):
		return bits.OnesCount8(in.Mask) == 1
	case r.enc == MIMG && r.has(Atomic):
		return !in.Has(TFE) && (in.Mask == 3 || in.Mask == 1 && !r.has(CompareSwap) || in.Mask == 15 && r.has(CompareSwap))
	case r.enc == SOP2 && r.has(Fork):
		return !in.HasLiteral()
	}
	return true
}

func (in *Inst) llvmAcceptsVector() bool {
	r := in.row()
	if in.Enc == VOP3 && (r.hasSyntax(onlyShort) || r.src[0] == NoType) {
		return false
	}
	if (in.Has(Clamp) || in.OMod != 0) && !r.dst.IsFloat() {
		return false
	}
	// To llvm-mc, a register and a pair that holds it are two uses of the scalar bus.
	scalarWidth := uint8(0)
	if r.has(ReadsVCC) {
		scalarWidth = vcc.Count
	}
	for i, src := range in.Src[:3] {
		if src.isScalar() {
			if scalarWidth != 0 && scalarWidth != src.Count {
				return false
			}
			scalarWidth = src.Count
		}
		typ := r.src[i]
		selects := r.src[2] == LaneMask && r.sdst == NoType
		switch {
		case (src.Neg || src.Abs) && !typ.IsFloat() && !selects,
			src.Kind == Register && src.Reg == LDSDirect,
			typ == F16 && src.Kind == Inline && in.Enc == VOP3,
			i == 1 && r.has(LaneSelect) && src.Kind == Literal,
			typ == LaneMask && src.Reg == ExecLo:
			return false
		}
	}
	return true
}
