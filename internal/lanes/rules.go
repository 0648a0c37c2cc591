package lanes

import (
	"strings"
	"sync"

	"github.com/gcnca/gcnca/isa"
)

// A form is a way to translate an instruction. Scalar and vector opcodes share
// them, since a scalar is a value that is the same in every lane.
type form uint8

const (
	formOpaque form = iota // the result is not followed
	formMove
	formMoveImmediate
	formProgramCounter
	formBinary
	formBinaryImmediate
	formSum // with a carry out, and a carry in if the opcode has one
	formMultiply
	formMultiply24
	formNot
	formSignExtend
	formMinMax3
	formMedian
	formSelect
	formConditionalMove
	formShiftWide
	formMaskLogic
	formSaveExec
	formWholeQuads
	formExtract
	formExtractPacked
	formInsert
	formBitMask
	formAlignBit
	formCountBits
	formCountBelow
	formFindWide
	formBitTest
	formFirstLane
	formReadLane
	formWriteLane
	formAbs
	formSwap
	formChain // two operations, the second on the first's result and the third source
	formShiftAdd
	formPack
	formPermute
	formMultiplyWide
	formExtractWide
	formMoveWide
	formMovePacked
	formShiftAddWide
	formTruthTable
	formRelativeMove
	formBranchIfSet
	formBranchIfClear
)

type ruleFlags uint16

const (
	swapped     ruleFlags = 1 << iota // the sources are the other way round
	signed                            // the operands are signed
	notSecond                         // the second source is inverted
	notFirst                          // the first source is inverted
	notResult                         // the result is inverted
	setsNonZero                       // SCC says whether the result is not zero
	upperSecond                       // the opcode works on the upper half of its second source
	savesResult                       // its destination gets the new EXEC, and not the old
	upper                             // the opcode works on the upper half
)

type rule struct {
	form  form
	op    operation
	flags ruleFlags
}

func (r rule) has(f ruleFlags) bool { return r.flags&f != 0 }

// ruleOf returns how to translate an instruction. The rules hold where no modifier
// does more than choose parts of registers, so any other is opaque.
func ruleOf(in *isa.Inst) rule {
	if r := rules()[in.Op]; r.form != formOpaque && (in.Plain() || onlyChoosesParts(*in)) {
		return r
	}
	return rule{}
}

var rules = sync.OnceValue(func() []rule {
	table := make([]rule, isa.NumAllOps())
	for _, row := range ruleRows {
		for name := range strings.FieldsSeq(row.names) {
			table[isa.MustOp(name)] = row.rule
		}
	}
	for name, ops := range chains {
		table[isa.MustOp(name)] = rule{formChain, ops[0], 0}
	}
	return table
})

// chains gives the two operations of each opcode of formChain.
var chains = map[string][2]operation{
	"v_lshl_add_u32": {opShiftLeft, opAdd}, "v_add_lshl_u32": {opAdd, opShiftLeft}, "v_add3_u32": {opAdd, opAdd},
	"v_lshl_or_b32": {opShiftLeft, opOr}, "v_and_or_b32": {opAnd, opOr}, "v_or3_b32": {opOr, opOr}, "v_xad_u32": {opXor, opAdd},
	"v_mad_u16": {opMul, opAdd}, "v_mad_i16": {opMul, opAdd}, "v_mad_legacy_u16": {opMul, opAdd}, "v_mad_legacy_i16": {opMul, opAdd},
	"v_mad_u32_u16": {opMul, opAdd}, "v_mad_i32_i16": {opMul, opAdd},
}

// addShifts gives the shift of each opcode of formShiftAdd.
var addShifts = map[string]uint32{"s_lshl1_add_u32": 1, "s_lshl2_add_u32": 2, "s_lshl3_add_u32": 3, "s_lshl4_add_u32": 4}

