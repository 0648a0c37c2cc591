package lanes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func group(x, y int) Options { return Options{Shape: [3]int{x, y, 1}, ShapeStated: true} }

func stride(bytes int) func(int) int { return func(lane int) int { return lane * bytes } }

// plainBuffer builds a descriptor with a stride of 12 in s[4:7].
const plainBuffer = "s_and_b32 s5, s5, 0xffff; s_or_b32 s5, s5, 0xc0000; s_mov_b32 s7, 0xf000;"

func TestAddresses(t *testing.T) {
	for _, test := range []struct {
		name, code string
		opts       Options
		want       func(lane int) int // less lane 0's; nil if unknown
		assumed    Assumptions
		align      uint32
	}{
		{"column", "v_lshlrev_b32 v0, 7, v0; ds_read_b32 v1, v0", group(64, 1), stride(128), 0, Exact},
		{"second wave moves the base", "v_lshlrev_b32 v0, 2, v0; ds_read_b32 v1, v0", group(128, 1), stride(4), 0, 256},
		{"no shape", "v_lshlrev_b32 v0, 2, v0; ds_read_b32 v1, v0", Options{}, stride(4), AssumedShape, Exact},
		{"y with no shape", "ds_read_b32 v1, v1", Options{}, nil, 0, 1},
		{"tile", "v_mad_u32_u24 v0, v1, 33, v0; ds_read_b32 v1, v0", group(8, 8), func(l int) int { return l/8*33 + l%8 }, 0, Exact},
		{"group id ORed in", "s_lshl_b32 s0, s0, 8; v_or_b32 v0, s0, v0; ds_read_b32 v1, v0", group(64, 1), stride(1), 0, 256},
		{"run-time zero", "v_mul_u32_u24 v0, 3, v0; v_and_b32 v0, 15, v0; v_or_b32 v0, s0, v0; ds_read_b32 v1, v0",
			group(64, 1), func(l int) int { return 3 * l & 15 }, AssumedBits, 1},
		{"lane number", "v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, -1, v1; ds_read_b32 v1, v1", Options{}, stride(1), 0, Exact},
		{"loaded", "ds_read_b32 v0, v0; ds_read_b32 v1, v0", group(64, 1), nil, 0, 1},
		{"spilled factor", "s_mov_b32 s0, 12; v_writelane_b32 v3, s0, 5; v_writelane_b32 v3, s1, 6; v_readlane_b32 s2, v3, 5;" +
			"v_mul_lo_u32 v0, v0, s2; ds_read_b32 v1, v0", group(64, 1), stride(12), 0, Exact},
		{"spilled EXEC", "v_writelane_b32 v3, exec_lo, 0; v_writelane_b32 v3, exec_hi, 1; v_cmpx_gt_u32 vcc, s0, v0; s_cbranch_execz end;" +
			"v_writelane_b32 v3, s1, 2; end:; v_readlane_b32 s2, v3, 0; v_readlane_b32 s3, v3, 1; s_or_b64 exec, exec, s[2:3]; ds_read_b32 v1, v0",
			group(64, 1), stride(1), 0, Exact},
		{"impossible edge", "s_cbranch_execz end; v_lshlrev_b32 v3, 2, v0; end:; ds_read_b32 v1, v3", group(64, 1), stride(4), 0, Exact},
		{"unknown guard", "v_cmp_gt_u32 vcc, s0, v0; s_and_saveexec_b64 s[2:3], vcc; v_lshlrev_b32 v1, 3, v0; ds_read_b32 v1, v1",
			group(64, 1), stride(8), AssumedActive, Exact},
		{"written under an unknown guard", "v_cmp_gt_u32 vcc, s0, v0; s_and_saveexec_b64 s[2:3], vcc; v_lshlrev_b32 v0, 3, v0;" +
			"s_or_b64 exec, exec, s[2:3]; ds_read_b32 v1, v0", group(64, 1), nil, 0, 1},
		{"induction", "v_lshlrev_b32 v0, 2, v0; top:; ds_read_b32 v1, v0; v_add_i32 v0, vcc, 0x400, v0; s_cbranch_scc1 top",
			group(64, 1), stride(4), 0, 1024},
		{"doubling stride", "top:; ds_read_b32 v1, v0; v_lshlrev_b32 v0, 1, v0; s_cbranch_scc1 top", group(64, 1), stride(1), AssumedTrips, Exact},
		{"pointer", "v_add_i32 v0, vcc, s2, v0; v_ashrrev_i32 v1, 31, v0; v_lshl_b64 v[0:1], v[0:1], 3; v_mov_b32 v2, s1;" +
			"v_add_i32 v0, vcc, s0, v0; v_addc_u32 v1, vcc, v2, v1, vcc; buffer_load_dword v0, v[0:1], s[4:7], 0 addr64", group(64, 1), stride(8), 0, 1},
		{"loaded high word", "ds_read_b32 v1, v0; buffer_load_dword v0, v[0:1], s[4:7], 0 addr64", group(64, 1), nil, 0, 1},
		{"pitch", "v_mul_lo_u32 v1, v1, s0; v_add_i32 v0, vcc, v0, v1;" + plainBuffer + "buffer_load_ubyte v0, v0, s[4:7], 0 offen",
			group(16, 4), func(l int) int { return l/16*assumedPitch + l%16 }, AssumedPitch, 1},
		{"pitch in LDS", "v_mul_lo_u32 v0, v0, s0; ds_read_b32 v1, v0", group(64, 1), nil, 0, 1},
		{"stride from constants", plainBuffer + "buffer_load_dword v0, v0, s[4:7], 0 idxen", group(64, 1), stride(12), 0, 1},
		{"unknown descriptor", "buffer_load_format_xy v[0:1], v0, s[4:7], 0 idxen", group(64, 1), stride(8), AssumedDescriptor | AssumedStride, 1},
		{"swizzled", "s_mov_b32 s5, 0x80000000; s_mov_b32 s7, 0xe8f000; buffer_load_dword v0, off, s[4:7], s8 offset:12", group(64, 1), stride(4), 0, 1},
		{"waves differ", "v_mul_u32_u24 v0, v0, v0; ds_read_b32 v1, v0", group(128, 1), func(l int) int { return l * l }, 0, Exact},
	} {
		t.Run(test.name, func(t *testing.T) {
			accesses := Analyze(assemble(t, test.code), test.opts).Accesses
			a := accesses[len(accesses)-1]
			if a.Known() != (test.want != nil) || a.Assumed != test.assumed || a.Align != test.align {
				t.Fatalf("known %v, align %d, assuming %q", a.Known(), a.Align, a.Assumed.Phrases())
			}
			for l := 0; a.Known() && l < isa.Lanes; l++ {
				if got := int(a.Lanes[l] - a.Lanes[0]); got != test.want(l) {
					t.Fatalf("lane %d is at %d, want %d", l, got, test.want(l))
				}
			}
		})
	}
}

