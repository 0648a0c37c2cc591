package advice

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
)

const (
	// waitEditBudget bounds the edits that are timed, in edits times instructions.
	waitEditBudget = 12_000
	// singleWaitEdits is how many edits are proposed alone, beside all of them together.
	singleWaitEdits = 2
)

// cheaperWaits proposes to drop, loosen or delay waits, where the lint finds that safe.
type cheaperWaits struct{}

func (cheaperWaits) name() string { return "wait" }

// A waitEdit is an edit with the fall in a lone wave's pass that it brings, or could at most.
type waitEdit struct {
	*lint.Edit
	gain float64
}

func byGain(a, b waitEdit) int { return cmp.Compare(b.gain, a.gain) }

func (cheaperWaits) propose(ctx context.Context, s *Subject) (o offer, err error) {
	edits := promisingWaitEdits(s)
	if !s.TimeAll {
		timed := min(len(edits), max(1, waitEditBudget/len(s.Kernel.Code)))
		edits, o.untimed = edits[:timed], len(edits)-timed
	}
	if edits, err = gainingWaitEdits(ctx, s, edits); err != nil {
		return o, err
	}
	edits, o.notes = compatibleWaitEdits(s, edits)
	if s.Language != Assembly { // only the compiler places waits
		return o, nil
	}
	add := func(message func(lines []int) string, edits ...waitEdit) {
		p := proposal{measure: s.changed(changeOf(edits...)), load: s.Load}
		for _, e := range edits {
			p.at = append(p.at, e.Index)
		}
		p.message = message(s.lines(p.at))
		o.proposals = append(o.proposals, p)
	}
	for _, e := range edits[:min(len(edits), singleWaitEdits)] {
		add(func(lines []int) string { return fmt.Sprintf("Line %d: %s", lines[0], e.Describe(s.Kernel)) }, e)
	}
	if together := inCodeOrder(edits); len(together) > 1 {
		add(func(lines []int) string { return "Make together the needless-waitcnt changes on " + words.Lines(lines) }, together...)
	}
	return o, nil
}

// promisingWaitEdits lists the edits within the focus that could gain, by the most that each could.
func promisingWaitEdits(s *Subject) (edits []waitEdit) {
	if len(s.WaitEdits) == 0 {
		return nil
	}
	focus := &s.Focus
	stalled := map[int]float64{}
	for _, stall := range focus.Measure.Lone.Stalls {
		if stall.Reason.IsWait() {
			stalled[int(stall.Index)] += stall.Cycles
		}
	}
	for i := range s.WaitEdits {
		e := &s.WaitEdits[i]
		if e.Index < focus.First || e.Index >= focus.End || e.Kind == lint.Move && e.Before > focus.End {
			continue
		}
		most := stalled[e.Index]
		runs, _ := focus.Measure.Pass.Runs(e.Index)
		switch e.Kind {
		case lint.Remove:
			most += runs * float64(s.Function.Cost(e.Index).Hold)
		case lint.Move:
			most = min(most, runs*s.Function.PathCost(e.Index+1, e.Before))
		}
		if most > 0 {
			edits = append(edits, waitEdit{e, most})
		}
	}
	slices.SortStableFunc(edits, byGain)
	return edits
}

// gainingWaitEdits times the edits, and returns the best one of each wait that has one
// that gains, best first.
func gainingWaitEdits(ctx context.Context, s *Subject, edits []waitEdit) ([]waitEdit, error) {
	for i, e := range edits {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		edits[i].gain = s.Focus.Measure.Lone.Total - s.changed(changeOf(e))(s.Level).Lone.Total
	}
	slices.SortStableFunc(edits, byGain)
	seen := map[int]bool{}
	return slices.DeleteFunc(edits, func(e waitEdit) bool {
		again := seen[e.Index]
		seen[e.Index] = true
		return again || e.gain < 1
	}), nil
}

// compatibleWaitEdits keeps, best first, edits that are safe all together, with a note for each.
// One that gains only because the code after it lands elsewhere in its fetch blocks is dropped.
func compatibleWaitEdits(s *Subject, edits []waitEdit) (kept []waitEdit, notes []Note) {
	var together lint.EditSet
	for _, e := range edits {
		if len(kept) == lint.MaxPerCode {
			break
		}
		if !together.Admits(e.Edit) {
			continue
		}
		unshifted := changeOf(e)
		unshifted.KeepOffsets = true
		own := s.Focus.Measure.Lone.Total - s.changed(unshifted)(s.Level).Lone.Total
		if own < 1 {
			continue
		}
		together.Add(e.Edit)
		kept = append(kept, e)
		describe := e.Describe
		if s.Language != Assembly {
			describe = e.DescribeCompiled
		}
		message := fmt.Sprintf("%s; a lone wave gains %s in a pass through %s",
			describe(s.Kernel), words.CountPrecise(e.gain, "cycle", "cycles"), s.Focus.Name)
		if shifted := e.gain - own; shifted >= 1 {
			message += fmt.Sprintf(", %s of them because later code shifts in its fetch blocks", words.Precise(shifted))
		}
		notes = append(notes, Note{diag.NeedlessWaitcnt, e.Index, message})
	}
	return kept, notes
}

func changeOf(edits ...waitEdit) (change timing.Change) {
	for _, e := range edits {
		change.Edits = append(change.Edits, timing.Edit{Index: e.Index, Inst: e.Inst, Before: e.Before, Drop: e.Kind == lint.Remove})
	}
	return change
}

// inCodeOrder sorts edits for one change, and leaves out those that an earlier wait would move past.
func inCodeOrder(edits []waitEdit) []waitEdit {
	sorted := slices.Clone(edits)
	slices.SortFunc(sorted, func(a, b waitEdit) int { return cmp.Compare(a.Index, b.Index) })
	kept := sorted[:0]
	for _, e := range sorted {
		if len(kept) == 0 || kept[len(kept)-1].Before <= e.Index {
			kept = append(kept, e)
		}
	}
	return kept
}
