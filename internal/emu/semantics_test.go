package emu

// Cases worked out by hand, for what no compiler folds.

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
)

// The cases run in one wave, with v0 the lane, v1 four times that, M0 open, and:
// s[0:3] 256 bytes that count up from 0; s[4:7] the same numbers as four records
// of 8 bytes; s[8:15] a 2x2 float image; s[16:19] a wrapping point sampler;
// s[20:23] a linear sampler with a white border; s[24:31] a 2x2 integer image.
const fixture = `groups = 1
group_size = 64
buffer = [{name = "raw", type = "u8", count = 256, range = {}},
  {name = "records", type = "u8", count = 32, range = {}, stride = 8, format = "8_8_uint"}]
image = [{name = "floats", format = "32_float", size = [2, 2], values = [1, 2, 4, 8]},
  {name = "ints", format = "32_uint", size = [2, 2], values = [10, 20, 30, 40]}]
sampler = [{name = "point", compare = "lt"}, {name = "linear", filter = "linear", address = "border", border = "white"}]
attribute = [{index = 1, vertices = [[0, 1], [0, 3], [0, 9]]}]
register = [{at = "s[0:3]", descriptor = "raw"}, {at = "s[4:7]", descriptor = "records"}, {at = "s[8:15]", descriptor = "floats"},
  {at = "s[16:19]", descriptor = "point"}, {at = "s[20:23]", descriptor = "linear"}, {at = "s[24:31]", descriptor = "ints"},
  {at = "m0", value = -1}]
`

func onFixture(t *testing.T, text string, observer Observer) (*Result, error) {
	t.Helper()
	return onLaunch(t, fixture, text, observer)
}

func onLaunch(t *testing.T, launchText, text string, observer Observer) (*Result, error) {
	t.Helper()
	l, err := launch.Parse("fixture.toml", []byte(launchText))
	if err != nil {
		t.Fatal(err)
	}
	arch := regexp.MustCompile(`^gfx\w+:`).FindString(text)
	return Run(t.Context(), assemble(t, arch+"v_lshlrev_b32 v1, 2, v0;"+text[len(arch):]), Options{Launch: l, Observer: observer, MaxSteps: 100_000})
}