func TestGuardGivesActiveLanes(t *testing.T) {
	facts := Analyze(assemble(t, `v_cmp_gt_u32 vcc, 16, v0; s_and_saveexec_b64 s[0:1], vcc; s_cbranch_execz end
		ds_read_b32 v1, v0; end:; s_or_b64 exec, exec, s[0:1]; ds_read_b32 v1, v0`), group(256, 1))
	if in, after := facts.Accesses[0], facts.Accesses[1]; in.Active != 0xffff || !in.Proved() || after.Active != everyLane || !after.Proved() {
		t.Errorf("inside %+v, after %+v", in, after)
	}
	if got := facts.Branches[0]; !got.Divergent || got.Direction != Undecided {
		t.Errorf("the first wave stays and the others skip, but the branch is %+v", got)
	}
}

func TestImageCoordinates(t *testing.T) {
	a := Analyze(assemble(t, "s_lshl_b32 s0, s0, 3; v_add_i32 v0, vcc, s0, v0; image_load v2, v[0:1], s[8:15] dmask:1 unorm"), group(8, 8)).Accesses[0]
	if !a.Known() || a.Lanes[21] != 5 || a.Rows[21] != 2 || a.Align != 8 {
		t.Errorf("got %+v", a)
	}
}

func TestFunctionHasScratchAndNoID(t *testing.T) {
	k := assemble(t, "buffer_store_dword v0, off, s[0:3], s32 offset:8; ds_read_b32 v1, v0")
	k.Stage = kernel.Function
	got := Analyze(k, group(64, 1)).Accesses
	if !got[0].Scratch || got[0].Lanes[3] != 2*256+3*4 || got[0].Assumed != AssumedActive || got[1].Known() {
		t.Errorf("got %+v", got)
	}
}

