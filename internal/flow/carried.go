package flow

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Carry is a register that a loop hands from one trip to the next.
type Carry struct {
	Reg      isa.Reg
	Producer int // the last write in a trip that reaches the back edge
	Consumer int // the first read in a trip that can see it
}

// A blockSummary holds the registers that a block reads before it ends their
// values, those that it writes, and those whose values it ends.
type blockSummary struct{ readFirst, written, ended isa.Regs }

type carryWalk struct {
	*Code
	live      *Liveness
	summaries []blockSummary
	alive     []isa.Regs // by block: the values that pass between it and the header
	consumer  [isa.NumAllRegs]int
	work      []int
}

// Carried returns the carried registers of each loop, in the order of
// Kernel.Loops and then of the registers. EXEC is one where trips change it.
func (c *Code) Carried() [][]Carry {
	k := c.Kernel
	if len(k.Loops) == 0 {
		return nil
	}
	w := &carryWalk{Code: c, live: c.Liveness(), summaries: make([]blockSummary, len(k.Blocks)), alive: make([]isa.Regs, len(k.Blocks))}
	for b := range k.Blocks {
		if k.Blocks[b].Loop != kernel.None {
			w.summarise(b)
		}
	}
	carried := make([][]Carry, len(k.Loops))
	for l := range k.Loops {
		carried[l] = w.producers(l, w.consumers(l))
	}
	return carried
}

func (w *carryWalk) summarise(b int) {
	s, block := &w.summaries[b], &w.Kernel.Blocks[b]
	for i := block.First; i < block.End; i++ {
		for _, t := range w.Touches(i) {
			switch r := t.Reg(); {
			case t.Role().Writes():
				s.written.Add(r, 1)
				if w.live.ends(site(i<<roleBits|int(t.Role())), r) {
					s.ended.Add(r, 1)
				}
			case !s.ended.Has(r):
				s.readFirst.Add(r, 1)
			}
		}
	}
}

// consumers returns the registers that a loop writes and whose values at its
// header it reads, and notes the first reader of each.
func (w *carryWalk) consumers(l int) isa.Regs {
	k, loop := w.Kernel, &w.Kernel.Loops[l]
	var wanted, found isa.Regs
	for _, b := range loop.Blocks {
		wanted.Include(&w.summaries[b].written)
		w.alive[b] = isa.Regs{}
	}
	needed := w.live.neededByActive(loop.Header)
	wanted = *intersect(&wanted, &needed, &found)
	w.alive[loop.Header] = wanted
	for _, b := range loop.Blocks {
		alive, block := w.alive[b], &k.Blocks[b]
		for r := range intersect(&alive, &w.summaries[b].readFirst, &found).All() {
			found.Add(r, 1)
			sites := w.sitesIn(r, block.First, block.End)
			w.consumer[r] = sites[slices.IndexFunc(sites, func(s site) bool { return !s.role().Writes() })].index()
		}
		alive.Exclude(&w.summaries[b].ended)
		for _, to := range block.Succs() {
			if to != kernel.None && k.InLoop(to, l) {
				w.alive[to].Include(&alive)
			}
		}
	}
	return found
}

// producers finds the last write of each wanted register before a back edge.
func (w *carryWalk) producers(l int, wanted isa.Regs) []Carry {
	k, loop := w.Kernel, &w.Kernel.Loops[l]
	var carries []Carry
	var found isa.Regs
	w.reachBackEdge(l, &wanted)
	for _, b := range slices.Backward(loop.Blocks) {
		block := &k.Blocks[b]
		for r := range intersect(&w.alive[b], &w.summaries[b].written, &found).All() {
			found.Add(r, 1)
			for _, s := range slices.Backward(w.sitesIn(r, block.First, block.End)) {
				if s.role().Writes() {
					carries = append(carries, Carry{r, s.index(), w.consumer[r]})
					break
				}
			}
		}
	}
	slices.SortFunc(carries, func(a, b Carry) int { return cmp.Compare(a.Reg, b.Reg) })
	return carries
}

// reachBackEdge sets alive to the wanted registers whose values can go from each
// block's exit to a back edge of the loop.
func (w *carryWalk) reachBackEdge(l int, wanted *isa.Regs) {
	k, loop := w.Kernel, &w.Kernel.Loops[l]
	for _, b := range loop.Blocks {
		w.alive[b] = isa.Regs{}
	}
	w.work = append(w.work[:0], loop.Header)
	for next := 0; next < len(w.work); next++ {
		b, alive := w.work[next], *wanted
		if next > 0 {
			alive = w.alive[b]
			alive.Exclude(&w.summaries[b].ended)
		}
		for _, pred := range k.Blocks[b].Preds {
			if before := w.alive[pred]; k.InLoop(pred, l) {
				if w.alive[pred].Include(&alive); w.alive[pred] != before && pred != loop.Header {
					w.work = append(w.work, pred)
				}
			}
		}
	}
}

// intersect returns the registers in both a and b, less those of except.
func intersect(a, b, except *isa.Regs) *isa.Regs {
	var both isa.Regs
	for i := range both {
		both[i] = a[i] & b[i] &^ except[i]
	}
	return &both
}
