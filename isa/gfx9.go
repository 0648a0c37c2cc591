package isa

import (
	"slices"
	"strings"
)

// Vega extends the numbers of gfx8. It adds packed arithmetic, op_sel, global
// and scratch addressing, scalar atomics and loads into half a register.

func addGFX9Ops(t *opList) {
	t.addGFX9Scalar()
	t.addGFX9Vector()
	t.addGFX9Memory()
}

func (t *opList) addGFX9Scalar() {
	t.add(SOP1, 51, to(B64, B64), ClassSALU8, ReadsExec|WritesExec|WritesSCC,
		"s_andn1_saveexec_b64 s_orn1_saveexec_b64 s_andn1_wrexec_b64 s_andn2_wrexec_b64")
	t.add(SOP1, 55, to(B64, B32), ClassSALU, 0, "s_bitreplicate_b64_b32")
	t.add(SOP2, 44, to(U32, U32, U32), ClassSALU, 0, "s_mul_hi_u32")
	t.add(SOP2, 45, to(I32, I32, I32), ClassSALU, 0, "s_mul_hi_i32")
	t.add(SOP2, 46, to(U32, U32, U32), ClassSALU, WritesSCC, "s_lshl1_add_u32 s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32")
	t.add(SOP2, 50, to(B32, B32, B32), ClassSALU, 0, "s_pack_ll_b32_b16 s_pack_lh_b32_b16 s_pack_hh_b32_b16")
	t.add(SOPK, 21, to(B64), ClassBranch, Branch|Call|ReadsPC, "s_call_b64")
	t.add(SOPP, 30, form{}, ClassEnd, EndsProgram, "s_endpgm_ordered_ps_done")

	for i, width := range [...]string{"dword", "dwordx2", "dwordx4"} {
		sized(t.add(SMEM, 5+i, form{}, ClassScalarLoad, Load|Returns|ScalarScratch, "s_scratch_load_"+width), 4, 1<<i)
		sized(t.add(SMEM, 21+i, form{}, ClassScalarStore, Store|ScalarScratch, "s_scratch_store_"+width), 4, 1<<i)
	}
	t.add(SMEM, 40, form{syntax: takesAddress}, ClassScalarLoad, Invalidate, "s_dcache_discard s_dcache_discard_x2")
	for wide, suffix := range [...]string{"", "_x2"} {
		atomics := func(code int, traits Trait, prefix string) {
			names := expand(prefix, "swap cmpswap add sub smin umin smax umax and or xor inc dec", suffix)
			rows := t.add(SMEM, code+wide<<5, form{}, ClassScalarStore, Atomic|traits, names)
			rows[1].traits |= CompareSwap
			sized(rows, 4<<wide, 1<<wide)
		}
		atomics(64, ScalarBuffer, "s_buffer_atomic_")
		atomics(128, 0, "s_atomic_")
	}
}