func TestBranches(t *testing.T) {
	for code, want := range map[string]Branch{
		"s_cmp_eq_u32 s0, 0; s_cbranch_scc1 end":                                       {},
		"s_mov_b32 s0, 4; s_cmp_lt_i32 s0, 1; s_cbranch_scc1 end":                      {Direction: NotTaken},
		"s_and_b32 s0, s0, 15; s_cmp_lt_u32 s0, 16; s_cbranch_scc1 end":                {Direction: Taken},
		"v_cmp_lt_u32 vcc, s0, v0; s_cbranch_vccz end":                                 {Divergent: true},
		"v_cvt_f32_u32 v1, s0; v_cmp_lt_f32 vcc, 1.0, v1; s_cbranch_vccz end":          {},
		"v_cvt_f32_u32 v1, v0; v_cmpx_lt_f32 vcc, 1.0, v1; s_cbranch_execz end":        {Divergent: true},
		"s_cselect_b64 s[0:1], -1, 0; s_and_b64 vcc, exec, s[0:1]; s_cbranch_vccz end": {},
		"v_cmpx_gt_u32 vcc, 16, v0; s_cbranch_execz end":                               {Divergent: true, Direction: NotTaken, Assumed: AssumedShape},
	} {
		if got := Analyze(assemble(t, code+"; s_nop 0; end:; s_endpgm"), Options{}).Branches[0]; got != want {
			t.Errorf("%s: got %+v, want %+v", code, got, want)
		}
	}
}

