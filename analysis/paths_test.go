package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// A trip is 3 turns and a taken branch of 20 cycles; the last one's branch takes 4.
const countedLoop = `s_mov_b32 s0, %s
top:
v_add_f32 v1, v1, v2
s_sub_u32 s0, s0, 1
s_cmp_lg_u32 s0, 0
s_cbranch_scc1 top
s_endpgm
`

func TestTripsFromEachOrigin(t *testing.T) {
	unknown := fmt.Sprintf(countedLoop, "s5")
	for _, c := range []struct {
		listing string
		opts    analysis.Options
		trips   float64
		from    analysis.Origin
		formula string
	}{
		{unknown, analysis.Options{}, 8, analysis.Assumed, "32 × N - 8"},
		{fmt.Sprintf(countedLoop, "50"), analysis.Options{}, 50, analysis.Inferred, ""},
		{fmt.Sprintf(countedLoop, "50"), analysis.Options{Trips: map[string]float64{"top": 3}}, 3, analysis.FromUser, ""},
		{unknown, analysis.Options{Trips: map[string]float64{"6": 2.5}}, 2.5, analysis.FromUser, ""},
		{unknown, analysis.Options{Trips: map[string]float64{"top": analysis.MaxTrips}}, analysis.MaxTrips, analysis.FromUser, ""},
		{unknown, analysis.Options{Branches: map[int]float64{6: 0.95}}, 20, analysis.FromUser, ""},
		{strings.Replace(unknown, "top:", "top: ; GCNCA-TRIPS 16", 1), analysis.Options{}, 16, analysis.FromUser, ""},
	} {
		k := analyze(t, c.listing, smoothMachine(t), c.opts)
		loop := region(t, k, "top")
		if !within(loop.Trips, c.trips, 1e-9) || loop.TripsFrom != c.from || k.Regions[0].Formula != c.formula {
			t.Errorf("%v trips (%s), formula %q; want %v (%s), %q", loop.Trips, loop.TripsFrom, k.Regions[0].Formula, c.trips, c.from, c.formula)
		}
		wantCycles(t, "a trip", loop.Latency, 32)
		wantCycles(t, "the kernel", k.Regions[0].Latency, 32*c.trips-8)
		wantCycles(t, "the scalar port", k.Regions[0].Ports.SALU, 8*c.trips+4)
		if a := assumption(k, "trips"); (a != nil && a.Headline && a.Flag == "--trips top=N") != (c.from == analysis.Assumed) {
			t.Errorf("%s trips have the assumption %+v", c.from, a)
		}
	}
}

func TestHeaderThatOnlyTestsIsTimedOnceMore(t *testing.T) {
	k := analyze(t, `s_mov_b32 s0, 0
top:
s_cmp_ge_u32 s0, 10
s_cbranch_scc1 done
v_add_f32 v1, v1, v2
s_add_u32 s0, s0, 1
s_branch top
done:
s_endpgm
`, smoothMachine(t), analysis.Options{})
	if loop := region(t, k, "top"); loop.Trips != 10 || loop.HeaderRuns != 11 || loop.Latency != 36 {
		t.Errorf("%v trips of %v cycles in %v header runs", loop.Trips, loop.Latency, loop.HeaderRuns)
	}
	wantCycles(t, "the latency", k.Regions[0].Latency, 4+10*36+24+4)
}

func nest(depth int) string {
	var text strings.Builder
	for d := range depth {
		fmt.Fprintf(&text, "l%d:\nv_add_f32 v1, v1, v2\n", d)
	}
	for d := depth - 1; d >= 0; d-- {
		fmt.Fprintf(&text, "s_load_dword s4, s[0:1], 0\ns_waitcnt lgkmcnt(0)\ns_cmp_lg_u32 s4, 0\ns_cbranch_scc1 l%d\n", d)
	}
	return text.String()
}

