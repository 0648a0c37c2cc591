package isa

// The CDNA chips extend Vega 20. Each is a generation of its own, since each
// gives some codes of the one before another meaning.

// CDNA 1 adds the AGPRs and the matrix unit.
func addGFX908Ops(t *opList) {
	t.add(VOP3P, 88, to(B32, B32).with(readsAGPR|noModifiers), ClassAccMove, 0, "v_accvgpr_read_b32=v_accvgpr_read")
	t.add(VOP3P, 89, to(B32, B32).with(writesAGPR|noModifiers), ClassAccMove, 0, "v_accvgpr_write_b32=v_accvgpr_write")
	t.add(VOP2, 55, to(F32, PackedF16, PackedF16, F32).with(accumulates), ClassVALU, Dot|ReadsDst, "v_dot2c_f32_f16")
	t.add(VOP2, 56, to(I32, B32, B32, I32).with(accumulates), ClassVALU, Dot|ReadsDst, "v_dot2c_i32_i16 v_dot4c_i32_i8 v_dot8c_i32_i4")
	t.add(VOP2, 60, to(PackedF16, PackedF16, PackedF16, PackedF16).with(accumulates|alwaysSDWA), ClassVALU, ReadsDst, "v_pk_fmac_f16")
	t.addFloatAtomics(77, 1, "add_f32 pk_add_f16", MUBUF, GLOBAL)
	t.addGFX908Matrices()
}

func (t *opList) addFloatAtomics(code, dwords int, words string, formats ...Encoding) {
	prefixes := [numEncodings]string{MUBUF: "buffer_atomic_", FLAT: "flat_atomic_", GLOBAL: "global_atomic_"}
	for _, enc := range formats {
		sized(t.add(enc, code, form{}, ClassBufferAtomic, Atomic, expand(prefixes[enc], words, "")), 4*dwords, dwords)
	}
}

const firstFloatAtomics = "buffer_atomic_add_f32 buffer_atomic_pk_add_f16 global_atomic_add_f32 global_atomic_pk_add_f16"

func defineGFX908(g *generation) {
	g.numberedRegisters = append(g.numberedRegisters, registerFile{"a", A0, NumAGPRs})
	g.formats[MAI] = format{prefix: g.formats[VOP3P].prefix, prefixBits: 9, dwords: 2, sharesCodes: true, fields: matrixLayout(0)}
	g.spellMatricesWithoutBlocks()
	for r := range g.rowsOf(firstFloatAtomics) {
		r.syntax |= neverReturns
	}
	// The registers have ECC, so a load writes all of one, with zeros in the other half.
	for i := range g.rows {
		if r := &g.rows[i]; r.has(Load) {
			r.traits &^= KeepsHalf
		}
	}
	g.d16KeepsHalf = false
}

// CDNA 2 makes one file of the VGPRs and the AGPRs, widens the ALU to 64 bits, and drops graphics.
func addGFX90AOps(t *opList) {
	const p = PackedF32
	t.add(VOP1, 82, to(B32, B32).with(readsAGPR|writesAGPR|onlyShort), ClassAccMove, 0, "v_accvgpr_mov_b32")
	t.add(VOP2, 4, to(F64, F64, F64, F64).with(accumulates), ClassMul64, ReadsDst, "v_fmac_f64")
	t.add(VOP3P, 48, to(p, p, p, p), ClassPacked32, 0, "v_pk_fma_f32")
	t.add(VOP3P, 49, to(p, p, p), ClassPacked32, 0, "v_pk_mul_f32 v_pk_add_f32 v_pk_mov_b32")
	sized(t.add(DS, 92, to(NoType, U32, F64), ClassLDSWrite2x32, Atomic, "ds_add_f64"), 8, 2)
	sized(t.add(DS, 124, to(F64, U32, F64), ClassLDSWrite2x32, Atomic|Returns, "ds_add_rtn_f64"), 8, 2)
	t.addFloatAtomics(79, 2, "add_f64 min_f64 max_f64", MUBUF, FLAT, GLOBAL)
	t.add(MUBUF, 40, form{}, ClassInvalidate, Invalidate|WritesBack, "buffer_wbl2")
	t.add(MUBUF, 41, form{}, ClassInvalidate, Invalidate, "buffer_invl2")
	t.addGFX90AMatrices()
}