func (t *opList) addGFX9Vector() {
	t.add(VOP1, 55, to(B32, B32), ClassVALU, 0, "v_screen_partition_4se_b32")
	t.add(VOP1, 77, to(I16, F16), ClassCvt32, 0, "v_cvt_norm_i16_f16")
	t.add(VOP1, 78, to(U16, F16), ClassCvt32, 0, "v_cvt_norm_u16_f16")
	t.add(VOP1, 79, to(U16, B32), ClassVALU, 0, "v_sat_pk_u8_i16")
	t.add(VOP1, 81, to(B32, B32).with(onlyShort), ClassSwap, ReadsDst|WritesSrc, "v_swap_b32")
	t.add(VOP2, 52, to(U32, U32, U32), ClassVALU, 0, "v_add_nc_u32 v_sub_nc_u32 v_subrev_nc_u32")
	t.add(VOP3, 668, to(I32, I32, I32), ClassVALU, 0, "v_add_nc_i32 v_sub_nc_i32")
	t.add(VOP3, 499, to(U32, U32, U32, U32), ClassVALU, 0, "v_xad_u32")
	t.add(VOP3, 509, to(U32, U32, U32, U32), ClassVALU, 0, "v_lshl_add_u32 v_add_lshl_u32 v_add3_u32")
	t.add(VOP3, 512, to(B32, B32, B32, B32), ClassVALU, 0, "v_lshl_or_b32 v_and_or_b32 v_or3_b32")

	halves := func(code int, f form, names string) {
		var traits Trait
		if f.dst.bits() == 16 {
			traits = KeepsHalf
		}
		t.add(VOP3, code, f.with(takesOpSel), ClassVALU, traits, names)
	}
	halves(497, to(U32, U16, U16, U32), "v_mad_u32_u16")
	halves(498, to(I32, I16, I16, I32), "v_mad_i32_i16")
	for i, typ := range [...]Type{F16, I16, U16} {
		halves(500+i, to(typ, typ, typ, typ), expand("v_", "min3 - - max3 - - med3", "_"+typ.String()))
	}
	halves(515, to(F16, F16, F16, F16), "v_mad_f16 - - v_fma_f16 v_div_fixup_f16")
	halves(516, to(U16, U16, U16, U16), "v_mad_u16")
	halves(517, to(I16, I16, I16, I16), "v_mad_i16")
	halves(665, to(B32, F16, F16), "v_cvt_pknorm_i16_f16 v_cvt_pknorm_u16_f16 - - - - - v_pack_b32_f16")
	halves(670, to(I16, I16, I16), "v_add_i16 v_sub_i16")
	t.add(VOP3, 631, to(F16, F32, F32).with(takesOpSel), ClassInterp, ReadsM0|KeepsHalf, "v_interp_p2_f16")

	const i, h = PackedInt16, PackedF16
	t.add(VOP3P, 0, to(i, i, i, i), ClassVALU, 0, "v_pk_mad_i16 - - - - - - - - v_pk_mad_u16")
	t.add(VOP3P, 1, to(i, i, i), ClassVALU, 0, expand("v_pk_",
		"mul_lo_u16 add_i16 sub_i16 lshlrev_b16 lshrrev_b16 ashrrev_i16 max_i16 min_i16 - add_u16 sub_u16 max_u16 min_u16", ""))
	t.add(VOP3P, 14, to(h, h, h, h), ClassVALU, 0, "v_pk_fma_f16")
	t.add(VOP3P, 15, to(h, h, h), ClassVALU, 0, "v_pk_add_f16 v_pk_mul_f16 v_pk_min_f16 v_pk_max_f16")
	t.addMixed("v_mad_mix")
}

func (t *opList) addMixed(stem string) {
	t.add(VOP3P, 32, to(F32, F32, F32, F32), ClassVALU, Mixed, stem+"_f32")
	t.add(VOP3P, 33, to(F16, F32, F32, F32), ClassVALU, Mixed|KeepsHalf, stem+"lo_f16")
	t.add(VOP3P, 34, to(F16, F32, F32, F32), ClassVALU, Mixed|KeepsHalf|HighHalf, stem+"hi_f16")
}

