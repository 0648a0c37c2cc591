package flow

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// maxNeedBlocks is how many blocks past a wait are searched along the edges.
const maxNeedBlocks = 32

// FirstNeed returns the first instruction after a wait that needs one of the
// operations that it covers: the first to touch a result, or on expcnt to
// overwrite a source. It takes the nearest blocks first, and past 32 of them the
// order of the code. It returns kernel.None if there is none, as for a store on vmcnt.
func (ws *Waits) FirstNeed(wait int, p Pending) int {
	k := ws.code.Kernel
	var guard isa.Regs
	Guard(&k.Code[p.Op].Inst, p.Queue, &guard)
	if guard == (isa.Regs{}) {
		return kernel.None
	}
	home := k.BlockAt(wait)
	if need := ws.needIn(&guard, p.Queue, wait+1, k.Blocks[home].End); need != kernel.None {
		return need
	}
	var room [maxNeedBlocks + 2]int
	queue := room[:0]
	for b, next := home, 0; len(queue) < maxNeedBlocks; next++ {
		for _, to := range k.Blocks[b].Succs() {
			if to != kernel.None && !slices.Contains(queue, to) {
				queue = append(queue, to)
			}
		}
		if next == len(queue) {
			return kernel.None
		}
		b = queue[next]
		if need := ws.needIn(&guard, p.Queue, k.Blocks[b].First, k.Blocks[b].End); need != kernel.None {
			return need
		}
	}
	return ws.needIn(&guard, p.Queue, wait+1, len(k.Code))
}

// needIn returns the first instruction of Code[first:end] that needs the guarded registers.
func (ws *Waits) needIn(guard *isa.Regs, q isa.Queue, first, end int) int {
	// Most needs follow their wait closely, and are found without the index.
	const near = 8
	c := ws.code
	for limit := min(first+near, end); first < limit; first++ {
		for _, t := range c.Touches(first) {
			if guard.Has(t.Reg()) && (t.Role().Writes() || q.Counter() != isa.ExpCnt) {
				return first
			}
		}
	}
	need := kernel.None
	if first == end {
		return need
	}
	for r := range guard.All() {
		sites := between(c.sitesOf(r, q.Counter() == isa.ExpCnt), first, end)
		if len(sites) > 0 {
			need, end = sites[0].index(), sites[0].index()
		}
	}
	return need
}