func TestDeepNest(t *testing.T) {
	const depth = 64
	k := analyze(t, nest(depth), smoothMachine(t), analysis.Options{})
	load := float64(row(t, k.Regions[0], "s_load").Latency)
	want, entries := 0.0, 1.0
	for d := range depth {
		trips := 2.0
		if d == 0 {
			trips = 8
		}
		want += entries * (trips*(load+32) - 16)
		entries *= trips
	}
	wantCycles(t, "the latency", k.Regions[0].Latency, want)

	huge := map[string]float64{}
	for d := range depth {
		huge[fmt.Sprint("l", d)] = 1e15
	}
	_, err := analysis.Analyze(context.Background(), parse(t, nest(depth)), smoothMachine(t), analysis.Options{Trips: huge})
	if placed := (*kernel.Error)(nil); !errors.As(err, &placed) || !strings.Contains(placed.Cause, "multiply") {
		t.Errorf("trips beyond any figure give %v", err)
	}
}

const skip = `s_cmp_eq_u32 s0, 0
s_cbranch_scc1 past
buffer_load_dword v1, off, s[4:7], 0 ; GCNCA-LOAD 200
s_waitcnt vmcnt(0)
past:
s_endpgm
`

func TestBranchOdds(t *testing.T) {
	const long, short = 4 + 4 + 204 + 4, 4 + 20 + 4
	k := analyze(t, skip, smoothMachine(t), analysis.Options{})
	wantCycles(t, "the longest path", k.Regions[0].Latency, long)
	wantCycles(t, "the shortest path", k.Regions[0].Shortest, short)
	if a := assumption(k, "branches"); a == nil || !a.Headline || !strings.HasPrefix(a.Flag, "--branch 2=") {
		t.Errorf("the assumption is %+v", a)
	}
	for _, odds := range []float64{0, 0.001, 0.3, 0.999, 1} {
		k := analyze(t, skip, smoothMachine(t), analysis.Options{Branches: map[int]float64{2: odds}})
		wantCycles(t, fmt.Sprint("the latency at ", odds), k.Regions[0].Latency, odds*short+(1-odds)*long)
		wantCycles(t, "the load's executions", row(t, k.Regions[0], "buffer").Executions, 1-odds)
		if assumption(k, "branches") != nil {
			t.Error("a stated branch is called an assumption")
		}
	}
}

func TestDivergentBranchRunsBothSides(t *testing.T) {
	k := analyze(t, `v_cmp_lt_f32 vcc, 0, v5
s_and_saveexec_b64 s[0:1], vcc
s_cbranch_execz other
v_add_f32 v1, v1, v2
other:
s_andn2_b64 exec, s[0:1], exec
s_cbranch_execz done
v_mul_f32 v1, v1, v2
done:
s_mov_b64 exec, s[0:1]
`, smoothMachine(t), analysis.Options{})
	for _, r := range k.Regions[0].Rows {
		if r.Executions != 1 {
			t.Errorf("%s runs %v times", r.Text, r.Executions)
		}
	}
}

func TestLoopWithNoExit(t *testing.T) {
	k := analyze(t, "top:\nv_add_f32 v1, v1, v2\ns_branch top\n", smoothMachine(t), analysis.Options{})
	wantCycles(t, "the latency", k.Regions[0].Latency, 8*24)
	if diagnostic(k, "endless-loop") == nil {
		t.Errorf("no warning in %v", k.Diagnostics)
	}
}

const callerAndCallee = `.text
.type helper,@function
helper:
s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
again: ; GCNCA-TRIPS %d
v_rcp_f32 v0, v0
s_cbranch_vccnz again
s_setpc_b64 s[30:31]
.Lfunc_end0:
.type caller,@function
caller:
s_getpc_b64 s[4:5]
s_add_u32 s4, s4, helper@rel32@lo+4
s_addc_u32 s5, s5, helper@rel32@hi+12
buffer_load_dword v0, off, s[0:3], 0 ; GCNCA-LOAD 200
s_swappc_b64 s[30:31], s[4:5]
s_endpgm
.Lfunc_end1:
`

