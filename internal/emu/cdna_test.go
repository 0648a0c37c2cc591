package emu

// Cases for the CDNA chips, worked out from AMD's manuals. The values are model-labelled.

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

func TestArithmeticOfCDNA(t *testing.T) {
	f := math.Float32bits
	const pair = "v_mov_b32 v2, 2.0; v_mov_b32 v3, 4.0; "
	const lanes = "gfx950: v_add_u32 v9, 100, v0; "
	work(t, fixture, []worked{
		{"gfx90a: v_accvgpr_write_b32 a255, v1; v_accvgpr_mov_b32 a0, a255; v_accvgpr_read_b32 v9, a0", []uint32{0, 4}},
		{"gfx90a:" + pair + "v_pk_fma_f32 v[8:9], v[2:3], v[2:3], 1.0 op_sel_hi:[1,0,0] neg_hi:[1,0,0]", []uint32{f(-7)}},
		{"gfx90a:" + pair + "v_pk_add_f32 v[8:9], v[2:3], 1.0", []uint32{f(4)}},
		{"gfx90a: v_mov_b32 v8, 2.0; v_pk_mul_f32 v[8:9], v[8:9], v[8:9] op_sel_hi:[0,0]", []uint32{f(4)}},
		{"gfx90a:" + pair + "v_pk_mov_b32 v[8:9], v[0:1], v[2:3] op_sel:[1,0]", []uint32{f(2)}},
		{"gfx942: v_mov_b64_dpp v[8:9], v[0:1] row_newbcast:3 row_mask:0xf bank_mask:0xe", []uint32{0, 0, 0, 0, 12}},
		{"gfx90a: v_cvt_f64_u32 v[2:3], v0; v_fmac_f64_dpp v[4:5], v[2:3], v[2:3] row_newbcast:5 row_mask:0xf bank_mask:0xf; v_cvt_u32_f64 v9, v[4:5]", []uint32{0, 5, 10}},
		{"gfx942: v_mov_b32 v2, -1; v_lshl_add_u64 v[8:9], v[2:3], 3, v[0:1]", []uint32{7, 11}},
		{"gfx908: v_mov_b32 v2, 0x42004000; v_mov_b32 v9, 1.0; v_dot2c_f32_f16 v9, v2, v2", []uint32{f(14)}},
		{"gfx908: v_mov_b32 v2, 0xfffe0003; v_dot2c_i32_i16 v9, v2, v2", []uint32{13}},
		{"gfx908: v_mov_b32 v2, 0x42004000; v_mov_b32 v9, 0x3c00; v_pk_fmac_f16 v9, v2, v2", []uint32{0x48804500}},
		{"gfx950: v_mov_b32 v2, 0x40404000; v_dot2c_f32_bf16 v9, v2, v2; v_dot2_f32_bf16 v9, v2, 2.0, v9", []uint32{f(17)}},
		{"gfx950: v_bitop3_b32 v9, 12, 10, v0 bitop3:0xea", []uint32{8, 9, 10, 11}},
		{"gfx950:" + marked + "v_ashr_pk_i8_i32 v9, -16, v9, 2", []uint32{0xaaaa80fc}},
		{"gfx950: v_mov_b32 v2, 0x7fa00000; v_maximum3_f32 v9, 1.0, v2, 2.0", []uint32{0x7fe00000}},
		{"gfx950: v_mov_b32 v2, 0x80000001; v_prng_b32 v9, v2", []uint32{2 ^ 197}},
		{lanes + "v_permlane32_swap_b32 v0, v9", []uint32{32, 33}},
		{lanes + "v_permlane16_swap_b32 v9, v0", []uint32{100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 0, 1}},
	})
}

