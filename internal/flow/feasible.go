package flow

// Pipelined loops test one counter twice: to skip a prefetch, and to skip the loop
// whose waits count on it. The dataflow takes the two branches to be independent. So each
// conflict's operation is followed again, along only the paths on which equal tests agree.

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A test compares an SGPR with a constant.
type test struct {
	reg       isa.Reg
	kind      isa.Type
	condition isa.Condition
	constant  uint32
}

// A testSet has a bit for each test that several branches make.
type testSet uint64

// A decider says how a block's branch follows from a test.
type decider struct {
	test        testSet // 0 if it does not
	takenIfTrue bool
}

// A trail is an operation on its way into a block, with the outcomes that it has seen.
type trail struct {
	block, age  int
	known, held testSet
}

type feasibility struct {
	*Waits
	deciders  []decider // by block
	testsOf   [isa.V0]testSet
	allowance int // instructions
}

// Feasible returns the Conflicts, less those that need two branches on one test to disagree.
func (ws *Waits) Feasible() []Conflict {
	if len(ws.Conflicts) == 0 {
		return nil
	}
	const stepsPerKernel, stepsPerInstruction = 1 << 16, 8
	f := &feasibility{Waits: ws, allowance: stepsPerKernel + stepsPerInstruction*len(ws.code.Kernel.Code)}
	if !f.findDeciders() {
		return ws.Conflicts
	}
	return slices.DeleteFunc(slices.Clone(ws.Conflicts), func(c Conflict) bool { return !f.mayClash(c.Pending) })
}

// findDeciders reports whether any test is made twice.
func (f *feasibility) findDeciders() bool {
	k := f.code.Kernel
	f.deciders = make([]decider, len(k.Blocks))
	firstBlock, bits, next := map[test]int{}, map[test]testSet{}, testSet(1)
	for b := range k.Blocks {
		t, takenIfTrue, ok := f.code.testOf(&k.Blocks[b])
		if !ok {
			continue
		}
		if first, seen := firstBlock[t]; !seen {
			firstBlock[t] = b
		} else if bits[t] == 0 {
			bits[t], f.deciders[first].test = next, next
			f.testsOf[t.reg] |= next
			next <<= 1
		}
		f.deciders[b] = decider{bits[t], takenIfTrue}
	}
	return len(bits) > 0
}

// testOf returns the test that a block's branch makes, if its register is the same at the branch.
func (c *Code) testOf(block *kernel.Block) (t test, takenIfTrue, ok bool) {
	code := c.Kernel.Code
	branch := code[block.End-1].Op
	if !branch.Has(isa.Branch) || !branch.Has(isa.ReadsSCC) || block.Taken == block.Next {
		return t, false, false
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
	if !isCompare || !isConstant || !in.Enc.IsSALU() || src.Kind != isa.Register || src.Count != 1 || !in.Arch.IsSGPR(src.Reg) || written.Has(src.Reg) {
		return t, false, false
	}
	t, takenIfTrue = test{src.Reg, compare.Type, compare.Condition, uint32(constant)}, branch == isa.MustOp("s_cbranch_scc1")
	if t.condition&isa.Greater != 0 { // a test and its opposite are one
		t.condition, takenIfTrue = (isa.Less|isa.Equal)&^t.condition, !takenIfTrue
	}
	return t, takenIfTrue, true
}

// mayClash reports whether some path touches an operation's registers too soon, or if that cannot be ruled out.
func (f *feasibility) mayClash(p Pending) bool {
	k := f.code.Kernel
	var guard isa.Regs
	Guard(&k.Code[p.Op].Inst, p.Queue, &guard)
	trails, seen := []trail{{block: k.BlockAt(int(p.Op))}}, map[trail]bool{}
	for first := int(p.Op) + 1; len(trails) > 0; first = 0 {
		t := trails[len(trails)-1]
		trails = trails[:len(trails)-1]
		block := &k.Blocks[t.block]
		clashes, ended := f.cross(&t, p.Queue, &guard, max(first, block.First))
		if clashes {
			return true
		}
		d := f.deciders[t.block]
		for _, to := range block.Succs() {
			next := trail{to, t.age, t.known | d.test, t.held &^ d.test}
			if (to == block.Taken) == d.takenIfTrue {
				next.held |= d.test
			}
			if !ended && to != kernel.None && (next.held^t.held)&t.known == 0 && !seen[next] {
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
			if r := touch.Reg(); guard.Has(r) && Clashes(q, touch.Role(), queues[0]) {
				return true, false
			} else if !r.IsVector() && touch.Role().Writes() {
				t.known, t.held = t.known&^f.testsOf[r], t.held&^f.testsOf[r]
			}
		}
		if q.InOrder() && slices.Contains(queues[:], q) {
			if t.age++; t.age >= f.Limits.Of(q.Counter()) {
				return false, true
			}
		}
	}
	return false, false
}
