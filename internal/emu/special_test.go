package emu

// Special formats, descriptors and sampler rules. "The manual" is AMD's for Sea
// Islands, with its section. The values are model-labelled.

import (
	"math"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

func TestSpecialBuffers(t *testing.T) {
	f := math.Float32bits
	const alphas = "v_lshlrev_b32 v2, 30, v0; buffer_store_dword v2, v1, s[0:3], 0 offen; " +
		"tbuffer_load_format_xyzw v[6:9], v1, s[0:3], 0 format:[BUF_DATA_FORMAT_2_10_10_10,BUF_NUM_FORMAT_"
	const noFormat = "s_mov_b32 s43, s3; s_andn2_b32 s3, s3, 0x78000; "
	work(t, fixture, []worked{
		// Mesa's alpha_adjust mends these.
		{alphas + "SNORM] offen", []uint32{0, f(1.0 / 3), f(2.0 / 3), f(1)}},
		{alphas + "SSCALED] offen", []uint32{0, f(1), f(2), f(3)}},
		{alphas + "SINT] offen", []uint32{0, 1, 2, 3}},
		// The manual, 8.1.4: the invalid format unbinds a buffer, and a typed load has X000.
		{noFormat + "buffer_load_dword v9, off, s[0:3], 0", []uint32{0}},
		{noFormat + "tbuffer_load_format_x v9, off, s[0:3], 4 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_UINT]", []uint32{0}},
		{noFormat + "buffer_store_dword v0, off, s[0:3], 0; s_mov_b32 s3, s43; buffer_load_dword v9, off, s[0:3], 0", []uint32{0x03020100}},
		{"tbuffer_load_format_xyzw v[6:9], off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32_32,BUF_NUM_FORMAT_UINT]", []uint32{0}},
		// 8.1.7: a descriptor of zeros gives four zeros.
		{"v_mov_b32 v9, 5; buffer_load_format_xyzw v[6:9], off, s[40:43], 0", []uint32{0}},
		// 8.1.5.3: a format or an atomic is all in range or all out.
		{"tbuffer_load_format_xy v[9:10], v1, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_UINT] offen offset:248", []uint32{0xfbfaf9f8, 0}},
		{"buffer_atomic_or_x2 v[9:10], v1, s[0:3], 0 offen offset:248 glc", []uint32{0xfbfaf9f8, 0}},
		{"tbuffer_load_format_xyz v[7:9], v0, s[4:7], 0 format:[BUF_DATA_FORMAT_32_32_32,BUF_NUM_FORMAT_UINT] idxen offset:8", []uint32{0}},
		// GCN3's manual, 8.1.5.1: out of range is zero in any format, but for a select of 1.
		{"tbuffer_load_format_x v9, off, s[0:3], 0 format:[BUF_DATA_FORMAT_8,BUF_NUM_FORMAT_SNORM_OGL] offset:256", []uint32{0}},
		{"buffer_load_format_xyzw v[6:9], v0, s[4:7], 0 idxen", []uint32{1, 1, 1, 1, 1}},
		{"s_or_b32 s7, s7, 0xe00; buffer_load_format_xyzw v[6:9], v0, s[4:7], 0 idxen", []uint32{1, 1, 1, 1, 0}},
		// LLVM's default-component-zero: a store fills the channels that it lacks with zero.
		{"tbuffer_store_format_x v2, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_UINT]; buffer_load_dword v9, off, s[0:3], 4", []uint32{0}},
		// 8.2.1: the status register changes only when a fetch fails.
		{"v_mov_b32 v9, 5; buffer_load_dword v[8:9], off, s[0:3], 0 tfe", []uint32{5}},
	})
}

func TestSpecialImages(t *testing.T) {
	f := math.Float32bits
	const centre = "v_mov_b32 v2, 0.5; v_mov_b32 v3, 0.5; "
	// x runs through 0, 1/2, 1 and on, along the middle of the first row.
	const along = "v_cvt_f32_u32 v2, v0; v_mul_f32 v2, 0.5, v2; v_mov_b32 v3, 0x3e800000; "
	work(t, fixture, []worked{
		// Mesa's lower_gather4_integer: the footprint starts at the nearest texel.
		{centre + "image_gather4_lz v[6:9], v[2:3], s[24:31], s[16:19] dmask:1", []uint32{40}},
		{centre + "image_gather4_lz v[6:9], v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(1)}},
		// The manual, 8.1.7 and 8.2.1: a null descriptor, or no dmask, gives zero.
		{"v_mov_b32 v9, 5; image_load v[6:9], v[2:3], s[40:47] dmask:15", []uint32{0}},
		{"v_mov_b32 v9, 5; image_sample v[6:9], v[2:3], s[40:47], s[20:23] dmask:15", []uint32{0}},
		{"v_mov_b32 v9, 5; image_get_resinfo v9, v2, s[40:47] dmask:1", []uint32{0}},
		{"v_mov_b32 v9, 5; image_load v9, v[2:3], s[24:31]", []uint32{0}},
		// Vulkan's conversion to RGBA holds outside the image and on its border.
		{"v_mov_b32 v2, 9; image_load v9, v[2:3], s[24:31] dmask:8", []uint32{1}},
		{"v_mov_b32 v2, 4.0; image_sample v9, v[2:3], s[8:15], s[20:23] dmask:2", []uint32{0}},
		// Mesa's conformant_trunc_coord: only TRUNC_COORD keeps 0.9995 texels from rounding to 1.
		{"v_mov_b32 v2, 0x3effe000; image_sample v9, v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(2)}},
		{"s_bitset1_b32 s16, 27; v_mov_b32 v2, 0x3effe000; image_sample v9, v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(1)}},
		// OpenGL's CLAMP and MIRROR_CLAMP, which radeonsi maps to the half borders.
		{along + "s_andn2_b32 s20, s20, 2; image_sample v9, v[2:3], s[8:15], s[20:23] dmask:1", []uint32{f(1), f(1.5), f(1.5), f(1.5)}},
		{along + "v_mul_f32 v2, -1.0, v2; s_xor_b32 s20, s20, 3; image_sample v9, v[2:3], s[8:15], s[20:23] dmask:1", []uint32{f(1), f(1.5), f(1.5), f(1.5)}},
		{along + "s_or_b32 s16, s16, 1; image_sample v9, v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(1), f(2), f(2), f(1), f(1)}},
		{"v_mov_b32 v2, 1.0; image_sample v9, v[2:3], s[8:15], s[16:19] dmask:1 unorm", []uint32{f(2)}},
		{"v_mov_b32 v2, -1; s_or_b32 s16, s16, 0x7000; image_sample_c_lz v9, v[2:4], s[8:15], s[16:19] dmask:1", []uint32{f(1)}},
	})
	const shapes = `groups = 1
group_size = 64
image = [{name = "cube", format = "32_float", shape = "cube", size = [2, 2, 6], range = {}},
  {name = "layers", format = "8_unorm", shape = "2d_array", size = [1, 1, 3], values = [0, 51, 255]},
  {name = "volume", format = "32_float", size = [1, 1, 2], values = [2, 4]}]
sampler = [{name = "point", compare = "le"}, {name = "linear", filter = "linear"}, {name = "cut", truncate = true}]
register = [{at = "s[0:7]", descriptor = "cube"}, {at = "s[8:15]", descriptor = "layers"}, {at = "s[16:23]", descriptor = "volume"},
  {at = "s[24:27]", descriptor = "point"}, {at = "s[28:31]", descriptor = "linear"}, {at = "s[32:35]", descriptor = "cut"}]`
	const layer = "v_cvt_f32_u32 v4, v0; v_mul_f32 v4, 0x3f400000, v4; "
	// The right edge of each face, level with its first row.
	const edge = "v_mov_b32 v2, 2.0; v_mov_b32 v3, 0x3fa00000; v_cvt_f32_u32 v4, v0; "
	work(t, shapes, []worked{
		// Vulkan's cube map edge handling: +x meets -z, -x meets +z, and +y meets +x.
		{edge + "image_sample_lz v9, v[2:4], s[0:7], s[28:31] dmask:1 da", []uint32{f((1 + 20) / 2.0), f((5 + 16) / 2.0), f((9 + 1) / 2.0)}},
		{edge + "image_sample_lz v9, v[2:4], s[0:7], s[24:27] dmask:1 da", []uint32{f(1), f(5)}},
		{edge + "s_bitset1_b32 s28, 28; image_sample_lz v9, v[2:4], s[0:7], s[28:31] dmask:1 da", []uint32{f(0.5)}},
		// Mesa's conformant_trunc_coord: TRUNC_COORD truncates the layer too.
		{layer + "image_sample_lz v9, v[2:4], s[8:15], s[24:27] dmask:1 da", []uint32{0, f(0.2), f(1), f(1), f(1)}},
		{layer + "image_sample_lz v9, v[2:4], s[8:15], s[32:35] dmask:1 da", []uint32{0, 0, f(0.2), f(1)}},
		// Mesa's clamp_shadow_comparison_value: the chip clamps the reference for a unorm format.
		{"v_mov_b32 v5, 2.0; v_mov_b32 v2, 4.0; image_sample_c_lz v9, v[2:5], s[8:15], s[24:27] dmask:1 da", []uint32{f(1)}},
		// The manual, 8.2.6: force degamma, and a z filter of its own.
		{"v_mov_b32 v4, 1.0; s_bitset1_b32 s24, 20; image_sample_lz v9, v[2:4], s[8:15], s[24:27] dmask:1 da", []uint32{f(0.033104766)}},
		{"v_mov_b32 v4, 0.5; s_xor_b32 s26, s26, 0x3000000; image_sample_lz v9, v[2:4], s[16:23], s[24:27] dmask:1", []uint32{f(3)}},
	})
}

// The manual, 10.3.3.
func TestTwoAddressesInTheLDS(t *testing.T) {
	const data = "v_mov_b32 v2, 11; v_mov_b32 v4, 22; "
	work(t, fixture, []worked{
		{data + "ds_write2_b32 v1, v2, v4 offset0:3 offset1:3; ds_read_b32 v9, v1 offset:12", []uint32{11}},
		{data + "ds_write2st64_b64 v6, v[2:3], v[4:5]; ds_read_b32 v9, v6", []uint32{11}},
		{data + "ds_write_b32 v1, v0; ds_wrxchg2_rtn_b32 v[8:9], v1, v2, v4", []uint32{0, 1, 2}},
		{"ds_write_b32 v1, v0; s_mov_b32 m0, 12; ds_read2_b32 v[8:9], v1 offset0:3 offset1:1", []uint32{1, 2, 0}},
		{"ds_write_b32 v1, v0; s_mov_b32 m0, 0x2000c; ds_read_b32 v9, v1", []uint32{0, 1, 2, 0}},
	})
}

func TestModifiersFollowTheOperandsType(t *testing.T) {
	f := math.Float32bits
	work(t, fixture, []worked{
		// LLVM folds fneg, fabs and a clamp of a half into these.
		{"v_mov_b32 v2, 0x4000; v_cvt_f32_f16_e64 v9, -v2", []uint32{f(-2)}},
		{"s_mov_b32 s40, 0xc000; v_cvt_f32_f16_e64 v9, |s40|", []uint32{f(2)}},
		{"v_cvt_f16_f32_e64 v9, 4.0 clamp", []uint32{0x3c00}},
		{"v_cvt_f64_u32 v[2:3], v0; v_cvt_i32_f64_e64 v9, -v[2:3]", []uint32{0, math.MaxUint32}},
		{"v_cvt_f64_f32_e64 v[8:9], -|2.0|", []uint32{0xc0000000}},
		{"v_cndmask_b32_e64 v9, -v0, v0, s[40:41]", []uint32{signBit, signBit | 1}},
	})
}

func TestALaneReadTakesTheLDS(t *testing.T) {
	w := bench(t, keepAll, "v_mov_b32 v1, 77; v_mov_b32 v2, 16; ds_write_b32 v2, v1; s_mov_b32 m0, 0x20010; v_readfirstlane_b32 s4, v0")
	w.fn.ops[4].Src[0].Reg = isa.LDSDirect
	if w.again(t); w.s[4] != 77 {
		t.Errorf("s4 is %d", w.s[4])
	}
}
