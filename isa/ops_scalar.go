package isa

func (t *opList) addScalar() {
	sop2 := func(code int, f form, traits Trait, names string) { t.add(SOP2, code, f, ClassSALU, traits, names) }
	sop2(0, to(U32, U32, U32), WritesSCC, "s_add_u32 s_sub_u32 - - - - - s_min_u32 - s_max_u32")
	sop2(2, to(I32, I32, I32), WritesSCC, "s_add_i32 s_sub_i32 - - s_min_i32 - s_max_i32")
	sop2(4, to(U32, U32, U32), ReadsSCC|WritesSCC, "s_addc_u32 s_subb_u32")
	sop2(10, to(B32, B32, B32), ReadsSCC, "s_cselect_b32")
	sop2(11, to(B64, B64, B64), ReadsSCC, "s_cselect_b64")
	sop2(14, to(B32, B32, B32), WritesSCC, "s_and_b32 - s_or_b32 - s_xor_b32 - s_andn2_b32 - s_orn2_b32 - s_nand_b32 - s_nor_b32 - s_xnor_b32")
	sop2(15, to(B64, B64, B64), WritesSCC, "s_and_b64 - s_or_b64 - s_xor_b64 - s_andn2_b64 - s_orn2_b64 - s_nand_b64 - s_nor_b64 - s_xnor_b64")
	sop2(30, to(B32, B32, U32), WritesSCC, "s_lshl_b32 - s_lshr_b32")
	sop2(31, to(B64, B64, U32), WritesSCC, "s_lshl_b64 - s_lshr_b64")
	sop2(34, to(I32, I32, U32), WritesSCC, "s_ashr_i32 - - - - - s_bfe_i32")
	sop2(35, to(I64, I64, U32), WritesSCC, "s_ashr_i64 - - - - - - s_bfe_i64")
	sop2(36, to(B32, U32, U32), 0, "s_bfm_b32")
	sop2(37, to(B64, U32, U32), 0, "s_bfm_b64")
	sop2(38, to(I32, I32, I32), 0, "s_mul_i32")
	sop2(39, to(U32, U32, U32), WritesSCC, "s_bfe_u32")
	sop2(41, to(U64, U64, U32), WritesSCC, "s_bfe_u64")
	sop2(44, to(I32, I32, I32), WritesSCC, "s_absdiff_i32")

	sop1 := func(code int, f form, traits Trait, names string) { t.add(SOP1, code, f, ClassSALU, traits, names) }
	sop1(3, to(B32, B32), 0, "s_mov_b32")
	sop1(4, to(B64, B64), 0, "s_mov_b64")
	sop1(5, to(B32, B32), ReadsSCC|PartialWrite, "s_cmov_b32")
	sop1(6, to(B64, B64), ReadsSCC|PartialWrite, "s_cmov_b64")
	sop1(7, to(B32, B32), WritesSCC, "s_not_b32 - s_wqm_b32")
	sop1(8, to(B64, B64), WritesSCC, "s_not_b64 - s_wqm_b64")
	sop1(11, to(B32, B32), 0, "s_brev_b32")
	sop1(12, to(B64, B64), 0, "s_brev_b64")
	sop1(13, to(I32, B32), WritesSCC, "s_bcnt0_i32_b32 - s_bcnt1_i32_b32")
	sop1(14, to(I32, B64), WritesSCC, "s_bcnt0_i32_b64 - s_bcnt1_i32_b64")
	sop1(17, to(I32, B32), 0, "s_ff0_i32_b32 - s_ff1_i32_b32 - s_flbit_i32_b32")
	sop1(18, to(I32, B64), 0, "s_ff0_i32_b64 - s_ff1_i32_b64 - s_flbit_i32_b64")
	sop1(23, to(I32, I32), 0, "s_flbit_i32=s_flbit_i32_i32 - s_sext_i32_i8 s_sext_i32_i16")
	sop1(24, to(I32, I64), 0, "s_flbit_i32_i64")
	sop1(27, to(B32, U32), ReadsDst, "s_bitset0_b32 - s_bitset1_b32")
	sop1(28, to(B64, U32), ReadsDst, "s_bitset0_b64 - s_bitset1_b64")
	sop1(31, to(B64), ReadsPC, "s_getpc_b64")
	t.add(SOP1, 36, to(B64, B64), ClassSALU8, ReadsExec|WritesExec|WritesSCC,
		"s_and_saveexec_b64 s_or_saveexec_b64 s_xor_saveexec_b64 s_andn2_saveexec_b64 "+
			"s_orn2_saveexec_b64 s_nand_saveexec_b64 s_nor_saveexec_b64 s_xnor_saveexec_b64")
	sop1(44, to(B32, B32), WritesSCC, "s_quadmask_b32")
	sop1(45, to(B64, B64), WritesSCC, "s_quadmask_b64")
	sop1(46, to(B32, B32).with(registerOnly), RelativeSrc|ReadsM0, "s_movrels_b32")
	sop1(47, to(B64, B64).with(registerOnly), RelativeSrc|ReadsM0, "s_movrels_b64")
	sop1(48, to(B32, B32), RelativeDst|ReadsM0|PartialWrite, "s_movreld_b32")
	sop1(49, to(B64, B64), RelativeDst|ReadsM0|PartialWrite, "s_movreld_b64")
	sop1(52, to(I32, I32), WritesSCC, "s_abs_i32")

	compares := func(enc Encoding, code int, f form, names string) {
		rows := t.add(enc, code, f, ClassSALU, WritesSCC, names)
		for i, c := range [...]Condition{Equal, Less | Greater, Greater, Greater | Equal, Less, Less | Equal} {
			rows[i].compare = Compare{Type: f.src[0], Condition: c}
		}
	}
	compares(SOPC, 0, to(NoType, I32, I32), "s_cmp_eq_i32 s_cmp_lg_i32=s_cmp_ne_i32 s_cmp_gt_i32 s_cmp_ge_i32 s_cmp_lt_i32 s_cmp_le_i32")
	compares(SOPC, 6, to(NoType, U32, U32), "s_cmp_eq_u32 s_cmp_lg_u32=s_cmp_ne_u32 s_cmp_gt_u32 s_cmp_ge_u32 s_cmp_lt_u32 s_cmp_le_u32")
	t.add(SOPC, 12, to(NoType, B32, U32), ClassSALU, WritesSCC, "s_bitcmp0_b32 s_bitcmp1_b32")
	t.add(SOPC, 14, to(NoType, B64, U32), ClassSALU, WritesSCC, "s_bitcmp0_b64 s_bitcmp1_b64")
	t.add(SOPC, 16, to(NoType, B32, U32), ClassSALU, SetsVSkip, "s_setvskip")

	t.add(SOPK, 0, to(I32), ClassSALU, 0, "s_movk_i32")
	t.add(SOPK, 2, to(I32), ClassSALU, ReadsSCC|PartialWrite, "s_cmovk_i32")
	compares(SOPK, 3, to(NoType, I32), "s_cmpk_eq_i32 s_cmpk_lg_i32=s_cmpk_ne_i32 s_cmpk_gt_i32 s_cmpk_ge_i32 s_cmpk_lt_i32 s_cmpk_le_i32")
	compares(SOPK, 9, to(NoType, U32).with(unsignedImm), "s_cmpk_eq_u32 s_cmpk_lg_u32=s_cmpk_ne_u32 s_cmpk_gt_u32 s_cmpk_ge_u32 s_cmpk_lt_u32 s_cmpk_le_u32")
	t.add(SOPK, 15, to(I32, I32), ClassSALU, ReadsDst|WritesSCC, "s_addk_i32")
	t.add(SOPK, 16, to(I32, I32), ClassSALU, ReadsDst, "s_mulk_i32")
	t.add(SOPK, 18, to(B32).with(unsignedImm), ClassSALU, GetsHWReg, "s_getreg_b32")
	t.add(SOPK, 19, to(NoType, B32).with(unsignedImm), ClassSALU8, SetsHWReg, "s_setreg_b32")
	t.add(SOPK, 21, to(NoType, B32).with(unsignedImm|literalSrc1), ClassSALU8, SetsHWReg, "s_setreg_imm32_b32")
}

