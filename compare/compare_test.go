package compare_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"pgregory.net/rapid"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func module(t fataler, file, listing string) *kernel.Module {
	return must(load.Bytes(file, []byte(listing), load.Options{}))(t)
}

func machine(t fataler, name string, sets ...string) *machines.Machine {
	return must(must(machines.Load(name))(t).SetAll(sets...))(t)
}

func subjects(code *kernel.Module, all ...*machines.Machine) (list []compare.Subject) {
	for _, m := range all {
		list = append(list, compare.Subject{Machine: m, Module: code})
	}
	return list
}

func times(n int, line string) string { return strings.Repeat(line+"\n", n) }

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-3*max(math.Abs(a), math.Abs(b), 1) }

const (
	add   = "v_add_f32 v1, v2, v3"
	fma64 = "v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]"
	fetch = "buffer_load_dword v1, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)"
)

func second(t *testing.T, list []compare.Subject) *compare.Entry {
	t.Helper()
	return must(compare.Machines(t.Context(), list))(t).Tables[0].Entries[1]
}

func causeNames(e *compare.Entry) (names []string) {
	for _, c := range e.Causes {
		names = append(names, c.Name)
	}
	return names
}

func TestFullRateCodeScalesWithUnitsAndClock(t *testing.T) {
	e := second(t, subjects(module(t, "a.s", times(100, add)), machine(t, "tahiti"), machine(t, "pitcairn")))
	if want := 20.0 * 1000 / (32 * 925); e.CycleRatio != 1 || !near(e.RateRatio, want) {
		t.Errorf("ratios %v and %v, want 1 and %v", e.CycleRatio, e.RateRatio, want)
	}
	if !slices.Equal(causeNames(e), []string{"compute units", "clock"}) ||
		!near(e.Causes[0].RateFactor, 20.0/32) || !near(e.Causes[1].RateFactor, 1000.0/925) {
		t.Errorf("causes %+v", e.Causes)
	}
}

func TestRatesShareTheGapByTheirCycles(t *testing.T) {
	// Pitcairn adds 48 cycles to each f64 FMA, and 12 to each f32 FMA.
	code := module(t, "a.s", times(30, fma64)+times(40, "v_fma_f32 v1, v2, v3, v4"))
	e := second(t, subjects(code, machine(t, "tahiti"), machine(t, "pitcairn")))
	c := e.Causes[0]
	if c.Name != "f64 rate" || !near(c.Cycles, 30*48) || !near(c.CycleShare, 0.75) || c.Detail != "f64 runs at 1/16 rate, not 1/4" {
		t.Errorf("first cause %+v", c)
	}
	if !slices.Equal(c.Classes, []string{"mul64"}) || len(c.Figures) != 1 || c.Figures[0].Key != "cycles.mul64" {
		t.Errorf("classes %v and figures %v, want only those that run", c.Classes, c.Figures)
	}
}

func TestDRAMBoundCodeScalesWithBandwidthAlone(t *testing.T) {
	list := subjects(module(t, "a.s", "v_lshlrev_b32 v0, 4, v0\n"+times(50, "buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 offen")), machine(t, "tahiti"), machine(t, "pitcairn"))
	for i := range list {
		list[i].Options.Memory = must(analysis.ParseLevel("dram"))(t)
	}
	for _, c := range second(t, list).Causes {
		want := 1.0
		if c.Name == "DRAM bandwidth" {
			want = 154.0 / 264
		}
		if math.Abs(c.RateFactor-want) > 0.01 {
			t.Errorf("%s gives %v times the rate, want %v", c.Name, c.RateFactor, want)
		}
	}
}

func TestCodeThatDiffersIsACause(t *testing.T) {
	m := machine(t, "pitcairn")
	list := []compare.Subject{
		{Machine: m, Module: module(t, "a.cl", times(100, add)), Compiled: true},
		{Machine: m, Module: module(t, "a.cl", times(150, add)), Compiled: true},
	}
	if e := second(t, list); !e.CodeDiffers || !slices.Equal(causeNames(e), []string{"compiled code"}) || !near(e.Causes[0].Cycles, 200) {
		t.Errorf("got %+v", e)
	}
	list[1].Module = module(t, "a.cl", times(100, add))
	if e := second(t, list); e.CodeDiffers || len(e.Causes) > 0 {
		t.Errorf("equal code gave %+v", e)
	}
}

