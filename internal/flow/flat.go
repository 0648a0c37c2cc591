package flow

// A flat access raises both vmcnt and lgkmcnt, and ends out of order if it turns out
// to be of LDS. The text does not show that. A compiler that knows the address to be
// global waits on vmcnt alone, and counts on the order of the vector memory queue.
// AMD's also counts on its passing through lgkmcnt in order with LDS operations.
//
// So there are two readings. Code.Waits takes every flat access to be global, and
// finds only the conflicts that hold even then. Strict trusts just those whose
// results the code uses with no wait on lgkmcnt: unless the code is wrong, they are global.

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// Strict follows the operations again, with each flat access that may be of LDS out of
// order and needing both counters. It returns ws if the kernel has no flat access.
func (ws *Waits) Strict() *Waits {
	if !ws.HasFlat {
		return ws
	}
	return (&Waits{Limits: ws.Limits, code: ws.code, strict: true, global: ws.global}).solve()
}

// Queues returns the queues that instruction i joins in this reading. The second,
// or both, may be isa.NoQueue.
func (ws *Waits) Queues(i int) [2]isa.Queue {
	queues := ws.Limits.Queues(&ws.code.Kernel.Code[i].Inst)
	switch {
	case queues[0] != isa.QueueFlat:
	case !ws.strict:
		queues[0] = isa.QueueVectorMemory
	case ws.global[i]:
		queues = [2]isa.Queue{isa.QueueVectorMemory}
	}
	return queues
}

// isPassing reports whether a queue holds flat accesses that are taken to be global,
// so that nothing has to wait for them there.
func (ws *Waits) isPassing(q isa.Queue) bool { return q == isa.QueueFlatLDS && !ws.strict }

// orderOf returns the queue whose order an operation of q takes part in.
func (ws *Waits) orderOf(q isa.Queue) isa.Queue {
	if ws.isPassing(q) {
		return isa.QueueLDS
	}
	return q
}

// ReliesOnGlobal reports whether the wait at List[n] proves some operation done only if the
// flat accesses are global, which strict does not take for granted.
func (ws *Waits) ReliesOnGlobal(strict *Waits, n int) bool {
	return ws != strict && slices.ContainsFunc(ws.List[n].Covered, func(p Pending) bool {
		isSettled := p.Age == NotProved || ws.isPassing(p.Queue) && ws.global[int(p.Op)]
		return !isSettled &&
			!slices.ContainsFunc(strict.List[n].Covered, func(q Pending) bool {
				return q.Op == p.Op && q.Queue.Counter() == p.Queue.Counter() && q.Age != NotProved
			})
	})
}

// takeAsGlobal notes that the code uses a flat access's result with no wait on lgkmcnt.
func (ws *Waits) takeAsGlobal(op int) {
	if ws.global == nil {
		ws.global = map[int]bool{}
	}
	ws.global[op] = true
}