func TestWorkedCases(t *testing.T) {
	f := math.Float32bits
	work(t, fixture, []worked{
		{"buffer_load_dword v9, v1, s[0:3], 0 offen offset:250", []uint32{0xfbfaf9f8, 0xfffefdfc, 0}},
		{"buffer_load_sbyte v9, v0, s[0:3], 64 offen offset:63", []uint32{127, 0xffffff80}},
		{"buffer_load_ushort v9, v0, s[4:7], 0 idxen offset:6", []uint32{0x0706, 0x0f0e, 0x1716, 0x1f1e, 0}},
		{"buffer_load_dwordx2 v[8:9], v0, s[4:7], 0 idxen offset:4", []uint32{0, 0}},
		{"buffer_load_format_xy v[8:9], v0, s[4:7], 0 idxen", []uint32{1, 9, 17, 25, 0}},
		{"buffer_load_format_xyzw v[6:9], v0, s[4:7], 0 idxen", []uint32{1}},
		{"tbuffer_load_format_x v9, off, s[0:3], 51 format:[BUF_DATA_FORMAT_8,BUF_NUM_FORMAT_UNORM]", []uint32{f(0.2)}},
		{"v_mov_b32 v2, -1; buffer_store_format_x v2, v0, s[4:7], 0 idxen; buffer_load_dword v9, v0, s[4:7], 0 idxen", []uint32{0x030200ff}},
		{"s_bitset1_b32 s5, 31; s_bitset1_b32 s7, 23; s_bitset1_b32 s7, 19; s_mov_b64 exec, 3; buffer_load_dword v9, off, s[4:7], 0", []uint32{0x03020100, 0x07060504}},
		{"s_mov_b32 m0, 8; buffer_load_dword v1, s[0:3], 0 offen lds; s_mov_b32 m0, -1; ds_read_b32 v9, v1", []uint32{0, 0, 0x03020100}},
		{"s_buffer_load_dwordx2 s[40:41], s[0:3], 63; v_mov_b32 v9, s40; v_or_b32 v9, s41, v9", []uint32{0xfffefdfc}},
		{"v_mov_b32 v9, 2; buffer_atomic_inc v9, off, s[0:3], 0 glc", []uint32{0x03020100, 0, 1, 2, 0}},
		{"v_mov_b32 v9, 7; v_mov_b32 v10, 0x03020100; buffer_atomic_cmpswap v[9:10], off, s[0:3], 0 glc", []uint32{0x03020100, 7, 7}},
		{"v_mov_b32 v9, 5; buffer_atomic_add v9, off, s[0:3], 0", []uint32{5}},

		{"v_mov_b32 v2, 2; ds_dec_rtn_u32 v9, v3, v2", []uint32{0, 2, 1, 0, 2}},
		{"v_mov_b32 v2, 7; ds_cmpst_rtn_b32 v9, v3, v3, v2", []uint32{0, 7, 7}},
		{"v_sub_i32 v2, vcc, 1, v0; ds_min_rtn_i32 v9, v3, v2", []uint32{0, 0, 0, ones}},
		{"v_cvt_f32_u32 v2, v0; ds_max_rtn_f32 v9, v3, v2", []uint32{0, 0, f(1), f(2)}},
		{"ds_write_b32 v1, v0; ds_read2_b32 v[8:9], v1 offset1:3", []uint32{3, 4}},
		{"ds_write2st64_b32 v1, v1, v0 offset0:1 offset1:2; ds_read_b32 v9, v1 offset:512", []uint32{0, 1, 2}},
		{"ds_write_b32 v1, v0; s_mov_b32 m0, 12; ds_read_b32 v9, v1", []uint32{0, 1, 2, 0}},
		{"ds_write_b32 v1, v0; v_add_i32 v2, vcc, -4, v1; ds_read_b32 v9, v2 offset:8", []uint32{0, 2}},
		{"ds_write_b32 v1, v0; ds_add_src2_u32 v1 offset:1; ds_read_b32 v9, v1", []uint32{1, 3, 5}},
		{"s_mov_b32 m0, 0x100010; ds_append v9 gds; ds_consume v9 gds", []uint32{64, 64}},
		{"s_mov_b64 exec, 7; ds_swizzle_b32 v9, v1 offset:swizzle(QUAD_PERM,2,3,1,0)", []uint32{8, 0, 4}},
		{"ds_write_b32 v1, v0; s_mov_b32 m0, 0x20008; v_mov_b32 v9, lds_direct", []uint32{2, 2}},

		{"v_mov_b32 v1, 1; image_load v9, v[0:1], s[24:31] dmask:1 unorm", []uint32{30, 40, 0}},
		{"v_mov_b32 v9, 1; image_atomic_add v9, v[2:3], s[24:31] dmask:1 unorm glc", []uint32{10, 11, 12}},
		{"image_get_resinfo v[8:9], v2, s[24:31] dmask:3", []uint32{2}},
		{"v_cvt_f32_u32 v2, v0; v_mul_f32 v2, 0.5, v2; image_sample v9, v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(1), f(2), f(1)}},
		{"v_mov_b32 v2, 0x3f01; image_sample_lz_o v9, v[2:4], s[8:15], s[16:19] dmask:1", []uint32{f(8)}},
		{"v_cvt_f32_u32 v2, v0; v_mul_f32 v2, 0.5, v2; image_sample_c_lz v9, v[2:4], s[8:15], s[16:19] dmask:1", []uint32{f(1), f(1), 0}},
		{"v_cvt_f32_u32 v2, v0; v_mul_f32 v2, 0.5, v2; v_mov_b32 v3, 0.5; image_sample v9, v[2:3], s[8:15], s[20:23] dmask:1", []uint32{f(1.75), f(3.75), f(3), f(1)}},
		{"v_mov_b32 v2, 0.5; v_mov_b32 v3, 0.5; image_gather4_lz v[8:11], v[2:3], s[8:15], s[16:19] dmask:1", []uint32{f(8)}},
		{"v_mov_b32 v2, 0.5; v_interp_p1_f32 v9, v2, attr1.y; v_interp_p2_f32 v9, v2, attr1.y", []uint32{f(6)}},
		{"v_interp_mov_f32 v9, p20, attr1.y", []uint32{f(8)}},

		{"s_mov_b32 m0, 2; v_movreld_b32 v7, v1", []uint32{0, 4}},
		{"s_mov_b32 m0, 300; v_movrels_b32 v9, v1", []uint32{0, 1}},
		{"s_mov_b32 m0, 3; s_movreld_b32 s40, 6; s_mov_b32 m0, 1; s_movrels_b32 s50, s42; v_mov_b32 v9, s50", []uint32{6}},
		{"s_mov_b64 exec, 0; v_readlane_b32 s40, v1, 5; v_writelane_b32 v9, s40, 1", []uint32{0, 20, 0}},
		{"s_mov_b64 exec, 6; v_cmp_ge_u32 vcc, v0, v0; v_mov_b32 v9, vcc_lo", []uint32{0, 6, 6, 0}},
		{"s_mov_b64 exec, 0x12; s_wqm_b64 exec, exec; s_quadmask_b32 s40, exec_lo; v_mov_b32 v9, s40", []uint32{3}},
		{"s_add_i32 s40, 0x7fffffff, 1; v_mov_b32 v9, src_scc", []uint32{1}},
		{"s_add_i32 s40, -1, 1; v_mov_b32 v9, src_scc", []uint32{0}},
		{"s_setvskip 1, 0; v_mov_b32 v9, 1; s_setvskip 0, 0; v_add_i32 v9, vcc, 2, v9", []uint32{2}},
		{"s_getpc_b64 s[40:41]; s_add_u32 s40, s40, 12; s_cbranch_g_fork 2, s[40:41]; v_add_i32 v9, vcc, 1, v9; v_add_i32 v9, vcc, 4, v9; s_cbranch_join s50; s_nop 0", []uint32{5, 4, 5}},
		{"v_mov_b32 v2, 0x0a000301; v_mov_b32 v3, 0x00050105; v_sad_u8 v9, v2, v3, 1", []uint32{22}},
		{"v_mov_b32 v2, 0x0a000301; v_mov_b32 v3, 0x00050105; v_msad_u8 v9, v2, v3, 1", []uint32{12}},
		{"v_lerp_u8 v9, -1, 0, 1", []uint32{0x7f7f7f80}},
		{"v_alignbyte_b32 v9, 1, 0, 5", []uint32{0x01000000}},
		{"v_cvt_pk_u8_f32 v9, 4.0, 1, -1", []uint32{0xffff04ff}},
		{"v_cvt_pknorm_i16_f32 v9, -4.0, 0.5", []uint32{0x40008001}},
		{"v_cvt_f32_u32 v2, v0; v_mul_f32 v2, 0x3e800000, v2; v_sin_f32 v9, v2", []uint32{0, f(1), 0, f(-1)}},
		// These four follow CLRX's GcnInstrsVop1.md and GcnMemHandling.md.
		{"v_cos_f32 v9, 0x43808800", []uint32{f(1)}},
		{"v_sin_f32 v9, 0x43808800", []uint32{0}},
		{"v_lshlrev_b32 v2, 31, v0; v_or_b32 v2, 0x7fc00000, v2; v_cvt_flr_i32_f32 v9, v2", []uint32{math.MaxInt32, signBit}},
		{"buffer_load_ushort v9, v0, s[0:3], 0 offen", []uint32{0x0100, 0x0100, 0x0302}},
		{"v_cvt_f32_i32 v2, v0; v_mul_f32 v2, -0.5, v2; v_cvt_rpi_i32_f32 v9, v2", []uint32{0, 0, ones, ones}},
		{"v_cvt_f32_u32 v2, v0; v_rcp_legacy_f32 v9, v2", []uint32{0, f(1), f(0.5)}},
		{"v_cvt_f32_u32 v2, v0; v_log_clamp_f32 v9, v2", []uint32{f(-math.MaxFloat32), 0, f(1)}},
		{"v_mov_b32 v2, -1; v_min_legacy_f32 v9, 1.0, v2", []uint32{ones}},
		{"v_cvt_f32_u32 v2, v0; v_add_f32_e64 v9, v2, -0.5 clamp div:2", []uint32{0, f(0.25), f(0.75), f(1)}},
		{"v_mov_b32 v2, -1; v_add_f32_e64 v9, v2, v2 clamp", []uint32{0}},
		{"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3; v_add_f32_e64 v9, 1.0, 1.0 mul:2", []uint32{f(2)}},
		{"v_mov_b32 v2, 0x7f800001; s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 1; v_max_f32 v9, 1.0, v2", []uint32{0x7fc00001}},
	})
}

// A worked case is some instructions, and what they leave in v9 from lane 0.
type worked struct {
	text string
	want []uint32
}

func work(t *testing.T, launchText string, cases []worked) {
	t.Helper()
	for _, c := range cases {
		got := make([]uint32, len(c.want))
		_, err := onLaunch(t, launchText, c.text, steps(func(s *Step) {
			for lane := range got {
				got[lane] = s.Value(isa.V0+9, lane)
			}
		}))
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s\ngot %#x, %v; want %#x", c.text, got, err, c.want)
		}
	}
}

