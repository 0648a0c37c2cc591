package analysis_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
)

// Each case makes, in the text, the change that the advice asks for.
func TestAdviceKeepsItsPromise(t *testing.T) {
	const (
		load  = "buffer_load_dword v2, v1, s[0:3], 0 offen"
		index = "v_lshlrev_b32 v1, 2, v0\n"
		work  = "v_mul_f32 v3, v3, v3\n"
		store = "buffer_store_dword v2, v1, s[0:3], 0 offen\ns_endpgm\n"
	)
	for _, c := range []struct {
		name, kind, says string
		listing          string
		from, to         string
	}{
		{
			"occupancy step", "occupancy", "gives 3 waves",
			"v_mov_b32 v85, 0\n" + index + repeat(6, load, "s_waitcnt vmcnt(0)", "v_add_f32 v3, v3, v2"),
			"v85", "v83",
		},
		{
			"wait moved", "wait", "Line 4",
			"v_mov_b32 v200, 0\n" + index + load + "\ns_waitcnt vmcnt(0)\n" + strings.Repeat(work, 25) + "v_add_f32 v2, v3, v2\n" + store,
			"s_waitcnt vmcnt(0)\n" + strings.Repeat(work, 25), strings.Repeat(work, 25) + "s_waitcnt vmcnt(0)\n",
		},
		{
			"wait loosened", "wait", "vmcnt(1)",
			"v_mov_b32 v200, 0\n" + index + load + "\n" + strings.Repeat(work, 25) + "buffer_load_dword v4, v1, s[0:3], 0 offen\n" +
				"s_waitcnt vmcnt(0) ; strict\n" + repeat(25, "v_add_f32 v2, v3, v2") + "s_waitcnt vmcnt(0)\nv_add_f32 v2, v4, v2\n" + store,
			"vmcnt(0) ; strict", "vmcnt(1)",
		},
		{
			"conflict removed", "bank-conflict", "bank conflicts",
			"v_mul_u32_u24 v1, 128, v0\n" + repeat(8, "ds_read_b32 v2, v1", "s_waitcnt lgkmcnt(0)", "v_add_f32 v3, v3, v2"),
			"128", "132",
		},
		{
			"fma", "slow-class", "v_mad_f32",
			index + load + "\ns_waitcnt vmcnt(0)\n" + repeat(20, "v_fma_f32 v2, v2, v3, v3") + store,
			"v_fma_f32", "v_mad_f32",
		},
		{
			"24-bit multiply", "slow-class", "the operands fit",
			"v_and_b32 v4, 0xff, v3\n" + repeat(10, "v_mul_lo_u32 v2, v0, v4", "v_xor_b32 v3, v3, v2"),
			"v_mul_lo_u32", "v_mul_u32_u24",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := machine(t, "pitcairn")
			before := analyze(t, c.listing, m, analysis.Options{})
			at := slices.IndexFunc(before.Advice, func(a analysis.Advice) bool { return a.Kind == c.kind })
			if at < 0 || !strings.Contains(before.Advice[at].Message, c.says) {
				t.Fatalf("the advice is %+v", before.Advice)
			}
			after := analyze(t, strings.ReplaceAll(c.listing, c.from, c.to), m, analysis.Options{})
			cycles := before.Regions[0].Throughput
			gain, promised := cycles-after.Regions[0].Throughput, before.Advice[at].Gain
			if math.Abs(gain-promised) > 0.03*cycles || promised < 0.03*cycles {
				t.Errorf("of %v cycles, %v were promised and %v gained", cycles, promised, gain)
			}
			if c.kind == "wait" && (diagnostic(before, "needless-waitcnt") == nil || diagnostic(after, "missing-waitcnt") != nil) {
				t.Errorf("the diagnostics go from %v to %v", before.Diagnostics, after.Diagnostics)
			}
		})
	}
}

func TestNoAdviceWhereItGainsNothing(t *testing.T) {
	for name, c := range map[string]struct{ chip, listing string }{
		"fma at full rate":             {"tahiti", repeat(50, "v_fma_f32 v2, v2, v3, v3")},
		"few waves on a busy VALU":     {"pitcairn", repeat(50, "v_add_f32 v100, v2, v3")},
		"fma hidden behind memory":     {"pitcairn", repeat(10, "buffer_store_dword v1, off, s[0:3], 0", "v_fma_f32 v2, v2, v3, v3")},
		"conflict hidden behind VALU":  {"pitcairn", "v_lshlrev_b32 v1, 3, v0\nds_write_b32 v1, v1\n" + repeat(100, "v_add_f32 v2, v2, v3")},
		"multiply of too wide a value": {"pitcairn", "v_mov_b32 v4, 0x12345678\n" + repeat(20, "v_mul_lo_u32 v2, v0, v4")},
	} {
		if k := analyze(t, c.listing, machine(t, c.chip), analysis.Options{}); len(k.Advice) > 0 {
			t.Errorf("%s: %+v", name, k.Advice)
		}
	}
}

