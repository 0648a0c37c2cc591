package lint

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// calleeAllowance bounds the instructions that one search reads in the functions that a kernel calls.
const calleeAllowance = 1 << 16

// calleeAt reports whether an instruction goes to another function, which is nil if its code is missing.
func calleeAt(k *kernel.Kernel, i int) (callee *kernel.Kernel, calls bool) {
	in := &k.Code[i]
	if !in.Op.Has(isa.Call | isa.IndirectJump) {
		return nil, false
	}
	if call := flow.CallAt(k, i); call != nil {
		return call.Callee, true
	}
	return nil, in.Op.Has(isa.Call)
}

// leavesForOtherCode reports whether a block may return, or run off the end of a fragment.
func leavesForOtherCode(k *kernel.Kernel, block *kernel.Block) bool {
	return block.Exits && !k.Code[block.End-1].Op.Has(isa.EndsProgram)
}

// knowsAllInFlight reports whether no other function can leave operations in flight
// in k. In compiled code, one that is missing is taken to keep LLVM's convention, and leave none.
func knowsAllInFlight(k *kernel.Kernel, limits flow.Limits) bool {
	if k.Stage == kernel.Function && !flow.DrainsOnEntry(k) {
		return false
	}
	isCompiled := k.Stage == kernel.Function || k.ABI.Convention != kernel.Unstated
	allowance, seen := calleeAllowance, map[*kernel.Kernel]bool{}
	for queue := []*kernel.Kernel{k}; len(queue) > 0; queue = queue[1:] {
		for _, call := range queue[0].Calls {
			if call.Callee == nil && !isCompiled {
				return false
			} else if call.Callee == nil || seen[call.Callee] {
				continue
			}
			seen[call.Callee], queue = true, append(queue, call.Callee)
			if allowance -= len(call.Callee.Code); allowance < 0 {
				return false
			}
			if !flow.OnlyComputes(call.Callee) && (!flow.DrainsOnEntry(call.Callee) || !drainsOnReturn(call.Callee, limits)) {
				return false
			}
		}
	}
	return true
}

// drainsOnReturn reports whether a function has nothing in flight when it returns,
// if its own callees have not.
func drainsOnReturn(k *kernel.Kernel, limits flow.Limits) bool {
	type counters uint8 // bit c: counter c may be above zero
	step := func(i int, raised counters) counters {
		if _, calls := calleeAt(k, i); calls {
			return 0
		}
		in := &k.Code[i].Inst
		for c, n := range flow.Counts(in) {
			if n == 0 {
				raised &^= 1 << c
			}
		}
		for _, q := range limits.Queues(in) {
			// A store that is done has read its data, and a flat access that only vmcnt ends is global.
			if q != isa.NoQueue && q != isa.QueueStoreData && q != isa.QueueFlatLDS {
				raised |= 1 << q.Counter()
			}
		}
		return raised
	}
	drains := true
	flow.Forward(k, 0, step, func(a, b counters) counters { return a | b }, func(i int, _, after counters) {
		drains = drains && (after == 0 || !k.Code[i].Op.Has(isa.IndirectJump))
	})
	return drains
}
