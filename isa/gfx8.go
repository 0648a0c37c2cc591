package isa

// Volcanic Islands renumbers nearly every format. It adds 16-bit arithmetic,
// SDWA, DPP, scalar stores and index mode.

func addGFX8Ops(t *opList) {
	t.addGFX8Scalar()
	t.addGFX8Vector()

	sized(t.add(DS, 21, to(NoType, U32, F32), ClassLDSWrite32, Atomic|ReadsM0, "ds_add_f32"), 4, 1)
	sized(t.add(DS, 53, to(F32, U32, F32), ClassLDSWrite32, Atomic|Returns|ReadsM0, "ds_add_rtn_f32"), 4, 1)
	sized(t.add(DS, 149, to(NoType, U32), ClassLDSSrc2x32, Atomic|LDSSource|ReadsM0, "ds_add_src2_f32"), 4, 1)
	sized(t.add(DS, 62, to(B32, U32, B32), ClassLDSPermute, CrossLane|Returns, "ds_permute_b32 ds_bpermute_b32"), 0, 1)

	for i, load := range [...]Class{ClassBufferLoad1, ClassBufferLoad2, ClassBufferLoad4, ClassBufferLoad4} {
		for _, kind := range [...]struct {
			enc    Encoding
			prefix string
		}{{MUBUF, "buffer_"}, {MTBUF, "tbuffer_"}} {
			suffix := "_format_d16_" + "xyzw"[:i+1]
			sized(t.add(kind.enc, 8+i, form{}, load, Load|Returns|Formatted|HalfData, kind.prefix+"load"+suffix), 0, i+1)
			sized(t.add(kind.enc, 12+i, form{}, ClassBufferStore, Store|Formatted|HalfData, kind.prefix+"store"+suffix), 0, i+1)
		}
	}
	sized(t.add(MUBUF, 61, form{syntax: storesFromLDS}, ClassBufferStore, Store|ReadsM0, "buffer_store_lds_dword"), 4, 1)
}

func (t *opList) addGFX8Scalar() {
	const indexes = ReadsM0 | WritesM0 // each sets some bits of M0, and keeps the rest
	t.add(SOP2, 43, to(NoType, B64, B32), ClassBranch, IndirectJump, "s_rfe_restore_b64")
	t.add(SOP1, 50, to(NoType, U32), ClassSALU, indexes, "s_set_gpr_idx_idx")
	t.add(SOPC, 17, to(NoType, U32).with(takesIndexMode), ClassSALU, indexes|StartsIndexing, "s_set_gpr_idx_on")
	equality := t.add(SOPC, 18, to(NoType, U64, U64), ClassSALU, WritesSCC, "s_cmp_eq_u64 s_cmp_lg_u64=s_cmp_ne_u64")
	equality[0].compare, equality[1].compare = Compare{Type: U64, Condition: Equal}, Compare{Type: U64, Condition: Less | Greater}
	t.add(SOPP, 3, form{}, ClassControl, 0, "s_wakeup")
	t.add(SOPP, 27, form{}, ClassEnd, EndsProgram, "s_endpgm_saved")
	t.add(SOPP, 28, form{}, ClassSALU, EndsIndexing, "s_set_gpr_idx_off")
	t.add(SOPP, 29, form{syntax: takesImm | takesIndexMode}, ClassSALU, indexes, "s_set_gpr_idx_mode")

	for i, width := range [...]string{"dword", "dwordx2", "dwordx4"} {
		sized(t.add(SMEM, 16+i, form{}, ClassScalarStore, Store, "s_store_"+width), 4, 1<<i)
		sized(t.add(SMEM, 24+i, form{}, ClassScalarStore, Store|ScalarBuffer, "s_buffer_store_"+width), 4, 1<<i)
	}
	t.add(SMEM, 33, form{}, ClassScalarLoad, Invalidate, "s_dcache_wb - s_dcache_wb_vol")
	sized(t.add(SMEM, 37, form{}, ClassScalarLoad, Returns, "s_memrealtime"), 0, 2)
	t.add(SMEM, 38, form{syntax: takesAddress | takesImm}, ClassScalarLoad, 0, "s_atc_probe")
	t.add(SMEM, 39, form{syntax: takesAddress | takesImm}, ClassScalarLoad, ScalarBuffer, "s_atc_probe_buffer")
}

