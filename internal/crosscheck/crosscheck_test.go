package crosscheck

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

func parse(t testing.TB, text string) *kernel.Kernel {
	t.Helper()
	module, err := load.Bytes("test.s", []byte(text), load.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, numbered(text))
	}
	return module.Kernels[0]
}

// sample has something for every check. An instruction's line is its index plus one.
const sample = `v_lshlrev_b32 v1, 2, v0
	v_lshlrev_b32 v2, 7, v0
	s_mov_b32 m0, -1
	s_mov_b32 s9, 0
	s_mov_b32 s11, 0xf000
	buffer_load_dword v3, v1, s[8:11], 0 offen
	ds_read_b32 v4, v2
	s_mov_b32 s0, 0
	s_waitcnt vmcnt(0) lgkmcnt(0)
loop:	v_add_f32 v3, v3, v4
	s_add_i32 s0, s0, 1
	s_cmp_lt_u32 s0, 5
	s_cbranch_scc1 loop
	v_cmp_gt_u32 vcc, 9, v0
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz done
	buffer_store_dword v3, v1, s[8:11], 0 offen
done:	s_endpgm
`

func sampleOptions() Options {
	lds := 63*128 + 4
	return Options{Resources: occupancy.Overrides{GroupShape: [3]int{64, 1, 1}, LDSBytes: &lds}}
}

func wantOnly(t *testing.T, r *Report, name string, lines ...int) {
	t.Helper()
	if got := strings.Join(r.Failed(), " "); got != name {
		t.Fatalf("failed %q, want %q: %+v", got, name, r.Findings)
	}
	for _, check := range r.Kernel.Checks {
		if check.Name == name && !slices.Equal(check.Lines, lines) {
			t.Errorf("lines %v, want %v: %+v", check.Lines, lines, r.Findings)
		}
	}
}

func hasNote(r *Report, check string, line int) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.Failure && f.Check == check && f.Line == line })
}

func strided(stride uint64) *lanes.Addresses {
	var addresses lanes.Addresses
	for lane := range addresses {
		addresses[lane] = uint64(lane) * stride
	}
	return &addresses
}

func TestTheSamplePasses(t *testing.T) {
	r := run(t, parse(t, sample), pitcairn(t), sampleOptions())
	if len(r.Findings) > 0 || len(r.Kernel.Checks) != int(numChecks) || r.RunCycles != r.Kernel.Regions[0].Latency {
		t.Errorf("%+v\n%+v", r.Findings, r.Kernel.Checks)
	}
}

func TestFaultsPlantedInTheStaticSide(t *testing.T) {
	kill := func(fn *function, index int, r isa.Reg) { fn.live[index][r>>6] &^= 1 << (r & 63) }
	tests := []struct {
		name, check string
		corrupt     func(fn *function)
		lines       []int
	}{
		{"a lost edge", "dependencies", func(fn *function) {
			has := fn.depends
			fn.depends = func(producer, consumer int, r isa.Reg) bool { return producer != 6 && has(producer, consumer, r) }
		}, []int{7, 10}},
		{"a lost carried edge", "dependencies", func(fn *function) {
			has := fn.depends
			fn.depends = func(producer, consumer int, r isa.Reg) bool {
				return producer != consumer && has(producer, consumer, r)
			}
		}, []int{10, 11}},
		{"dead between write and read", "liveness", func(fn *function) { kill(fn, 11, isa.V0+1) }, []int{12, 17}},
		{"a dead input", "liveness", func(fn *function) { kill(fn, 0, isa.V0) }, []int{1, 2, 14}},
		{"a short waits_for", "waits", func(fn *function) { fn.waits.List[0].Covered = fn.waits.List[0].Covered[:1] }, []int{7, 9}},
		{"too many trips", "trips", func(fn *function) { fn.facts.Loops[0].Runs++ }, []int{10}},
		{"too few trips", "trips", func(fn *function) { fn.facts.Loops[0].Runs-- }, []int{10}},
		{"a low bound", "trips", func(fn *function) { fn.facts.Loops[0].Runs, fn.facts.Loops[0].AtMost = 4, true }, []int{10}},
		{"falsely endless", "trips", func(fn *function) { fn.facts.Loops[0] = lanes.Loop{Endless: true} }, []int{10}},
		{"a wrong direction", "branches", func(fn *function) { fn.facts.Branches[2].Direction = lanes.Taken }, []int{16}},
		{"a wrong first direction", "branches", func(fn *function) { fn.facts.Branches[1].OnEntry = lanes.NotTaken }, []int{13}},
		{"falsely uniform", "branches", func(fn *function) { fn.facts.Branches[2].Divergent = false }, []int{16}},
		{"a missed conflict", "bank-conflicts", func(fn *function) { fn.facts.Access(6).Lanes = strided(4) }, []int{7}},
		{"falsely scattered", "coalescing", func(fn *function) { fn.facts.Access(5).Lanes = strided(64) }, []int{6}},
		{"wrong lanes", "coalescing", func(fn *function) { fn.facts.Access(16).Active = 1 }, []int{17}},
		{"costs that differ", "timing", func(fn *function) { fn.costs[9].Hold += 16 }, []int{1}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			opts := sampleOptions()
			opts.corrupt = test.corrupt
			wantOnly(t, run(t, parse(t, sample), pitcairn(t), opts), test.check, test.lines...)
		})
	}
}

