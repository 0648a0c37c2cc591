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
	case isScalarMemory(in):
		return !in.Op.Has(isa.Load) // s_memtime: the wait is part of what is timed
	}
	return in.Space() == isa.SpaceGDS
}

func changesMemory(in *isa.Inst) bool {
	return in.Op.Has(isa.Store) || in.Has(isa.ToLDS) || isFence(in)
}

// isAccess reports whether in touches memory. Interpolation and lds_direct read LDS.
func isAccess(in *isa.Inst) bool {
	return in.Space() != isa.NoSpace || isInterpolation(in) || hasSource(in, isa.LDSDirect)
}

// writeInOrder reports whether LLVM too trusts two loads of one queue to write their results in order.
func writeInOrder(a, b *isa.Inst) bool {
	const samples = isa.Sample | isa.Gather
	return a.Op.Has(samples) == b.Op.Has(samples) && a.Space() != isa.SpaceFlat && b.Space() != isa.SpaceFlat
}

// A pendingOp is an operation that is being followed.
type pendingOp struct {
	inst    *isa.Inst
	queue   isa.Queue
	guard   isa.Regs
	data    isa.Regs // a store's sources, which its end on vmcnt frees too
	changes bool     // it acts on more than registers
	visible bool     // that, or it is a coherent load: its order can matter to other waves
}

// follow finds the verdict of an operation that the current wait ends.
func (s *editSearch) follow(p flow.Pending) verdict {
	k := s.Kernel
	in := &k.Code[p.Op].Inst
	op := pendingOp{inst: in, queue: p.Queue}
	flow.Guard(in, p.Queue, &op.guard)
	if p.Queue.Counter() != isa.ExpCnt {
		op.changes = changesMemory(in)
		op.visible = op.changes || in.Has(isa.GLC|isa.SLC)
	}
	if p.Queue == isa.QueueVectorMemory && s.waits.Limits.StoresRaiseExp {
		flow.Guard(in, isa.QueueStoreData, &op.data)
	}
	s.paths = append(s.paths[:0], path{s.block, s.wait + 1, int(p.Age)})
	s.visited = s.visited[:0]
	steps := min(stepsPerOperation, s.allowance)
	defer func(before int) { s.allowance -= before - steps }(steps)
	result := harmless
	for len(s.paths) > 0 && result != ordered {
		at := s.paths[len(s.paths)-1]
		s.paths = s.paths[:len(s.paths)-1]
		result = max(result, s.walk(&op, at, &steps))
	}
	return result
}

// walk follows an operation to the end of a block, and queues the successors.
func (s *editSearch) walk(op *pendingOp, at path, steps *int) verdict {
	k, block := s.Kernel, &s.Kernel.Blocks[at.block]
	counter := op.queue.Counter()
	for i := at.index; i < block.End; i++ {
		in := &k.Code[i].Inst
		if *steps <= 0 {
			if op.visible {
				return ordered
			}
			return s.neededAt(at, i)
		}
		*steps--
		if in.Op.Has(isa.Wait) {
			if n := flow.Counts(in)[counter]; i != s.wait && n != isa.NoWait && (n == 0 || at.age >= n && op.queue.InOrder()) {
				s.reliesOn = append(s.reliesOn, i)
				return harmless
			}
			continue
		}
		queues := s.waits.Queues(i)
		switch {
		case isFence(in), op.visible && isAccess(in), op.changes && in.Op.Has(isa.EndsProgram):
			return ordered
		case op.queue == isa.QueueScalarLoads && s.repairsVCCZ != nil && readsVCCZ(in):
			return ordered
		case op.queue == isa.QueueScalarLoads && s.repairsVCCZ != nil && s.repairsVCCZ[i],
			s.clashes(op, i, queues[0]), mustFollow(op, in):
			if op.changes {
				return ordered
			}
			return s.neededAt(at, i)
		}
		if op.queue.InOrder() && slices.Contains(queues[:], op.queue) {
			if at.age++; at.age >= s.waits.Limits.Of(counter) {
				return harmless
			}
		}
	}
	if leavesForOtherCode(k, block) {
		return ordered // the code is a fragment, and what follows it is not known
	}
	for _, to := range block.Succs() {
		if to != kernel.None {
			s.enter(path{to, k.Blocks[to].First, at.age}, steps)
		}
	}
	return harmless
}

// mustFollow reports whether an access may rely on a plain load being done. A store
// may publish that it is. A read of LDS may be of a flag, which says that data in
// other memory is ready.
func mustFollow(op *pendingOp, in *isa.Inst) bool {
	if op.queue.Counter() == isa.ExpCnt {
		return false
	}
	return in.Op.Has(isa.Store) || in.Op.Has(isa.Load) && (op.queue == isa.QueueFlatLDS || op.queue == isa.QueueLDS && op.inst.Op.Has(isa.Load) && in.Space() != isa.SpaceLDS)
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
func (s *editSearch) neededAt(at path, i int) verdict {
	if at.block == s.block && at.index > s.wait {
		s.moveTo = min(s.moveTo, i)
	}
	return needed
}

// clashes reports whether instruction i may touch what the operation holds.
func (s *editSearch) clashes(op *pendingOp, i int, own isa.Queue) bool {
	if own != isa.NoQueue && !writeInOrder(op.inst, &s.Kernel.Code[i].Inst) {
		own = isa.NoQueue
	}
	for _, t := range s.Touches(i) {
		if op.guard.Has(t.Reg()) && flow.Clashes(op.queue, t.Role(), own) || t.Role().Writes() && op.data.Has(t.Reg()) {
			return true
		}
	}
	return false
}
