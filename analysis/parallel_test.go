package analysis_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/google/go-cmp/cmp"
)

// analyzeMany analyzes twelve kernels with loads and loops, of which one has the given last line.
func analyzeMany(t *testing.T, last string, opts analysis.Options) (*analysis.Result, error) {
	t.Helper()
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, ".globl k%[1]d\n.type k%[1]d,@function\nk%[1]d:\nv_mov_b32 v60, 0\nloop%[1]d:\nbuffer_load_dword v1, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\n", i)
		text.WriteString(strings.Repeat("v_add_f32 v2, v1, v2\n", 10+5*i))
		if i == 7 {
			text.WriteString(last + "\n")
		}
		fmt.Fprintf(&text, "s_cbranch_scc1 loop%d\ns_endpgm\n", i)
	}
	module, err := load.Bytes("many.s", []byte(text.String()), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := machines.Load("pitcairn")
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Analyze(t.Context(), module, m, opts)
}

func TestAQuickSummaryIsNearTheFullOneAndSaysSo(t *testing.T) {
	const quick = analysis.SummaryOnly | analysis.Quick
	full, err := analyzeMany(t, "", analysis.Options{Detail: quick, Full: true})
	if err != nil {
		t.Fatal(err)
	}
	summary, _ := analyzeMany(t, "", analysis.Options{Detail: quick})
	saysSo := func(k *analysis.Kernel) bool {
		return slices.ContainsFunc(k.Assumptions, func(a analysis.Assumption) bool { return a.Topic == "quick" })
	}
	for i, k := range summary.Kernels {
		if k.Expected != nil || !saysSo(k) || full.Kernels[i].Expected == nil || saysSo(full.Kernels[i]) {
			t.Errorf("%s: only the quick summary should lack the expected figure, and say so", k.Name)
		}
		got, want := k.Headline(), full.Kernels[i].Headline()
		if math.Abs(got.Throughput-want.Throughput) > got.Error+want.Error+0.01*want.Throughput || got.Latency != want.Latency {
			t.Errorf("%s: %v ± %v cycles and a latency of %v, want %v and %v", k.Name, got.Throughput, got.Error, got.Latency, want.Throughput, want.Latency)
		}
	}
}

func TestSummariesAndCoresChangeNoFigure(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial, err := analyzeMany(t, "", analysis.Options{})
	if err != nil || len(serial.Kernels) != 12 {
		t.Fatal(err)
	}
	runtime.GOMAXPROCS(5)
	parallel, _ := analyzeMany(t, "", analysis.Options{})
	if diff := cmp.Diff(serial, parallel); diff != "" {
		t.Error(diff)
	}
	summary, _ := analyzeMany(t, "", analysis.Options{Detail: analysis.SummaryOnly})
	for i, k := range summary.Kernels {
		want, got := *serial.Kernels[i].Headline(), *k.Headline()
		want.Rows, want.Opcodes, want.Formula, want.FormulaLoops = nil, nil, "", nil
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		beside := func(k *analysis.Kernel) []analysis.Assumption {
			return slices.DeleteFunc(k.Assumptions, func(a analysis.Assumption) bool { return !a.Headline })
		}
		if diff := cmp.Diff(beside(serial.Kernels[i]), beside(k)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOneBadKernelAmongMany(t *testing.T) {
	const bad = "v_nop ; GCNCA-LOAD dram"
	if _, err := analyzeMany(t, bad, analysis.Options{Detail: analysis.SummaryOnly}); err == nil {
		t.Error("the bad hint was taken")
	}
	var ended atomic.Int32
	result, err := analyzeMany(t, bad, analysis.Options{Detail: analysis.SummaryOnly, KeepGoing: true, OnKernel: func() { ended.Add(1) }})
	if err != nil || len(result.Kernels) != 11 || len(result.Faults) != 1 || ended.Load() != 12 {
		t.Errorf("%d kernels ended, with %+v, %v", ended.Load(), result, err)
	}
}