func TestSmallFloatConversions(t *testing.T) {
	f := math.Float32bits
	const large = marked + "v_mov_b32 v2, 0x447a0000; v_mov_b32 v3, -1.0; " // 1000
	const saturating = "s_setreg_imm32_b32 hwreg(1, 23, 1), 1; "
	const dither = "gfx950:" + marked + "v_mov_b32 v2, 0x3f880000; v_lshlrev_b32 v3, 30, v0; " // 1 and half of a step
	work(t, fixture, []worked{
		{"gfx942:" + large + "v_cvt_pk_fp8_f32 v9, v2, v3", []uint32{0xaaaac080}},
		{"gfx950:" + large + "v_cvt_pk_fp8_f32 v9, v2, v3 op_sel:[0,0,1]", []uint32{0xb87fbbbb}},
		{"gfx942:" + large + saturating + "v_cvt_pk_fp8_f32 v9, v2, -v3", []uint32{0xaaaa407f}},
		{"gfx950:" + large + saturating + "v_cvt_pk_fp8_f32 v9, v2, v3", []uint32{0xaaaab87e}},
		{"gfx950:" + large + "v_cvt_pk_bf16_f32 v9, v2, v3", []uint32{0xbf80447a}},
		{"gfx950:" + large + "v_cvt_scalef32_pk_fp8_f32 v9, v2, v3, 4.0", []uint32{0xaaaaa878}},
		{"gfx950:" + large + "v_cvt_scalef32_pk_fp4_f32 v9, v2, v3, 0.5 op_sel:[0,0,1,0]", []uint32{0xaaaac7bb}},
		{dither + "v_cvt_sr_fp8_f32 v9, v2, v3 op_sel:[0,0,0,1]", []uint32{0xaa38bbbb, 0xaa38bbbb, 0xaa39bbbb}},
		{"gfx942: v_mov_b32 v2, 0x4400; v_cvt_f32_bf8_sdwa v9, v2 src0_sel:BYTE_1", []uint32{f(2)}},
		{"gfx950: v_mov_b32 v2, 0x44000000; v_cvt_pk_f32_fp8_sdwa v[8:9], v2 src0_sel:WORD_1", []uint32{f(3)}},
		{"gfx950: v_mov_b32 v2, 0xd30000; v_cvt_scalef32_pk_f16_fp4 v9, v2, 2.0 op_sel:[0,1,0]", []uint32{0xc6004200}},
		{"gfx950: v_mov_b32 v2, 0x40400000; v_cvt_f32_bf16_sdwa v9, -v2 src0_sel:WORD_1", []uint32{f(-3)}},
		// The sixth value, which is the third of the second source, lies across two registers.
		{"gfx950: v_mov_b32 v42, 0xc0e00000; v_cvt_scalef32_2xpk16_fp6_f32 v[60:65], v[20:35], v[40:55], 1.0; " +
			"v_cvt_scalef32_pk32_f32_fp6 v[4:35], v[60:65], 2.0", []uint32{f(-14)}},
	})
}

func TestMemoryOfCDNA(t *testing.T) {
	f := math.Float32bits
	const pointer = "s_mov_b32 s40, s0; s_and_b32 s41, s1, 0xffff; "
	const zeroed = pointer + "global_store_dwordx2 v2, v[2:3], s[40:41]; s_mov_b64 exec, 7; "
	const first = "; global_load_dword v9, v2, s[40:41]"
	work(t, fixture, []worked{
		{"gfx908:" + zeroed + "v_mov_b32 v4, 0.5; global_atomic_add_f32 v2, v4, s[40:41]" + first, []uint32{f(1.5)}},
		{"gfx90a:" + zeroed + "v_mov_b32 v4, 1; global_atomic_add_f32 v2, v4, s[40:41]" + first, []uint32{0}},
		{"gfx90a:" + zeroed + "v_mov_b32 v4, 0x3c000001; buffer_atomic_pk_add_f16 v4, off, s[0:3], 0" + first, []uint32{0x42000003}},
		{"gfx942:" + zeroed + "v_mov_b32 v4, 0x3f80c000; global_atomic_pk_add_bf16 v9, v2, v4, s[40:41] sc0", []uint32{0, 0x3f80c000, 0x4000c080}},
		{"gfx90a:" + zeroed + "v_mov_b32 v5, 2.0; global_atomic_add_f64 v[8:9], v2, v[4:5], s[40:41] glc", []uint32{0, 0x40000000, 0x40100000}},
		{"gfx90a: v_mov_b32 v5, 2.0; ds_add_rtn_f64 v[8:9], v2, v[4:5]", []uint32{0, 0x40000000, 0x40100000}},
		{"gfx942: v_mov_b32 v4, 0x3c004000; ds_pk_add_rtn_f16 v9, v2, v4", []uint32{0, 0x3c004000, 0x40004400}},
		{"gfx90a: buffer_load_dword a7, v1, s[0:3], 0 offen; ds_write_b32 v1, a7; ds_read_b32 v9, v1 offset:4", []uint32{0x07060504}},
		{"gfx908:" + marked + "ds_read_u16_d16 v9, v1", []uint32{0}},
		{"gfx942:" + pointer + "s_mov_b32 m0, 64; global_load_lds_ubyte v0, s[40:41] offset:4; ds_read_b32 v9, v1 offset:64", []uint32{0, 4, 5}},
		{"gfx950: s_mov_b32 m0, 0x20000; v_lshlrev_b32 v2, 4, v0; buffer_load_dwordx3 v2, s[0:3], 0 offen lds; " +
			"v_add_u32 v1, 0x20008, v1; ds_read_b32 v9, v1", []uint32{0x0b0a0908, 0, 0x13121110}},
		// Half n of the LDS holds n: rows of 16 become columns.
		{"gfx950: v_lshlrev_b32 v2, 1, v0; ds_write_b16 v2, v0; v_lshlrev_b32 v2, 3, v0; ds_read_b64_tr_b16 v[8:9], v2",
			[]uint32{48<<16 | 32, 49<<16 | 33, 50<<16 | 34, 51<<16 | 35, 52<<16 | 36}},
	})
}

