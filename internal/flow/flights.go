package flow

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A flightWalk takes the operations in flight through a block.
type flightWalk struct {
	*Waits
	state   []flight // by key
	guarded isa.RegSet
	// The fields below are for the last pass only.
	record   bool
	covered  []Pending
	reported []bool // by operation
}

// run takes the state from the entry of a block to its exit.
func (w *flightWalk) run(b int) {
	w.state = append(w.state[:0], w.entries[b]...)
	w.regroup()
	w.advance(b, w.code.Kernel.Blocks[b].First, w.code.Kernel.Blocks[b].End)
}

// advance takes the state across Code[first:end], which is in block b.
func (w *flightWalk) advance(b, first, end int) {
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
		queues := w.Limits.Queues(in)
		if w.record && len(w.state) > 0 {
			w.check(i, queues[0])
		}
		for _, q := range queues {
			if q != NoQueue {
				w.issue(i, q)
			}
		}
		if m := c.masks.moves[i]; m.kind != stay {
			for j := range w.state {
				w.state[j].lanes = m.apply(w.state[j].lanes)
			}
		}
		if in.Op.Has(isa.Call) {
			w.call(CallAt(k, i))
		}
	}
}

// regroup recomputes guarded, which may otherwise hold too much.
func (w *flightWalk) regroup() {
	if !w.record {
		return
	}
	w.guarded = isa.RegSet{}
	for _, f := range w.state {
		if f.guards {
			Guard(&w.code.Kernel.Code[f.op].Inst, f.queue, &w.guarded)
		}
	}
}

func (w *flightWalk) issue(i int, q Queue) {
	var guard isa.RegSet
	Guard(&w.code.Kernel.Code[i].Inst, q, &guard)
	w.guarded.Include(&guard)
	issued := flight{op: int32(i), ages: 1, lanes: w.code.reach(i), queue: q, guards: guard != isa.RegSet{}}
	possible := w.possibleAges(q)
	kept, at := w.state[:0], 0
	for _, f := range w.state {
		if f.queue == q && q != ScalarLoads {
			f.ages = f.ages << 1 & possible
		}
		switch {
		case f.ages == 0:
		case f.key() == issued.key():
			issued.ages, issued.lanes = issued.ages|f.ages, issued.lanes|f.lanes
			if q == ScalarLoads { // these have no order; any number of trips may be in flight
				issued.ages = possible
			}
		default:
			kept = append(kept, f)
			if f.key() < issued.key() {
				at = len(kept)
			}
		}
	}
	w.state = w.bounded(slices.Insert(kept, at, issued), i)
}

func (w *flightWalk) possibleAges(q Queue) uint32 {
	return 1<<min(max(w.Limits.Of(q.Counter()), 1), 31) - 1
}

func (w *flightWalk) call(call *kernel.Call) {
	if call == nil || call.Callee == nil || DrainsOnEntry(call.Callee) {
		w.state = w.state[:0]
		return
	}
	// The callee may add to any queue and wait for anything, so the operations
	// stay on the lists but raise no alarm.
	for i := range w.state {
		f := &w.state[i]
		f.ages, f.guards = w.possibleAges(f.queue), false
	}
}

func (w *flightWalk) wait(i int) {
	counts := Counts(&w.code.Kernel.Code[i].Inst)
	first := len(w.covered)
	var mixed [isa.NumCounters]bool
	if w.record {
		mixed = w.mixedCounters(counts)
	}
	kept := w.state[:0]
	for _, f := range w.state {
		n := counts[f.queue.Counter()]
		if n != isa.NoWait {
			var ended uint32
			if n == 0 || f.queue != ScalarLoads {
				ended = f.ages >> n << n
			}
			if w.record && ended != 0 {
				w.covered = append(w.covered, Pending{f.op, f.queue, int8(bits.TrailingZeros32(ended))})
			} else if mixed[f.queue.Counter()] {
				w.covered = append(w.covered, Pending{f.op, f.queue, NotProved})
			}
			f.ages &^= ended
		}
		if f.ages != 0 {
			kept = append(kept, f)
		}
	}
	w.state = kept
	if w.record {
		w.List = append(w.List, Wait{i, w.covered[first:]})
		w.regroup()
	}
}

// mixedCounters finds the counters that may be above their counts and whose
// operations end in no fixed order, so that the wait may be for any of them.
func (w *flightWalk) mixedCounters(counts [isa.NumCounters]int) (mixed [isa.NumCounters]bool) {
	if counts[isa.ExpCnt] <= 0 && counts[isa.LGKMCnt] <= 0 {
		return mixed
	}
	var longest [NumQueues]int
	for _, f := range w.state {
		if f.queue != ScalarLoads {
			longest[f.queue] = max(longest[f.queue], bits.Len32(f.ages))
		} else { // a wide load counts twice
			longest[f.queue] += bits.Len32(f.ages) * min(int(w.code.Kernel.Code[f.op].Dst.Count), 2)
		}
	}
	var total, queues [isa.NumCounters]int
	for q, n := range longest {
		total[Queue(q).Counter()] += n
		queues[Queue(q).Counter()] += min(n, 1)
	}
	for c, n := range counts {
		unordered := queues[c] > 1 || isa.Counter(c) == isa.LGKMCnt && longest[ScalarLoads] > 0
		mixed[c] = unordered && n != isa.NoWait && total[c] > n
	}
	return mixed
}

// check records the conflicts of instruction i, whose first queue is own.
func (w *flightWalk) check(i int, own Queue) {
	touches := w.code.Touches(i)
	if !slices.ContainsFunc(touches, func(t Touch) bool { return w.guarded.Has(t.Reg()) }) {
		return
	}
	reach := w.code.reach(i)
	for _, f := range w.state {
		if !f.guards || w.reported[f.op] {
			continue
		}
		var guard isa.RegSet
		Guard(&w.code.Kernel.Code[f.op].Inst, f.queue, &guard)
		for _, t := range touches {
			r := t.Reg()
			if guard.Has(r) && t.Role().Certain() && Clashes(f.queue, t.Role(), own) && (!r.IsVGPR() || f.lanes&reach != 0) && !w.isStored(f) {
				w.reported[f.op] = true
				w.Conflicts = append(w.Conflicts, Conflict{i, t, f.pending()})
				break
			}
		}
	}
}

// isStored reports whether f guards the data of a store that vmcnt has shown to be done.
func (w *flightWalk) isStored(f flight) bool {
	return f.queue == StoreData && w.Truncated == kernel.None &&
		!slices.ContainsFunc(w.state, func(g flight) bool { return g.op == f.op && g.queue == VectorMemory })
}
