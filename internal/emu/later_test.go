package emu

// Cases for gfx7 to gfx9 that no compiler folds, worked out from AMD's manuals and
// CLRX's reference. The values are model-labelled.

import (
	"math"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

const ones = math.MaxUint32

// marked fills v9 with bits that show what an instruction keeps.
const marked = "v_mov_b32 v9, 0xaaaabbbb; "

func TestPartsOfRegisters(t *testing.T) {
	const bytes = marked + "v_mov_b32 v2, 0x04038281; "
	const halves = marked + "v_mov_b32 v2, 0x42004000; " // 3 above 2
	f := math.Float32bits
	work(t, fixture, []worked{
		{"gfx8:" + bytes + "v_mov_b32_sdwa v9, v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1", []uint32{0xaa82bbbb}},
		{"gfx8:" + bytes + "v_mov_b32_sdwa v9, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_0", []uint32{0xffff8100}},
		{"gfx8:" + bytes + "v_add_u32_sdwa v9, vcc, sext(v2), v2 dst_sel:DWORD src0_sel:BYTE_0 src1_sel:WORD_1", []uint32{0x0403 - 127}},
		{"gfx8:" + halves + "v_add_f16_sdwa v9, -v2, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_0", []uint32{0xbc000000}},
		{"gfx9: s_mov_b32 s40, 0x200; v_cmp_eq_u32_sdwa s[42:43], s40, v0 src0_sel:BYTE_1 src1_sel:DWORD; v_mov_b32 v9, s42", []uint32{4}},

		{"gfx8:" + halves + "v_mad_f16 v9, v2, v2, 1.0", []uint32{0x4500}},
		{"gfx9:" + halves + "v_mad_legacy_f16 v9, v2, v2, 1.0", []uint32{0x4500}},
		{"gfx9:" + halves + "v_mad_f16 v9, v2, v2, 1.0", []uint32{0xaaaa4500}},
		{"gfx9:" + halves + "v_mad_f16 v9, v2, v2, 1.0 op_sel:[1,0,0,1]", []uint32{0x4700bbbb}},
		{"gfx8:" + halves + "v_madak_f16 v9, v2, v2, 0x3c00", []uint32{0x4500}},
		{"gfx9:" + halves + "v_madak_f16 v9, v2, v2, 0x3c00", []uint32{0xaaaa4500}},
		{"gfx9:" + halves + "v_add_f16 v9, v2, v2", []uint32{0x4400}},
		{"gfx9:" + halves + "v_pack_b32_f16 v9, v2, -v2 op_sel:[1,0,0]", []uint32{0xc0004200}},
		{"gfx9:" + halves + "v_pk_add_f16 v9, v2, 1.0 neg_hi:[1,0]", []uint32{0xc2004200}},
		{"gfx9:" + halves + "v_mad_mixhi_f16 v9, -v2, 2.0, 1.0 op_sel:[1,0,0] op_sel_hi:[1,1,0]", []uint32{0xc500bbbb}},
		{"gfx904:" + halves + "v_fma_mix_f32 v9, v2, v2, 0.5 op_sel:[1,0,0] op_sel_hi:[1,1,0]", []uint32{f(6.5)}},
		{"gfx906:" + halves + "v_dot2_f32_f16 v9, v2, v2, 0.5 neg_hi:[1,0,0]", []uint32{f(-4.5)}},
		{"gfx9:" + bytes + "v_mad_i32_i16 v9, v2, 2, 1", []uint32{0xffff0503}},
		{"gfx9:" + bytes + "v_sat_pk_u8_i16 v9, v2", []uint32{0xff00}},
		{"gfx9: v_mov_b32 v2, 0x3800; v_cvt_norm_u16_f16 v9, v2", []uint32{0x8000}},
	})
}

func TestLaneMoves(t *testing.T) {
	const old = "gfx8: v_mov_b32 v9, 99; v_add_u32 v2, vcc, 1, v0; "
	const all = " row_mask:0xf bank_mask:0xf"
	work(t, fixture, []worked{
		{old + "v_mov_b32_dpp v9, v2 row_shr:2" + all, []uint32{99, 99, 1, 2}},
		{old + "v_mov_b32_dpp v9, v2 row_shr:2" + all + " bound_ctrl:0", []uint32{0, 0, 1, 2}},
		{old + "v_mov_b32_dpp v9, v2 wave_ror:1 row_mask:0xf bank_mask:0x1", []uint32{64, 1, 2, 3, 99}},
		{old + "s_mov_b64 exec, 13; v_mov_b32_dpp v9, v2 quad_perm:[1,0,3,2]" + all, []uint32{99, 99, 4, 3}},
		{old + "v_mov_b32_dpp v2, v2 row_mirror" + all + "; v_mov_b32 v9, v2", []uint32{16, 15}},
		{old + "v_cndmask_b32_dpp v9, v2, v0, vcc row_shl:1" + all, []uint32{2, 3}},
		{old + "s_mov_b64 exec, 7; ds_bpermute_b32 v9, v1, v2 offset:260", []uint32{2, 3, 0, 99}},
		{old + "v_and_b32 v3, 4, v1; ds_permute_b32 v9, v3, v2", []uint32{63, 64, 0}},
		{"gfx9: v_swap_b32 v1, v9", []uint32{0, 4}},
		{"gfx9: s_set_gpr_idx_on 2, gpr_idx(DST); v_mov_b32 v7, v1; s_set_gpr_idx_off; v_mov_b32 v7, 0", []uint32{0, 4}},
		{"gfx8: s_set_gpr_idx_on 0, gpr_idx(SRC1); s_set_gpr_idx_idx 1; v_add_u32 v9, vcc, v0, v0", []uint32{0, 5}},
		{"gfx9: s_set_gpr_idx_on 3, gpr_idx(SRC0); s_set_gpr_idx_mode gpr_idx(SRC2); v_mov_b32 v9, m0", []uint32{0xffff4f03}},
		{"gfx9: v_mov_b32 v9, 1.0; s_set_gpr_idx_on 1, gpr_idx(DST); v_mac_f32_e64 v8, 2.0, 2.0", []uint32{math.Float32bits(5)}},
	})
}

// Two decodings of DPP that were written apart must agree.
func TestShufflesAgreeWithTheOpcodeTable(t *testing.T) {
	controls := []int{0x130, 0x134, 0x138, 0x13c, 0x140, 0x141, 0x142, 0x143}
	for control := range 0x130 {
		if control < 0x100 || control&15 != 0 {
			controls = append(controls, control)
		}
	}
	for _, control := range controls {
		d := isa.Shuffle{Control: uint16(control), RowMask: uint8(control & 15), BankMask: uint8(control >> 3 & 15)}
		s := shuffleOf(d)
		for lane, got := range s.sources {
			if want, ok := d.Source(lane); int(got) != pick(ok, want, isa.Lanes) || d.Enables(lane) != (s.enabled>>lane&1 != 0) {
				t.Fatalf("%+v: lane %d reads %d", d, lane, got)
			}
		}
	}
}

func TestArithmeticByGeneration(t *testing.T) {
	f := math.Float32bits
	const huge = "v_mov_b32 v2, 0x7bff; "
	work(t, fixture, []worked{
		{"v_frexp_exp_i32_f32 v9, 0x7f800000", []uint32{ones}},
		{"gfx7: v_frexp_exp_i32_f32 v9, 0x7f800000", []uint32{0}},
		{"gfx7: v_frexp_mant_f32 v9, 0x7f800000", []uint32{infinity}},
		{"gfx8: v_max_f32 v9, 0, v0", []uint32{0, 1}},
		{"gfx9: v_max_f32 v9, 0, v0", []uint32{0, 0}},
		{"gfx8: v_sin_f32 v9, 0x43802000", []uint32{0}}, // 256.25
		{"gfx9: v_sin_f32 v9, 0x43802000", []uint32{f(1)}},
		{"gfx9: v_cos_f32 v9, 0x7f7fffff", []uint32{f(1)}},
		{"gfx8: v_mov_b32 v9, 0.15915494", []uint32{0x3e22f983}},
		{"gfx8: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 1; v_cvt_f16_f32 v9, 0x3f800001", []uint32{0x3c01}},
		{"gfx8: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 6, 2), 0; v_cvt_f32_f16 v9, v0", []uint32{0, 0}},
		{"gfx9:" + huge + "v_add_f16 v9, v2, v2", []uint32{infinity16}},
		{"gfx9:" + huge + "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1; v_add_f16 v9, v2, v2", []uint32{0x7bff}},
		// The examples of Vega's manual.
		{"gfx9: v_sin_f16 v9, 0x3400", []uint32{0x3c00}},
		{"gfx9: v_sin_f16 v9, 0xfc00", []uint32{0xfe00}},
		{"gfx9: v_rcp_f16 v9, 0xc000", []uint32{0xb800}},

		{"gfx8: v_sub_u32_e64 v9, vcc, 1, v0 clamp", []uint32{1, 0, 0}},
		{"gfx8: v_mad_i32_i24 v9, -1, -1, v9 clamp; v_mov_b32 v2, 0x7fffff; v_mad_i32_i24 v9, v2, v2, v9 clamp", []uint32{math.MaxInt32}},
		{"gfx8: v_sad_u8 v9, v0, 0, -1 clamp", []uint32{ones, ones}},
		{"gfx906: v_dot4_u32_u8 v9, v0, 1, -2 clamp", []uint32{ones - 1, ones, ones}},
		{"gfx7: v_mad_u64_u32 v[2:3], s[40:41], v0, 1, -2; v_mov_b32 v9, s40", []uint32{ones - 3}},
		{"gfx9: v_mad_u64_u32 v[8:9], s[40:41], v0, 1, -2 clamp", []uint32{ones, ones, ones}},
		{"gfx7: v_mov_b32 v2, 0x04030201; v_mov_b32 v13, 100; v_mqsad_u32_u8 v[6:9], v[2:3], 9, v[10:13]", []uint32{105}},
		{"gfx9: v_screen_partition_4se_b32 v9, v0", []uint32{1, 3, 7, 15, 5}},

		{"gfx9: s_lshl4_add_u32 s40, 0x10000001, 2; s_addc_u32 s40, s40, 0; v_mov_b32 v9, s40", []uint32{19}},
		{"gfx9: s_bitreplicate_b64_b32 s[40:41], 0x50000; v_mov_b32 v9, s41", []uint32{0x33}},
		{"gfx9: s_pack_hh_b32_b16 s40, -1, 1.0; v_mov_b32 v9, s40", []uint32{0x3f80ffff}},
		{"gfx9: s_andn1_wrexec_b64 s[40:41], 2; v_mov_b32 v9, s40", []uint32{ones - 2, 0}},
		{"gfx9: s_orn1_saveexec_b64 s[40:41], 2; s_andn1_saveexec_b64 s[40:41], 1; v_mov_b32 v9, s40", []uint32{0, ones}},
		{"gfx9: s_call_b64 s[40:41], 1; s_endpgm; v_mov_b32 v9, s40; s_setpc_b64 s[40:41]", []uint32{8}},
	})
}

func TestMemoryByGeneration(t *testing.T) {
	f := math.Float32bits
	const counting = "ds_write_b32 v1, v0; "
	const halves = "v_mov_b32 v2, 0x42004000; "
	const format = " off, s[0:3], 0 format:[BUF_DATA_FORMAT_8_8_8_8,BUF_NUM_FORMAT_USCALED]"
	const alphas = "v_lshlrev_b32 v2, 30, v0; buffer_store_dword v2, v1, s[0:3], 0 offen; " +
		"tbuffer_load_format_xyzw v[6:9], v1, s[0:3], 0 format:[BUF_DATA_FORMAT_2_10_10_10,BUF_NUM_FORMAT_SINT] offen"
	const gather = "v_mov_b32 v2, 0.5; v_mov_b32 v3, 0.5; image_gather4_lz v[6:9], v[2:3], s[24:31], s[16:19] dmask:1"
	const records = "buffer_load_ubyte v9, v0, s[4:7], 0 idxen offset:9"
	work(t, fixture, []worked{
		{"gfx8:" + alphas, []uint32{0, 1, 2, 3}},
		{"gfx9:" + alphas, []uint32{0, 1, ones - 1, ones}},
		{"gfx8:" + gather, []uint32{40}},
		{"gfx9:" + gather, []uint32{10}},

		// Past its stride, an index is out of range, counts as bytes, or is not checked.
		{"gfx7:" + records, []uint32{0, 0}},
		{"gfx8:" + records, []uint32{9, 17, 25, 0}},
		{"gfx9: s_mov_b32 s6, 2; " + records, []uint32{9, 17, 0}},
		{"gfx8: s_mov_b32 s2, 8; buffer_load_dword v9, v1, s[0:3], 4 offen", []uint32{0x07060504, 0}},
		{"gfx9: s_mov_b32 s2, 8; buffer_load_dword v9, v1, s[0:3], 4 offen", []uint32{0x07060504, 0x0b0a0908, 0}},
		{"gfx7: buffer_load_dword v9, v0, s[0:3], 0 offen", []uint32{0x03020100, 0x04030201}},

		{"gfx7: s_load_dword s40, s[0:1], 0x3f; s_buffer_load_dword s41, s[0:3], 0x100; v_mov_b32 v9, s40; v_or_b32 v9, s41, v9", []uint32{0xfffefdfc}},
		{"gfx9: s_mov_b32 s41, 12; s_load_dword s40, s[0:1], s41 offset:-4; v_mov_b32 v9, s40", []uint32{0x0b0a0908}},
		{"gfx9: s_mov_b32 s41, 1; s_scratch_load_dword s40, s[0:1], s41; v_mov_b32 v9, s40", []uint32{0x43424140}},
		{"gfx8: s_mov_b64 s[40:41], 7; s_buffer_store_dwordx2 s[40:41], s[0:3], 252; buffer_load_dword v9, off, s[0:3], 0 offset:252", []uint32{7}},
		{"gfx9: s_mov_b32 s40, 1; s_atomic_add s40, s[0:1], 4; s_atomic_swap s40, s[0:1], 4 glc; v_mov_b32 v9, s40", []uint32{0x07060505}},

		{"gfx9: global_load_ubyte v9, v0, s[0:1] offset:5", []uint32{5, 6}},
		{"gfx9: s_mov_b64 exec, 3; v_add_u32 v2, 8, v0; v_mov_b32 v3, s1; global_load_ushort v9, v[2:3], off offset:-1", []uint32{0x0807, 0x0908}},
		{"gfx9: v_mov_b32 v2, 7; v_mov_b32 v3, 0x03020100; global_atomic_cmpswap v9, v4, v[2:3], s[0:1] glc", []uint32{0x03020100, 7}},
		{"gfx9: s_mov_b32 m0, 0; global_load_dword v1, s[0:1] lds; ds_read_b32 v9, v1", []uint32{0x03020100, 0x07060504}},
		{"gfx8:" + counting + "s_mov_b32 m0, 8; s_mov_b64 exec, 1; buffer_store_lds_dword s[0:3], 0 lds; buffer_load_dword v9, off, s[0:3], 0", []uint32{2}},

		{"gfx9:" + marked + "buffer_load_sbyte_d16_hi v9, off, s[0:3], 0 offset:129", []uint32{0xff81bbbb}},
		{"gfx9:" + marked + "global_load_short_d16 v9, v2, s[0:1]", []uint32{0xaaaa0100}},
		{"gfx9:" + marked + "global_store_byte_d16_hi v2, v9, s[0:1]; global_load_dword v9, v2, s[0:1]", []uint32{0x030201aa}},
		{"gfx9:" + marked + "ds_write_b16_d16_hi v1, v9; ds_read_u8_d16 v9, v1", []uint32{0xaaaa00aa}},
		{"gfx8:" + marked + "tbuffer_load_format_d16_xyz v[7:9]," + format, []uint32{0x4000}},
		{"gfx810:" + marked + "tbuffer_load_format_d16_xyzw v[8:9]," + format, []uint32{0x42004000}},
		{"gfx9:" + marked + "tbuffer_load_format_d16_xyz v[8:9]," + format, []uint32{0xaaaa4000}},
		{"gfx9:" + halves + "tbuffer_store_format_d16_xy v2," + format + "; buffer_load_dword v9, off, s[0:3], 0", []uint32{0x0302}},
		{"gfx9: v_mov_b32 v2, 0x10001; image_load v9, v2, s[8:15] dmask:9 unorm a16 d16", []uint32{0x3c004800}},
		{"gfx9: v_mov_b32 v2, 0x3a003400; image_sample_l v9, v[2:3], s[8:15], s[16:19] dmask:1 a16", []uint32{f(4)}},
		{"gfx7: v_mov_b32 v2, 0.5; v_mov_b32 v3, 0.5; s_bitset1_b32 s20, 30; image_sample v9, v[2:3], s[8:15], s[20:23] dmask:1", []uint32{f(8)}},

		{"gfx8:" + counting + "s_mov_b32 m0, 8; ds_read_b32 v9, v1", []uint32{0, 1, 0}},
		{"gfx9:" + counting + "s_mov_b32 m0, 8; ds_read_b32 v9, v1", []uint32{0, 1, 2}},
		{"gfx7:" + counting + "v_add_i32 v2, vcc, -4, v1; ds_read_b32 v9, v2 offset:8", []uint32{1, 2}},
		{"gfx8:" + counting + "ds_read_b96 v[7:9], v1", []uint32{2, 2, 2, 2, 6}},
		{"gfx9:" + counting + "ds_read_b128 v[6:9], v1", []uint32{3, 4}},
		{"gfx9:" + counting + "ds_read_b32 v9, v1 offset:3", []uint32{0x100, 0x200}},
		{"gfx7: v_lshlrev_b32 v2, 4, v0; v_mov_b32 v6, v0; ds_write_b128 v2, v[3:6]; ds_read_b32 v9, v2 offset:12", []uint32{0, 1}},
		{"gfx9: s_mov_b32 m0, 4; ds_write_addtid_b32 v0 offset:4; ds_read_addtid_b32 v9", []uint32{0, 0, 1}},
		{"gfx8: v_mov_b32 v2, 0.5; ds_add_rtn_f32 v9, v3, v2", []uint32{0, f(0.5), f(1)}},
		{"gfx7: v_mov_b32 v2, 2; v_mov_b32 v4, 3; ds_wrap_rtn_b32 v9, v3, v2, v4", []uint32{0, 3, 1, 4}},
		{"gfx7: v_mov_b32 v2, 0x80000005; v_mov_b32 v3, 6; ds_condxchg32_rtn_b64 v[6:7], v4, v[2:3]; v_or_b32 v9, v6, v7", []uint32{0, 5}},
	})
	const attribute = "groups = 1\ngroup_size = 64\nattribute = [{index = 0, type = 'u32', vertices = [[0x3c000000], [0x42000000], [0x45000000]]}]"
	work(t, attribute, []worked{ // the high halves are 1, 3 and 5
		{"gfx9:" + marked + "v_mov_b32 v2, 0.5; v_interp_p1ll_f16 v3, v2, attr0.x high; v_interp_p2_f16 v9, v2, attr0.x, v3 high", []uint32{0xaaaa4400}},
	})
}

func TestAperturesAndFlatScratch(t *testing.T) {
	const l = "groups = 1\ngroup_size = 64\nscratch_bytes = 16\nlds_bytes = 512\nbuffer = [{name = 'b', type = 'u32', count = 1, fill = 77}]\nregister = [{at = 's[0:1]', pointer = 'b'}]"
	const gfx9 = "gfx9: s_mov_b32 flat_scratch_lo, 0; s_mov_b32 flat_scratch_hi, 0x7000; "
	const gfx7 = "gfx7: s_mov_b32 flat_scratch_lo, 8; s_mov_b32 flat_scratch_hi, 0; v_mov_b32 v3, 0x20000; "
	// Lane 0 points to the buffer, lane 1 to the LDS and lane 2 to scratch.
	const three = gfx9 + "s_mov_b64 exec, 7; s_mov_b64 s[2:3], src_shared_base; s_mov_b64 s[4:5], src_private_base; v_mov_b32 v2, v1; " +
		"v_mov_b32 v3, s1; v_writelane_b32 v3, s3, 1; v_writelane_b32 v3, s5, 2; ds_write_b32 v1, v0; scratch_store_dword v1, v1, off; flat_load_dword v9, v[2:3]"
	work(t, l, []worked{
		{three, []uint32{77, 1, 8}},
		{gfx9 + "v_mov_b32 v2, v0; v_mov_b32 v3, 1; s_mov_b32 s2, 8; scratch_store_dwordx2 off, v[2:3], s2 offset:-4; scratch_load_dword v9, off, s2 offset:-3", []uint32{1 << 24}},
		{gfx7 + "v_mov_b32 v2, 4; flat_store_dword v[2:3], v0; flat_atomic_add v9, v[2:3], v0 glc", []uint32{0, 1, 2}},
		{gfx7 + "v_mov_b32 v2, 8; flat_store_dword v[2:3], v0; flat_load_dword v9, v[2:3]", []uint32{0, 0}},
		{"gfx9: s_getreg_b32 s2, hwreg(HW_REG_SH_MEM_BASES, 16, 16); s_lshl_b32 s2, s2, 16; s_mov_b64 s[4:5], src_shared_base; s_sub_u32 s2, s2, s5; v_add_u32_e64 v9, s2, 1", []uint32{1}},
	})
	var last Step
	if _, err := onLaunch(t, l, three, steps(func(s *Step) { last = *s })); err != nil {
		t.Fatal(err)
	}
	if m := &last.Memory; m.Space != GlobalSpace || m.LDSLanes != 2 || m.ScratchLanes != 4 || m.Address[2] != scratchBase+2*256+2*4 ||
		last.Queue != FlatQueue || last.Raises != (Counters{VM: 1, LGKM: 1}) {
		t.Errorf("the flat load reached %v, with the LDS in %#x and scratch in %#x, and raised %+v", m.Space, m.LDSLanes, m.ScratchLanes, last.Raises)
	}
}

func TestLaterStepsTellWhatWasTouched(t *testing.T) {
	v := func(n int, lanes uint64, kept bool) Access {
		return Access{Reg: isa.V0 + isa.Reg(n), Lanes: lanes, Kept: kept}
	}
	vgprs := func(all []Access) []Access {
		return slices.DeleteFunc(slices.Clone(all), func(a Access) bool { return !a.Reg.IsVGPR() })
	}
	for text, want := range map[string][2][]Access{
		"v_mov_b32_dpp v1, v2 row_shr:1 row_mask:0xf bank_mask:0xf": {{v(1, 1, true), v(2, 3, false)}, {v(1, 6, false)}},
		"v_max3_u16 v1, 1, 2, 3":                                    {{v(1, 7, true)}, {v(1, 7, false)}},
		"s_set_gpr_idx_on 4, gpr_idx(SRC0,DST); v_mov_b32 v1, v2":   {{v(6, 7, false)}, {v(5, 7, false)}},
		"buffer_store_dword v1, off, s[0:3], 0":                     {{v(1, 7, false)}},
	} {
		var got [2][]Access
		var raises Counters
		observe(t, assemble(t, "gfx9: s_mov_b64 exec, 7;"+text), func(s *Step) { got, raises = [2][]Access{vgprs(s.Reads), vgprs(s.Writes)}, s.Raises })
		if !slices.Equal(got[0], want[0]) || !slices.Equal(got[1], want[1]) || raises.Exp != 0 {
			t.Errorf("%s\ngot  %+v, raising %+v\nwant %+v", text, got, raises, want)
		}
	}
	for text, want := range map[string]Counters{
		"gfx8: s_waitcnt 0x007f":    {NoWait, NoWait, 0},
		"gfx9: s_waitcnt 0x007f":    {15, NoWait, 0},
		"gfx9: s_waitcnt vmcnt(40)": {40, NoWait, NoWait},
		"gfx9: s_waitcnt expcnt(1)": {NoWait, 1, NoWait},
	} {
		observe(t, assemble(t, text), func(s *Step) {
			if s.Wait != want {
				t.Errorf("%s waits for %+v", text, s.Wait)
			}
		})
	}
}

// The first is an example of the manual's.
func TestVegasOwnSwizzles(t *testing.T) {
	const from1 = "gfx9: v_add_u32 v2, 1, v0; ds_swizzle_b32 v9, v2 offset:"
	work(t, fixture, []worked{
		{from1 + "0xe000", []uint32{1, 0x11, 9, 0x19, 5, 0x15, 0xd, 0x1d, 3}},
		{from1 + "0xc020", []uint32{2, 3, 4}},
		{from1 + "0xc420", []uint32{32, 1, 2}},
	})
}
