package flow

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A pendingWalk takes the operations in flight through a block.
type pendingWalk struct {
	*Waits
	state   []pendingOp // by key
	guarded isa.Regs    // at least the registers that the operations hold
	// The fields below are for the last pass only.
	record   bool
	covered  []Pending
	reported []bool // by operation
}

// run takes the state from the entry of a block to its exit.
func (w *pendingWalk) run(b int) {
	w.state = append(w.state[:0], w.entries[b]...)
	w.refreshGuarded()
	w.advance(b, w.code.Kernel.Blocks[b].First, w.code.Kernel.Blocks[b].End)
}

// advance takes the state across Code[first:end], which is in block b.
func (w *pendingWalk) advance(b, first, end int) {
	c, k := w.code, w.code.Kernel
	reachable := k.Blocks[b].Order != kernel.None
	for i := first; i < end; i++ {
		in := &k.Code[i].Inst
		if in.Op.Has(isa.Wait) {
			w.wait(i)
			continue
		}
		if !reachable {
			continue
		}
		queues := w.Queues(i)
		w.HasFlat = w.HasFlat || queues[1] == isa.QueueFlatLDS
		if w.record && len(w.state) > 0 {
			w.recordConflicts(i, queues[0])
		}
		for _, q := range queues {
			if q != isa.NoQueue {
				w.issue(i, q)
			}
		}
		if m := c.masks.moves[i]; m.kind != stay {
			for j := range w.state {
				w.state[j].lanes = m.apply(w.state[j].lanes)
			}
		}
		if in.Op.Has(isa.Call) && !c.callsComputation(i) {
			w.call(CallAt(k, i))
		}
	}
}

// refreshGuarded drops from guarded the registers of operations that have ended.
func (w *pendingWalk) refreshGuarded() {
	if !w.record {
		return
	}
	w.guarded = isa.Regs{}
	for _, p := range w.state {
		if p.guards() {
			Guard(&w.code.Kernel.Code[p.index()].Inst, p.queue(), &w.guarded)
		}
	}
}

func (w *pendingWalk) issue(i int, q isa.Queue) {
	var guard isa.Regs
	Guard(&w.code.Kernel.Code[i].Inst, q, &guard)
	w.guarded.Include(&guard)
	issued := newPendingOp(i, q, w.code.reach(i))
	if guard != (isa.Regs{}) {
		issued.tag |= guardsTag
	}
	possible, order := w.possibleAges(q), w.orderOf(q)
	kept, at := w.state[:0], 0
	for _, p := range w.state {
		if w.orderOf(p.queue()) == order && order.InOrder() {
			p.ages = p.ages << 1 & possible
		}
		switch {
		case p.ages == 0:
		case p.key() == issued.key():
			issued.ages, issued.lanes = issued.ages|p.ages, issued.lanes|p.lanes
			if !order.InOrder() { // with no order, any number of trips may be in flight
				issued.ages = possible
			}
		default:
			kept = append(kept, p)
			if p.key() < issued.key() {
				at = len(kept)
			}
		}
	}
	w.state = w.bounded(slices.Insert(kept, at, issued), i)
}

// possibleAges returns the ages that an operation can have before its counter is
// full, which proves it done.
func (w *pendingWalk) possibleAges(q isa.Queue) uint64 {
	return 1<<min(max(w.Limits.Of(q.Counter()), 1), 63) - 1
}

func (w *pendingWalk) call(call *kernel.Call) {
	if call == nil || call.Callee == nil || DrainsOnEntry(call.Callee) {
		w.state = w.state[:0]
		return
	}
	// The callee may add to any queue and wait for anything, so the operations
	// stay on the lists but raise no alarm.
	for i := range w.state {
		p := &w.state[i]
		p.ages, p.tag = w.possibleAges(p.queue()), p.tag&^guardsTag
	}
}

