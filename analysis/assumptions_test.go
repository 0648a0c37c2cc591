package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
)

const callsALoop = `.type f,@function
f:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
inner:
	v_add_f32 v2, v2, v2
	s_cmp_eq_u32 s6, s7
	s_cbranch_scc1 inner
	s_setpc_b64 s[30:31]
.Lfunc_end0:
.globl k
.type k,@function
k:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@rel32@lo+4
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_swappc_b64 s[30:31], s[4:5]
	s_endpgm
.Lfunc_end1:
`

func TestEachAssumptionShows(t *testing.T) {
	const (
		loop = "l:\nv_add_f32 v1, v1, v1\n; GCNCA-BEGIN m\ns_cmp_lt_u32 s0, s1\ns_cbranch_scc1 l\nv_mov_b32 v1, 0\n; GCNCA-END\ns_endpgm"
		load = "buffer_load_dword v2, v0, s[0:3], 0 offen\n; GCNCA-BEGIN m\ns_waitcnt vmcnt(0)\nv_mov_b32 v1, v2\n"
	)
	for _, c := range []struct {
		listing  string
		opts     analysis.Options
		says     string
		headline bool
	}{
		{"v_cmp_lt_u32 vcc, 100, v0\ns_cbranch_vccz e\nv_mov_b32 v1, 0\ne:\ns_endpgm", analysis.Options{}, "line 2 follows from the work-item ids", true},
		{loop, analysis.Options{Trips: map[string]float64{"l": 0.5}}, "one trip and not 0.5", true},
		{loop, analysis.Options{Region: "m"}, "line 5 is not known", true},
		{load, analysis.Options{Region: "m"}, "served from L1", true},
		{load, analysis.Options{}, "unswizzled", true},
		{load, analysis.Options{}, "no index to wrap", false},
		{callsALoop, analysis.Options{Kernel: "k"}, "leave EXEC", false},
	} {
		k := analyze(t, c.listing, machine(t, "pitcairn"), c.opts)
		if !slices.ContainsFunc(k.Assumptions, func(a analysis.Assumption) bool {
			return strings.Contains(a.Message, c.says) && a.Headline == c.headline
		}) {
			t.Errorf("no assumption says %q: %+v", c.says, k.Assumptions)
		}
	}
	k := analyze(t, "s_load_dword s0, s[0:1], 0 ; GCNCA-LOAD l2", machine(t, "pitcairn"), analysis.Options{})
	if a := assumption(k, "memory"); a != nil {
		t.Errorf("a load that misses is said to hit: %+v", a)
	}
}
