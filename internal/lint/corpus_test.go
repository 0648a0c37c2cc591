package lint

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

func TestCompilersGetNoFalseAlarm(t *testing.T) {
	codetest.EachCorpus(t, compilersGetNoFalseAlarm)
}

func compilersGetNoFalseAlarm(t *testing.T, corpus codetest.Corpus) {
	listings := "examples/*.s"
	if corpus.Shared {
		listings = "listings/*/*"
	}
	for _, k := range corpus.Kernels(t, "kernels/*/*.s", "shaders/*.txt", listings) {
		m := codetest.Machine(t, k.Module)
		report := check(k, m)
		// Multi2C put no wait between this one's first nine scalar loads and their uses.
		earned := filepath.Base(k.Module.File) == "m2c-Template.s"
		if earned && !slices.ContainsFunc(report.Diagnostics, func(d kernel.Diagnostic) bool { return d.Code == diag.MissingWaitcnt.String() }) {
			t.Errorf("%s: no missing wait was found", k.Module.File)
		}
		for _, d := range report.Diagnostics {
			if d.Code == diag.MissingWaitcnt.String() && (!earned || d.Line > 31) || d.Code == diag.MissingWaitStates.String() || d.Code == diag.StaleVCCZ.String() {
				t.Errorf("%s:%d: %s", k.Module.File, d.Line, d.Message)
			}
		}
		for i := 0; i < len(report.Edits); i += 1 + len(k.Code)/200 {
			requireSafe(t, k, &report.Edits[i], m, k.Module.File)
		}
	}
}

// Each wait of the compiled kernels is deleted in turn; of long kernels, a sample.
// A deletion is found, or has a reason not to be.
func TestDeleteEachWait(t *testing.T) {
	codetest.EachCorpus(t, deleteEachWait)
}

func deleteEachWait(t *testing.T, corpus codetest.Corpus) {
	if testing.Short() && corpus.Shared {
		t.Skip("slow")
	}
	tally := map[string]int{}
	for _, k := range corpus.Kernels(t, "kernels/*/*.s") {
		deleteWaits(t, k, codetest.Machine(t, k.Module), tally)
	}
	if t.Log(tally); tally["found"] == 0 {
		t.Error("no deletion was found")
	}
}

// deleteWaits counts the outcomes of deleting a kernel's waits.
func deleteWaits(t *testing.T, k *kernel.Kernel, m *machines.Machine, tally map[string]int) {
	code := flow.New(k)
	waits, stride := code.Waits(Limits(m)), 1
	if len(k.Code) > 5000 {
		stride = len(waits.List)/20 + 1
	}
	for n := 0; n < len(waits.List); n += stride {
		wait := &waits.List[n]
		edited, outcome := without(t, k, wait.Index), "found"
		if len(flow.New(edited).Waits(Limits(m)).Conflicts)+len(findStaleReads(edited, &m.Counters)) == 0 {
			outcome = whyUnfound(code, waits, wait)
		}
		if tally[outcome]++; outcome == "" {
			t.Errorf("%s:%d: deleting this wait goes unnoticed", k.Module.File, k.Code[wait.Index].Line)
		}
	}
}

func whyUnfound(code *flow.Code, waits *flow.Waits, wait *flow.Wait) string {
	k := code.Kernel
	if k.Stage == kernel.Function && wait.Index == 0 {
		return "a function's entry"
	}
	s := &editSearch{Code: code, waits: waits, allowance: stepsPerKernel, wait: wait.Index, block: k.BlockAt(wait.Index), repairsVCCZ: findVCCZRepairs(k)}
	worst := harmless
	for _, p := range wait.Covered {
		if p.Age != flow.NotProved {
			worst = max(worst, s.follow(p))
		}
	}
	switch {
	case worst == ordered || s.adjoinsFence():
		return "it orders memory"
	case len(wait.Covered) == 0:
		return "nothing is in flight"
	case worst == harmless && len(s.reliesOn) > 0:
		return "a later wait does its work"
	case worst == harmless:
		return "the counter fills, or the program ends"
	case k.Code[wait.Index+1].Space() == isa.SpaceFlat && k.Code[wait.Index+1].Op.Has(isa.Load):
		return "global loads overwrite each other in order"
	case !slices.ContainsFunc(wait.Covered, func(p flow.Pending) bool {
		return p.Queue != isa.QueueStoreData || slices.ContainsFunc(waits.InFlight(wait.Index)[0], func(q flow.Pending) bool { return q.Op == p.Op && q.Queue == isa.QueueVectorMemory })
	}):
		return "vmcnt has shown the store done"
	case k.Code[wait.Index].Waits().VM == waits.Limits.VM-1 && !slices.ContainsFunc(wait.Covered, func(p flow.Pending) bool {
		return waits.FirstNeed(wait.Index, p) == wait.Index+1
	}):
		// LLVM waits for the loosest count that it can write.
		return "a full counter has shown the load done"
	}
	return ""
}