func TestWhatWasOnlyAssumedIsANote(t *testing.T) {
	opts := sampleOptions()
	opts.corrupt = func(fn *function) {
		fn.facts.Loops[0].Runs, fn.facts.Loops[0].Assumed = 9, lanes.AssumedShape
		fn.facts.Access(5).Lanes, fn.facts.Access(5).Assumed = strided(64), lanes.AssumedStride
		fn.facts.Access(6).Lanes = nil
	}
	r := run(t, parse(t, sample), pitcairn(t), opts)
	if wantOnly(t, r, ""); !hasNote(r, "trips", 10) || !hasNote(r, "coalescing", 6) || !hasNote(r, "bank-conflicts", 7) {
		t.Errorf("%+v", r.Findings)
	}
}

func TestRegistersInFlight(t *testing.T) {
	const load, store = "buffer_load_dword v1, v0, s[8:11], 0 offen\n", "buffer_store_dword v2, v0, s[8:11], 0 offen\n"
	const use = "v_mov_b32 v3, v1\n"
	tests := []struct {
		name, text string
		lines      []int
	}{
		{"no wait", load + use, []int{1, 2}},
		{"the wrong counter", load + "s_waitcnt lgkmcnt(0)\n" + use, []int{1, 3}},
		{"a loose wait", store + load + "s_waitcnt vmcnt(1)\n" + use, []int{2, 4}},
		{"a later operation", load + store + "s_waitcnt vmcnt(1)\n" + use, nil},
		{"an invalidate is no later operation", load + "buffer_wbinvl1\ns_waitcnt vmcnt(1)\n" + use, []int{1, 4}},
		{"a full counter", load + strings.Repeat(store, 15) + use, nil},
		{"a counter not yet full", load + strings.Repeat(store, 14) + use, []int{1, 16}},
		{"a load over a load", load + load, nil},
		{"a write over a load", load + "v_mov_b32 v1, 0\n", []int{1, 2}},
		{"a store's data", store + "v_mov_b32 v2, 0\n", []int{1, 2}},
		{"a store's data, read", store + "s_waitcnt expcnt(0)\nv_mov_b32 v2, 0\n", nil},
		{"a store that is done", store + "s_waitcnt vmcnt(0)\nv_mov_b32 v2, 0\n", nil},
		{"scalar loads have no order", "s_load_dword s0, s[4:5], 0\ns_load_dword s1, s[4:5], 0\ns_waitcnt lgkmcnt(1)\ns_mov_b32 s2, s0\n", []int{1, 4}},
		{"other lanes", "s_mov_b64 exec, 1\n" + load + "s_not_b64 exec, exec\nv_mov_b32 v1, 0\n", nil},
		{"an export's EXEC", "exp mrt0 v0, v0, v0, v0\ns_mov_b64 exec, 0\n", []int{1, 2}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := "in-flight"
			if test.lines == nil {
				want = ""
			}
			wantOnly(t, run(t, parse(t, test.text), pitcairn(t), Options{}), want, test.lines...)
		})
	}
}

func TestAllocationOverruns(t *testing.T) {
	m, opts := pitcairn(t), sampleOptions()
	k := parse(t, sample)
	k.Declared.AllocatedVGPRs = 4
	wantOnly(t, run(t, k, m, opts), "allocation", 7)

	k.Declared.AllocatedVGPRs, k.Declared.SGPRs = 8, 8
	wantOnly(t, run(t, k, m, opts), "allocation", 5)

	k.Declared.SGPRs = 14
	*opts.Resources.LDSBytes--
	wantOnly(t, run(t, k, m, opts), "allocation", 7)

	opts.Resources.LDSBytes, k.Declared.LDSBytes = nil, 4096
	wantOnly(t, run(t, k, m, opts), "allocation", 7)

	k.Declared.LDSBytes = 0
	r := run(t, k, m, opts)
	if wantOnly(t, r, ""); !hasNote(r, "allocation", 7) {
		t.Errorf("LDS of unknown size: %+v", r.Findings)
	}
}