func (t *opList) addGFX8Vector() {
	h1, h2, h3 := to(F16, F16), to(F16, F16, F16), to(F16, F16, F16, F16)
	t.add(VOP1, 57, to(F16, U16), ClassCvt32, 0, "v_cvt_f16_u16")
	t.add(VOP1, 58, to(F16, I16), ClassCvt32, 0, "v_cvt_f16_i16")
	t.add(VOP1, 59, to(U16, F16), ClassCvt32, 0, "v_cvt_u16_f16")
	t.add(VOP1, 60, to(I16, F16), ClassCvt32, 0, "v_cvt_i16_f16")
	t.add(VOP1, 61, h1, ClassTrans16, 0, "v_rcp_f16 v_sqrt_f16 v_rsq_f16 v_log_f16 v_exp_f16")
	t.add(VOP1, 66, h1, ClassVALU, 0, "v_frexp_mant_f16 - v_floor_f16 v_ceil_f16 v_trunc_f16 v_rndne_f16 v_fract_f16")
	t.add(VOP1, 67, to(I16, F16), ClassVALU, 0, "v_frexp_exp_i16_f16")
	t.add(VOP1, 73, h1, ClassTrans16, 0, "v_sin_f16 v_cos_f16")

	t.add(VOP2, 31, h2, ClassVALU, 0, "v_add_f16 v_sub_f16 v_subrev_f16 v_mul_f16")
	t.add(VOP2, 35, h3.with(accumulates), ClassVALU, ReadsDst, "v_mac_f16")
	t.add(VOP2, 36, h3.with(literalSrc1|onlyShort), ClassVALU, 0, "v_madmk_f16")
	t.add(VOP2, 37, h3.with(literalSrc2|onlyShort), ClassVALU, 0, "v_madak_f16")
	t.add(VOP2, 38, to(U16, U16, U16), ClassVALU, 0,
		"v_add_u16 v_sub_u16 v_subrev_u16 v_mul_lo_u16 v_lshlrev_b16 v_lshrrev_b16 - - - v_max_u16 - v_min_u16")
	t.add(VOP2, 44, to(I16, U16, I16), ClassVALU, 0, "v_ashrrev_i16")
	t.add(VOP2, 45, h2, ClassVALU, 0, "v_max_f16 v_min_f16")
	t.add(VOP2, 48, to(I16, I16, I16), ClassVALU, 0, "v_max_i16 - v_min_i16")
	t.add(VOP2, 51, to(F16, F16, I32), ClassVALU, 0, "v_ldexp_f16")

	// These zero the high half, and gfx9 calls them legacy.
	t.add(VOP3, 490, h3, ClassVALU, 0, "v_mad_legacy_f16 - - - v_fma_legacy_f16 v_div_fixup_legacy_f16")
	t.add(VOP3, 491, to(U16, U16, U16, U16), ClassVALU, 0, "v_mad_legacy_u16")
	t.add(VOP3, 492, to(I16, I16, I16, I16), ClassVALU, 0, "v_mad_legacy_i16")
	t.add(VOP3, 630, to(F16, F32, F32), ClassInterp, ReadsM0, "v_interp_p2_legacy_f16")

	t.add(VOP3, 493, to(B32, B32, B32, B32), ClassVALU, 0, "v_perm_b32")
	t.add(VOP3, 628, to(F32, F32), ClassInterp, ReadsM0, "v_interp_p1ll_f16")
	t.add(VOP3, 629, to(F32, F32, F16), ClassInterp, ReadsM0, "v_interp_p1lv_f16")
	t.add(VOP3, 655, to(B64, U32, B64), ClassInt64, 0, "v_lshlrev_b64 v_lshrrev_b64")
	t.add(VOP3, 657, to(I64, U32, I64), ClassInt64, 0, "v_ashrrev_i64")

	for x := range 2 {
		t.addCompare(20+x, Compare{Type: F16, Class: true, WritesExec: x == 1}, "class")
		t.addConditions(32+x<<4, Compare{Type: F16, WritesExec: x == 1})
		t.addConditions(160+x<<4, Compare{Type: I16, WritesExec: x == 1})
		t.addConditions(168+x<<4, Compare{Type: U16, WritesExec: x == 1})
	}
}

