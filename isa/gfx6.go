package isa

// Southern Islands. Its opcodes are in ops_scalar.go, ops_vector.go and
// ops_memory.go. Their order gives the released Op numbers, and must not change.

func addGFX6Ops(t *opList) {
	t.addScalar()
	t.addProgramControl()
	t.addVector()
	t.addCompares()
	t.addScalarMemory()
	t.addLDS()
	t.addBuffers()
	t.addImages()
	for _, name := range [...]string{"v_qsad_u8", "buffer_atomic_rsub", "buffer_atomic_rsub_x2"} {
		t.rows[t.byName[name]].syntax |= notInLLVM
	}
	for _, name := range [...]string{"buffer_load_dwordx3", "buffer_store_dwordx3"} {
		t.rows[t.byName[name]].traits |= NotOnChip
	}
}

func defineGFX6(g *generation) {
	g.formats = gfx6Formats()
	g.numberedRegisters = []registerFile{{"v", V0, NumVGPRs}, {"s", 0, NumSGPRs}, {"ttmp", TTMP0, 12}}
	g.namedRegisters = []namedRegister{
		{"vcc", VCCLo, 2}, {"exec", ExecLo, 2}, {"m0", M0, 1},
		{"vcc_lo", VCCLo, 1}, {"vcc_hi", VCCHi, 1}, {"exec_lo", ExecLo, 1}, {"exec_hi", ExecHi, 1},
		{"scc", SCC, 1}, {"vccz", VCCZ, 1}, {"execz", ExecZ, 1}, {"lds_direct", LDSDirect, 1},
		{"src_scc", SCC, 1}, {"src_vccz", VCCZ, 1}, {"src_execz", ExecZ, 1}, {"src_lds_direct", LDSDirect, 1},
		{"tba", TBALo, 2}, {"tba_lo", TBALo, 1}, {"tba_hi", TBALo + 1, 1},
		{"tma", TMALo, 2}, {"tma_lo", TMALo, 1}, {"tma_hi", TMALo + 1, 1},
	}
	g.numInlineFloats = 8
	g.waitFields = [NumCounters]waitField{
		VMCnt:  {runs: layout{bitsAt(immField, 0, 4)}, noWait: 15},
		ExpCnt: {runs: layout{bitsAt(immField, 4, 3)}, noWait: 7},
		// LLVM gives lgkmcnt four bits and AMD five, so 15 and above all mean no wait.
		LGKMCnt: {runs: layout{bitsAt(immField, 8, 5)}, noWait: 15},
	}
	g.scalarOffsetBytes, g.nopMask, g.sleepMask = 4, 7, 7
	g.hwRegs, g.messages, g.systemOps, g.numberFormats = hwRegNames, messageNames, sysOpNames, numberFormatNames
}