func (w *pendingWalk) wait(i int) {
	counts := Counts(&w.code.Kernel.Code[i].Inst)
	first := len(w.covered)
	var mixed [isa.NumCounters]bool
	if w.record {
		mixed = w.mixedCounters(counts)
	}
	kept := w.state[:0]
	for _, p := range w.state {
		n := counts[p.queue().Counter()]
		if n != isa.NoWait {
			var ended uint64
			if n == 0 || w.orderOf(p.queue()).InOrder() {
				ended = p.ages >> n << n
			}
			if w.record && ended != 0 {
				w.covered = append(w.covered, Pending{int32(p.index()), p.queue(), int8(bits.TrailingZeros64(ended))})
			} else if mixed[p.queue().Counter()] {
				w.covered = append(w.covered, Pending{int32(p.index()), p.queue(), NotProved})
			}
			p.ages &^= ended
		}
		if p.ages != 0 {
			kept = append(kept, p)
		}
	}
	w.state = kept
	if w.record {
		w.List = append(w.List, Wait{i, w.covered[first:]})
		w.refreshGuarded()
	}
}

// mixedCounters finds the counters that may be above their counts and whose
// operations end in no fixed order, so that the wait may be for any of them.
func (w *pendingWalk) mixedCounters(counts [isa.NumCounters]int) (mixed [isa.NumCounters]bool) {
	if counts[isa.ExpCnt] <= 0 && counts[isa.LGKMCnt] <= 0 && !w.strict {
		return mixed
	}
	var longest [isa.MaxQueues]int
	for _, p := range w.state {
		q, n := w.orderOf(p.queue()), bits.Len64(p.ages)
		switch {
		case q.InOrder():
			longest[q] = max(longest[q], n)
		case q == isa.QueueScalarLoads && w.code.Kernel.Code[p.index()].Dst.Count > 1: // such a load counts twice
			longest[q] += 2 * n
		default:
			longest[q] += n
		}
	}
	var total [isa.NumCounters]int
	var unordered [isa.NumCounters]bool
	for q, n := range longest {
		if c := isa.Queue(q).Counter(); n > 0 {
			unordered[c] = unordered[c] || total[c] > 0 || !isa.Queue(q).InOrder()
			total[c] += n
		}
	}
	for c, n := range counts {
		mixed[c] = unordered[c] && n != isa.NoWait && total[c] > n
	}
	return mixed
}

// recordConflicts records the conflicts of instruction i, whose first queue is own.
func (w *pendingWalk) recordConflicts(i int, own isa.Queue) {
	touches := w.code.Touches(i)
	if !slices.ContainsFunc(touches, func(t Touch) bool { return w.guarded.Has(t.Reg()) }) {
		return
	}
	reach := w.code.reach(i)
	for _, p := range w.state {
		if !p.guards() || w.reported[p.index()] {
			continue
		}
		var guard isa.Regs
		Guard(&w.code.Kernel.Code[p.index()].Inst, p.queue(), &guard)
		for _, t := range touches {
			r := t.Reg()
			if guard.Has(r) && (t.Role().Certain() || w.code.isUnknownBase(i, t) || w.code.callsComputation(i)) && Clashes(p.queue(), t.Role(), own) &&
				(!r.IsVector() || p.lanes&reach != 0) && !w.isStored(p) {
				if w.isPassing(p.queue()) {
					w.takeAsGlobal(p.index())
					break
				}
				w.reported[p.index()] = true
				w.Conflicts = append(w.Conflicts, Conflict{i, t, p.pending()})
				break
			}
		}
	}
}

// isStored reports whether p holds the data of a store that vmcnt has shown to be done.
func (w *pendingWalk) isStored(p pendingOp) bool {
	return p.queue() == isa.QueueStoreData && w.Truncated == kernel.None &&
		!slices.ContainsFunc(w.state, func(g pendingOp) bool { return g.index() == p.index() && g.queue() == isa.QueueVectorMemory })
}