func TestNoAdviceOnExactSequences(t *testing.T) {
	for name, sequence := range map[string][]string{
		"64-bit product": {
			"v_mul_lo_u32 v6, v2, v5", "v_mul_hi_u32 v7, v2, v4", "v_mul_lo_u32 v8, v3, v4", "v_mul_lo_u32 v2, v2, v4",
			"v_add_i32 v6, vcc, v6, v7", "v_add_i32 v3, vcc, v6, v8",
		},
		"integer division": {
			"v_cvt_f32_u32 v4, v3", "v_rcp_iflag_f32 v4, v4", "v_mul_f32 v4, 0x4f7ffffe, v4", "v_cvt_u32_f32 v4, v4", "v_sub_i32 v5, vcc, 0, v3",
			"v_mul_lo_u32 v5, v5, v4", "v_mul_hi_u32 v5, v4, v5", "v_add_i32 v4, vcc, v4, v5", "v_mul_hi_u32 v4, v2, v4", "v_mul_lo_u32 v5, v4, v3",
		},
		"float division": {
			"v_div_scale_f32 v4, s[0:1], v3, v3, v2", "v_div_scale_f32 v5, vcc, v2, v3, v2", "v_rcp_f32 v6, v4", "v_fma_f32 v7, -v4, v6, 1.0",
			"v_fma_f32 v6, v7, v6, v6", "v_mul_f32 v7, v5, v6", "v_fma_f32 v8, -v4, v7, v5", "v_fma_f32 v7, v8, v6, v7", "v_fma_f32 v4, -v4, v7, v5",
			"v_div_fmas_f32 v4, v4, v6, v7", "v_div_fixup_f32 v2, v4, v3, v2",
		},
		"square root": {
			"v_rsq_f32 v4, v3", "v_mul_f32 v5, v3, v4", "v_mul_f32 v4, 0.5, v4", "v_fma_f32 v6, -v4, v5, 0.5", "v_fma_f32 v5, v5, v6, v5",
			"v_fma_f32 v4, v4, v6, v4", "v_fma_f32 v6, -v5, v5, v3", "v_fma_f32 v2, v6, v4, v5",
		},
		"error of a product":            {"v_mul_f32 v4, v2, v3", "v_fma_f32 v5, v2, v3, -v4"},
		"unknown times a wide constant": {"v_cmpx_eq_u32 vcc, v7, v8", "s_mov_b32 s4, 0x2545f491", "v_mul_lo_u32 v2, v2, s4"},
	} {
		k := analyze(t, repeat(3, sequence...), machine(t, "pitcairn"), analysis.Options{})
		// A division may go as a whole, but none of its steps may lose precision.
		if slices.ContainsFunc(k.Advice, func(a analysis.Advice) bool { return a.Kind != "division" || name != "float division" }) {
			t.Errorf("%s: %+v", name, k.Advice)
		}
	}
}

func TestAdviceSaysWhatToUse(t *testing.T) {
	for listing, want := range map[string]string{
		"v_rsq_f32 v2, v2\n" + repeat(9, "v_fma_f32 v3, v2, v4, v3"): "v_mad_f32 for v_fma_f32 on lines 2 to 10,",
		repeat(9, "v_mul_lo_u32 v3, v2, v4"):                         "if you know",
		repeat(9, "v_mul_lo_u32 v3, v0, 12"):                         "fit v_mul_u32_u24",
		repeat(9, "v_mul_lo_i32 v3, v0, -12"):                        "fit v_mul_i32_i24",
		"v_mov_b32 v1, 0\n" + repeat(9, "ds_add_u32 v1, v0"):         "atomics on one dword",
	} {
		if k := analyze(t, listing, machine(t, "pitcairn"), analysis.Options{}); len(k.Advice) != 1 || !strings.Contains(k.Advice[0].Message, want) {
			t.Errorf("want %q, got %+v", want, k.Advice)
		}
	}
}

func TestMoreWavesForARegionMustHelpTheKernel(t *testing.T) {
	const mark = "v_mov_b32 v60, 0\n; GCNCA-BEGIN m\ns_load_dword s4, s[0:1], 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v1, s4\n; GCNCA-END\n"
	m, opts := machine(t, "pitcairn"), analysis.Options{Region: "m"}
	if k := analyze(t, mark, m, opts); len(k.Advice) != 1 || k.Advice[0].Kind != "occupancy" {
		t.Errorf("alone, the advice is %+v", k.Advice)
	}
	if k := analyze(t, mark+repeat(50, "ds_write_b32 v1, v1"), m, opts); len(k.Advice) > 0 {
		t.Errorf("in a kernel that LDS limits, the advice is %+v", k.Advice)
	}
}

func TestNotesOnWaitsHoldAllTogether(t *testing.T) {
	lines := strings.Split("s_load_dword s4, s[0:1], 0\n"+repeat(3, "s_waitcnt lgkmcnt(0)")+"v_mov_b32 v1, s4\ns_endpgm", "\n")
	m := smoothMachine(t)
	notes := analyze(t, strings.Join(lines, "\n"), m, analysis.Options{}).Diagnostics
	for _, d := range notes {
		if strings.HasPrefix(d.Message, "remove") {
			lines[d.Line-1] = ""
		}
	}
	if d := diagnostic(analyze(t, strings.Join(lines, "\n"), m, analysis.Options{}), "missing-waitcnt"); d != nil || len(notes) == 0 {
		t.Errorf("after %v: %v", notes, d)
	}
}

// The 8-byte instruction starts at the fourth dword with the wait, and at the third without.
func TestANoteTellsLuckyAlignmentApart(t *testing.T) {
	k := analyze(t, "v_mov_b32 v1, 0\nv_mov_b32 v1, 0\ns_waitcnt vmcnt(0)\nv_mad_f32 v1, v1, v1, v1\ns_endpgm", machine(t, "pitcairn"), analysis.Options{})
	if d := diagnostic(k, "needless-waitcnt"); d == nil || !strings.Contains(d.Message, "gains 8 cycles in a pass through main, 4 of them because") {
		t.Errorf("the note is %v", d)
	}
}