func TestAnOverrunFromMadeUpDataIsANote(t *testing.T) {
	const text = `s_or_b32 m0, s0, 16
		v_movreld_b32 v1, v0
		v_movrels_b32 v2, v1
		s_mov_b32 m0, -1
		s_or_b32 s0, s0, 0x4000
		v_mov_b32 v3, s0
		ds_write_b32 v3, v0`
	r := run(t, parse(t, text), pitcairn(t), sampleOptions())
	if wantOnly(t, r, ""); !hasNote(r, "allocation", 2) || !hasNote(r, "allocation", 7) {
		t.Errorf("%+v", r.Findings)
	}
	opts := sampleOptions()
	opts.Resources.GroupShape, opts.Run.Launch = [3]int{}, &launch.Launch{Groups: [3]int{1, 1, 1}, GroupSize: [3]int{64, 1, 1}}
	r = run(t, parse(t, text), pitcairn(t), opts)
	if check := r.Kernel.Checks[allocationCheck]; !slices.Equal(check.Lines, []int{2, 7}) {
		t.Errorf("with a launch: %+v", check)
	}
}

func TestAnAccessThatOnlyAnIdleWaveReaches(t *testing.T) {
	k := parse(t, `s_mov_b32 m0, -1
		v_cmpx_eq_u32 vcc, 31, v0
		s_cbranch_vccnz done
		ds_read_b32 v1, v0
	done: s_endpgm`)
	wantOnly(t, run(t, k, pitcairn(t), Options{Resources: occupancy.Overrides{GroupShape: [3]int{128, 1, 1}}}), "")
}

func TestProfile(t *testing.T) {
	r := run(t, parse(t, sample), pitcairn(t), sampleOptions())
	p := r.Profiles[r.Code]
	if p.Executions[12] != 5 || p.Taken[12] != 4 || p.Lanes[16] != 9 {
		t.Errorf("%+v", p)
	}
	for index, want := range map[int]func(model.Pattern) bool{
		5: func(p model.Pattern) bool { return p.Coalesced && p.Lines == 4 },
		6: func(p model.Pattern) bool { return p.Ways == 32 },
	} {
		for pattern := range p.Patterns[index] {
			if !want(pattern) {
				t.Errorf("instruction %d has %+v", index, pattern)
			}
		}
		if len(p.Patterns[index]) != 1 {
			t.Errorf("instruction %d has %d patterns", index, len(p.Patterns[index]))
		}
	}
}

func TestHintsDoNotOverruleTheRun(t *testing.T) {
	k := parse(t, strings.Replace(sample, "v3, v3, v4", "v3, v3, v4 ; GCNCA-TRIPS 500", 1))
	r := run(t, k, pitcairn(t), sampleOptions())
	if wantOnly(t, r, ""); !hasNote(r, "run", 10) || len(k.Hints) != 1 {
		t.Errorf("%+v", r.Findings)
	}
}

func TestNoStepLimitMakesAFailure(t *testing.T) {
	m, k := pitcairn(t), parse(t, sample)
	for steps := range int64(33) {
		opts := sampleOptions()
		opts.Run.MaxSteps = steps + 1
		r := run(t, k, m, opts)
		if wantOnly(t, r, ""); r.Ran.Stopped == nil {
			t.Errorf("%d steps were enough", steps+1)
		}
	}
}

const endless = `loop: v_add_i32 v1, vcc, 4, v1
	v_and_b32 v2, 0xfff, v1
	buffer_store_dword v0, v2, s[8:11], 0 offen
	s_load_dword s1, s[4:5], 0
	s_waitcnt lgkmcnt(0)
	s_add_i32 s0, s0, 1
	v_mac_f32 v3, v2, v1
	s_branch loop
`

const recursive = `.type f,@function
f: s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@rel32@lo+4
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_add_i32 s6, s6, 1
	s_swappc_b64 s[30:31], s[4:5]
	s_setpc_b64 s[30:31]
`

func TestMemoryDoesNotGrowWithTheRun(t *testing.T) {
	m := pitcairn(t)
	for _, text := range []string{endless, recursive} {
		held := func(steps int64) uint64 {
			var stats runtime.MemStats
			k, opts := parse(t, text), Options{Run: emu.Options{MaxSteps: steps}}
			opts.Simulate = func(k *kernel.Kernel, run emu.Options) (*emu.Result, error) {
				ran, err := emu.Run(t.Context(), k, run)
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return ran, err
			}
			r := run(t, k, m, opts)
			if wantOnly(t, r, ""); r.Ran.Steps != steps {
				t.Fatalf("ran %d steps", r.Ran.Steps)
			}
			return stats.HeapAlloc
		}
		// The cache model's sample has a bound of its own, past this run's 50,000 stores.
		sample := uint64(strings.Count(text, "buffer_store")) * 50_000 * 32
		if short, long := held(20_000), held(400_000); long > short+sample+100_000 {
			t.Errorf("a short run holds %d bytes, and a long one %d", short, long)
		}
	}
}

