package isa

import (
	"bytes"
	"math/bits"
	"strings"
)

// AssemblesTo reports whether llvm-mc turns the instruction's text into exactly
// code. It does not where code has junk bits, or uses something that the chip
// allows and llvm-mc does not.
func (in *Inst) AssemblesTo(code []byte) bool {
	if in.LLVMRefusal() != "" {
		return false
	}
	again, _, err := in.Arch.Parse(in.String(), nil)
	if err != nil {
		return false
	}
	encoded, err := Encode(make([]byte, 0, 4*maxDwords), &again)
	return err == nil && bytes.Equal(encoded, code)
}

// LLVMRefusal says why llvm-mc refuses the instruction's text though an encoding
// holds it, or returns "". Its limits are not always the chip's.
func (in *Inst) LLVMRefusal() string {
	r := in.row()
	if in.Arch.HasAGPRs() {
		if reason := in.cdnaRefusal(in.Arch.generation(), r); reason != "" || r.class == ClassMatrix {
			return reason
		}
	}
	switch {
	case r.hasSyntax(notInLLVM):
		return "it does not know " + r.name
	case r.class == ClassInterp && (in.Imm>>2 > 32 || in.Mask == 3):
		return "it takes attributes up to 32, and the parameters p0, p10 and p20"
	case r.enc.IsVALU():
		return in.vectorRefusal(r)
	case r.enc == SOP2 && r.has(Fork) && in.HasLiteral():
		return "it takes no literal here"
	case r.hasSyntax(registerOnly) && in.Src[0].Reg >= SharedBase && in.Src[0].Reg <= PrivateLimit:
		return "it takes no aperture here"
	case r.enc == EXP:
		if name, _ := exportTarget(in.Imm); name == invalidTarget {
			return "it does not know this target"
		}
	}
	switch in.Space() {
	case SpaceScalar:
		return in.scalarMemoryRefusal(r)
	case SpaceGDS:
		if r.class == ClassLDSPermute {
			return "it takes no gds on " + r.name
		}
	case SpaceGlobal:
		if in.Src[2].Reg == ExecLo && !in.Has(ToLDS) {
			return "it does not take exec as an address"
		}
	case SpaceBuffer:
		return in.bufferRefusal(r)
	case SpaceImage:
		return in.imageRefusal(r)
	}
	return ""
}

func (in *Inst) scalarMemoryRefusal(r *row) string {
	data := in.scalarData()
	switch {
	case data.Reg >= M0:
		return "it takes neither m0 nor exec as the data"
	case r.has(ScalarBuffer) && in.Imm < 0:
		return "it takes no negative offset into a buffer"
	}
	return ""
}

func (in *Inst) bufferRefusal(r *row) string {
	switch {
	case in.Has(TFE) && (!r.has(Load) || r.enc != MUBUF || in.Has(ToLDS)):
		return "it takes tfe only on a buffer_load to VGPRs"
	case in.Has(ToLDS) && (r.dwords != 1 && (r.dwords == 2 || r.has(Formatted) || !in.Arch.generation().wideLoadsToLDS) || r.has(HalfData)):
		return "it takes no lds on " + r.name
	}
	return ""
}

func (in *Inst) imageRefusal(r *row) string {
	switch {
	case r.has(Gather) && bits.OnesCount8(in.Mask) != 1:
		return "a gather's dmask must have one bit"
	case r.has(Gather) && in.Has(TFE) && in.dataWidth() == 3:
		return "it takes no tfe on a gather of packed halves"
	case in.addressIsCut():
		return "the address runs past the last VGPR"
	case r.has(Atomic) && in.Mask != 3 && (in.Mask != 1 || r.has(CompareSwap) && !in.Has(TFE)) && (in.Mask != 15 || !r.has(CompareSwap)):
		return "an atomic's dmask must cover its data"
	case in.Mods.Has(D16) && (r.has(Atomic|Query) || strings.Contains(r.name, "_pck")):
		return "it takes d16 only where a format converts the data"
	}
	return ""
}

