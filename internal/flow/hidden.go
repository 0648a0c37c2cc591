package flow

import (
	"sort"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// hiddenOperands supplies the registers that an instruction may touch without
// naming them: by relative addressing, in a callee, or as a function's results.
type hiddenOperands struct {
	code *Code
	registerEnds
	callees map[*kernel.Kernel]*footprint
	unread  isa.Regs // written, and not read since, in Code[:scanned]
	scanned int
}

// A footprint is what a call may read and write.
type footprint struct {
	reads, writes isa.Regs
	onlyComputes  bool
	anyLane       isa.Regs // the vector registers that it may touch in lanes that are asleep at the call
}

// registerEnds are past the highest registers that some code names or declares.
type registerEnds struct{ endSGPR, endVGPR, endAGPR isa.Reg }

func newHiddenOperands(c *Code) *hiddenOperands {
	h := &hiddenOperands{code: c, callees: map[*kernel.Kernel]*footprint{}}
	h.cover(c.Kernel)
	return h
}

// cover raises the ends to take in the registers of k.
func (ends *registerEnds) cover(k *kernel.Kernel) {
	ends.endVGPR = max(ends.endVGPR, isa.V0+isa.Reg(min(max(k.Declared.VGPRs, 0), isa.NumVGPRs)))
	var uses isa.Uses
	var named isa.Regs
	for i := range k.Code {
		k.Code[i].Uses(&uses)
		named.Include(&uses.Reads)
		named.Include(&uses.Writes)
	}
	for r := range named.All() {
		if end := ends.of(r); k.Arch.IsSGPR(r) || r.IsVector() {
			*end = max(*end, r+1)
		}
	}
}

// of returns the end of the file that r is in.
func (ends *registerEnds) of(r isa.Reg) *isa.Reg {
	switch {
	case r.IsAGPR():
		return &ends.endAGPR
	case r.IsVGPR():
		return &ends.endVGPR
	}
	return &ends.endSGPR
}

// add widens the uses of instruction i. Instructions come in code order.
func (h *hiddenOperands) add(i int, uses *isa.Uses, mayWrite *isa.Regs) {
	in := &h.code.Kernel.Code[i]
	if x, indexed := h.code.indexing[i]; indexed {
		h.indexedUses(&in.Inst, x, uses, mayWrite)
	}
	call := CallAt(h.code.Kernel, i)
	switch {
	case call != nil || in.Op.Has(isa.Call):
		f := h.footprintOf(call)
		uses.MayRead, *mayWrite = f.reads, f.writes
		mayWrite.Exclude(&uses.Writes)
		h.code.calls[i] = f
	case in.Op.Has(isa.IndirectJump):
		uses.MayRead = h.results(i)
	}
	uses.MayRead.Exclude(&uses.Reads)
}

// results guesses what a return hands back: no listing says, so it is whatever
// the code above wrote and did not read, and v0 in any case.
func (h *hiddenOperands) results(at int) isa.Regs {
	for ; h.scanned < at; h.scanned++ {
		for _, t := range h.code.Touches(h.scanned) {
			r := t.Reg()
			if t.Role() == Read {
				h.unread[r>>6] &^= 1 << (r & 63)
			} else if t.Role() == Write && (r.IsVGPR() || h.code.Kernel.Arch.IsSGPR(r)) {
				h.unread.Add(r, 1)
			}
		}
	}
	results := h.unread
	results.Add(isa.V0, 1)
	return results
}

// footprintOf reads a callee and all that it calls. Code that is missing, or past
// the budget, is taken to follow the convention.
func (h *hiddenOperands) footprintOf(call *kernel.Call) *footprint {
	var callee *kernel.Kernel
	if call != nil {
		callee = call.Callee
	}
	f := h.callees[callee]
	if f != nil {
		return f
	}
	f = &footprint{onlyComputes: callee != nil && OnlyComputes(callee)}
	h.callees[callee] = f
	budget, whole := maxCalleeScan, true
	seen := map[*kernel.Kernel]bool{callee: true}
	for queue := []*kernel.Kernel{callee}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if next == nil {
			whole = false
			continue
		}
		f.scan(next, budget, h.registerEnds)
		if budget -= len(next.Code); budget < 0 {
			whole = false
			break
		}
		for _, inner := range next.Calls {
			if !seen[inner.Callee] {
				seen[inner.Callee], queue = true, append(queue, inner.Callee)
			}
		}
	}
	if !whole {
		var passed isa.Regs
		passed.Add(0, min(callconv.ArgumentSGPRs, int(h.endSGPR)))
		passed.Add(isa.V0, min(callconv.ArgumentVGPRs, int(h.endVGPR-isa.V0)))
		f.reads.Include(&passed)
		f.writes.Include(&passed)
		f.writes.Add(isa.VCCLo, 2)
		f.writes.Add(isa.SCC, 1)
		if flatScratch, ok := h.code.Kernel.Arch.FlatScratch(); ok {
			f.reads.Add(flatScratch, 2)
		}
	}
	// A callee hands back the mask that it was given.
	var exec isa.Regs
	exec.Add(isa.ExecLo, 2)
	f.writes.Exclude(&exec)
	return f
}

// maxCalleeScan bounds the work for each function that a kernel calls.
const maxCalleeScan = 1 << 14

// scan adds what the first instructions of a callee write, and what they read
// before its first block has replaced it.
func (f *footprint) scan(callee *kernel.Kernel, instructions int, ends registerEnds) {
	var uses isa.Uses
	var replaced isa.Regs
	var m0 m0State // only whether index mode is on, in the order of the code
	straight, allAwake, covered := true, false, false
	for i := range min(len(callee.Code), instructions) {
		in := &callee.Code[i].Inst
		in.Uses(&uses)
		if in.Op.Has(isa.Relative|isa.StartsIndexing) && !covered {
			ends.cover(callee)
			covered = true
		}
		m0.mayBeOn = in.Op.Has(isa.StartsIndexing) || m0.mayBeOn && !in.Op.Has(isa.EndsIndexing)
		if x := m0.indexing(in); x.operands != 0 {
			ends.indexedUses(in, x, &uses, &f.writes)
		}
		uses.Reads.Include(&uses.MayRead)
		if allAwake || in.Op.Has(isa.LaneSelect) {
			for word := isa.V0 / 64; word < isa.NumAllRegs/64; word++ {
				f.anyLane[word] |= uses.Reads[word] | uses.Writes[word]
				f.reads[word] |= uses.Reads[word]
			}
		}
		uses.Reads.Exclude(&replaced)
		f.reads.Include(&uses.Reads)
		f.writes.Include(&uses.Writes)
		if uses.Writes.Has(isa.ExecLo) {
			// A function wakes other lanes with a constant mask, to save a whole VGPR.
			_, allAwake = in.Constant(0)
			straight = false
		}
		if straight = straight && !in.Op.Has(isa.Branch); straight && !uses.Partial {
			replaced.Include(&uses.Writes)
		}
	}
}

// callsComputation reports whether instruction i calls a function that OnlyComputes.
func (c *Code) callsComputation(i int) bool { return c.calls[i] != nil && c.calls[i].onlyComputes }

// CallAt returns the call at an index in a kernel's code, or nil.
func CallAt(k *kernel.Kernel, index int) *kernel.Call {
	i := sort.Search(len(k.Calls), func(i int) bool { return k.Calls[i].Index >= index })
	if i == len(k.Calls) || k.Calls[i].Index != index {
		return nil
	}
	return &k.Calls[i]
}