func defineGFX90A(g *generation) {
	g.unified = true
	g.dropWhere(func(r *row) bool {
		return r.class == ClassInterp || r.enc == EXP || r.has(LDSSource) || r.hasSyntax(takesSampler) && r.name != "image_sample"
	})
	g.drop("ds_ordered_count")
	g.place(VOP3, 673, "v_mul_legacy_f32")
	g.spellMatricesWithoutBlocks()
	for r := range g.rowsOf(firstFloatAtomics) {
		r.syntax &^= neverReturns
	}
	g.unnamePair(LDSDirect)

	f := &g.formats
	f[EXP], f[VINTRP] = format{}, format{}
	f[DS].fields = f[DS].fields.with(bitsAt(accField, 25, 1))
	for _, bits := range [...]struct {
		enc      Encoding
		acc, scc uint8
	}{{MUBUF, 55, 15}, {MTBUF, 55, 53}, {MIMG, 16, 7}, {FLAT, 55, 25}, {GLOBAL, 55, 25}, {SCRATCH, 55, 25}} {
		f[bits.enc].fields = f[bits.enc].fields.with(bitsAt(accField, bits.acc, 1))
		f[bits.enc].dropFlag(TFE)
		f[bits.enc].addFlagAfter(SLC, modAt(SC1, bits.scc, "scc"))
	}
}

// CDNA 3 adds 8-bit floats and sparse matrices, and drops images.
func addGFX942Ops(t *opList) {
	t.add(VOP1, 56, to(B64, B64), ClassInt64, 0, "v_mov_b64")
	t.add(VOP2, 23, to(F32, F32, F32, F32).with(literalSrc1|onlyShort), ClassVALU, 0, "v_fmamk_f32")
	t.add(VOP2, 24, to(F32, F32, F32, F32).with(literalSrc2|onlyShort), ClassVALU, 0, "v_fmaak_f32")
	t.add(VOP3, 520, to(U64, U64, U32, U64), ClassInt64, 0, "v_lshl_add_u64")
	sized(t.add(DS, 23, to(NoType, U32, B32), ClassLDSWrite32, Atomic, "ds_pk_add_f16 ds_pk_add_bf16"), 4, 1)
	sized(t.add(DS, 183, to(B32, U32, B32), ClassLDSWrite32, Atomic|Returns, "ds_pk_add_rtn_f16 ds_pk_add_rtn_bf16"), 4, 1)
	t.addFloatAtomics(77, 1, "add_f32 pk_add_f16", FLAT)
	t.addFloatAtomics(82, 1, "pk_add_bf16", FLAT, GLOBAL)
	t.add(MUBUF, 41, form{syntax: takesScope}, ClassInvalidate, Invalidate, "buffer_inv")
	for i, width := range [...]string{"ubyte", "sbyte", "ushort", "sshort", "dword"} {
		t.addLoadToLDS(GLOBAL, 38+i, "global_load_", width)
		t.addLoadToLDS(SCRATCH, 38+i, "scratch_load_", width)
	}
	t.addGFX942Conversions()
	t.addGFX942Matrices()
}

// addLoadToLDS adds the twin of a load that needs no lds modifier.
func (t *opList) addLoadToLDS(enc Encoding, code int, prefix, width string) {
	load := t.rows[t.byName[prefix+width]]
	sized(t.add(enc, code, form{syntax: impliesLDS}, load.class, load.traits, prefix+"lds_"+width), int(load.element), int(load.dwords))
}

