package sched

// Every wave runs each operation several times, and most operations touch nothing but
// their own wave and slot. So the way from each to the next is worked out once, as a step.

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// A step is the way from an operation to the next one of its span. Times are in turns.
type step struct {
	gap    uint16 // from this issue to the earliest next
	delay  uint8  // until a scalar ALU instruction may follow
	await  int8   // all ones if the next operation is one
	next   model.Category
	extras extras
	most   [isa.NumCounters]uint8 // with counts: what each counter must be down to
}

// Extras are what a step involves besides its gap.
type extras uint8

const (
	holdsSlot extras = 1 << iota // for more than a turn
	launches                     // the operation raises a counter
	counts                       // the next one needs the counters to be low enough
	general                      // the step is void, and the general rules apply
)

// prepareSteps works out the steps of the path.
func (u *unit) prepareSteps() {
	u.steps = slices.Grow(u.steps[:0], len(u.Ops))[:len(u.Ops)]
	var prepared Span
	var categories uint
	for _, span := range u.Path {
		if span == prepared {
			continue
		}
		prepared = span
		for op := int(span.First); op < int(span.End); op++ {
			c, s := &u.Ops[op], step{extras: general}
			if op+1 < len(u.Ops) && u.tracer == nil {
				s = u.rules.step(c, &u.Ops[op+1])
			}
			if slotTurns(c) > 1 && c.Category != model.IssueInternal {
				s.extras |= holdsSlot
			}
			u.steps[op] = s
			categories |= 1 << c.Category
		}
	}
	u.crowded = bits.OnesCount(categories&^(1<<model.IssueInternal)) > u.rules.issuesPerTurn
}

func (r *rules) step(c, next *model.Cost) step {
	delays, awaits := c.Flags&model.DelaysSALU != 0, next.Flags&model.AwaitsVALU != 0
	// A step does not note where its wave stands, so the SIMD must not idle during c.
	idles := c.NotTaken != 0 || holdTurns(c) > 1 && (holdTurns(c) > slotTurns(c) || c.Category == model.IssueInternal)
	if idles || c.Flags&(model.Barrier|model.SetsPriority) != 0 ||
		outlivesIssue(c) && !raises(c) || !r.saluAlways && (delays || awaits) {
		return step{extras: general}
	}
	s := step{gap: uint16(holdTurns(c) + turns(next.Fetch) + r.conditionTurns(c.Flags, next.Flags)), next: next.Category}
	if delays {
		s.delay = uint8(r.saluDelay)
	}
	if awaits {
		s.await = -1
	}
	if raises(c) {
		s.extras |= launches
	}
	if waits := next.Flags&model.Waits != 0; waits || raises(next) {
		s.extras |= counts
		for i, n := range next.Raises {
			s.most[i] = uint8(max(r.counterMax[i]-int(n), 0))
			if waits {
				s.most[i] = min(s.most[i], next.Wait[i])
			}
		}
	}
	return s
}

// advance moves w, which issues in turn now, along the plain part of s.
func (w *wave) advance(s *step, now int64) {
	w.op++
	w.saluFrom = max(w.saluFrom, now+int64(s.delay))
	w.category, w.at = s.next, max(now+int64(s.gap), w.saluFrom&int64(s.await))
}

// stepWithExtras issues the next instruction of w where its step is not plain.
func (u *unit) stepWithExtras(w *wave, s *step, now int64) {
	if s.extras&holdsSlot != 0 {
		u.hold(w.simd, w.category, now+slotTurns(&u.Ops[w.op]))
	}
	if s.extras&general != 0 || w.op+1 == w.end {
		u.issue(w, now)
		return
	}
	if s.extras&launches != 0 {
		w.launch(&u.pipes, &u.Ops[w.op], w.simd.index, now, 0, nil)
	}
	w.advance(s, now)
	if s.extras&counts != 0 {
		// The rings start as zeros, so a counter that is low enough gives a past turn.
		for i := range w.counters {
			c := &w.counters[i]
			w.at = max(w.at, c.falls[ring(c.raised-1-int(s.most[i]))])
		}
	}
	u.file(w, now)
}
