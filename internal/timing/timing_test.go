package timing_test

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// prepare times a listing whose loops all run their header so many times.
func prepare(t *testing.T, lines []string, runs float64, level model.Level) *timing.Function {
	t.Helper()
	module, err := load.Bytes("test.s", []byte(strings.Join(lines, "\n")), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	machine, err := machines.Load("pitcairn")
	if err != nil {
		t.Fatal(err)
	}
	k := module.Kernels[0]
	l := timing.Listing{Kernel: k, Level: level, Branches: make([]route.Branch, len(k.Blocks))}
	for b, block := range k.Blocks {
		l.Branches[b].Conditional = k.Code[block.End-1].Op.Has(isa.Conditional)
	}
	for range k.Loops {
		l.Loops = append(l.Loops, route.Count{Runs: runs, Firmness: route.Exact, Exit: kernel.None})
	}
	for i := range k.Code {
		if k.Code[i].Space().IsVectorMemory() {
			l.Accesses = append(l.Accesses, timing.Access{Index: i})
		}
	}
	return timing.New(machine).Prepare(l)
}

func figures(t *testing.T, f *timing.Function) [2]float64 {
	t.Helper()
	m := f.Measure(f.Whole())
	steady, err := m.Throughput(t.Context(), sched.Load{Waves: 8}, timing.Unlimited())
	if err != nil {
		t.Fatal(err)
	}
	return [2]float64{m.Lone.Total, steady.Cycles}
}

const (
	fetch = "buffer_load_dword v1, v0, s[0:3], 0 offen"
	wait  = "s_waitcnt vmcnt(0)"
	add   = "v_add_f32 v2, v2, v3"
	fma   = "v_fma_f32 v4, v4, v3, v3"
	use   = "v_mul_f32 v1, v1, v2"
)

func loop(body ...string) []string {
	return append(append([]string{"top:"}, body...), "s_cbranch_scc1 top", "s_endpgm")
}

func TestAChangeCostsWhatTheChangedTextDoes(t *testing.T) {
	inst := func(text string) isa.Inst {
		in, _, err := isa.Parse(text, nil)
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	before := prepare(t, loop(fetch, wait, add, fma, fma, use), 20, model.FromL1)
	for name, c := range map[string]struct {
		edit timing.Edit
		text []string
	}{
		"moved":    {timing.Edit{Index: 1, Inst: inst(wait), Before: 5}, loop(fetch, add, fma, fma, wait, use)},
		"dropped":  {timing.Edit{Index: 1, Drop: true}, loop(fetch, add, fma, fma, use)},
		"replaced": {timing.Edit{Index: 3, Inst: inst(add)}, loop(fetch, wait, add, add, fma, use)},
	} {
		got := figures(t, before.With(timing.Change{Edits: []timing.Edit{c.edit}}))
		want := figures(t, prepare(t, c.text, 20, model.FromL1))
		if got[0] != want[0] || got[1] < 0.98*want[1] || got[1] > 1.02*want[1] || got == figures(t, before) {
			t.Errorf("%s: latency and throughput are %v, the text's %v, and the original's %v", name, got, want, figures(t, before))
		}
	}
}

func TestAnotherLevelCostsWhatAListingAtThatLevelDoes(t *testing.T) {
	text := loop(fetch, wait, use)
	near := prepare(t, text, 5, model.FromL1)
	got, want := figures(t, near.AtLevel(model.FromDRAM)), figures(t, prepare(t, text, 5, model.FromDRAM))
	if got != want || got[0] <= figures(t, near)[0] {
		t.Errorf("from DRAM: %v, want %v, and more than %v", got, want, figures(t, near))
	}
}