func (t *opList) addGFX9Memory() {
	const load, store = Load | Returns | HalfData | KeepsHalf, Store | HalfData | HighHalf
	// halves adds a load into the low half of a register, and then into the high one.
	halves := func(enc Encoding, code int, f form, class Class, traits Trait, element int, name string) {
		sized(t.add(enc, code, f, class, load|traits, name+"_d16"), element, 1)
		sized(t.add(enc, code+1, f, class, load|traits|HighHalf, name+"_d16_hi"), element, 1)
	}
	sized(t.add(DS, 29, form{src: [3]Type{1: B32}}, ClassLDSWrite32, Store|LaneAddressed|ReadsM0, "ds_write_addtid_b32"), 4, 1)
	sized(t.add(DS, 182, to(B32), ClassLDSRead32, Load|Returns|LaneAddressed|ReadsM0, "ds_read_addtid_b32"), 4, 1)
	sized(t.add(DS, 84, to(NoType, U32, B32), ClassLDSWrite32, store, "ds_write_b8_d16_hi"), 1, 1)
	sized(t.add(DS, 85, to(NoType, U32, B32), ClassLDSWrite32, store, "ds_write_b16_d16_hi"), 2, 1)
	halves(DS, 86, to(B32, U32), ClassLDSRead32, 0, 1, "ds_read_u8")
	halves(DS, 88, to(B32, U32), ClassLDSRead32, SignExtends, 1, "ds_read_i8")
	halves(DS, 90, to(B32, U32), ClassLDSRead32, 0, 2, "ds_read_u16")

	sized(t.add(MUBUF, 25, form{}, ClassBufferStore, store, "buffer_store_byte_d16_hi"), 1, 1)
	sized(t.add(MUBUF, 27, form{}, ClassBufferStore, store, "buffer_store_short_d16_hi"), 2, 1)
	halves(MUBUF, 32, form{}, ClassBufferLoad1, 0, 1, "buffer_load_ubyte")
	halves(MUBUF, 34, form{}, ClassBufferLoad1, SignExtends, 1, "buffer_load_sbyte")
	halves(MUBUF, 36, form{}, ClassBufferLoad1, 0, 2, "buffer_load_short")
	sized(t.add(MUBUF, 38, form{}, ClassBufferLoad1, load|Formatted|HighHalf, "buffer_load_format_d16_hi_x"), 0, 1)
	sized(t.add(MUBUF, 39, form{}, ClassBufferStore, store|Formatted, "buffer_store_format_d16_hi_x"), 0, 1)

	t.addLikeBuffers(FLAT, "flat_", gfx8BufferCodes, func(r *row) bool { return r.has(HalfData) })
	t.addLikeBuffers(GLOBAL, "global_", gfx8BufferCodes, func(*row) bool { return true })
	t.addLikeBuffers(SCRATCH, "scratch_", gfx8BufferCodes, func(r *row) bool { return !r.has(Atomic) })

	gather := &t.add(MIMG, 66, form{syntax: takesSampler}, ClassImageGather, Load|Returns|Formatted|Gather, "image_gather4h")[0]
	gather.minAddress, gather.maxAddress = 1, 3
}

func defineGFX9(g *generation) {
	g.drop("v_movreld_b32 v_movrels_b32 v_movrelsd_b32")
	g.respell("v_add_i32=v_add_co_u32 v_sub_i32=v_sub_co_u32 v_subrev_i32=v_subrev_co_u32 " +
		"v_addc_u32=v_addc_co_u32 v_subb_u32=v_subb_co_u32 v_subbrev_u32=v_subbrev_co_u32 " +
		"v_add_nc_u32=v_add_u32 v_sub_nc_u32=v_sub_u32 v_subrev_nc_u32=v_subrev_u32 v_add_nc_i32=v_add_i32 v_sub_nc_i32=v_sub_i32")
	for r := range g.rowsOf("v_mad_legacy_f16 v_mad_legacy_u16 v_mad_legacy_i16 v_fma_legacy_f16 v_div_fixup_legacy_f16 v_interp_p2_legacy_f16") {
		r.name = r.op.String()
	}
	for r := range g.rowsOf("v_add_i32 v_sub_i32 v_subrev_i32") {
		r.syntax &^= namesCarry
	}
	for r := range g.rowsOf("v_addc_u32 v_subb_u32 v_subbrev_u32") {
		r.olderName = r.op.String()
	}
	for r := range g.rowsOf("v_add_nc_u32 v_sub_nc_u32 v_subrev_nc_u32 v_add_nc_i32 v_sub_nc_i32") {
		verb, _, _ := strings.Cut(r.op.String(), "_nc_")
		r.withCarry = MustOp(verb + "_i32")
	}
	for r := range g.rowsOf("v_alignbit_b32 v_alignbyte_b32") {
		r.syntax |= takesOpSel
	}
	// Compilers take these to keep the high half too, though they have no op_sel.
	for r := range g.rowsOf("v_mac_f16 v_madmk_f16 v_madak_f16") {
		r.traits |= KeepsHalf
	}
	// M0 limits the LDS no more. It still gives the address of an opcode that has none.
	for r := range g.inherited(DS) {
		if r.class != ClassGDS && r.src[0] != NoType {
			r.traits &^= ReadsM0
		}
	}
	g.setGFX9Formats()

	g.numberedRegisters = []registerFile{{"v", V0, NumVGPRs}, {"s", 0, 102}, {"ttmp", 108, 16}}
	g.unnamePair(TBALo)
	g.unnamePair(TMALo)
	for i, name := range [...]string{"shared_base", "shared_limit", "private_base", "private_limit", "pops_exiting_wave_id"} {
		g.namedRegisters = append(g.namedRegisters, namedRegister{"src_" + name, SharedBase + Reg(i), 1}, namedRegister{name, SharedBase + Reg(i), 1})
	}
	g.waitFields[VMCnt] = waitField{runs: layout{bitsAt(immField, 0, 4), bitsAt(immField, 14, 2).from(4)}, noWait: 63}
	g.nopMask, g.sleepMask, g.d16KeepsHalf = 15, 127, true
	g.hwRegs = g.hwRegs.with(15, "sh_mem_bases", "tba_lo", "tba_hi", "tma_lo", "tma_hi")
	g.messages = g.messages.with(5, "stall_wave_gen", "halt_waves", "ordered_ps_done", "early_prim_dealloc", "gs_alloc_req", "get_doorbell")
	g.systemOps = g.systemOps.with(3, "")
}