func TestHybridThatCannotRunLeavesOneCause(t *testing.T) {
	// The second machine's code does not fit the first one's registers.
	list := []compare.Subject{
		{Machine: machine(t, "pitcairn", "registers.max_vgprs=32"), Module: module(t, "a.cl", times(100, add)), Compiled: true},
		{Machine: machine(t, "pitcairn"), Module: module(t, "a.cl", times(150, "v_add_f32 v40, v2, v3")), Compiled: true},
	}
	if e := second(t, list); len(e.Causes) != 1 || e.Causes[0].CycleShare != 1 || !strings.Contains(e.Causes[0].Detail, "register files and compiled code") {
		t.Errorf("got %+v", e.Causes)
	}
	list[0].Module = list[1].Module
	list[0].Label = "small"
	if _, err := compare.Machines(t.Context(), list); err == nil || !strings.Contains(err.Error(), "(on small)") {
		t.Errorf("got the error %v", err)
	}
}

func TestCausesAccountForTheWholeGap(t *testing.T) {
	lines := []string{add, fma64, fetch, "v_fma_f32 v1, v2, v3, v4", "v_rcp_f32 v1, v2", "s_add_u32 s4, s4, 1",
		"ds_read_b32 v1, v0", "v_lshl_b64 v[2:3], v[2:3], 1", "v_mul_lo_u32 v1, v2, v3"}
	sets := []string{"cycles.salu=16", "latency.l1=900", "latency.dram=900", "lds.read32=12", "cycles.trans32=4", "cycles.mul32=64", "unit.waves_per_simd=2"}
	rapid.Check(t, func(rt *rapid.T) {
		code := module(rt, "a.s", strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 8, 30).Draw(rt, "code"), "\n"))
		chip := rapid.SampledFrom(machines.Chips())
		list := subjects(code, machine(rt, chip.Draw(rt, "first")), machine(rt, chip.Draw(rt, "second"), rapid.SliceOfN(rapid.SampledFrom(sets), 0, 7).Draw(rt, "sets")...))
		if rapid.Bool().Draw(rt, "dram") {
			list[0].Options.Memory = must(analysis.ParseLevel("dram"))(rt)
			list[1].Options = list[0].Options
		}
		entries := must(compare.Machines(t.Context(), list))(rt).Tables[0].Entries
		cycles, rate := entries[0].Kernel.Headline().Throughput, 1.0
		for _, c := range entries[1].Causes {
			cycles, rate = cycles+c.Cycles, rate*c.RateFactor
		}
		if e := entries[1]; !near(cycles, e.Kernel.Headline().Throughput) || !near(rate/e.RateRatio, 1) {
			rt.Fatalf("the causes give %v cycles and %v times the rate, not %v and %v", cycles, rate, e.Kernel.Headline().Throughput, e.RateRatio)
		}
	})
}

func TestSweepFindsWhereTheBottleneckChanges(t *testing.T) {
	code := module(t, "a.s", fetch+"\n"+times(40, add))
	table := must(compare.Sweep(t.Context(), subjects(code, machine(t, "pitcairn")), "latency.l1", []string{"9000", "50"}))(t).Tables[0]
	v := table.Sweeps[0]
	if len(table.Entries) != 2 || table.Entries[0].Label != "latency.l1=9000" || len(v.Spans) != 2 || v.OwnSpan != 0 {
		t.Fatalf("got %+v", v)
	}
	if must(strconv.Atoi(v.Spans[0].To))(t)+1 != must(strconv.Atoi(v.Spans[1].From))(t) {
		t.Errorf("the spans do not meet: %+v", v.Spans)
	}
	for value, want := range map[string]string{v.Spans[0].To: "valu", v.Spans[1].From: "latency"} {
		result := must(analysis.Analyze(t.Context(), code, machine(t, "pitcairn", "latency.l1="+value), analysis.Options{}))(t)
		if got := result.Kernels[0].Headline().Bottleneck; got != want {
			t.Errorf("at %s the bottleneck is %s, want %s", value, got, want)
		}
	}
}

func TestSweepKeepsToTheValuesThatAFigureTakes(t *testing.T) {
	code := module(t, "a.s", times(10, add+"\n"+add+"\n"+add+"\n"+add+"\n"+add+"\ns_add_u32 s4, s4, 1"))
	list := subjects(code, machine(t, "pitcairn"))
	spans := must(compare.Sweep(t.Context(), list, "cycles.salu", []string{"4", "200"}))(t).Tables[0].Sweeps[0].Spans
	if len(spans) != 2 || spans[0].To != "20" || spans[1].From != "24" || spans[1].Bottleneck != "salu" {
		t.Errorf("got %+v", spans)
	}
	if _, err := compare.Sweep(t.Context(), list, "cycles.salu", []string{"5"}); err == nil {
		t.Error("a value that the figure cannot take was swept")
	}
}