func TestCalleeCountsAtTheCall(t *testing.T) {
	for _, trips := range []int{1, 10, 1_000_000} {
		k := analyze(t, fmt.Sprintf(callerAndCallee, trips), smoothMachine(t), analysis.Options{Kernel: "caller"})
		whole, n := k.Regions[0], float64(trips)
		// The callee's first wait stalls for the caller's load.
		wantCycles(t, "the latency", whole.Latency, 12+204+(36*n-16)+20+4)
		wantCycles(t, "the wait stall", whole.WaitStall, 200-24)
		wantCycles(t, "the VALU's time", whole.Ports.VALU, 16*n)
		wantCycles(t, "the call's VALU time", row(t, whole, "s_swappc").Ports.VALU, 16*n)
	}
}

func TestRangesAndSelection(t *testing.T) {
	listing := fmt.Sprintf(countedLoop, "50")
	k := analyze(t, listing, smoothMachine(t), analysis.Options{Ranges: []string{"3:4", "top:6", ":top"}})
	wantCycles(t, "two lines of the loop", region(t, k, "3:4").Latency, 8)
	wantCycles(t, "their passes", region(t, k, "3:4").Passes, 50)
	wantCycles(t, "the loop with its trips", region(t, k, "top:6").Latency, 50*32-16)
	wantCycles(t, "its passes", region(t, k, "top:6").Passes, 1)
	wantCycles(t, "the start", region(t, k, ":top").Latency, 4)

	k = analyze(t, listing, smoothMachine(t), analysis.Options{Region: "top", Ranges: []string{"3:4"}})
	if len(k.Regions) != 2 || k.Regions[0].Kind != analysis.KernelRegion || k.Headline().Name != "top" {
		t.Errorf("%d regions with the headline %s", len(k.Regions), k.Headline().Name)
	}
}