func TestUnwrittenRegistersAreNoted(t *testing.T) {
	result, err := onFixture(t, "s_mov_b32 s40, s3; s_add_u32 s41, s40, s42; s_and_b64 s[44:45], s[50:51], s[40:41]", nil)
	want := []Note{{Line: 3, Message: "the launch gives no [[register]] for s42, s[50:51], which the code read as zero", Count: 3}}
	if err != nil || !slices.Equal(result.Notes, want) {
		t.Errorf("got %+v, %v", result.Notes, err)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		text       string
		kind       FaultKind
		line, lane int
		message    string
	}{
		{"buffer_store_dword v0, v[1:2], s[0:3], 0 addr64 offset:16", WildAddress, 2, 60, "wild address: the 4-byte store at 0x1000000100 is byte 256 of raw, which has 256 bytes"},
		{"s_load_dword s40, s[42:43], 0", WildAddress, 2, 0, "wild address: the 4-byte load at 0x0 is in no buffer"},
		{"s_mov_b64 exec, 8; s_mov_b32 s40, 6; s_setpc_b64 s[40:41]", WildJump, 4, 3, "the jump goes to 0x6, where the file has no instruction"},
		{"s_getpc_b64 s[40:41]; s_setpc_b64 s[40:41]", Endless, 3, 0, "the wave can never end: it repeats a loop in which nothing changes"},
		{"s_getpc_b64 s[40:41]; s_addk_i32 s42, 1; s_setpc_b64 s[40:41]", StepLimit, 3, 0, "the run did not end within 100000 wave instructions (--max-steps)"},
		{"ds_ordered_count v9, v0 gds", Unsupported, 2, 0, "ds_ordered_count is not simulated"},
		{"s_bitset1_b32 s11, 16; image_load v9, v[0:1], s[8:15] dmask:1", Unsupported, 3, 0, "an image with mip levels is not simulated"},
	} {
		_, err := onFixture(t, c.text, nil)
		if f, ok := errors.AsType[*Fault](err); !ok || f.Kind != c.kind || f.Line() != c.line || f.Lane != c.lane || f.Message != c.message {
			t.Errorf("%s\ngives %v", c.text, err)
		}
	}
}

