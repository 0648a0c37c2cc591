package flow

import (
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// LLVM's calling convention passes arguments, results and the stack in the
// registers below these, and a callee may change them.
const (
	argumentVGPRs = 32
	argumentSGPRs = 34
)

// hiddenOperands supplies the registers that an instruction may touch without
// naming them: by relative addressing, in a callee, or as a function's results.
type hiddenOperands struct {
	code             *Code
	endSGPR, endVGPR isa.Reg // past the highest that the kernel names or declares
	callees          map[*kernel.Kernel]*footprint
	unread           isa.RegSet // written, and not read since, in Code[:scanned]
	scanned          int
}

// A footprint is what a call may read and write.
type footprint struct{ reads, writes isa.RegSet }

func newHiddenOperands(c *Code) *hiddenOperands {
	k := c.Kernel
	h := &hiddenOperands{code: c, callees: map[*kernel.Kernel]*footprint{}}
	h.endVGPR = isa.V0 + isa.Reg(min(max(k.Declared.VGPRs, 0), isa.NumVGPRs))
	var e isa.Effects
	var named isa.RegSet
	for i := range k.Code {
		k.Code[i].Effects(&e)
		named.Include(&e.Reads)
		named.Include(&e.Writes)
	}
	for r := range named.All() {
		if r.IsSGPR() {
			h.endSGPR = r + 1
		} else if r.IsVGPR() {
			h.endVGPR = max(h.endVGPR, r+1)
		}
	}
	return h
}

// add widens the effects of instruction i. Instructions come in code order.
func (h *hiddenOperands) add(i int, e *isa.Effects, mayWrite *isa.RegSet) {
	in := &h.code.Kernel.Code[i]
	if in.Op.Has(isa.RelativeSrc) {
		h.addFrom(&e.MayRead, in.Src[0].Reg)
	}
	if in.Op.Has(isa.RelativeDst) {
		e.Writes = isa.RegSet{}
		h.addFrom(mayWrite, in.Dst.Reg)
	}
	call := CallAt(h.code.Kernel, i)
	switch {
	case call != nil || in.Op.Has(isa.Call):
		f := h.footprintOf(call)
		e.MayRead, *mayWrite = f.reads, f.writes
		mayWrite.Exclude(&e.Writes)
	case in.Op.Has(isa.IndirectJump):
		e.MayRead = h.results(i)
	}
	e.MayRead.Exclude(&e.Reads)
}

// addFrom adds a register and all those of its kind above it.
func (h *hiddenOperands) addFrom(set *isa.RegSet, base isa.Reg) {
	end := h.endSGPR
	if base.IsVGPR() {
		end = h.endVGPR
	}
	set.Add(base, max(int(end)-int(base), 1))
}

// results guesses what a return hands back: no listing says, so it is whatever
// the code above wrote and did not read, and v0 in any case.
func (h *hiddenOperands) results(at int) isa.RegSet {
	for ; h.scanned < at; h.scanned++ {
		for _, t := range h.code.Touches(h.scanned) {
			r := t.Reg()
			if t.Role() == Read {
				h.unread[r>>6] &^= 1 << (r & 63)
			} else if t.Role() == Write && (r.IsVGPR() || r.IsSGPR()) {
				h.unread.Add(r, 1)
			}
		}
	}
	results := h.unread
	results.Add(isa.V0, 1)
	return results
}

// footprintOf looks one level deep: a callee's own calls follow the convention.
func (h *hiddenOperands) footprintOf(call *kernel.Call) *footprint {
	var callee *kernel.Kernel
	if call != nil {
		callee = call.Callee
	}
	f := h.callees[callee]
	if f != nil {
		return f
	}
	f = new(footprint)
	h.callees[callee] = f
	if callee == nil || len(callee.Calls) > 0 || len(callee.Code) > maxCalleeScan {
		f.reads.Add(0, min(argumentSGPRs, int(h.endSGPR)))
		f.reads.Add(isa.V0, min(argumentVGPRs, int(h.endVGPR-isa.V0)))
		f.writes = f.reads
		f.writes.Add(isa.VCCLo, 2)
		f.writes.Add(isa.SCC, 1)
	}
	if callee != nil {
		f.scan(callee)
	}
	// A callee hands back the mask that it was given.
	var exec isa.RegSet
	exec.Add(isa.ExecLo, 2)
	f.writes.Exclude(&exec)
	return f
}

// maxCalleeScan bounds the work for each caller of a long function.
const maxCalleeScan = 4096

// scan adds what a callee writes, and what it reads before its first block has replaced it.
func (f *footprint) scan(callee *kernel.Kernel) {
	var e isa.Effects
	var replaced isa.RegSet
	straight := true
	for i := range min(len(callee.Code), maxCalleeScan) {
		in := &callee.Code[i]
		in.Effects(&e)
		e.Reads.Include(&e.MayRead)
		e.Reads.Exclude(&replaced)
		f.reads.Include(&e.Reads)
		f.writes.Include(&e.Writes)
		straight = straight && !in.Op.Has(isa.Branch) && !e.Writes.Has(isa.ExecLo)
		if straight && !e.Partial {
			replaced.Include(&e.Writes)
		}
	}
}

// CallAt returns the call at an index in a kernel's code, or nil.
func CallAt(k *kernel.Kernel, index int) *kernel.Call {
	i := sort.Search(len(k.Calls), func(i int) bool { return k.Calls[i].Index >= index })
	if i == len(k.Calls) || k.Calls[i].Index != index {
		return nil
	}
	return &k.Calls[i]
}
