package timing_test

import (
	"slices"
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
func prepare(t *testing.T, lines []string, runs float64, level model.Level) timing.Group {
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
	return timing.Alone(timing.New(machine).Prepare(l))
}

func whole(g timing.Group) *timing.Measure { return g.Measure(g.Whole()) }

func figures(t *testing.T, m *timing.Measure) [2]float64 {
	t.Helper()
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
		edits []timing.Edit
		text  []string
	}{
		"moved":    {[]timing.Edit{{Index: 1, Inst: inst(wait), Before: 5}}, loop(fetch, add, fma, fma, wait, use)},
		"dropped":  {[]timing.Edit{{Index: 1, Drop: true}}, loop(fetch, add, fma, fma, use)},
		"replaced": {[]timing.Edit{{Index: 3, Inst: inst(add)}}, loop(fetch, wait, add, add, fma, use)},
		"a load moved past other edits, given out of order": {
			[]timing.Edit{{Index: 3, Inst: inst(add)}, {Index: 0, Inst: inst(fetch), Before: 6}, {Index: 2, Drop: true}},
			loop(wait, add, fma, use, fetch),
		},
	} {
		changed, text := before.MeasureChanged(before.Whole(), timing.Change{Edits: c.edits}), whole(prepare(t, c.text, 20, model.FromL1))
		got, want := figures(t, changed), figures(t, text)
		if got != want || got == figures(t, whole(before)) {
			t.Errorf("%s: latency and throughput are %v, the text's %v, and the original's %v", name, got, want, figures(t, whole(before)))
		}
		if changed.Work != text.Work {
			t.Errorf("%s: the work is %+v, the text's %+v", name, changed.Work, text.Work)
		}
	}
}

func TestAMeasureDoesNotAllocateByInstruction(t *testing.T) {
	g := prepare(t, loop(slices.Repeat([]string{fetch, wait, use}, 300)...), 3, model.FromL1)
	if n := testing.AllocsPerRun(2, func() { whole(g) }); n > 50 {
		t.Errorf("%v allocations for 900 instructions", n)
	}
}

func TestAnotherLevelCostsWhatAListingAtThatLevelDoes(t *testing.T) {
	text := loop(fetch, wait, use)
	near := prepare(t, text, 5, model.FromL1)
	got, want := figures(t, whole(near.AtLevel(model.FromDRAM))), figures(t, whole(prepare(t, text, 5, model.FromDRAM)))
	if got != want || got[0] <= figures(t, whole(near))[0] {
		t.Errorf("from DRAM: %v, want %v, and more than %v", got, want, figures(t, whole(near)))
	}
}
