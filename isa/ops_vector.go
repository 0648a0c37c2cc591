package isa

import "strings"

func (t *opList) addVector() {
	f1, f2, f3 := to(F32, F32), to(F32, F32, F32), to(F32, F32, F32, F32)
	d1, d2, d3 := to(F64, F64), to(F64, F64, F64), to(F64, F64, F64, F64)
	i2, i3 := to(I32, I32, I32), to(I32, I32, I32, I32)
	u2, u3 := to(U32, U32, U32), to(U32, U32, U32, U32)

	t.add(VOP2, 0, to(B32, B32, B32, LaneMask), ClassVALU, 0, "v_cndmask_b32")
	t.add(VOP2, 1, to(B32, B32, U32).with(scalarDst|onlyShort), ClassVALU, CrossLane|LaneSelect, "v_readlane_b32")
	t.add(VOP2, 2, to(B32, B32, U32).with(onlyShort), ClassVALU, CrossLane|LaneSelect|PartialWrite, "v_writelane_b32")
	t.add(VOP2, 3, f2, ClassVALU, 0, "v_add_f32 v_sub_f32 v_subrev_f32 - v_mul_legacy_f32 v_mul_f32")
	t.add(VOP2, 6, f3.with(accumulates), ClassVALU, ReadsDst, "v_mac_legacy_f32")
	t.add(VOP2, 9, i2, ClassVALU, 0, "v_mul_i32_i24 v_mul_hi_i32_i24")
	t.add(VOP2, 11, u2, ClassVALU, 0, "v_mul_u32_u24 v_mul_hi_u32_u24")
	t.add(VOP2, 13, f2, ClassVALU, 0, "v_min_legacy_f32 v_max_legacy_f32 v_min_f32 v_max_f32")
	t.add(VOP2, 17, i2, ClassVALU, 0, "v_min_i32 v_max_i32")
	t.add(VOP2, 19, u2, ClassVALU, 0, "v_min_u32 v_max_u32")
	t.add(VOP2, 21, to(B32, B32, U32), ClassVALU, 0, "v_lshr_b32 - - - v_lshl_b32")
	t.add(VOP2, 22, to(B32, U32, B32), ClassVALU, 0, "v_lshrrev_b32 - - - v_lshlrev_b32")
	t.add(VOP2, 23, to(I32, I32, U32), ClassVALU, 0, "v_ashr_i32")
	t.add(VOP2, 24, to(I32, U32, I32), ClassVALU, 0, "v_ashrrev_i32")
	t.add(VOP2, 27, to(B32, B32, B32), ClassVALU, 0, "v_and_b32 v_or_b32 v_xor_b32 v_bfm_b32")
	t.add(VOP2, 31, f3.with(accumulates), ClassVALU, ReadsDst, "v_mac_f32")
	t.add(VOP2, 32, f3.with(literalSrc1|onlyShort), ClassVALU, 0, "v_madmk_f32")
	t.add(VOP2, 33, f3.with(literalSrc2|onlyShort), ClassVALU, 0, "v_madak_f32")
	t.add(VOP2, 34, to(U32, B32, U32), ClassVALU, 0, "v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32")
	t.add(VOP2, 37, i2.masked(), ClassVALU, 0, "v_add_i32 v_sub_i32 v_subrev_i32")
	t.add(VOP2, 40, to(U32, U32, U32, LaneMask).masked(), ClassVALU, 0, "v_addc_u32 v_subb_u32 v_subbrev_u32")
	t.add(VOP2, 43, to(F32, F32, I32), ClassVALU, 0, "v_ldexp_f32")
	t.add(VOP2, 44, to(B32, F32, U32), ClassVALU, ReadsDst, "v_cvt_pkaccum_u8_f32")
	t.add(VOP2, 45, to(B32, F32, F32), ClassVALU, 0, "v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32 v_cvt_pkrtz_f16_f32")
	t.add(VOP2, 48, to(B32, U32, U32), ClassVALU, 0, "v_cvt_pk_u16_u32")
	t.add(VOP2, 49, to(B32, I32, I32), ClassVALU, 0, "v_cvt_pk_i16_i32")

	t.add(VOP1, 0, form{}, ClassVALU, 0, "v_nop")[0].traits &^= ReadsExec
	t.add(VOP1, 1, to(B32, B32), ClassVALU, 0, "v_mov_b32")
	t.add(VOP1, 2, to(B32, B32).with(scalarDst|onlyShort), ClassVALU, CrossLane, "v_readfirstlane_b32")
	t.add(VOP1, 3, to(I32, F64), ClassCvt64, 0, "v_cvt_i32_f64")
	t.add(VOP1, 4, to(F64, I32), ClassCvt64, 0, "v_cvt_f64_i32")
	t.add(VOP1, 5, to(F32, I32), ClassCvt32, 0, "v_cvt_f32_i32")
	t.add(VOP1, 6, to(F32, U32), ClassCvt32, 0, "v_cvt_f32_u32")
	t.add(VOP1, 7, to(U32, F32), ClassCvt32, 0, "v_cvt_u32_f32")
	t.add(VOP1, 8, to(I32, F32), ClassCvt32, 0, "v_cvt_i32_f32 - - - v_cvt_rpi_i32_f32 v_cvt_flr_i32_f32")
	t.add(VOP1, 10, to(F16, F32), ClassCvt32, 0, "v_cvt_f16_f32")
	t.add(VOP1, 11, to(F32, F16), ClassCvt32, 0, "v_cvt_f32_f16")
	t.add(VOP1, 14, to(F32, I32), ClassCvt32, 0, "v_cvt_off_f32_i4")
	t.add(VOP1, 15, to(F32, F64), ClassCvt64, 0, "v_cvt_f32_f64")
	t.add(VOP1, 16, to(F64, F32), ClassCvt64, 0, "v_cvt_f64_f32")
	t.add(VOP1, 17, to(F32, U32), ClassCvt32, 0, "v_cvt_f32_ubyte0 v_cvt_f32_ubyte1 v_cvt_f32_ubyte2 v_cvt_f32_ubyte3")
	t.add(VOP1, 21, to(U32, F64), ClassCvt64, 0, "v_cvt_u32_f64")
	t.add(VOP1, 22, to(F64, U32), ClassCvt64, 0, "v_cvt_f64_u32")
	t.add(VOP1, 32, f1, ClassVALU, 0, "v_fract_f32 v_trunc_f32 v_ceil_f32 v_rndne_f32 v_floor_f32")
	t.add(VOP1, 37, f1, ClassTrans32, 0, "v_exp_f32 v_log_clamp_f32 v_log_f32 v_rcp_clamp_f32 v_rcp_legacy_f32 "+
		"v_rcp_f32 v_rcp_iflag_f32 v_rsq_clamp_f32 v_rsq_legacy_f32 v_rsq_f32")
	t.add(VOP1, 47, d1, ClassTrans64, 0, "v_rcp_f64 v_rcp_clamp_f64 v_rsq_f64 v_rsq_clamp_f64 - v_sqrt_f64")
	t.add(VOP1, 51, f1, ClassTrans32, 0, "v_sqrt_f32 - v_sin_f32 v_cos_f32")
	t.add(VOP1, 55, to(B32, B32), ClassVALU, 0, "v_not_b32 v_bfrev_b32")
	t.add(VOP1, 57, to(I32, U32), ClassVALU, 0, "v_ffbh_u32 v_ffbl_b32")
	t.add(VOP1, 59, to(I32, I32), ClassVALU, 0, "v_ffbh_i32")
	t.add(VOP1, 60, to(I32, F64), ClassAdd64, 0, "v_frexp_exp_i32_f64")
	t.add(VOP1, 61, d1, ClassAdd64, 0, "v_frexp_mant_f64 v_fract_f64")
	t.add(VOP1, 63, to(I32, F32), ClassVALU, 0, "v_frexp_exp_i32_f32")
	t.add(VOP1, 64, f1, ClassVALU, 0, "v_frexp_mant_f32")
	t.add(VOP1, 65, form{}, ClassVALU, 0, "v_clrexcp")[0].traits &^= ReadsExec
	t.add(VOP1, 66, to(B32, B32), ClassVALU, RelativeDst|PartialWrite|ReadsM0, "v_movreld_b32")
	t.add(VOP1, 67, to(B32, B32), ClassVALU, RelativeSrc|ReadsM0, "v_movrels_b32")
	t.add(VOP1, 68, to(B32, B32), ClassVALU, Relative|PartialWrite|ReadsM0, "v_movrelsd_b32")

	t.add(VOP3, 320, f3, ClassVALU, 0, "v_mad_legacy_f32 v_mad_f32 - - v_cubeid_f32 v_cubesc_f32 v_cubetc_f32 v_cubema_f32")
	t.add(VOP3, 322, i3, ClassVALU, 0, "v_mad_i32_i24")
	t.add(VOP3, 323, u3, ClassVALU, 0, "v_mad_u32_u24 - - - - v_bfe_u32")
	t.add(VOP3, 329, to(I32, I32, U32, U32), ClassVALU, 0, "v_bfe_i32")
	t.add(VOP3, 330, to(B32, B32, B32, B32), ClassVALU, 0, "v_bfi_b32 - - v_lerp_u8 v_alignbit_b32 v_alignbyte_b32")
	t.add(VOP3, 331, f3, ClassFMA32, 0, "v_fma_f32")
	t.add(VOP3, 332, d3, ClassMul64, 0, "v_fma_f64")
	t.add(VOP3, 336, f3, ClassVALU, 0, "v_mullit_f32 v_min3_f32 - - v_max3_f32 - - v_med3_f32")
	t.add(VOP3, 338, i3, ClassVALU, 0, "v_min3_i32 - - v_max3_i32 - - v_med3_i32")
	t.add(VOP3, 339, u3, ClassVALU, 0, "v_min3_u32 - - v_max3_u32 - - v_med3_u32 v_sad_u8 v_sad_hi_u8 v_sad_u16 v_sad_u32")
	t.add(VOP3, 350, to(B32, F32, U32, B32), ClassVALU, 0, "v_cvt_pk_u8_f32")
	t.add(VOP3, 351, f3, ClassDiv32, 0, "v_div_fixup_f32")
	t.add(VOP3, 352, d3, ClassAdd64, 0, "v_div_fixup_f64")
	t.add(VOP3, 353, to(B64, B64, U32), ClassInt64, 0, "v_lshl_b64 v_lshr_b64")
	t.add(VOP3, 355, to(I64, I64, U32), ClassInt64, 0, "v_ashr_i64")
	t.add(VOP3, 356, d2, ClassAdd64, 0, "v_add_f64 - v_min_f64 v_max_f64")
	t.add(VOP3, 357, d2, ClassMul64, 0, "v_mul_f64")
	t.add(VOP3, 360, to(F64, F64, I32), ClassAdd64, 0, "v_ldexp_f64")
	t.add(VOP3, 361, u2, ClassMul32, 0, "v_mul_lo_u32 v_mul_hi_u32")
	t.add(VOP3, 363, i2, ClassMul32, 0, "v_mul_lo_i32 v_mul_hi_i32")
	t.add(VOP3, 365, f3.masked(), ClassDiv32, 0, "v_div_scale_f32")
	t.add(VOP3, 366, d3.masked(), ClassDivScale64, 0, "v_div_scale_f64")
	t.add(VOP3, 367, f3, ClassDiv32, ReadsVCC, "v_div_fmas_f32")
	t.add(VOP3, 368, d3, ClassMul64, ReadsVCC, "v_div_fmas_f64")
	t.add(VOP3, 369, u3, ClassVALU, 0, "v_msad_u8")
	t.add(VOP3, 370, to(B64, B64, B32, B64), ClassQSAD, 0, "v_qsad_u8 v_mqsad_pk_u16_u8=v_mqsad_u8")
	t.add(VOP3, 372, to(F64, F64, U32), ClassMul64, 0, "v_trig_preop_f64")

	t.add(VINTRP, 0, f1, ClassInterp, ReadsM0, "v_interp_p1_f32")
	t.add(VINTRP, 1, f1, ClassInterp, ReadsM0|ReadsDst, "v_interp_p2_f32")
	t.add(VINTRP, 2, to(F32), ClassInterp, ReadsM0, "v_interp_mov_f32")
}

