package analysis

// Compilers let one lane do an atomic for its wave. Where data decides which lanes run, the
// evaluation of EXEC cannot say which one that is, but the idiom shows that there is only one.

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// electionReach is how far back each step of the idiom is sought. A mask is often made once for many atomics.
const electionReach = 2000

// ofElectedLane gives an access with one lane if it is such an atomic, and else as it is.
func ofElectedLane(k *kernel.Kernel, found *lanes.Access) *lanes.Access {
	if found.Assumed&lanes.AssumedActive == 0 || !k.Code[found.Inst].Op.Has(isa.Atomic) || !isElected(k, found.Inst) {
		return found
	}
	one := *found
	one.Active, one.Mix = found.Active&-found.Active, nil
	return &one
}

func isElected(k *kernel.Kernel, index int) bool {
	// madeBy moves on to the last writer of an operand, and tests its opcode.
	madeBy := func(o isa.Operand, name string) bool {
		at := lastWriter(k, index, o)
		if at == kernel.None || k.Code[at].Op.String() != name {
			return false
		}
		index = at
		return true
	}
	source := func(i int) isa.Operand { return k.Code[index].Src[i] }
	startsWith := func(want uint64) bool {
		value, constant := k.Code[index].Constant(0)
		return constant && value == want
	}
	switch {
	case !madeBy(isa.Operand{Kind: isa.Register, Reg: isa.ExecLo}, "s_and_saveexec_b64"):
		return false
	case madeBy(source(0), "s_lshl_b64"): // Mesa's: the lowest bit of EXEC
		return startsWith(1) && madeBy(source(1), "s_ff1_i32_b64")
	}
	// LLVM's: the lane that has no other below it
	return madeBy(source(0), "v_cmp_eq_u32") && startsWith(0) && madeBy(source(1), "v_mbcnt_hi_u32_b32")
}

// lastWriter gives the nearest instruction before one, in code order, that writes an operand's first register.
func lastWriter(k *kernel.Kernel, before int, o isa.Operand) int {
	for i := before - 1; o.Kind == isa.Register && i >= max(before-electionReach, 0); i-- {
		in := &k.Code[i]
		if flow.Names(in.Dst, o.Reg) || flow.Names(in.SDst, o.Reg) || o.Reg == isa.ExecLo && in.Op.Has(isa.WritesExec) {
			return i
		}
	}
	return kernel.None
}