func TestStepsTellWhatWasTouched(t *testing.T) {
	type touched struct {
		reads, writes []Access
		raises        Counters
		ldsEnd        uint64
	}
	v := func(n int, lanes uint64, late bool) Access {
		return Access{Reg: isa.V0 + isa.Reg(n), Late: late, Lanes: lanes}
	}
	for text, want := range map[string]touched{
		"v_readlane_b32 s0, v3, 9":                            {reads: []Access{v(3, 1<<9, false)}},
		"v_writelane_b32 v3, 1, 9":                            {writes: []Access{v(3, 1<<9, false)}},
		"s_mov_b32 m0, 4; v_movrelsd_b32 v1, v2":              {reads: []Access{v(6, 5, false)}, writes: []Access{v(5, 5, false)}},
		"buffer_store_dwordx2 v[2:3], v1, s[0:3], 0 offen":    {reads: []Access{v(1, 5, false), v(2, 5, true), v(3, 5, true)}, raises: Counters{VM: 1, Exp: 1}},
		"image_load v4, v[0:3], s[0:7] dmask:1":               {reads: []Access{v(0, 5, false), v(1, 5, false)}, writes: []Access{v(4, 5, true)}, raises: Counters{VM: 1}},
		"v_lshlrev_b32 v1, 3, v0; ds_read_u8 v2, v1 offset:7": {reads: []Access{v(1, 5, false)}, writes: []Access{v(2, 5, true)}, raises: Counters{LGKM: 1}, ldsEnd: 24},
		"buffer_load_dword v[4:5], off, s[0:3], 0 tfe":        {writes: []Access{v(4, 5, true), v(5, 5, true)}, raises: Counters{VM: 1}},
		"image_load v[4:5], v[0:1], s[0:7] dmask:1 lwe":       {reads: []Access{v(0, 5, false), v(1, 5, false)}, writes: []Access{v(4, 5, true), v(5, 5, true)}, raises: Counters{VM: 1}},
		"s_load_dwordx4 s[0:3], s[0:1], 0":                    {raises: Counters{LGKM: 2}},
	} {
		var got touched
		vgprs := func(all []Access) []Access {
			return slices.DeleteFunc(slices.Clone(all), func(a Access) bool { return !a.Reg.IsVGPR() })
		}
		observe(t, assemble(t, "s_mov_b64 exec, 5;"+text), func(s *Step) { got = touched{vgprs(s.Reads), vgprs(s.Writes), s.Raises, s.Memory.LDSEnd} })
		if !slices.Equal(got.reads, want.reads) || !slices.Equal(got.writes, want.writes) || got.raises != want.raises || got.ldsEnd != want.ldsEnd {
			t.Errorf("%s\ngot  %+v\nwant %+v", text, got, want)
		}
	}
	observe(t, assemble(t, "s_waitcnt vmcnt(3)"), func(s *Step) {
		if !s.Waits || s.Wait != (Counters{3, NoWait, NoWait}) {
			t.Errorf("the wait is %+v", s.Wait)
		}
	})
}