func TestALoadIntoLDSTellsWhereItLands(t *testing.T) {
	var fill Step
	_, err := onFixture(t, "gfx950: s_mov_b32 m0, 32; buffer_load_dwordx4 v1, s[0:3], 0 offen offset:16 lds", steps(func(s *Step) { fill = *s }))
	if m := &fill.Memory; err != nil || m.Bytes != 16 || m.FillBytes != 16 || m.Second[2] != 80 || m.LDSEnd != 48+1024 || fill.Raises != (Counters{VM: 1}) || len(fill.Writes) > 0 {
		t.Errorf("%v: %+v", err, fill)
	}
}

func TestUnknownTransposesAreRefusedByName(t *testing.T) {
	_, err := onFixture(t, "gfx950: ds_read_b64_tr_b8 v[8:9], v1", nil)
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != Unsupported || !strings.Contains(fault.Message, "ds_read_b64_tr_b8") {
		t.Error(err)
	}
}

func TestTheOtherKindOf8BitFloatIsNoted(t *testing.T) {
	for arch, notes := range map[string]int{"gfx942": 1, "gfx950": 0} {
		result, err := onLaunch(t, `groups = 1
group_size = 1
buffer = [{name = "a", type = "fp8", values = [448]}]`, arch+": v_cvt_f32_fp8 v9, v0", nil)
		if err != nil || len(result.Notes) != notes {
			t.Errorf("%s: %v, %v", arch, err, result.Notes)
		}
	}
}

func TestGlobalWaveSync(t *testing.T) {
	const twoWaves = "groups = 1\ngroup_size = 128"
	// The first wave sees the second's write only if the barrier held it.
	const text = "gfx908: v_mov_b32 v2, 1; v_cmp_eq_u32 vcc, 0, v0; s_mov_b64 s[2:3], exec; v_cndmask_b32 v2, 0, v2, vcc; ds_gws_init v2 gds; " +
		"ds_write_b32 v3, v0; ds_gws_barrier v2 gds; ds_read_b32 v9, v3"
	var seen uint32
	_, err := onLaunch(t, twoWaves, text, steps(func(s *Step) {
		if s.Wave.Number == 0 {
			seen = s.Value(isa.V0+9, 0)
		}
	}))
	if err != nil || seen != 127 {
		t.Errorf("%v: the first wave read %d", err, seen)
	}
	if _, err = onLaunch(t, twoWaves, "gfx908: ds_gws_sema_v gds; ds_gws_sema_p gds", nil); err != nil {
		t.Error(err)
	}
	_, err = onLaunch(t, twoWaves, "gfx908: ds_gws_sema_v offset:1 gds; ds_gws_sema_p gds", nil)
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != Barrier {
		t.Error(err)
	}
}