// gfx8BufferCodes gives buffer and FLAT opcodes their numbers from gfx8 on.
var gfx8BufferCodes = []move{{0, 7, 0}, {8, 13, 16}, {14, 14, 23}, {15, 15, 22}, {24, 29, 24}, {30, 30, 31}, {31, 31, 30},
	{48, 51, 64}, {53, 61, 68}, {80, 83, 96}, {85, 93, 100}, {112, 112, 63}, {113, 113, 62}}

func defineGFX8(g *generation) {
	g.renumberForGFX8()
	g.respell("v_add_i32=v_add_u32 v_sub_i32=v_sub_u32 v_subrev_i32=v_subrev_u32 " +
		"v_mad_legacy_f16=v_mad_f16 v_mad_legacy_u16=v_mad_u16 v_mad_legacy_i16=v_mad_i16 v_fma_legacy_f16=v_fma_f16 " +
		"v_div_fixup_legacy_f16=v_div_fixup_f16 v_interp_p2_legacy_f16=v_interp_p2_f16")
	for r := range g.rowsOf("v_add_i32 v_sub_i32 v_subrev_i32") {
		r.olderName, r.syntax = r.op.String(), r.syntax|namesCarry
	}
	g.rows[MustOp("v_mul_lo_u32")].olderName = "v_mul_lo_i32"
	g.setGFX8Formats()
	g.numberedRegisters = []registerFile{{"v", V0, NumVGPRs}, {"s", 0, 102}, {"ttmp", TTMP0, 12}}
	g.unnamePair(g.flatScratch)
	g.namePair("flat_scratch", 102)
	g.flatScratch, g.numInlineFloats, g.scalarOffsetBytes, g.halfConstants = 102, 9, 1, true
	g.clampsIntegers = true
	g.waitFields[LGKMCnt] = waitField{runs: layout{bitsAt(immField, 8, 4)}, noWait: 15}
	g.messages = g.messages.with(4, "savewave")
	g.numberFormats = g.numberFormats.with(6, "reserved_6")
}

func (g *generation) renumberForGFX8() {
	g.renumber(SOP1, []move{{3, 34, 0}, {36, 50, 32}, {52, 52, 48}})
	g.renumber(SOP2, []move{{0, 11, 0}, {14, 44, 12}})
	g.renumber(SOPK, []move{{0, 0, 0}, {2, 19, 1}, {21, 21, 20}})
	g.renumber(SMRD, []move{{0, 12, 0}, {29, 29, 34}, {30, 30, 36}, {31, 31, 32}})
	for r := range g.inherited(SMRD) {
		r.enc = SMEM
	}
	g.renumber(VOP1, []move{{0, 26, 0}, {32, 37, 27}, {39, 39, 33}, {42, 43, 34}, {46, 47, 36}, {49, 49, 38}, {51, 68, 39},
		{69, 69, 76}, {70, 70, 75}})
	g.renumber(VOP2, []move{{0, 0, 0}, {3, 5, 1}, {7, 12, 4}, {15, 20, 10}, {22, 22, 16}, {24, 24, 17}, {26, 29, 18}, {31, 33, 22},
		{37, 42, 25}})
	g.renumber(VOPC, []move{{0, 63, 64}, {136, 136, 16}, {152, 152, 17}, {168, 168, 18}, {184, 184, 19},
		{128, 135, 192}, {192, 199, 200}, {144, 151, 208}, {208, 215, 216}, {160, 167, 224}, {224, 231, 232}, {176, 183, 240}, {240, 247, 248}})
	g.renumber(VOP3, []move{{320, 335, 448}, {337, 352, 464}, {356, 362, 640}, {364, 364, 647}, {365, 371, 480}, {372, 372, 658},
		{373, 375, 487}})
	g.place(VOP3, 496, "v_cvt_pkaccum_u8_f32")
	g.place(VOP3, 648, "v_ldexp_f32 v_readlane_b32 v_writelane_b32 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32")
	g.place(VOP3, 659, "v_bfm_b32 v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32 v_cvt_pkrtz_f16_f32 v_cvt_pk_u16_u32 v_cvt_pk_i16_i32")
	g.renumber(DS, []move{{0, 20, 0}, {24, 29, 152}, {30, 52, 30}, {53, 53, 61}, {54, 60, 54}, {61, 63, 189}, {64, 255, 64}})
	g.renumber(MUBUF, gfx8BufferCodes)
	g.renumber(FLAT, gfx8BufferCodes)
	g.renumber(MIMG, []move{{0, 14, 0}, {15, 18, 16}, {20, 28, 20}, {32, 127, 32}})
}