func TestRunWithoutLaunch(t *testing.T) {
	k := assemble(t, `v_lshlrev_b32 v1, 20, v0; buffer_load_dword v2, v1, s[4:7], 0 offen; buffer_store_dword v1, v1, s[4:7], 0 offen
		; buffer_load_dword v3, v1, s[4:7], 0 offen; s_getpc_b64 s[0:1]; s_addk_i32 s2, 1; s_setpc_b64 s[0:1]; s_endpgm`)
	seen := map[uint32]bool{}
	result, err := Run(t.Context(), k, Options{MaxSteps: 50, Observer: steps(func(s *Step) {
		for lane := range isa.Lanes * int(bit[uint32](s.Index == 3)) {
			if seen[s.Value(isa.V0+2, lane)] = true; s.Value(isa.V0+2, lane) > 15 || s.Value(isa.V0+3, lane) != uint32(lane)<<20 {
				t.Errorf("lane %d read %d, then %d", lane, s.Value(isa.V0+2, lane), s.Value(isa.V0+3, lane))
			}
		}
	})})
	if err != nil || result.Stopped == nil || result.Stopped.Kind != StepLimit || result.Reached != 7 || result.Instructions != 8 || len(seen) < 8 {
		t.Errorf("got %+v, %v, and the values %v", result, err, seen)
	}
}