func TestOptionThatMatchesNothingIsRefused(t *testing.T) {
	module := parse(t, fmt.Sprintf(countedLoop, "50"))
	for want, opts := range map[string]analysis.Options{
		"its loops are: top":       {Trips: map[string]float64{"tpo": 2}},
		"the nearest is on line 6": {Branches: map[int]float64{5: 1}},
		"no memory instruction":    {Loads: map[int]analysis.Load{3: {Latency: 9}}},
		"no kernel":                {Kernel: "other"},
		"no region":                {Region: "other"},
		"in the range":             {Ranges: []string{"5:3"}},
	} {
		_, err := analysis.Analyze(context.Background(), module, smoothMachine(t), opts)
		if !errors.Is(err, analysis.ErrNoMatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, comment := range []string{"GCNCA-TRIPS 4", "GCNCA-BRANCH taken", "GCNCA-LOAD l2"} {
		_, err := analysis.Analyze(context.Background(), parse(t, "s_nop 0\ns_nop 0 ; "+comment), smoothMachine(t), analysis.Options{})
		if placed := (*kernel.Error)(nil); !errors.As(err, &placed) || placed.Line != 2 {
			t.Errorf("a misplaced %s gives %v", comment, err)
		}
	}
}

func TestParseLoad(t *testing.T) {
	if got, err := analysis.ParseLoad("DRAM, rgba16f aniso4"); err != nil || !got.HasLevel || got.TexelBytes != 8 || got.Anisotropy != 4 {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range []string{"", "l3", "0", "-4", "rgba7", "99999999"} {
		if _, err := analysis.ParseLoad(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

// An outer header that only sets up the inner loop tests nothing.
func TestAScalarHeaderIsNoExitTest(t *testing.T) {
	const nest = `s_mov_b32 s0, 0
outer:
	s_mov_b32 s1, 0
inner:
	v_add_f32 v1, v1, v1
	s_add_u32 s1, s1, 1
	s_cmp_lt_u32 s1, 5
	s_cbranch_scc1 inner
	s_add_u32 s0, s0, 1
	s_cmp_lt_u32 s0, 3
	s_cbranch_scc1 outer
	s_endpgm`
	for trips, opts := range map[float64]analysis.Options{3: {}, 7: {Trips: map[string]float64{"outer": 7}}} {
		k := analyze(t, nest, smoothMachine(t), opts)
		wantCycles(t, "the outer trips", region(t, k, "outer").Trips, trips)
		wantCycles(t, "the executions", row(t, k.Regions[0], "v_add_f32").Executions, 5*trips)
	}
}

func TestTheFormulaCountsACalleesLoop(t *testing.T) {
	// 20 cycles in the caller and 16 for its jump; 4 and 20 around the loop, whose last trip is 16 shorter.
	k := analyze(t, callsALoop, smoothMachine(t), analysis.Options{Kernel: "k"})
	if r := k.Regions[0]; r.Formula != "44 + 28 × N" || r.FormulaLoops[0] != "inner" {
		t.Errorf("the formula is %q, of %v", r.Formula, r.FormulaLoops)
	}
}

// As clang leaves a loop at -O3: the first trips enter at test, and only the last meets the header.
func TestConstantsCountALoopOfSeveralEntries(t *testing.T) {
	const listing = `s_mov_b32 s0, 0
		s_cmp_lt_u32 s0, 4
		s_cbranch_scc0 late
	test:
		s_cmp_lg_u32 s0, 5
		s_cbranch_scc0 work
	step:
		s_add_u32 s0, s0, 1
		s_cmp_gt_u32 s0, %d
		s_cbranch_scc1 done
		s_cmp_lt_u32 s0, 4
		s_cbranch_scc1 test
	late:
		v_mul_f32 v1, v1, v1
		s_branch test
	work:
		v_sqrt_f32 v1, v1
		s_branch step
	done:
		s_endpgm`
	for last, want := range map[int][3]float64{2: {3, 0, 0}, 6: {7, 3, 1}, 20: {21, 17, 1}} {
		k := analyze(t, fmt.Sprintf(listing, last), machine(t, "pitcairn"), analysis.Options{})
		for i, mnemonic := range []string{"s_add_u32", "v_mul_f32", "v_sqrt_f32"} {
			if got := row(t, k.Regions[0], mnemonic).Executions; !within(got, want[i], 0.001) {
				t.Errorf("up to %d: %s runs %v times, want %v", last, mnemonic, got, want[i])
			}
		}
	}
}

func TestSaturatedSumsGiveTrips(t *testing.T) {
	const loop = `v_mov_b32 v1, 20
		%s clamp
		v_readfirstlane_b32 s0, v2
		s_and_b32 s0, s0, 63
		s_add_u32 s0, s0, 3
	top:
		s_sub_u32 s0, s0, 1
		s_cmp_lg_u32 s0, 0
		s_cbranch_scc1 top`
	for sum, want := range map[string]float64{
		"v_sub_u32_e64 v2, v1, 15": 8, "v_sub_u32_e64 v2, v1, 30": 3, "v_subrev_u32_e64 v2, v1, 30": 13,
		"v_add_u32_e64 v2, v1, 4": 27, "v_add_u32_e64 v2, v1, -4": 66, "v_sub_co_u32_e64 v2, vcc, v1, 30": 3,
	} {
		m := machine(t, "vega64")
		module, err := load.Bytes("k.s", fmt.Appendf(nil, loop, sum), load.Options{Archs: isa.ArchSetOf(m.Arch)})
		if err != nil {
			t.Fatal(err)
		}
		if got := region(t, run(t, module, m, analysis.Options{}).Kernels[0], "top"); got.Trips != want || got.TripsFrom != analysis.Inferred {
			t.Errorf("%s: %v trips, %s; want %v", sum, got.Trips, got.TripsFrom, want)
		}
	}
}