// Each of these once made the two sides disagree.
func TestCallsAndOddAddresses(t *testing.T) {
	call := func(name string, link int) string {
		g := new(generator)
		g.call(name, link)
		return g.String()
	}
	function := func(name string, link int, body string) string {
		g := new(generator)
		g.function(name, link, func() { g.line("%s", body) })
		return g.String()
	}
	const start, end = ".type main,@function\nmain:\n", "s_endpgm\n.Lend:\n.size main, .Lend-main\n"
	const plain = "s_mov_b32 s8, 0\ns_mov_b32 s9, 0\ns_mov_b32 s11, 0xf000\n"
	for name, text := range map[string]string{
		"a callee's callee": start + "v_mov_b32 v40, 1\n" + call("outer", 30) + "v_mov_b32 v1, v41\n" + end +
			function("outer", 30, call("inner", 38)) + function("inner", 38, "v_mov_b32 v41, v40"),
		"relative addressing in a callee": start + "v_mov_b32 v2, 1\ns_mov_b32 m0, 1\n" + call("f", 30) + "v_mov_b32 v0, v4\n" + end +
			function("f", 30, "v_movrelsd_b32 v3, v1"),
		"a callee saves sleeping lanes": start + "v_mov_b32 v40, 1\nv_cmp_gt_u32 vcc, 9, v0\ns_and_saveexec_b64 s[40:41], vcc\nv_mov_b32 v40, 2\n" +
			call("f", 30) + "s_or_b64 exec, exec, s[40:41]\n" + end +
			function("f", 30, "s_or_saveexec_b64 s[4:5], -1\nbuffer_store_dword v40, off, s[8:11], 0\ns_mov_b64 exec, s[4:5]"),
		"a scalar invalidate":    "s_dcache_inv\ns_waitcnt lgkmcnt(0)\n",
		"dwords one byte apart":  plain + "buffer_load_dword v1, v0, s[8:11], 0 offen\n",
		"and an unaligned base":  plain + "s_or_b32 s0, s0, 1\nbuffer_load_dword v1, v0, s[8:11], s0 offen\n",
		"offsets that wrap":      plain + "s_or_b32 s0, s0, 1\nv_subrev_i32 v1, vcc, s0, v0\nbuffer_load_ubyte v1, v1, s[8:11], 0 offen\n",
		"a first lane of no one": "v_mov_b32 v1, 1\ns_mov_b64 exec, 0\nv_mov_b32 v1, 2\nv_readfirstlane_b32 s0, v1\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, parse(t, text), pitcairn(t), sampleOptions())
			if wantOnly(t, r, ""); r.Ran.Reached != r.Ran.Instructions {
				t.Errorf("reached %d of %d instructions", r.Ran.Reached, r.Ran.Instructions)
			}
		})
	}
}

// The analysis takes each call to return, and the timing shows that these do not.
func TestTimingFailsWhereTheAnalysisMiscountsWork(t *testing.T) {
	k := parse(t, `.type main,@function
main:	s_mov_b32 s6, 0
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@rel32@lo+4
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_swappc_b64 s[30:31], s[4:5]
	s_endpgm
.Lend:
.size main, .Lend-main
.type f,@function
f:	s_add_i32 s6, s6, 1
	s_cmp_lt_u32 s6, 20
	s_cbranch_scc0 done
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, f@rel32@lo+4
	s_addc_u32 s5, s5, f@rel32@hi+12
	s_swappc_b64 s[30:31], s[4:5]
done:	s_endpgm
`)
	wantOnly(t, run(t, k, pitcairn(t), Options{}), "timing ports")
}

// What a callee that only the run finds does beyond the convention is no fault of the graph.
func TestUnknownCalleeIsAnAssumption(t *testing.T) {
	k := parse(t, `.type main,@function
main:	s_mov_b32 s4, f@abs32@lo
	s_mov_b32 s5, 0
	s_not_b32 s4, s4
	s_not_b32 s4, s4
	s_mov_b32 s40, 1
	s_swappc_b64 s[30:31], s[4:5]
	v_mov_b32 v1, s40
	s_endpgm
.Lend:
.size main, .Lend-main
.type f,@function
f:	s_add_i32 s40, s40, 1
	s_setpc_b64 s[30:31]
`)
	r := run(t, k, pitcairn(t), Options{})
	if wantOnly(t, r, ""); !hasNote(r, "dependencies", 7) || !hasNote(r, "dependencies", 8) {
		t.Errorf("s40 passes through the call with no note: %+v", r.Findings)
	}
}

func BenchmarkStep(b *testing.B) {
	m, k := pitcairn(b), parse(b, endless)
	for _, steps := range []int64{100_000, 1_000_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			for b.Loop() {
				run(b, k, m, Options{Run: emu.Options{MaxSteps: steps}})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(steps), "ns/step")
		})
	}
}
