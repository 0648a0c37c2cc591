package sched

// Every wave runs each position many times, and most instructions touch nothing but
// their own wave and slot. So the way from each to the next is worked out once, as a step.

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// A step is the way from a position to the next. Times are in turns.
type step struct {
	gap    uint8 // from this issue to the earliest next
	own    uint8 // the part of the gap for which the wave stands at this instruction
	delay  uint8 // until a scalar ALU instruction may follow
	await  int8  // all ones if the next instruction is one
	next   model.Category
	extras extras
	most   [isa.NumCounters]uint8 // with counts: what each counter must be down to
}

// Extras are what a step involves besides its gap.
type extras uint8

const (
	holdsSlot   extras = 1 << iota // for more than a turn
	holdsMatrix                    // the unit
	launches                       // the instruction raises a counter
	counts                         // the next one needs the counters to be low enough
	draws                          // the next one is a wait
	byRules                        // the step is void, and the general rules apply
)

func (r *rules) step(c, next *model.Cost, taken bool) step {
	delays, awaits := c.Flags&model.DelaysSALU != 0, next.Flags&model.AwaitsVALU != 0
	own := holdTurns(c) + branchTurns(c, taken)
	gap := own + turns(next.Fetch) + r.conditionTurns(c.Flags, next.Flags)
	if usesMemory(next) {
		gap = max(gap, turns(c.Matrix.BeforeMemory))
	}
	if max(gap, r.saluDelay) >= wheelTurns || c.Flags&(model.Barrier|model.SetsPriority) != 0 ||
		outlivesIssue(c) && !raises(c) || !r.saluAlways && (delays || awaits) {
		return step{extras: byRules}
	}
	s := step{gap: uint8(gap), own: uint8(own), next: categoryOf(next)}
	if delays {
		s.delay = uint8(r.saluDelay)
	}
	if awaits {
		s.await = -1
	}
	if raises(c) {
		s.extras |= launches
	}
	waits := next.Flags&model.Waits != 0
	if waits {
		s.extras |= draws
	}
	if waits || raises(next) {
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

// advance moves w, which issues in turn now, along the plain part of s. That takes it
// less than wheelTurns ahead.
func (w *wave) advance(s *step, now int64) {
	w.pos++
	w.saluFrom, w.reached = max(w.saluFrom, now+int64(s.delay)), now+int64(s.own)
	w.category, w.at = s.next, max(now+int64(s.gap), w.saluFrom&int64(s.await))
}

// stepWithExtras issues the next instruction of w where its step is not plain.
func (u *unit) stepWithExtras(w *wave, s *step, now int64) {
	if s.extras&holdsSlot != 0 {
		c := u.nextCost(w)
		u.hold(w.simd, c.Category, now+slotTurns(c))
	}
	if s.extras&holdsMatrix != 0 {
		u.holdMatrix(w.simd, u.nextCost(w), now)
	}
	if s.extras&byRules != 0 {
		u.issue(w, now)
		return
	}
	admitted := now
	if s.extras&launches != 0 {
		admitted, _ = w.launch(u.rules, &u.pipes, u.nextCost(w), w.simd.index, now, now, nil)
	}
	w.advance(s, admitted)
	if s.extras&counts != 0 {
		// The rings start as zeros, so a counter that is low enough gives a past turn.
		for i := range w.counters {
			c := &w.counters[i]
			w.at = max(w.at, c.falls[ring(c.raised-1-int(s.most[i]))])
		}
		if s.extras&draws != 0 {
			w.luck.draw(u.rules)
		}
	}
	u.file(w, now)
}
