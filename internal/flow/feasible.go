package flow

// Pipelined loops test one counter again and again: to skip a prefetch, and to skip the
// loop whose waits count on it. The dataflow takes such branches to be independent. So each
// conflict's operation is followed once more, along only the paths that some count allows.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A valueSet has a bit for each small value of an SGPR, and the top one for all others.
type valueSet uint64

const largeValues = 63

// A test is a branch on an SGPR against a small constant.
type test struct {
	reg     isa.Reg
	takenOn valueSet // 0 for any other branch
}

// exclusions hold the values that the counters cannot have.
type exclusions [4]valueSet

// A trail is an operation on its way into a block.
type trail struct {
	block, age int
	ruledOut   exclusions
}

type feasibility struct {
	*Waits
	tests     []test    // by block
	counters  []isa.Reg // the registers that are tested most, by their place in exclusions
	allowance int       // instructions
}

// Feasible returns the Conflicts, less those whose paths need an SGPR to have two values at once.
func (ws *Waits) Feasible() []Conflict {
	if len(ws.Conflicts) == 0 {
		return nil
	}
	const stepsPerKernel, stepsPerInstruction = 1 << 18, 8
	k := ws.code.Kernel
	f := &feasibility{Waits: ws, tests: make([]test, len(k.Blocks)), allowance: stepsPerKernel + stepsPerInstruction*len(k.Code)}
	uses := map[isa.Reg]int{}
	for b := range k.Blocks {
		if f.tests[b] = ws.code.testOf(&k.Blocks[b]); f.tests[b].takenOn != 0 {
			uses[f.tests[b].reg]++
		}
	}
	maps.DeleteFunc(uses, func(_ isa.Reg, n int) bool { return n < 2 })
	if len(uses) == 0 {
		return ws.Conflicts
	}
	f.counters = slices.SortedFunc(maps.Keys(uses), func(a, b isa.Reg) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	f.counters = f.counters[:min(len(uses), len(exclusions{}))]
	return slices.DeleteFunc(slices.Clone(ws.Conflicts), func(c Conflict) bool { return !f.mayClash(c.Pending) })
}

// testOf returns the test that a block's branch makes, if its register is the same at the branch.
func (c *Code) testOf(block *kernel.Block) (t test) {
	code := c.Kernel.Code
	branch := code[block.End-1].Op
	if !branch.Has(isa.Branch) || !branch.Has(isa.ReadsSCC) || block.Taken == block.Next {
		return t
	}
	var written isa.Regs
	at := block.End - 1
	for at > block.First && !written.Has(isa.SCC) {
		at--
		for _, touch := range c.Touches(at) {
			if touch.Role().Writes() {
				written.Add(touch.Reg(), 1)
			}
		}
	}
	in := &code[at].Inst
	compare, isCompare := in.Op.Compare()
	constant, isConstant := in.Constant(1)
	src := in.Src[0]
	if !isCompare || !isConstant || constant >= largeValues || !in.Enc.IsSALU() || src.Kind != isa.Register || src.Count != 1 ||
		!in.Arch.IsSGPR(src.Reg) || written.Has(src.Reg) {
		return t
	}
	// The large values include the negative ones, which a signed order puts on the other side.
	if isOrder := (compare.Condition&isa.Less == 0) != (compare.Condition&isa.Greater == 0); isOrder && compare.Type != isa.U32 {
		return t
	}
	equal := valueSet(1) << constant
	for outcome, values := range map[isa.Condition]valueSet{isa.Less: equal - 1, isa.Equal: equal, isa.Greater: ^(equal<<1 - 1)} {
		if (compare.Condition&outcome != 0) == (branch == isa.MustOp("s_cbranch_scc1")) {
			t.takenOn |= values
		}
	}
	t.reg = src.Reg
	return t
}

// take rules out the values that lead away from an edge, and reports whether any is left.
func (f *feasibility) take(ruledOut *exclusions, from, to int) bool {
	t := f.tests[from]
	slot := slices.Index(f.counters, t.reg)
	if t.takenOn == 0 || slot < 0 {
		return true
	}
	if to == f.code.Kernel.Blocks[from].Taken {
		t.takenOn = ^t.takenOn
	}
	ruledOut[slot] |= t.takenOn
	return ^ruledOut[slot] != 0
}

// forget frees the counters that instruction i may write.
func (f *feasibility) forget(ruledOut *exclusions, i int) {
	for _, touch := range f.code.Touches(i) {
		if !touch.Role().Writes() {
			continue
		}
		if slot := slices.Index(f.counters, touch.Reg()); slot >= 0 {
			ruledOut[slot] = 0
		}
	}
}

// after returns what is ruled out past an instruction, by the last few branches on the only way to it.
func (f *feasibility) after(index int) (ruledOut exclusions) {
	const mostBlocks = 8
	k := f.code.Kernel
	way := []int{k.BlockAt(index)}
	for len(way) < mostBlocks && way[0] != 0 && len(k.Blocks[way[0]].Preds) == 1 {
		way = slices.Insert(way, 0, k.Blocks[way[0]].Preds[0])
	}
	for n, b := range way {
		end := index + 1
		if n+1 < len(way) {
			end = k.Blocks[b].End
		}
		if f.allowance -= end - k.Blocks[b].First; f.allowance < 0 {
			return exclusions{}
		}
		for i := k.Blocks[b].First; i < end; i++ {
			if f.forget(&ruledOut, i); k.Code[i].Op.Has(isa.Call) {
				ruledOut = exclusions{}
			}
		}
		if n+1 < len(way) {
			f.take(&ruledOut, b, way[n+1])
		}
	}
	return ruledOut
}

// mayClash reports whether some path touches an operation's registers too soon, or if that cannot be ruled out.
func (f *feasibility) mayClash(p Pending) bool {
	k := f.code.Kernel
	var guard isa.Regs
	Guard(&k.Code[p.Op].Inst, p.Queue, &guard)
	trails, seen := []trail{{block: k.BlockAt(int(p.Op)), ruledOut: f.after(int(p.Op))}}, map[trail]bool{}
	for first := int(p.Op) + 1; len(trails) > 0; first = 0 {
		t := trails[len(trails)-1]
		trails = trails[:len(trails)-1]
		block := &k.Blocks[t.block]
		clashes, ended := f.cross(&t, p.Queue, &guard, max(first, block.First))
		if clashes {
			return true
		}
		for _, to := range block.Succs() {
			if next := (trail{to, t.age, t.ruledOut}); !ended && to != kernel.None && f.take(&next.ruledOut, t.block, to) && !seen[next] {
				seen[next], trails = true, append(trails, next)
			}
		}
	}
	return false
}

// cross takes a trail from Code[first] to the end of its block, or to the end of its operation.
func (f *feasibility) cross(t *trail, q isa.Queue, guard *isa.Regs, first int) (clashes, ended bool) {
	k := f.code.Kernel
	for i := first; i < k.Blocks[t.block].End; i++ {
		in := &k.Code[i].Inst
		if f.allowance--; f.allowance < 0 || in.Op.Has(isa.Call) {
			return true, false
		}
		if in.Op.Has(isa.Wait) {
			if n := Counts(in)[q.Counter()]; n == 0 || n != isa.NoWait && t.age >= n && q.InOrder() {
				return false, true
			}
			continue
		}
		queues := f.Queues(i)
		for _, touch := range f.code.Touches(i) {
			if guard.Has(touch.Reg()) && Clashes(q, touch.Role(), queues[0]) {
				return true, false
			}
		}
		f.forget(&t.ruledOut, i)
		if q.InOrder() && slices.Contains(queues[:], q) {
			if t.age++; t.age >= f.Limits.Of(q.Counter()) {
				return false, true
			}
		}
	}
	return false, false
}
