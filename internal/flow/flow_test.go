package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func TestLivenessUnderMasks(t *testing.T) {
	const enter = "v_mov_b32 v1, 0 / s_nop 0 / s_and_saveexec_b64 s[0:1], vcc / "
	const use = " / s_or_b64 exec, exec, s[0:1] / v_mov_b32 v2, v1 / s_endpgm"
	for _, c := range []struct {
		name, code string
		live       bool // is the first v1 live at the s_nop?
	}{
		{"one side writes", enter + "v_mov_b32 v1, 1" + use, true},
		{"a temporary", enter + "v_mov_b32 v1, 1 / v_mov_b32 v2, v1 / s_or_b64 exec, exec, s[0:1] / s_endpgm", false},
		{"both sides write", enter + "s_xor_b64 s[0:1], exec, s[0:1] / s_cbranch_execz a / v_mov_b32 v1, 1 / a: / s_andn2_saveexec_b64 s[0:1], s[0:1] / v_mov_b32 v1, 2" + use, false},
		{"an else in two steps", enter + "s_xor_b64 s[2:3], exec, s[0:1] / v_mov_b32 v1, 1 / s_or_saveexec_b64 s[0:1], s[2:3] / s_xor_b64 exec, exec, s[0:1] / v_mov_b32 v1, 2" + use, false},
		{"AMD's else", enter + "v_mov_b32 v1, 1 / s_andn2_b64 exec, s[0:1], exec / v_mov_b32 v1, 2" + use, false},
		{"the else reads it", enter + "v_mov_b32 v1, 1 / s_andn2_b64 exec, s[0:1], exec / v_mov_b32 v1, v1" + use, true},
		{"a divergent loop writes", "v_mov_b32 v1, 0 / s_nop 0 / s_mov_b64 s[0:1], 0 / a: / v_mov_b32 v1, 1 / v_cmp_lt_f32 vcc, v0, v1 / s_or_b64 s[0:1], vcc, s[0:1] / s_andn2_b64 exec, exec, s[0:1] / s_cbranch_execnz a" + use, false},
		{"a relative read", "v_mov_b32 v1, 0 / s_nop 0 / v_movrels_b32 v2, v0", true},
		{"a relative write", "v_mov_b32 v1, 0 / s_nop 0 / v_movreld_b32 v1, v0 / v_mov_b32 v2, v1", true},
		{"an image address", "v_mov_b32 v1, 0 / s_nop 0 / image_load v4, v[0:3], s[0:7] dmask:1", true},
		{"an argument", "v_mov_b32 v1, 0 / s_nop 0 / s_swappc_b64 s[30:31], s[4:5]", true},
	} {
		if got := New(codetest.Load(t, c.code)).Liveness().Sets(1, 2)[0].Before.Has(isa.V0 + 1); got != c.live {
			t.Errorf("%s: live is %v", c.name, got)
		}
	}
}

func TestLoopFacts(t *testing.T) {
	k := codetest.Load(t, "v_mov_b32 v1, 0 / buffer_load_dword v2, off, s[0:3], 0 / a: / s_waitcnt vmcnt(0) / v_mul_f32 v3, v2, v0 / "+
		"buffer_load_dword v2, off, s[0:3], 0 / v_add_f32 v1, v1, v3 / s_cbranch_scc0 a / s_endpgm")
	c := New(k)
	equal := func(what string, got any, want string) {
		t.Helper()
		if fmt.Sprint(got) != want {
			t.Errorf("%s: %v, want %s", what, got, want)
		}
	}
	live, waits := c.Liveness(), c.Waits(smallLimits)
	equal("live VGPRs", live.VGPRs, "[2 3 3 3 4 4 3 0]")
	equal("values at the peak", live.ValuesAt(live.PeakVGPRs)[4:], "[{v0 [] true 3} {v1 [0 5] false 5} {v2 [4] false 3} {v3 [3] false 5}]")
	equal("carried", c.Carried(), "[[{v1 5 5} {v2 4 3}]]")
	equal("producers", c.Dependencies().Of(5), "[{0 -1 v1} {5 0 v1} {3 -1 v3}]")
	equal("covered", waits.List, "[{2 [{1 1 0} {4 1 0}]}]")
	equal("first need", waits.FirstNeed(2, waits.List[0].Covered[1]), "3")
	equal("in flight", waits.InFlight(3, 5), "[[] [{4 1 0}]]")
}

func TestBoundsAreReported(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "s_cbranch_scc0 a%d / buffer_load_dword v1, off, s[0:3], 0 / a%[1]d: / ", i)
	}
	c := New(codetest.Load(t, text.String()+"v_mov_b32 v2, v1"))
	if got := c.Dependencies().Incomplete; !slices.Equal(got, []isa.Reg{isa.V0 + 1}) {
		t.Errorf("incomplete: %v", got)
	}
	if c.Waits(smallLimits).Unchecked == kernel.None {
		t.Error("200 loads in flight were not reported")
	}
}

func BenchmarkDependencies(b *testing.B) {
	for _, shape := range codetest.Shapes {
		b.Run(shape, func(b *testing.B) {
			k := codetest.Scaled(b, shape, 20_000)
			for b.Loop() {
				New(k).Dependencies()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(k.Code)), "ns/inst")
		})
	}
}