func TestLoops(t *testing.T) {
	const leave = "s_or_b64 s[2:3], vcc, s[2:3]; s_andn2_b64 exec, exec, s[2:3]; s_cbranch_execnz top"
	for _, test := range []struct {
		name, before, body string
		want               Loop
	}{
		{"up", "s_mov_b32 s0, 0", "s_add_i32 s0, s0, 4; s_cmpk_lg_i32 s0, 0x140; s_cbranch_scc1 top", Loop{Runs: 80, Exit: 1}},
		{"a billion down", "s_mov_b32 s0, 1000000000", "s_sub_u32 s0, s0, 1; s_cmp_gt_i32 s0, 0; s_cbranch_scc1 top", Loop{Runs: 1e9, Exit: 1}},
		{"tested first", "s_mov_b32 s0, 0", "s_cmpk_ge_i32 s0, 1000; s_cbranch_scc1 end; s_add_u32 s0, s0, 1; s_branch top", Loop{Runs: 1001, Exit: 1}},
		{"unknown base", "s_add_u32 s1, s0, 4000", "s_add_u32 s0, s0, 4; s_cmp_eq_u32 s0, s1; s_cbranch_scc0 top", Loop{Runs: 1000, Exit: 1}},
		{"unknown limit", "s_mov_b32 s0, 0", "s_add_u32 s0, s0, 1; s_cmp_lt_u32 s0, s1; s_cbranch_scc1 top", Loop{Exit: kernel.None}},
		{"shift", "s_mov_b32 s0, 32", "s_lshr_b32 s0, s0, 1; s_cbranch_scc1 top", Loop{Runs: 6, Exit: 1}},
		{"64 bits", "s_mov_b64 s[0:1], 0; v_mov_b32 v2, 0; v_mov_b32 v3, 2",
			"s_add_u32 s0, s0, 2; s_addc_u32 s1, s1, 0; v_cmp_lt_u64 vcc, s[0:1], v[2:3]; s_cbranch_vccnz top", Loop{Runs: 1 << 32, Exit: 1}},
		{"flag", "s_mov_b32 s0, 0", "s_add_i32 s0, s0, 1; s_cmpk_eq_i32 s0, 500; s_cselect_b64 s[2:3], -1, 0;" +
			"v_cndmask_b32 v1, 0, 1, s[2:3]; v_cmp_ne_u32 vcc, 1, v1; s_cbranch_vccnz top", Loop{Runs: 500, Exit: 1}},
		{"second exit", "s_mov_b32 s0, 0", "s_cmp_eq_u32 s0, s1; s_cbranch_scc1 end; s_add_u32 s0, s0, 1; s_cmp_lt_u32 s0, 10; s_cbranch_scc1 top",
			Loop{Runs: 10, Exit: 2, AtMost: true}},
		{"last lane", "s_mov_b64 s[2:3], 0", "v_add_i32 v0, vcc, 1, v0; v_cmp_le_u32 vcc, 1000, v0;" + leave, Loop{Runs: 1000, Exit: 1, Divergent: true}},
		{"all lanes together", "s_mov_b64 s[2:3], 0", "v_add_i32 v0, vcc, 64, v0; v_cmp_le_u32 vcc, 640, v0;" + leave, Loop{Runs: 10, Exit: 1}},
		{"lanes break early", "s_mov_b64 s[2:3], 0; s_mov_b32 s0, 0", "ds_read_b32 v1, v1; v_cmp_eq_u32 vcc, 0, v1; s_add_i32 s0, s0, 1; s_cmpk_eq_i32 s0, 300;" +
			"s_cselect_b64 s[4:5], -1, 0; s_or_b64 vcc, vcc, s[4:5]; s_and_b64 vcc, exec, vcc;" + leave, Loop{Runs: 300, Exit: 1, AtMost: true, Divergent: true}},
		{"no exit", "s_nop 0", "s_branch top", Loop{Exit: kernel.None, Endless: true}},
		{"steps over its limit", "s_mov_b32 s0, 0", "s_add_u32 s0, s0, 2; s_cmp_eq_u32 s0, 7; s_cbranch_scc0 top", Loop{Exit: kernel.None, Endless: true}},
		{"waterfall", "ds_read_b32 v1, v0", "v_readfirstlane_b32 s0, v1; v_cmp_eq_u32 vcc, s0, v1; s_and_saveexec_b64 s[2:3], vcc;" +
			"s_xor_b64 exec, exec, s[2:3]; s_cbranch_execnz top", Loop{Exit: kernel.None, Divergent: true, Waterfall: true}},
		{"the else side's counter, which the other side overwrites",
			"v_cmp_lt_u32 vcc, 15, v0; s_and_saveexec_b64 s[4:5], vcc; s_xor_b64 s[4:5], exec, s[4:5]; s_cbranch_execz other; ds_read_b32 v0, v1; other:;" +
				"s_or_saveexec_b64 s[4:5], s[4:5]; s_xor_b64 exec, exec, s[4:5]; s_mov_b64 s[2:3], 0",
			"v_add_i32 v0, vcc, 1, v0; v_cmp_le_u32 vcc, 40, v0;" + leave, Loop{Runs: 40, Exit: 3, Divergent: true}},
		{"first lane of another value", "ds_read_b64 v[1:2], v0; s_mov_b64 s[2:3], 0", "v_readfirstlane_b32 s0, v1; v_cmp_eq_u32 vcc, s0, v2;" + leave,
			Loop{Exit: kernel.None, Divergent: true}},
		{"call", "s_mov_b32 s0, 0", "s_swappc_b64 s[30:31], s[4:5]; s_add_u32 s0, s0, 1; s_cmp_lt_u32 s0, 9; s_cbranch_scc1 top", Loop{Exit: kernel.None}},
	} {
		if got := Analyze(assemble(t, test.before+"; top:;"+test.body+"; end:; s_endpgm"), group(64, 1)).Loops[0]; got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

func TestDeepNest(t *testing.T) {
	const depth = 64
	var opening, closing string
	for i := range depth {
		opening += fmt.Sprintf("s_mov_b32 s%d, 0; L%[1]d:;", i)
		closing = fmt.Sprintf("s_add_u32 s%d, s%[1]d, 1; s_cmp_lt_u32 s%[1]d, %d; s_cbranch_scc1 L%[1]d;", i, i+2) + closing
	}
	loops := Analyze(assemble(t, opening+closing+"s_endpgm"), Options{}).Loops
	for i := range depth {
		if loops[i].Runs != uint64(i+2) || loops[i].AtMost {
			t.Errorf("loop %d: %+v", i, loops[i])
		}
	}
}

func TestMultiplies(t *testing.T) {
	for code, want := range map[string]Fit{
		"v_mov_b32 v1, 80":                            FitsUnsigned,
		"ds_read_u16 v1, v0":                          FitsUnsigned,
		"ds_read_b32 v1, v0; v_lshrrev_b32 v1, 8, v1": FitsUnsigned,
		"ds_read_b32 v1, v0; v_lshrrev_b32 v1, 7, v1": FitUnknown,
		"ds_read_b32 v1, v0; v_bfe_i32 v1, v1, 0, 16": FitsSigned,
		"v_mov_b32 v1, -3":                            FitsSigned,
		"v_mov_b32 v1, 0x1000000":                     TooWide,
		"v_lshlrev_b32 v1, 16, v0":                    FitUnknown, // a larger group would not fit
	} {
		k := assemble(t, code+"; v_mul_lo_u32 v2, v0, v1")
		if got := Analyze(k, Options{}).Multiply(len(k.Code) - 1); got != want {
			t.Errorf("%s: got %d, want %d", code, got, want)
		}
	}
}

func TestIDsCanShareARegister(t *testing.T) {
	k := assemble(t, "v_bfe_u32 v1, v0, 10, 10; v_and_b32 v0, 0x3ff, v0; v_mad_u32_u24 v0, v1, 33, v0; ds_read_b32 v1, v0")
	l := launchOf(k, group(8, 8))
	for axis := range uint8(3) {
		l.ids[axis] = kernel.Place{Reg: isa.V0, Shift: 10 * axis, Bits: 10}
	}
	a := analyze(k, l).Accesses[0]
	if !a.Proved() {
		t.Fatalf("known %v, assuming %q", a.Known(), a.Assumed.Phrases())
	}
	for lane, got := range a.Lanes {
		if want := uint64(lane/8*33 + lane%8); got != want {
			t.Fatalf("lane %d is at %d, want %d", lane, got, want)
		}
	}
}

// No opcode of gfx6 names an AGPR, so the moves are given theirs after parsing.
func TestAnAGPRKeepsItsOwnValueAcrossBlocks(t *testing.T) {
	k := assemble(t, "v_lshlrev_b32 v9, 2, v0; v_mov_b32 v255, 0; s_cbranch_scc1 end; v_lshlrev_b32 v9, 2, v0; end:; v_mov_b32 v1, v9; ds_read_b32 v1, v1")
	const last = isa.A0 + isa.NumAGPRs - 1
	k.Code[0].Dst.Reg, k.Code[3].Dst.Reg, k.Code[4].Src[0].Reg = last, last, last
	if a := Analyze(k, group(64, 1)).Accesses[0]; !a.Known() || a.Lanes[1]-a.Lanes[0] != 4 {
		t.Errorf("the lanes are at %v, want a stride of 4", a.Lanes)
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, shape := range []struct{ name, unit string }{
		{"floats", "buffer_load_dword v2, v0, s[4:7], 0 offen; v_add_i32 v0, vcc, 4, v0;" + strings.Repeat("v_mac_f32 v3, v2, v2;", 8)},
		{"addresses", "v_add_i32 v0, vcc, s0, v0; v_lshlrev_b32 v1, 2, v0; ds_read_b32 v2, v1; v_add_f32 v3, v2, v3;"},
		{"branches", "v_cmp_lt_u32 vcc, s0, v0; s_and_saveexec_b64 s[2:3], vcc; s_cbranch_execz L#; ds_read_b32 v2, v0; L#:; s_or_b64 exec, exec, s[2:3];"},
		{"loops", "s_mov_b32 s0, 0; L#:; v_add_i32 v1, vcc, s0, v0; ds_read_b32 v2, v1; s_add_u32 s0, s0, 4; s_cmp_lt_u32 s0, 64; s_cbranch_scc1 L#;"},
	} {
		for _, units := range []int{2000, 20000} {
			b.Run(fmt.Sprint(shape.name, "/", units), func(b *testing.B) {
				var text strings.Builder
				for i := range units {
					text.WriteString(strings.ReplaceAll(shape.unit, "#", fmt.Sprint(i)))
				}
				k := assemble(b, text.String())
				b.ReportAllocs()
				for b.Loop() {
					Analyze(k, group(256, 1))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(k.Code)), "ns/instruction")
			})
		}
	}
}