// addCompares builds the VOPC opcodes of gfx6. Bit 4 of an opcode's number says that it writes EXEC.
func (t *opList) addCompares() {
	for family, typ := range [...]Type{F32, F64, F32, F64, I32, I64, U32, U64} {
		for x := range 2 {
			t.addConditions(family<<5|x<<4, Compare{Type: typ, WritesExec: x == 1, Signals: family == 2 || family == 3})
		}
	}
	for i, typ := range [...]Type{F32, F64} {
		for x := range 2 {
			t.addCompare(136+i<<5+x<<4, Compare{Type: typ, Class: true, WritesExec: x == 1}, "class")
		}
	}
}

// addConditions adds a compare for each Condition, which is the low bits of its number.
func (t *opList) addConditions(code int, c Compare) {
	conditions := "f lt eq le gt ne=lg ge t=tru"
	if c.Type.IsFloat() {
		conditions = "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru=t"
	}
	for name := range strings.FieldsSeq(conditions) {
		t.addCompare(code+int(c.Condition), c, name)
		c.Condition++
	}
}

func (t *opList) addCompare(code int, c Compare, condition string) {
	prefix, traits := "v_cmp", Trait(0)
	if c.Signals {
		prefix = "v_cmps"
	}
	if c.WritesExec {
		prefix, traits = prefix+"x", WritesExec
	}
	f, class := to(NoType, c.Type, c.Type).masked(), ClassVALU
	if c.Class {
		f.src[1] = B32
	}
	if c.Type.Dwords() == 2 {
		class = ClassInt64
	}
	condition, older, _ := strings.Cut(condition, "=")
	r := &t.add(VOPC, code, f, class, traits, prefix+"_"+condition+"_"+c.Type.String())[0]
	if r.compare = c; older != "" {
		r.olderName = prefix + "_" + older + "_" + c.Type.String()
	}
}