// ruleRows name opcodes by meaning, as isa.MustOp does, and so serve every generation.
var ruleRows = [...]struct {
	rule
	names string
}{
	{rule{formMove, 0, 0}, "s_mov_b32 s_mov_b64 v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32"},
	{rule{formMoveWide, 0, 0}, "v_mov_b64"},
	{rule{formMovePacked, 0, 0}, "v_pk_mov_b32"},
	{rule{formShiftAddWide, 0, 0}, "v_lshl_add_u64"},
	{rule{formTruthTable, 0, 0}, "v_bitop3_b32"},
	{rule{formMoveImmediate, 0, 0}, "s_movk_i32"},
	{rule{formProgramCounter, 0, 0}, "s_getpc_b64"},
	{rule{formSum, opAdd, 0}, "s_add_u32 s_addc_u32 v_add_i32 v_addc_u32"},
	{rule{formSum, opSub, 0}, "s_sub_u32 s_subb_u32 v_sub_i32 v_subb_u32"},
	{rule{formSum, opSub, swapped}, "v_subrev_i32 v_subbrev_u32"},
	{rule{formBinary, opAdd, 0}, "s_add_i32 v_add_nc_u32 v_add_nc_i32 v_add_u16 v_add_i16"},
	{rule{formBinary, opSub, 0}, "s_sub_i32 v_sub_nc_u32 v_sub_nc_i32 v_sub_u16 v_sub_i16"},
	{rule{formBinary, opSub, swapped}, "v_subrev_nc_u32 v_subrev_u16"},
	{rule{formShiftAdd, 0, 0}, "s_lshl1_add_u32 s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32"},
	{rule{formAbs, 0, setsNonZero}, "s_abs_i32"},
	{rule{formMultiplyWide, 0, 0}, "v_mad_u64_u32"},
	{rule{formMultiplyWide, 0, signed}, "v_mad_i64_i32"},
	{rule{formBinary, opMul, 0}, "s_mul_i32 v_mul_lo_u16"},
	{rule{formBinaryImmediate, opAdd, 0}, "s_addk_i32"},
	{rule{formBinaryImmediate, opMul, 0}, "s_mulk_i32"},
	{rule{formMultiply, opMul, 0}, "v_mul_lo_u32 v_mul_lo_i32"},
	{rule{formBinary, opMulHigh, 0}, "v_mul_hi_u32 s_mul_hi_u32"},
	{rule{formBinary, opMulHigh, signed}, "v_mul_hi_i32 s_mul_hi_i32"},
	{rule{formMultiply24, opMul, 0}, "v_mul_u32_u24 v_mad_u32_u24"},
	{rule{formMultiply24, opMul, signed}, "v_mul_i32_i24 v_mad_i32_i24"},
	{rule{formMultiply24, opMulHigh, 0}, "v_mul_hi_u32_u24"},
	{rule{formMultiply24, opMulHigh, signed}, "v_mul_hi_i32_i24"},
	{rule{formBinary, opMin, 0}, "s_min_u32 v_min_u32 v_min_u16"},
	{rule{formBinary, opMin, signed}, "s_min_i32 v_min_i32 v_min_i16"},
	{rule{formBinary, opMax, 0}, "s_max_u32 v_max_u32 v_max_u16"},
	{rule{formBinary, opMax, signed}, "s_max_i32 v_max_i32 v_max_i16"},
	{rule{formMinMax3, opMin, 0}, "v_min3_u32 v_min3_u16"},
	{rule{formMinMax3, opMin, signed}, "v_min3_i32 v_min3_i16"},
	{rule{formMinMax3, opMax, 0}, "v_max3_u32 v_max3_u16"},
	{rule{formMinMax3, opMax, signed}, "v_max3_i32 v_max3_i16"},
	{rule{formMedian, 0, 0}, "v_med3_u32 v_med3_u16"},
	{rule{formMedian, 0, signed}, "v_med3_i32 v_med3_i16"},

	{rule{formBinary, opAnd, setsNonZero}, "s_and_b32 v_and_b32"},
	{rule{formBinary, opOr, setsNonZero}, "s_or_b32 v_or_b32"},
	{rule{formBinary, opXor, setsNonZero}, "s_xor_b32 v_xor_b32"},
	{rule{formBinary, opAnd, setsNonZero | notSecond}, "s_andn2_b32"},
	{rule{formBinary, opOr, setsNonZero | notSecond}, "s_orn2_b32"},
	{rule{formBinary, opAnd, setsNonZero | notResult}, "s_nand_b32"},
	{rule{formBinary, opOr, setsNonZero | notResult}, "s_nor_b32"},
	{rule{formBinary, opXor, setsNonZero | notResult}, "s_xnor_b32 v_xnor_b32"},
	{rule{formNot, 0, setsNonZero}, "s_not_b32 v_not_b32"},
	{rule{formBinary, opShiftLeft, setsNonZero}, "s_lshl_b32 v_lshl_b32"},
	{rule{formBinary, opShiftRight, setsNonZero}, "s_lshr_b32 v_lshr_b32"},
	{rule{formBinary, opShiftSigned, setsNonZero}, "s_ashr_i32 v_ashr_i32"},
	{rule{formBinary, opShiftLeft, swapped}, "v_lshlrev_b32 v_lshlrev_b16"},
	{rule{formBinary, opShiftRight, swapped}, "v_lshrrev_b32 v_lshrrev_b16"},
	{rule{formBinary, opShiftSigned, swapped}, "v_ashrrev_i32 v_ashrrev_i16"},
	{rule{formShiftWide, opShiftLeft, 0}, "s_lshl_b64 v_lshl_b64"},
	{rule{formShiftWide, opShiftRight, 0}, "s_lshr_b64 v_lshr_b64"},
	{rule{formShiftWide, opShiftSigned, 0}, "s_ashr_i64 v_ashr_i64"},
	{rule{formShiftWide, opShiftLeft, swapped}, "v_lshlrev_b64"},
	{rule{formShiftWide, opShiftRight, swapped}, "v_lshrrev_b64"},
	{rule{formShiftWide, opShiftSigned, swapped}, "v_ashrrev_i64"},
	{rule{formBinary, opReverse, 0}, "s_brev_b32 v_bfrev_b32"},
	{rule{formBinary, opLeadingZeros, 0}, "s_flbit_i32_b32 v_ffbh_u32"},
	{rule{formBinary, opTrailingZeros, 0}, "s_ff1_i32_b32 v_ffbl_b32"},
	{rule{formFindWide, opTrailingZeros, 0}, "s_ff1_i32_b64"},
	{rule{formFindWide, opLeadingZeros, upper}, "s_flbit_i32_b64"},
	{rule{formPack, 0, 0}, "s_pack_ll_b32_b16"},
	{rule{formPack, 0, upperSecond}, "s_pack_lh_b32_b16"},
	{rule{formPack, 0, upper | upperSecond}, "s_pack_hh_b32_b16"},
	{rule{formPermute, 0, 0}, "v_perm_b32"},
	{rule{formExtractWide, 0, 0}, "s_bfe_u64"},
	{rule{formExtractWide, 0, signed}, "s_bfe_i64"},
	{rule{formSignExtend, 0, 0}, "s_sext_i32_i8"},
	{rule{formSignExtend, 0, upper}, "s_sext_i32_i16"},
	{rule{formExtract, 0, 0}, "v_bfe_u32"},
	{rule{formExtract, 0, signed}, "v_bfe_i32"},
	{rule{formExtractPacked, 0, setsNonZero}, "s_bfe_u32"},
	{rule{formExtractPacked, 0, setsNonZero | signed}, "s_bfe_i32"},
	{rule{formInsert, 0, 0}, "v_bfi_b32"},
	{rule{formBitMask, 0, 0}, "s_bfm_b32 v_bfm_b32"},
	{rule{formAlignBit, 0, 0}, "v_alignbit_b32"},
	{rule{formCountBits, 0, setsNonZero}, "s_bcnt1_i32_b32 s_bcnt1_i32_b64 v_bcnt_u32_b32"},
	{rule{formCountBelow, 0, 0}, "v_mbcnt_lo_u32_b32"},
	{rule{formCountBelow, 0, upper}, "v_mbcnt_hi_u32_b32"},
	{rule{formBitTest, 0, 0}, "s_bitcmp1_b32"},
	{rule{formBitTest, 0, notResult}, "s_bitcmp0_b32"},

	{rule{formSelect, 0, 0}, "s_cselect_b32 s_cselect_b64"},
	{rule{formSelect, 0, swapped}, "v_cndmask_b32"},
	{rule{formConditionalMove, 0, 0}, "s_cmov_b32"},
	{rule{formSwap, 0, 0}, "v_swap_b32"},
	{rule{formRelativeMove, 0, 0}, "v_movrels_b32 v_movreld_b32 v_movrelsd_b32 s_movrels_b32 s_movreld_b32 s_movrels_b64 s_movreld_b64"},
	{rule{formFirstLane, 0, 0}, "v_readfirstlane_b32"},
	{rule{formReadLane, 0, 0}, "v_readlane_b32"},
	{rule{formWriteLane, 0, 0}, "v_writelane_b32"},

	{rule{formMaskLogic, opAnd, 0}, "s_and_b64"},
	{rule{formMaskLogic, opOr, 0}, "s_or_b64"},
	{rule{formMaskLogic, opXor, 0}, "s_xor_b64"},
	{rule{formMaskLogic, opAnd, notSecond}, "s_andn2_b64"},
	{rule{formMaskLogic, opOr, notSecond}, "s_orn2_b64"},
	{rule{formMaskLogic, opAnd, notResult}, "s_nand_b64"},
	{rule{formMaskLogic, opOr, notResult}, "s_nor_b64 s_not_b64"},
	{rule{formMaskLogic, opXor, notResult}, "s_xnor_b64"},
	{rule{formWholeQuads, 0, 0}, "s_wqm_b64"},
	{rule{formSaveExec, opAnd, 0}, "s_and_saveexec_b64"},
	{rule{formSaveExec, opOr, 0}, "s_or_saveexec_b64"},
	{rule{formSaveExec, opXor, 0}, "s_xor_saveexec_b64"},
	{rule{formSaveExec, opAnd, notSecond}, "s_andn2_saveexec_b64"},
	{rule{formSaveExec, opOr, notSecond}, "s_orn2_saveexec_b64"},
	{rule{formSaveExec, opAnd, notResult}, "s_nand_saveexec_b64"},
	{rule{formSaveExec, opOr, notResult}, "s_nor_saveexec_b64"},
	{rule{formSaveExec, opXor, notResult}, "s_xnor_saveexec_b64"},
	{rule{formSaveExec, opAnd, notFirst}, "s_andn1_saveexec_b64"},
	{rule{formSaveExec, opOr, notFirst}, "s_orn1_saveexec_b64"},
	{rule{formSaveExec, opAnd, notFirst | savesResult}, "s_andn1_wrexec_b64"},
	{rule{formSaveExec, opAnd, notSecond | savesResult}, "s_andn2_wrexec_b64"},
	{rule{formBranchIfSet, 0, 0}, "s_cbranch_scc1 s_cbranch_vccnz s_cbranch_execnz"},
	{rule{formBranchIfClear, 0, 0}, "s_cbranch_scc0 s_cbranch_vccz s_cbranch_execz"},
}
