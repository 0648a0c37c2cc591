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
