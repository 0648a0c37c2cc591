package lint

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// isFence reports whether an instruction may rely on earlier memory operations being done.
func isFence(in *isa.Inst) bool {
	switch {
	case in.Op.Has(isa.Barrier | isa.Message | isa.Invalidate | isa.Atomic | isa.Call | isa.IndirectJump | isa.Trap | isa.Fork):
		return true
	case in.Enc == isa.SMRD:
		return !in.Op.Has(isa.Load) // s_memtime: the wait is part of what is timed
	}
	return in.Enc == isa.DS && (in.Has(isa.GDS) || in.Op.Class() == isa.ClassGDS)
}

func changesMemory(in *isa.Inst) bool {
	return in.Op.Has(isa.Store) || in.Has(isa.ToLDS) || isFence(in)
}

func isAccess(in *isa.Inst) bool { return in.Enc == isa.SMRD || in.Enc >= isa.DS }

// branchesOnVCC reports whether in tests VCCZ, which a scalar load in flight can corrupt.
func branchesOnVCC(in *isa.Inst) bool { return in.Enc == isa.SOPP && in.Op.Has(isa.ReadsVCC) }

// A subject is an operation that is being followed.
type subject struct {
	queue   flow.Queue
	guard   isa.RegSet
	data    isa.RegSet // a store's sources, which its end on vmcnt frees too
	changes bool       // it acts on more than registers
	visible bool       // that, or it is a coherent load: its order can matter to other waves
}

// follow finds the fate of an operation that the current wait ends.
func (s *editSearch) follow(p flow.Pending) fate {
	k := s.Kernel
	op := &k.Code[p.Op].Inst
	sub := subject{queue: p.Queue}
	flow.Guard(op, p.Queue, &sub.guard)
	if p.Queue.Counter() != isa.ExpCnt {
		sub.changes = changesMemory(op)
		sub.visible = sub.changes || op.Has(isa.GLC|isa.SLC)
	}
	if p.Queue == flow.VectorMemory && s.limits.StoresRaiseExp {
		flow.Guard(op, flow.StoreData, &sub.data)
	}
	s.paths = append(s.paths[:0], path{s.block, s.wait + 1, int(p.Age)})
	s.visited = s.visited[:0]
	steps := min(stepsPerOperation, s.allowance)
	defer func(before int) { s.allowance -= before - steps }(steps)
	result := harmless
	for len(s.paths) > 0 && result != ordered {
		at := s.paths[len(s.paths)-1]
		s.paths = s.paths[:len(s.paths)-1]
		result = max(result, s.walk(&sub, at, &steps))
	}
	return result
}

// walk follows an operation to the end of a block, and queues the successors.
func (s *editSearch) walk(sub *subject, at path, steps *int) fate {
	k, block := s.Kernel, &s.Kernel.Blocks[at.block]
	counter := sub.queue.Counter()
	for i := at.index; i < block.End; i++ {
		in := &k.Code[i].Inst
		if *steps <= 0 {
			if sub.visible {
				return ordered
			}
			return s.neededAt(at, i)
		}
		*steps--
		if in.Op.Has(isa.Wait) {
			if n := flow.Counts(in)[counter]; i != s.wait && n != isa.NoWait && (n == 0 || at.age >= n && sub.queue != flow.ScalarLoads) {
				s.reliesOn = append(s.reliesOn, i)
				return harmless
			}
			continue
		}
		queues := s.limits.Queues(in)
		switch {
		case isFence(in), sub.visible && isAccess(in), sub.changes && in.Op.Has(isa.EndsProgram):
			return ordered
		case sub.queue == flow.ScalarLoads && branchesOnVCC(in):
			return ordered
		case s.clashes(sub, i, queues[0]), in.Op.Has(isa.Store) && counter != isa.ExpCnt:
			// A store may publish that a load is done, so no load is let past one.
			if sub.changes {
				return ordered
			}
			return s.neededAt(at, i)
		}
		if sub.queue != flow.ScalarLoads && slices.Contains(queues[:], sub.queue) {
			if at.age++; at.age >= s.limits.Of(counter) {
				return harmless
			}
		}
	}
	if block.Exits && !k.Code[block.End-1].Op.Has(isa.EndsProgram) {
		return ordered // the code is a fragment, and what follows it is not known
	}
	for _, to := range block.Succs() {
		if to != kernel.None {
			s.enter(path{to, k.Blocks[to].First, at.age}, steps)
		}
	}
	return harmless
}

// enter queues a path, unless its block has been entered at no greater an age.
func (s *editSearch) enter(p path, steps *int) {
	const stepsPerBlock = 8
	if !slices.ContainsFunc(s.visited, func(v path) bool { return v.block == p.block && v.age <= p.age }) {
		s.visited, s.paths = append(s.visited, p), append(s.paths, p)
		*steps -= stepsPerBlock
	}
}

// neededAt notes how far down the wait could move.
func (s *editSearch) neededAt(at path, i int) fate {
	if at.block == s.block && at.index > s.wait {
		s.moveTo = min(s.moveTo, i)
	}
	return needed
}

// clashes reports whether instruction i may touch what the operation holds.
func (s *editSearch) clashes(sub *subject, i int, own flow.Queue) bool {
	for _, t := range s.Touches(i) {
		if sub.guard.Has(t.Reg()) && flow.Clashes(sub.queue, t.Role(), own) || t.Role().Writes() && sub.data.Has(t.Reg()) {
			return true
		}
	}
	return false
}