func (in *Inst) vectorRefusal(r *row) string {
	g := in.Arch.generation()
	s, isSDWA := in.SDWA()
	switch {
	case in.Enc == VOP3 && r.enc != VOP3 && r.hasSyntax(onlyShort):
		return "it has no 64-bit form of " + r.name
	case in.Enc == DPP && r.enc == VOPC, (in.Enc == DPP || isSDWA) && r.name == "v_clrexcp":
		return "it has no " + in.Enc.String() + " form of " + r.name
	case isSDWA && r.hasSyntax(accumulates) && !r.hasSyntax(alwaysSDWA) && s.Dst != Dword:
		return "an accumulator must be a whole register"
	case in.Enc == VOP3P && r.has(Dot) && (r.src[0] == B32 || g.arch >= GFX942) && (in.Mods.OpSel != 0 || in.Mods.OpSelHi != r.defaultOpSelHi()):
		return "it takes no op_sel on " + r.name
	case r.hasSyntax(scalarDst) && in.Dst.Reg == M0 && g.major >= 7:
		return "version 22 takes no m0 as the result of " + r.name
	case in.Has(Clamp) && !isSDWA && !g.llvmClamps(r):
		return "it takes no clamp on " + r.name
	case in.OMod != 0 && !r.llvmScales(isSDWA):
		return "it takes no mul or div on " + r.name
	}
	// To llvm-mc, a register and a pair that holds it are two uses of the scalar bus.
	scalarWidth := uint8(0)
	if r.has(ReadsVCC) {
		scalarWidth = vcc.Count
	}
	for i, src := range in.Src[:3] {
		if src.isScalar() {
			if scalarWidth != 0 && scalarWidth != src.Count {
				return "it counts a register and a pair that holds it as two scalar sources"
			}
			scalarWidth = src.Count
		}
		if reason := in.sourceRefusal(r, i); reason != "" {
			return reason
		}
	}
	return ""
}

func (in *Inst) sourceRefusal(r *row, i int) string {
	src, typ := in.Src[i], r.src[i]
	selects := r.src[2] == LaneMask && r.sdst == NoType
	switch {
	case in.Enc == VOP3P:
	case (src.Abs || src.Neg) && in.Enc == SDWA && typ == PackedF16:
		return "it drops neg and abs from this form"
	case (src.Abs || src.Neg) && !typ.IsFloat() && !selects:
		return "it takes neg and abs only on a float"
	case i < 2 && in.Mods.Has(signExtend0<<i) && src.Kind == Inline && r.name == "v_ldexp_f16":
		return "it takes no sext on this constant"
	case i < 2 && in.Mods.Has(signExtend0<<i) && (typ.IsFloat() || selects):
		return "it takes sext only on an integer"
	}
	switch {
	case src.Kind == Register && src.Reg == LDSDirect && (i > 0 || typ.Dwords() > 1 || strings.Contains(r.name, "rev_") && r.src[1] != NoType):
		return "it takes lds_direct only as a first source of 32 bits that is not reversed"
	case typ == F16 && src.Kind == Inline && in.Enc == VOP3 && !in.Arch.generation().halfConstants:
		return "it takes no f16 constant in the 64-bit form"
	case i == 1 && r.has(LaneSelect) && src.Kind == Literal:
		return "it takes no literal for a lane"
	case r.class == ClassInterp && src.isScalar():
		return "it interpolates only from VGPRs"
	case src.Kind == Literal && typ.bits() == 16 && !fits(int64(int32(in.Literal)), 16):
		return "only the low 16 bits of the literal are read"
	case in.Enc == SDWA && typ.isShortInteger() && src.Kind == Inline && inlineFloat(src.Reg) == inverseTwoPi:
		return "it takes no 1/(2 pi) for an integer here"
	case typ.Dwords() > 2 && !src.isVGPR():
		return "it takes only VGPRs for more than 64 bits"
	case typ == LaneMask && src.Reg == ExecLo:
		return "it does not take exec as this mask"
	}
	return ""
}

func (g *generation) llvmClamps(r *row) bool {
	if !g.clampsIntegers {
		return r.dst.IsFloat() || r.name == "v_cvt_pkrtz_f16_f32"
	}
	if matchesAny("v_bitop3_* v_ashr_pk_*", r.name) {
		return false
	}
	const saturating = "v_add_[iu]?? v_add_nc_* v_addc_* v_sub* v_mad_* v_*sad_* v_mul_?32_?24 v_dot*"
	return r.dst.IsFloat() || r.src[0].IsFloat() && !r.compare.Class || r.enc == VOP3P || r.hasSyntax(takesOpSel) ||
		matchesAny(saturating, r.op.String())
}

func (r *row) llvmScales(isSDWA bool) bool {
	const conversions = "v_cvt_[iu]??_f?? v_cvt_norm_* v_cvt_pkrtz_* v_frexp_exp_i16_f16 v_frexp_exp_i32_f64"
	return r.dst.IsFloat() && !matchesAny("v_interp_p2*_f16", r.name) || !isSDWA && matchesAny(conversions, r.name)
}