func (t *opList) addProgramControl() {
	const fork = Fork | Conditional | ReadsExec | WritesExec
	t.add(SOP1, 32, to(NoType, B64).with(registerOnly), ClassBranch, IndirectJump, "s_setpc_b64 - s_rfe_b64")
	t.add(SOP1, 33, to(B64, B64), ClassBranch, Call|ReadsPC, "s_swappc_b64")
	t.add(SOP1, 50, to(NoType, B32).with(registerOnly), ClassBranch, fork, "s_cbranch_join")
	t.add(SOP2, 43, to(NoType, B64, B64), ClassBranch, fork, "s_cbranch_g_fork")
	t.add(SOPK, 17, to(NoType, B64), ClassBranch, fork|Branch, "s_cbranch_i_fork")

	bare := func(code int, class Class, traits Trait, names string) {
		t.add(SOPP, code, form{}, class, traits, names)
	}
	withImm := func(code int, class Class, traits Trait, names string) {
		t.add(SOPP, code, form{syntax: takesImm}, class, traits, names)
	}
	const conditional = Branch | Conditional
	withImm(0, ClassNop, Nop, "s_nop")
	t.add(SOPP, 1, form{syntax: mayTakeImm}, ClassEnd, EndsProgram, "s_endpgm")
	withImm(2, ClassBranch, Branch, "s_branch")
	withImm(4, ClassBranch, conditional|ReadsSCC, "s_cbranch_scc0 s_cbranch_scc1")
	withImm(6, ClassBranch, conditional|ReadsVCC, "s_cbranch_vccz s_cbranch_vccnz")
	withImm(8, ClassBranch, conditional|ReadsExec, "s_cbranch_execz s_cbranch_execnz")
	bare(10, ClassControl, Barrier, "s_barrier")
	withImm(11, ClassControl, 0, "s_setkill - s_sethalt")
	withImm(12, ClassControl, Wait, "s_waitcnt")
	withImm(14, ClassSleep, Sleep, "s_sleep")
	withImm(15, ClassControl, SetsPriority, "s_setprio")
	withImm(16, ClassMessage, Message|ReadsM0, "s_sendmsg s_sendmsghalt")
	withImm(18, ClassBranch, Trap, "s_trap")
	bare(19, ClassControl, Invalidate, "s_icache_inv")
	withImm(20, ClassControl, 0, "s_incperflevel s_decperflevel")
	bare(22, ClassMessage, ReadsM0, "s_ttracedata")
	withImm(23, ClassBranch, conditional, "s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user s_cbranch_cdbgsys_and_user")
}
