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

// Queues returns the queues that an instruction joins on this machine. The
// second, or both, may be isa.NoQueue.
func (l Limits) Queues(in *isa.Inst) [2]isa.Queue {
	queues := in.Queues()
	if queues[1] == isa.QueueStoreData && !l.StoresRaiseExp {
		queues[1] = isa.NoQueue
	}
	return queues
}

// Guard adds to a set the registers that an operation holds while it is in a
// queue. On expcnt these are sources that it has yet to read, and which must not
// be written. On the other counters they are its results, which must not be touched.
func Guard(op *isa.Inst, q isa.Queue, set *isa.Regs) {
	add := func(o *isa.Operand) {
		if o.Kind == isa.Register {
			set.Add(o.Reg, int(o.Count))
		}
	}
	if q.Counter() != isa.ExpCnt {
		add(&op.Dst)
		return
	}
	if op.Op.Has(isa.CrossLane) { // a swizzle or a permute stores nothing
		return
	}
	access := op.Memory()
	for i := range access.Data {
		add(&access.Data[i])
	}
	if access.Space == isa.SpaceGDS {
		add(&access.Address)
	}
	if access.Space == isa.SpaceExport || access.Space == isa.SpaceGDS {
		set.Add(isa.ExecLo, 2)
	}
}

// Clashes reports whether a touch of a guarded register has to wait. Sources may
// be read, and a load may overwrite the result of an earlier one in its own
// ordered queue. The toucher's first queue is own.
func Clashes(guarding isa.Queue, role Role, own isa.Queue) bool {
	if guarding.Counter() == isa.ExpCnt {
		return role.Writes()
	}
	if role == PassOn {
		return false // the write that goes with it decides
	}
	return !role.Writes() || guarding != own || !guarding.InOrder()
}

// DrainsOnEntry reports whether a function starts by waiting for everything, as
// LLVM's do. They also return with no result in flight.
func DrainsOnEntry(k *kernel.Kernel) bool {
	return len(k.Code) > 0 && k.Code[0].Waits() == isa.Waits{}
}

// OnlyComputes reports whether a function leaves the counters alone, and names all
// that it touches. What is in flight at a call of it is still so after the return.
func OnlyComputes(k *kernel.Kernel) bool {
	for i := range k.Code {
		if in := &k.Code[i]; in.Op.Has(isa.Wait|isa.Relative|isa.StartsIndexing) || in.Queues()[0] != isa.NoQueue {
			return false
		}
	}
	return len(k.Calls) == 0 && len(k.Code) <= maxCalleeScan
}
