package emu

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A handler is the semantics of an opcode.
type handler func(w *wave, in *op)

// A table gives opcodes their semantics. Its keys are the names that isa.MustOp
// takes, which stand for one meaning however a generation spells it.
type table map[string]handler

// An op is an instruction that is ready to run.
type op struct {
	*kernel.Instruction
	run        handler
	executions int64
	vector     bool // s_setvskip skips it
	// reshapes is set if a source is not a whole register of the lane's own.
	reshapes bool
	// constants holds the 16-bit kind of each source that takes an inline float as one.
	constants [4]kind
	// signs are the bits on which abs and neg act: a half's sign, and else the top
	// bit, even of an integer.
	signs        [3]uint32
	from         [3]part
	to           part
	shuffle      *shuffle // of DPP
	scalarOffset int32    // the constant of a scalar access, in bytes
	matrix       *matrixOp
	conversion   *conversionOp
}

// A function is a kernel or function that a run has entered.
type function struct {
	*kernel.Kernel
	ops []op
}

// enter returns k, ready to run.
func (r *run) enter(k *kernel.Kernel) *function {
	if fn := r.functions[k]; fn != nil {
		return fn
	}
	fn := &function{Kernel: k, ops: make([]op, len(k.Code))}
	for i := range k.Code {
		in := &k.Code[i]
		fn.ops[i] = r.prepare(in)
		if isVector(&in.Dst) {
			r.writesUpTo(int(in.Dst.Reg-isa.V0) + max(int(in.Dst.Count), len(r.result)))
		}
	}
	r.functions[k] = fn
	return fn
}

func (r *run) prepare(in *kernel.Instruction) op {
	o := op{Instruction: in, run: r.handlerOf(&in.Inst), vector: in.Enc.IsVector()}
	if in.Space() == isa.SpaceScalar {
		o.scalarOffset = in.Memory().Offset
	}
	if in.Enc.IsVALU() {
		o.prepareOperands(&r.rules)
	}
	if m, ok := in.Matrix(); ok {
		o.matrix = r.prepareMatrix(m)
	} else if c, ok := in.Conversion(); ok {
		o.prepareConversion(c, &r.rules)
	}
	return o
}

// writesUpTo notes that waves may change this many VGPRs. Only those need
// clearing when a wave's storage is used again.
func (r *run) writesUpTo(vgprs int) { r.vgprs = min(max(r.vgprs, vgprs), r.rules.vectorRegisters) }

func (r *run) handlerOf(in *isa.Inst) handler {
	if in.Has(isa.Clamp) && r.rules.integerClamp && saturatedSemantics()[in.Op] != nil {
		return saturatedSemantics()[in.Op]
	}
	if h := r.semantics[in.Op]; h != nil {
		return h
	}
	return unsupported
}

func unsupported(w *wave, in *op) { w.fail(Unsupported, noLane, "%s is not simulated", in.Mnemonic()) }

// addressOf returns the address at which the instructions before an index end.
func (fn *function) addressOf(index int) uint64 {
	if index == 0 {
		return fn.Address
	}
	last := &fn.Code[index-1]
	return fn.Address + uint64(last.Offset) + uint64(last.Size())
}

// A location is an instruction of a function.
type location struct {
	fn    *function
	index int
}

// locate returns the instruction at an address. A subroutine lies within its host's
// addresses and may share code with it, so the function that starts nearest wins.
func (r *run) locate(address uint64) (location, bool) {
	candidates := r.byAddress[:sort.Search(len(r.byAddress), func(i int) bool { return r.byAddress[i].Address > address })]
	var afterGap location
	for _, k := range slices.Backward(candidates) {
		index, found := indexAt(k, address)
		if found {
			return location{r.enter(k), index}, true
		}
		// Offsets have gaps where the loader took out a mark.
		inGap := index < len(k.Code) && (index == 0 || uint64(k.Code[index-1].Offset)+uint64(k.Code[index-1].Size()) <= address-k.Address)
		if inGap && (afterGap.fn == nil || k.Address+uint64(k.Code[index].Offset) < afterGap.address()) {
			afterGap = location{r.enter(k), index}
		}
	}
	return afterGap, afterGap.fn != nil
}

func (l location) address() uint64 { return l.fn.Address + uint64(l.fn.Code[l.index].Offset) }

func indexAt(k *kernel.Kernel, address uint64) (int, bool) {
	return slices.BinarySearchFunc(k.Code, address, func(in kernel.Instruction, address uint64) int {
		return cmp.Compare(k.Address+uint64(in.Offset), address)
	})
}

// coverage counts the instructions of the entry and of all that it calls.
func (r *run) coverage(entry *kernel.Kernel) (reached, total int) {
	total = -r.start.pc
	seen := map[*kernel.Kernel]bool{entry: true}
	for k := range r.functions {
		seen[k] = true
	}
	for todo := slices.Collect(maps.Keys(seen)); len(todo) > 0; todo = todo[1:] {
		total += len(todo[0].Code)
		for _, call := range todo[0].Calls {
			if call.Callee != nil && !seen[call.Callee] {
				seen[call.Callee] = true
				todo = append(todo, call.Callee)
			}
		}
	}
	for _, fn := range r.functions {
		for i := range fn.ops {
			reached += int(min(fn.ops[i].executions, 1))
		}
	}
	return reached, total
}