func (g *generation) setGFX8Formats() {
	f := &g.formats
	f[SMRD] = format{}
	f[SMEM] = format{prefix: 0b110000, prefixBits: 6, dwords: 2,
		fields: layout{bitsAt(src0Field, 0, 6).from(1), bitsAt(dataField, 6, 7), bitsAt(useImmField, 17, 1), bitsAt(opField, 18, 8),
			bitsAt(immField, 32, 20)},
		flags: []flagBit{flagAt(GLC, 16, "glc")}}

	f[VOP1].firstLongCode = 320
	f[VOP3].fields = f[VOP3].fields.with(bitsAt(clampField, 15, 1), bitsAt(opField, 16, 10))
	f[VINTRP].prefix, f[VINTRP].hasLongForm, f[VINTRP].firstLongCode = 0b110101, true, 624
	f[SDWA] = format{dwords: 2, marker: 249,
		fields: layout{bitsAt(src0Field, 32, 8), bitsAt(dstPartField, 40, 3), bitsAt(unusedField, 43, 2), bitsAt(clampField, 45, 1),
			bitsAt(src0PartField, 48, 3), bitsAt(negField, 52, 1), bitsAt(absField, 53, 1),
			bitsAt(src1PartField, 56, 3), bitsAt(negField, 60, 1).from(1), bitsAt(absField, 61, 1).from(1)},
		flags: []flagBit{modAt(signExtend0, 51, ""), modAt(signExtend1, 59, "")}}
	f[DPP] = format{dwords: 2, marker: 250,
		fields: layout{bitsAt(src0Field, 32, 8), bitsAt(controlField, 40, 9), bitsAt(negField, 52, 1), bitsAt(absField, 53, 1),
			bitsAt(negField, 54, 1).from(1), bitsAt(absField, 55, 1).from(1), bitsAt(bankMaskField, 56, 4), bitsAt(rowMaskField, 60, 4)},
		flags: []flagBit{modAt(boundControl, 51, "")}}

	f[DS].fields, f[DS].flags = f[DS].fields.with(bitsAt(opField, 17, 8)), []flagBit{flagAt(GDS, 16, "gds")}
	f[MUBUF].flags = []flagBit{flagAt(IdxEn, 13, "idxen"), flagAt(OffEn, 12, "offen"), flagAt(GLC, 14, "glc"), flagAt(SLC, 17, "slc"),
		flagAt(ToLDS, 16, "lds"), flagAt(TFE, 55, "tfe")}
	f[MTBUF].fields = f[MTBUF].fields.with(bitsAt(opField, 15, 4))
	f[MTBUF].flags = []flagBit{flagAt(IdxEn, 13, "idxen"), flagAt(OffEn, 12, "offen"), flagAt(GLC, 14, "glc"), flagAt(SLC, 54, "slc"),
		flagAt(TFE, 55, "tfe")}
	f[MIMG].flags = append(f[MIMG].flags, modAt(D16, 63, "d16"))
	f[EXP].prefix = 0b110001
}

// The APUs can replay an access after a page fault, and have a register for it.
func defineGFX801(g *generation) {
	g.namePair("xnack_mask", 104)
	g.xnackMask = 104
}

func defineGFX810(g *generation) { g.packedD16 = true }