func defineGFX942(g *generation) {
	g.hasScopes, g.smallFloats = true, FNUZ
	g.dropWhere(func(r *row) bool { return r.enc == MIMG })
	g.drop("v_mac_f32 v_madmk_f32 v_madak_f32 v_mad_f32 v_mad_legacy_f32 " +
		"buffer_invl2 buffer_wbinvl1 buffer_wbinvl1_vol buffer_store_lds_dword")
	g.moveMatricesForGFX942()
	g.rows[MustOp("buffer_wbl2")].syntax |= takesScope
	g.hwRegs = g.hwRegs.with(20, "xcc_id", "sq_perf_snapshot_data", "sq_perf_snapshot_data1", "sq_perf_snapshot_pc_lo", "sq_perf_snapshot_pc_hi")

	f := &g.formats
	f[MIMG] = format{}
	f[GLOBAL].dropFlag(ToLDS)
	f[SCRATCH].dropFlag(ToLDS)
	f[SCRATCH].fields = f[SCRATCH].fields.with(bitsAt(useSrc0Field, 13, 1))
	for _, enc := range [...]Encoding{MUBUF, MTBUF, FLAT, GLOBAL, SCRATCH} {
		f[enc].renameFlags(map[string]string{"glc": "sc0", "slc": "nt", "scc": "sc1"})
	}
}

// CDNA 4 adds floats of 6 and 4 bits with scales, matrices of twice the depth, and transposing reads.
func addGFX950Ops(t *opList) {
	const h, b = PackedF16, PackedBF16
	t.add(VOP1, 88, to(B32, B32), ClassVALU, 0, "v_prng_b32")
	t.add(VOP1, 89, to(B32, B32), ClassLaneSwap, CrossLane|ReadsDst|WritesSrc, "v_permlane16_swap_b32 v_permlane32_swap_b32")
	t.add(VOP2, 22, to(F32, b, b, F32).with(accumulates), ClassVALU, Dot|ReadsDst, "v_dot2c_f32_bf16")
	t.add(VOP3, 563, to(U16, U16, U16, U16).with(takesTruthTable|takesOpSel), ClassVALU, KeepsHalf, "v_bitop3_b16")
	t.add(VOP3, 564, to(B32, B32, B32, B32).with(takesTruthTable), ClassVALU, 0, "v_bitop3_b32")
	t.add(VOP3, 613, to(U16, I32, I32, U32).with(takesOpSel), ClassVALU, KeepsHalf, "v_ashr_pk_i8_i32 v_ashr_pk_u8_i32")
	t.add(VOP3, 680, to(F32, F32, F32, F32), ClassVALU, 0, "v_minimum3_f32 v_maximum3_f32")
	t.add(VOP3P, 26, to(F32, b, b, F32), ClassVALU, Dot, "v_dot2_f32_bf16")
	t.add(VOP3P, 27, to(h, h, h, h), ClassVALU, 0, "v_pk_minimum3_f16 v_pk_maximum3_f16")
	t.add(VOP3P, loadScaleCode, to(NoType, B32, B32), ClassVALU, 0, "v_mfma_ld_scale_b32")

	const transposes = Load | Returns | Transposes
	for i, read := range [...]struct {
		name  string
		typ   Type
		class Class
	}{{"b64_tr_b4", B64, ClassLDSRead64}, {"b96_tr_b6", B96, ClassLDSRead128}, {"b64_tr_b8", B64, ClassLDSRead64}, {"b64_tr_b16", B64, ClassLDSRead64}} {
		sized(t.add(DS, firstTransposeCode+i, to(read.typ, U32), read.class, transposes, "ds_read_"+read.name), 4, read.typ.Dwords())
	}
	t.addFloatAtomics(82, 1, "pk_add_bf16", MUBUF)
	t.addLoadToLDS(GLOBAL, 125, "global_load_", "dwordx4")
	t.addLoadToLDS(GLOBAL, 126, "global_load_", "dwordx3")
	t.addGFX950Conversions()
	t.addGFX950Matrices()
}

const firstTransposeCode = 224

// TransposedBits returns the width of the items that a Transposes opcode moves between lanes, or 0.
func (op Op) TransposedBits() int {
	if r := op.row(); r.has(Transposes) {
		return [...]int{4, 6, 8, 16}[r.code-firstTransposeCode]
	}
	return 0
}

func defineGFX950(g *generation) {
	g.smallFloats, g.wideLoadsToLDS = OCP, true
	g.drop("v_mfma_f32_16x16x8_xf32 v_mfma_f32_32x32x4_xf32")
	g.takeOldMatrixSpellings()
	g.formats[ScaledMAI] = format{prefix: g.formats[VOP3P].prefix, prefixBits: 9, dwords: 4, sharesCodes: true, fields: scaledMatrixLayout()}
}
