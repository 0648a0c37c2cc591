package isa

// Sea Islands keeps the encodings of gfx6 and adds FLAT.

func addGFX7Ops(t *opList) {
	t.add(VOP1, 23, to(F64, F64), ClassAdd64, 0, "v_trunc_f64 v_ceil_f64 v_rndne_f64 v_floor_f64")
	t.add(VOP1, 69, to(F32, F32), ClassTrans32, 0, "v_log_legacy_f32 v_exp_legacy_f32")
	t.add(VOP3, 370, to(B64, B64, B32, B64), ClassQSAD, 0, "v_qsad_pk_u16_u8")
	t.add(VOP3, 373, to(B128, B64, B32, B128), ClassQSAD, 0, "v_mqsad_u32_u8")
	t.add(VOP3, 374, to(U64, U32, U32, U64).masked(), ClassMad64, 0, "v_mad_u64_u32")
	t.add(VOP3, 375, to(I64, I32, I32, I64).masked(), ClassMad64, 0, "v_mad_i64_i32")

	t.add(SMRD, 29, form{}, ClassScalarLoad, Invalidate, "s_dcache_inv_vol")
	t.add(MUBUF, 112, form{}, ClassInvalidate, Invalidate, "buffer_wbinvl1_vol")

	t.add(DS, 20, form{syntax: noModifiers}, ClassLDSRead32, 0, "ds_nop")
	t.add(DS, 24, form{}, ClassGDS, ReadsM0, "ds_gws_sema_release_all")
	sized(t.add(DS, 52, to(B32, U32, B32, B32), ClassLDSWrite2x32, Atomic|Returns|ReadsM0, "ds_wrap_rtn_b32"), 4, 1)
	sized(t.add(DS, 126, to(B64, U32, B64), ClassLDSWrite2x32, Atomic|Returns|ReadsM0, "ds_condxchg32_rtn_b64"), 8, 2)
	sized(t.add(DS, 222, to(NoType, U32, B96), ClassLDSWrite96, Store|ReadsM0, "ds_write_b96"), 4, 3)
	sized(t.add(DS, 223, to(NoType, U32, B128), ClassLDSWrite128, Store|ReadsM0, "ds_write_b128"), 4, 4)
	sized(t.add(DS, 254, to(B96, U32), ClassLDSRead128, Load|Returns|ReadsM0, "ds_read_b96"), 4, 3)
	sized(t.add(DS, 255, to(B128, U32), ClassLDSRead128, Load|Returns|ReadsM0, "ds_read_b128"), 4, 4)

	t.addLikeBuffers(FLAT, "flat_", nil, func(r *row) bool { return !r.hasSyntax(notInLLVM) })
}

func defineGFX7(g *generation) {
	g.drop("v_qsad_u8 buffer_wbinvl1_sc buffer_atomic_rsub buffer_atomic_rsub_x2")
	for r := range g.rowsOf("buffer_load_dwordx3 buffer_store_dwordx3") {
		r.traits &^= NotOnChip
	}
	g.rows[MustOp("image_atomic_rsub")].traits |= NotOnChip
	g.formats[SMRD].takesLiteral = true
	g.formats[FLAT] = format{prefix: 0b110111, prefixBits: 6, dwords: 2,
		fields: layout{bitsAt(opField, 18, 7), bitsAt(src0Field, 32, 8), bitsAt(src1Field, 40, 8), bitsAt(dstField, 56, 8)},
		flags:  []flagBit{flagAt(GLC, 16, "glc"), flagAt(SLC, 17, "slc")}}
	g.namePair("flat_scratch", 104)
	g.flatScratch = 104
}
