package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/kernel"
)

const (
	// waitEditAllowance bounds the edits that are timed, in edits times instructions.
	waitEditAllowance = 12_000
	leastWaitEdits    = 1
	// singleWaitAdvice is how many edits are candidates alone, beside all of them together.
	singleWaitAdvice = 2
)

// A timedEdit is an edit with the fall in a lone wave's pass that it brings.
type timedEdit struct {
	*lint.Edit
	gain    float64
	measure *measure
}

// waitCandidates times the safe edits of the focus's waits, and notes those that gain.
func (r *report) waitCandidates() ([]candidate, error) {
	edits, err := r.timeWaitEdits()
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	var candidates []candidate
	add := func(message string, m *measure, edits ...timedEdit) {
		c := candidate{Advice: Advice{Kind: "wait", Message: message}, measure: m, load: r.load}
		for _, e := range edits {
			c.Lines = append(c.Lines, r.line(e.Index))
		}
		candidates = append(candidates, c)
	}
	for _, e := range edits[:min(len(edits), singleWaitAdvice)] {
		add(fmt.Sprintf("Line %d: %s", r.line(e.Index), e.Describe(r.kernel)), e.measure, e)
	}
	if together := inCodeOrder(edits); len(together) > 1 {
		add("", r.withWaitEdits(together...), together...)
		all := &candidates[len(candidates)-1]
		all.Message = "Make together the needless-waitcnt changes on " + onLines(all.Lines)
	}
	return candidates, nil
}

// timeWaitEdits returns the best edit of each wait that has one that gains, best first.
func (r *report) timeWaitEdits() ([]timedEdit, error) {
	edits := r.promisingEdits()
	timed := len(edits)
	if !r.opts.Full {
		timed = min(timed, max(leastWaitEdits, waitEditAllowance/len(r.kernel.Code)))
	}
	r.untimedEdits = len(edits) - timed
	edits = edits[:timed]
	for i := range edits {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		e := &edits[i]
		m := r.withWaitEdits(*e)
		e.gain = r.focus().measure.lone.total - m.lone.total
	}
	slices.SortStableFunc(edits, func(a, b timedEdit) int { return cmp.Compare(b.gain, a.gain) })
	seen := map[int]bool{}
	edits = slices.DeleteFunc(edits, func(e timedEdit) bool {
		again := seen[e.Index]
		seen[e.Index] = true
		return again || e.gain < 1
	})
	edits = r.noteWaitEdits(edits)
	for i := range edits[:min(len(edits), singleWaitAdvice)] {
		edits[i].measure = r.withWaitEdits(edits[i])
	}
	return edits, nil
}

// noteWaitEdits notes and returns, best first, edits that are safe all together. One
// that gains only because the code after it lands elsewhere in its fetch blocks is dropped.
func (r *report) noteWaitEdits(edits []timedEdit) (noted []timedEdit) {
	focus := r.focus()
	changed, needed := map[int]bool{}, map[int]bool{}
	for _, e := range edits {
		if len(noted) == mostPerCode {
			break
		}
		if needed[e.Index] || slices.ContainsFunc(e.ReliesOn, func(w int) bool { return changed[w] }) {
			continue
		}
		v := r.waitVariant(e)
		v.inPlace = true
		own := focus.measure.lone.total - r.under(v).lone.total
		if own < 1 {
			continue
		}
		changed[e.Index], noted = true, append(noted, e)
		for _, w := range e.ReliesOn {
			needed[w] = true
		}
		message := fmt.Sprintf("%s; a lone wave gains %s in a pass through %s", e.Describe(r.kernel), counted(e.gain, "cycle", "cycles"), focus.Name)
		if luck := e.gain - own; luck >= 1 {
			message += fmt.Sprintf(", %s of them because later code shifts in its fetch blocks", number(luck))
		}
		r.note(kernel.SeverityNote, diag.NeedlessWaitcnt.String(), e.Index, message)
	}
	return noted
}

// promisingEdits lists the edits that could gain, by the most that each could.
func (r *report) promisingEdits() (edits []timedEdit) {
	if len(r.lint.Edits) == 0 {
		return nil
	}
	m := r.focus().measure
	most := map[int]float64{}
	for _, s := range m.lone.stalls {
		if isWaitStall(s.reason) {
			most[int(s.index)] += s.cycles
		}
	}
	focus := r.focus()
	for i := range r.lint.Edits {
		e := &r.lint.Edits[i]
		if e.Index < focus.First || e.Index >= focus.End || e.Kind == lint.Move && e.Before > focus.End {
			continue
		}
		gain := most[e.Index]
		switch e.Kind {
		case lint.Remove:
			runs, _ := m.flow.Block(m.course.graph.BlockAt(e.Index - m.course.base))
			gain += runs * float64(r.timing.ops[e.Index].Hold)
		case lint.Move:
			runs, _ := m.flow.Block(m.course.graph.BlockAt(e.Index - m.course.base))
			gain = min(gain, runs*r.timing.weigh(e.Index+1, e.Before))
		}
		if gain > 0 {
			edits = append(edits, timedEdit{Edit: e, gain: gain})
		}
	}
	slices.SortStableFunc(edits, func(a, b timedEdit) int { return cmp.Compare(b.gain, a.gain) })
	return edits
}

func (r *report) withWaitEdits(edits ...timedEdit) *measure { return r.under(r.waitVariant(edits...)) }

func (r *report) waitVariant(edits ...timedEdit) *variant {
	v := &variant{level: r.base.level, edited: r.unit}
	for _, e := range edits {
		v.waits = append(v.waits, waitEdit{index: e.Index, before: e.Before, inst: e.Inst, drop: e.Kind == lint.Remove})
	}
	return v
}

// inCodeOrder sorts edits for a variant, which cannot move a wait past another edit.
func inCodeOrder(edits []timedEdit) []timedEdit {
	chosen := slices.Clone(edits)
	slices.SortFunc(chosen, func(a, b timedEdit) int { return cmp.Compare(a.Index, b.Index) })
	kept := chosen[:0]
	for _, e := range chosen {
		if len(kept) == 0 || kept[len(kept)-1].Before <= e.Index {
			kept = append(kept, e)
		}
	}
	return kept
}
