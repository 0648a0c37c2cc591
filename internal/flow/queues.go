package flow

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Counts returns the fields of an s_waitcnt by counter; isa.NoWait is no wait.
func Counts(in *isa.Inst) [isa.NumCounters]int {
	w := in.Waits()
	return [isa.NumCounters]int{w.VM, w.Exp, w.LGKM}
}

// Limits describe a machine's counters.
type Limits struct {
	// VM, Exp and LGKM are the counters when full. A full counter holds back the
	// next operation, so one is done once that many have followed it in its queue.
	VM, Exp, LGKM  int
	StoresRaiseExp bool // vector stores and atomics count on expcnt until their data is read
}

// Of returns a counter's limit.
func (l Limits) Of(c isa.Counter) int { return [isa.NumCounters]int{l.VM, l.Exp, l.LGKM}[c] }

// A Queue is a kind of operation on one counter. The operations of a queue end
// in the order of their issue, but for those of ScalarLoads; those of different
// queues overtake each other.
type Queue uint8

// The queues, grouped by counter.
const (
	NoQueue Queue = iota
	VectorMemory

	StoreData
	GDSData
	ColourExports
	PositionExports
	ParameterExports

	LDS
	GDS
	Messages
	ScalarLoads
	NumQueues
)

// Counter returns the counter that a queue raises.
func (q Queue) Counter() isa.Counter {
	switch {
	case q >= LDS:
		return isa.LGKMCnt
	case q >= StoreData:
		return isa.ExpCnt
	}
	return isa.VMCnt
}

// The first export targets of their kinds.
const (
	positionTarget  = 12
	parameterTarget = 32
)

// Queues returns the queues that an instruction joins. The second, or both, may be NoQueue.
func (l Limits) Queues(in *isa.Inst) [2]Queue {
	switch {
	case in.Enc == isa.SOPP && in.Op.Has(isa.Message):
		return [2]Queue{Messages}
	case in.Enc != isa.SMRD && (in.Enc < isa.DS || in.Op.Has(isa.Invalidate)):
		return [2]Queue{}
	case in.Enc == isa.SMRD:
		return [2]Queue{ScalarLoads}
	case in.Enc == isa.DS && (in.Has(isa.GDS) || in.Op.Class() == isa.ClassGDS):
		return [2]Queue{GDS, GDSData}
	case in.Enc == isa.DS:
		return [2]Queue{LDS}
	case in.Enc == isa.EXP && in.Imm >= parameterTarget:
		return [2]Queue{ParameterExports}
	case in.Enc == isa.EXP && in.Imm >= positionTarget:
		return [2]Queue{PositionExports}
	case in.Enc == isa.EXP:
		return [2]Queue{ColourExports}
	case l.StoresRaiseExp && in.Op.Has(isa.Store|isa.Atomic):
		return [2]Queue{VectorMemory, StoreData}
	}
	return [2]Queue{VectorMemory}
}

// Guard adds to a set the registers that an operation holds while it is in a
// queue. On expcnt these are sources that it has yet to read, and which must not
// be written. On the other counters they are its results, which must not be touched.
func Guard(op *isa.Inst, q Queue, set *isa.RegSet) {
	add := func(o *isa.Operand) {
		if o.Kind == isa.Register {
			set.Add(o.Reg, int(o.Count))
		}
	}
	switch q {
	case StoreData:
		add(&op.Src[1])
	case GDSData:
		add(&op.Src[1])
		add(&op.Src[2])
	case ColourExports, PositionExports, ParameterExports:
		for i := range op.Src {
			add(&op.Src[i])
		}
		set.Add(isa.ExecLo, 2)
	default:
		add(&op.Dst)
	}
}

// Clashes reports whether a touch of a guarded register has to wait. Sources may
// be read, and a load may overwrite the result of an earlier one in its own
// ordered queue. The toucher's first queue is own.
func Clashes(guarding Queue, role Role, own Queue) bool {
	if guarding.Counter() == isa.ExpCnt {
		return role.Writes()
	}
	return !role.Writes() || guarding != own || guarding == ScalarLoads
}

// DrainsOnEntry reports whether a function starts by waiting for everything, as
// LLVM's do. They also return with no result in flight.
func DrainsOnEntry(k *kernel.Kernel) bool {
	return len(k.Code) > 0 && k.Code[0].Waits() == isa.Waits{}
}