func gfx6Formats() [numEncodings]format {
	buffer := func(more ...bitRun) layout {
		return append(more, bitsAt(immField, 0, 12), bitsAt(src0Field, 32, 8), bitsAt(dataField, 40, 8),
			bitsAt(src2Field, 48, 5).from(2), bitsAt(src3Field, 56, 8))
	}
	return [numEncodings]format{
		SOP1: {prefix: 0b101111101, prefixBits: 9, dwords: 1, takesLiteral: true,
			fields: layout{bitsAt(src0Field, 0, 8), bitsAt(opField, 8, 8), bitsAt(dstField, 16, 7)}},
		SOP2: {prefix: 0b10, prefixBits: 2, dwords: 1, takesLiteral: true,
			fields: layout{bitsAt(src0Field, 0, 8), bitsAt(src1Field, 8, 8), bitsAt(dstField, 16, 7), bitsAt(opField, 23, 7)}},
		SOPK: {prefix: 0b1011, prefixBits: 4, dwords: 1, takesLiteral: true,
			fields: layout{bitsAt(immField, 0, 16), bitsAt(dstField, 16, 7), bitsAt(opField, 23, 5)}},
		SOPC: {prefix: 0b101111110, prefixBits: 9, dwords: 1, takesLiteral: true,
			fields: layout{bitsAt(src0Field, 0, 8), bitsAt(src1Field, 8, 8), bitsAt(opField, 16, 7)}},
		SOPP: {prefix: 0b101111111, prefixBits: 9, dwords: 1,
			fields: layout{bitsAt(immField, 0, 16), bitsAt(opField, 16, 7)}},
		SMRD: {prefix: 0b11000, prefixBits: 5, dwords: 1,
			fields: layout{bitsAt(immField, 0, 8), bitsAt(src1Field, 0, 8), bitsAt(useImmField, 8, 1),
				bitsAt(src0Field, 9, 6).from(1), bitsAt(dstField, 15, 7), bitsAt(opField, 22, 5)}},

		VOP1: {prefix: 0b0111111, prefixBits: 7, dwords: 1, takesLiteral: true, hasLongForm: true, firstLongCode: 384,
			fields: layout{bitsAt(src0Field, 0, 9), bitsAt(opField, 9, 8), bitsAt(dstField, 17, 8)}},
		VOP2: {prefix: 0b0, prefixBits: 1, dwords: 1, takesLiteral: true, hasLongForm: true, firstLongCode: 256,
			fields: layout{bitsAt(src0Field, 0, 9), bitsAt(src1Field, 9, 8), bitsAt(dstField, 17, 8), bitsAt(opField, 25, 6)}},
		VOPC: {prefix: 0b0111110, prefixBits: 7, dwords: 1, takesLiteral: true, hasLongForm: true, firstLongCode: 0,
			fields: layout{bitsAt(src0Field, 0, 9), bitsAt(src1Field, 9, 8), bitsAt(opField, 17, 8)}},
		VOP3: {prefix: 0b110100, prefixBits: 6, dwords: 2,
			fields: layout{bitsAt(dstField, 0, 8), bitsAt(sdstField, 8, 7), bitsAt(absField, 8, 3), bitsAt(clampField, 11, 1),
				bitsAt(opField, 17, 9), bitsAt(src0Field, 32, 9), bitsAt(src1Field, 41, 9), bitsAt(src2Field, 50, 9),
				bitsAt(omodField, 59, 2), bitsAt(negField, 61, 3)}},
		VINTRP: {prefix: 0b110010, prefixBits: 6, dwords: 1,
			fields: layout{bitsAt(src0Field, 0, 8), bitsAt(maskField, 0, 2), bitsAt(immField, 8, 8), bitsAt(opField, 16, 2),
				bitsAt(dstField, 18, 8)}},

		DS: {prefix: 0b110110, prefixBits: 6, dwords: 2,
			fields: layout{bitsAt(immField, 0, 16), bitsAt(opField, 18, 8),
				bitsAt(src0Field, 32, 8), bitsAt(src1Field, 40, 8), bitsAt(src2Field, 48, 8), bitsAt(dstField, 56, 8)},
			flags: []flagBit{flagAt(GDS, 17, "gds")}},
		MUBUF: {prefix: 0b111000, prefixBits: 6, dwords: 2,
			fields: buffer(bitsAt(opField, 18, 7)),
			flags: []flagBit{flagAt(IdxEn, 13, "idxen"), flagAt(OffEn, 12, "offen"), flagAt(Addr64, 15, "addr64"),
				flagAt(GLC, 14, "glc"), flagAt(SLC, 54, "slc"), flagAt(ToLDS, 16, "lds"), flagAt(TFE, 55, "tfe")}},
		MTBUF: {prefix: 0b111010, prefixBits: 6, dwords: 2,
			fields: buffer(bitsAt(opField, 16, 3), bitsAt(formatField, 19, 7)),
			flags: []flagBit{flagAt(IdxEn, 13, "idxen"), flagAt(OffEn, 12, "offen"), flagAt(Addr64, 15, "addr64"),
				flagAt(GLC, 14, "glc"), flagAt(SLC, 54, "slc"), flagAt(TFE, 55, "tfe")}},
		MIMG: {prefix: 0b111100, prefixBits: 6, dwords: 2,
			fields: layout{bitsAt(maskField, 8, 4), bitsAt(opField, 18, 7), bitsAt(src0Field, 32, 8), bitsAt(dataField, 40, 8),
				bitsAt(src2Field, 48, 5).from(2), bitsAt(src3Field, 53, 5).from(2)},
			flags: []flagBit{flagAt(Unorm, 12, "unorm"), flagAt(GLC, 13, "glc"), flagAt(SLC, 25, "slc"), flagAt(R128, 15, "r128"),
				flagAt(TFE, 16, "tfe"), flagAt(LWE, 17, "lwe"), flagAt(DA, 14, "da")}},
		EXP: {prefix: 0b111110, prefixBits: 6, dwords: 2,
			fields: layout{bitsAt(maskField, 0, 4), bitsAt(immField, 4, 6),
				bitsAt(src0Field, 32, 8), bitsAt(src1Field, 40, 8), bitsAt(src2Field, 48, 8), bitsAt(src3Field, 56, 8)},
			flags: []flagBit{flagAt(Done, 11, "done"), flagAt(Compr, 10, "compr"), flagAt(VM, 12, "vm")}},
	}
}