func (g *generation) setGFX9Formats() {
	f := &g.formats
	f[SMEM].fields = f[SMEM].fields.with(bitsAt(immField, 32, 21), bitsAt(useSrc1Field, 14, 1), bitsAt(src1Field, 57, 7))
	f[SMEM].signedOffset = true

	f[VOP3].fields = f[VOP3].fields.with(bitsAt(opSelField, 11, 4))
	f[VOP3P] = format{prefix: 0b110100111, prefixBits: 9, dwords: 2,
		fields: layout{bitsAt(dstField, 0, 8), bitsAt(absField, 8, 3), bitsAt(opSelField, 11, 3), bitsAt(opSelHiField, 14, 1).from(2),
			bitsAt(clampField, 15, 1), bitsAt(opField, 16, 7), bitsAt(src0Field, 32, 9), bitsAt(src1Field, 41, 9), bitsAt(src2Field, 50, 9),
			bitsAt(opSelHiField, 59, 2), bitsAt(negField, 61, 3)}}
	f[SDWA].fields = f[SDWA].fields.with(bitsAt(omodField, 46, 2), bitsAt(sdstField, 40, 7), bitsAt(useSDstField, 47, 1),
		bitsAt(scalarField, 55, 1), bitsAt(scalarField, 63, 1).from(1))

	segment := func(number uint32, offsetBits uint8, more ...bitRun) format {
		s := f[FLAT]
		s.segmentMask, s.segment = 3<<14, number<<14
		s.fields = s.fields.with(append(more, bitsAt(immField, 0, offsetBits))...)
		if s.signedOffset = offsetBits == 13; s.signedOffset {
			s.flags = append(slices.Clip(s.flags), flagAt(ToLDS, 13, "lds"))
		}
		return s
	}
	scalarAddress := bitsAt(src2Field, 48, 7)
	f[SCRATCH], f[GLOBAL], f[FLAT] = segment(1, 13, scalarAddress), segment(2, 13, scalarAddress), segment(0, 12)
	f[MIMG].flags[slices.IndexFunc(f[MIMG].flags, func(b flagBit) bool { return b.flag == R128 })] = modAt(A16, 15, "a16")
}

// Vega 12 fuses the mixed multiply-adds, under the same codes.
func addGFX904Ops(t *opList) { t.addMixed("v_fma_mix") }

func defineGFX904(g *generation) { g.drop("v_mad_mix_f32 v_mad_mixlo_f16 v_mad_mixhi_f16") }

// Vega 20 adds the dot products.
func addGFX906Ops(t *opList) {
	t.add(VOP2, 59, to(F32, F32, F32, F32).with(accumulates), ClassVALU, ReadsDst, "v_fmac_f32")
	t.add(VOP2, 61, to(B32, B32, B32), ClassVALU, 0, "v_xnor_b32")
	t.add(VOP3P, 35, to(F32, PackedF16, PackedF16, F32), ClassVALU, Dot, "v_dot2_f32_f16")
	t.add(VOP3P, 38, to(I32, PackedInt16, PackedInt16, I32), ClassVALU, Dot, "v_dot2_i32_i16")
	t.add(VOP3P, 39, to(U32, PackedInt16, PackedInt16, U32), ClassVALU, Dot, "v_dot2_u32_u16")
	t.add(VOP3P, 40, to(I32, B32, B32, I32), ClassVALU, Dot, "v_dot4_i32_i8 - v_dot8_i32_i4")
	t.add(VOP3P, 41, to(U32, B32, B32, U32), ClassVALU, Dot, "v_dot4_u32_u8 - v_dot8_u32_u4")
}
