package lanes

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// openLoop turns the registers that enter a loop into those at its header.
func (b *builder) openLoop(index int) {
	loop, plan, shape := &b.k.Loops[index], &b.plans[index], &b.loops[index]
	plan.carried, plan.innerGuessWrong = plan.carried[:0], false
	if loop.Irreducible {
		b.joinSideEntries(index)
		b.hides = true
	}
	shape.reach, shape.entry, shape.entered = b.reach, b.exec, b.within(b.nonEmpty, b.exec)
	shape.first = b.add(node{op: opLoop, a: ref(index)})
	shape.header = b.exec
	guess := b.guessOf(index)
	covered := b.exec
	if guess != execKept {
		shape.header = b.variable(b.add(node{op: opLoopMask}))
		if guess == execNarrowed {
			shape.header = b.and(shape.entry, shape.header)
			covered = shape.header
		} else {
			covered = allLanes
		}
	}
	done := isa.Reg(isa.NumAllRegs) // the upper half of the latest guessed mask
	for r := range plan.writes.All() {
		s := b.get(r)
		switch {
		case s == 0 || r == done || r&^1 == isa.ExecLo:
		case r == isa.SCC || loop.Irreducible:
			b.set(r, 0)
		case r.IsVector():
			lanes := shape.entry
			if guess == execArbitrary {
				lanes = allLanes
			}
			phi := b.valueIn(s, lanes, maxLayers)
			if phi != unknown {
				phi = b.carry(plan, r, phi, false)
			}
			b.set(r, b.newCell(cell{value: phi, lanes: covered}))
		case guess == execNarrowed && b.guessMask(plan, shape, r):
			done = r + 1
		default:
			b.set(r, slot(b.carry(plan, r, b.word(s), true)))
		}
	}
	b.setMask(isa.ExecLo, shape.header)
	b.exec, shape.phis = shape.header, ref(len(b.nodes))
}

func (b *builder) guessOf(loop int) execGuess {
	switch plan := &b.plans[loop]; {
	case !plan.writes.Has(isa.ExecLo) && !plan.writes.Has(isa.ExecHi):
		return execKept
	case b.k.Loops[loop].Irreducible:
		return execArbitrary
	default:
		return plan.exec
	}
}

// joinSideEntries merges in what enters an irreducible loop at other blocks, for that too gets to the header.
func (b *builder) joinSideEntries(loop int) {
	for _, block := range b.k.Loops[loop].Blocks[1:] {
		for _, from := range b.k.Blocks[block].Preds {
			if !b.k.InLoop(from, loop) {
				b.arrive(from, block, false)
			}
		}
	}
	b.reach = b.maskNode(allLanes)
}

func (b *builder) carry(plan *loopPlan, r isa.Reg, entry ref, uniform bool) ref {
	phi := b.add(node{op: opPhi, uniform: uniform, a: entry})
	plan.carried = append(plan.carried, carried{reg: r, phi: phi})
	return phi
}

// guessMask takes a pair that enters empty to gather the lanes that have left,
// as in LLVM's loops, and one that enters as EXEC to follow it, as in AMD's.
func (b *builder) guessMask(plan *loopPlan, shape *loopShape, r isa.Reg) bool {
	if r%2 != 0 || !plan.guessed.Has(r) {
		return false
	}
	m, ok := b.plainMask(b.get(r), b.get(r+1))
	if !ok || m != noLanes && m != shape.entry {
		return false
	}
	plan.carried = append(plan.carried, carried{reg: r, left: m == noLanes})
	b.setMask(r, b.guessedMask(shape, shape.header, m == noLanes))
	return true
}

func (b *builder) guessedMask(shape *loopShape, exec mask, left bool) mask {
	if left {
		return b.and(shape.entry, exec.not())
	}
	return exec
}

// closeLoop gives the phis their second operands and checks the guesses.
func (b *builder) closeLoop(index int) {
	loop, plan, shape := &b.k.Loops[index], &b.plans[index], &b.loops[index]
	b.join(loop.Header, func(from int) bool { return b.k.InLoop(from, index) })
	shape.again, shape.back = b.reach, b.exec
	guess := b.guessOf(index)
	if plan.innerGuessWrong || !b.checkExec(plan, shape, guess) {
		b.again = true
		if loop.Parent != kernel.None {
			b.plans[loop.Parent].innerGuessWrong = true
		}
		return
	}
	covered := shape.back
	if guess == execArbitrary {
		covered = allLanes
	}
	for _, c := range plan.carried {
		switch {
		case c.phi == unknown:
			if b.maskIn(c.reg) != b.guessedMask(shape, shape.back, c.left) {
				plan.guessed[c.reg/64] &^= 1 << (c.reg % 64)
				b.again = true
			}
		case c.reg.IsVector():
			back := b.onTheWayBack(b.valueIn(b.get(c.reg), covered, maxLayers), covered)
			b.nodes[c.phi].b = back
		default:
			back := b.onTheWayBack(b.scalar(c.reg), allLanes)
			b.nodes[c.phi].b = back
		}
	}
	b.findExits(index)
	shape.end = ref(len(b.nodes))
}

// onTheWayBack drops the choices that going round again has settled: code that
// is skipped only when the continuing lanes are none has run, and for those lanes.
func (b *builder) onTheWayBack(r ref, lanes mask) ref {
	for i := 0; i < maxLayers && b.nodes[r].op == opSelect; i++ {
		chosen := b.nodes[r].mask()
		variable, plain, ok := b.literal(chosen)
		ran := ok && plain && b.nodes[variable].op == opCameBy && b.within(b.nonEmpty, b.nodes[variable].mask())
		if !ran && !b.within(lanes, chosen) {
			break
		}
		r = b.nodes[r].a
	}
	return r
}

// checkExec reports whether the guess at EXEC stands, and changes it if not.
func (b *builder) checkExec(plan *loopPlan, shape *loopShape, guess execGuess) bool {
	switch {
	case guess == execKept && shape.back != shape.header && (plan.writes.Has(isa.ExecLo) || plan.writes.Has(isa.ExecHi)):
		plan.exec, plan.neverKept = execNarrowed, true
	case guess == execNarrowed && shape.back == shape.header && !plan.neverKept:
		plan.exec = execKept
	case guess == execNarrowed && !b.within(shape.back, shape.entry):
		plan.exec = execArbitrary
	default:
		return true
	}
	return false
}

func (b *builder) findExits(index int) {
	loop, shape := &b.k.Loops[index], &b.loops[index]
	furthest := 0 // in order, of the blocks that the edges so far lead to
	for _, from := range loop.Blocks {
		block, end := &b.k.Blocks[from], &b.ends[from]
		everyTrip := furthest <= block.Order && block.Loop == index
		for i, to := range [...]int{block.Next, block.Taken} {
			switch {
			case to == loop.Header:
				furthest = len(b.k.Blocks)
			case !b.leaves(to, index):
				furthest = max(furthest, b.k.Blocks[to].Order)
			case to == kernel.None && !block.Exits:
			case block.Loop != index:
				shape.openEnded = true
			case i == 0:
				shape.exits = append(shape.exits, exit{from, end.next.reach, end.condition.not(), everyTrip})
			default:
				shape.exits = append(shape.exits, exit{from, end.taken.reach, end.condition, everyTrip})
			}
		}
	}
}

// maxCalleeCode is how many instructions of called functions are read for each kernel.
const maxCalleeCode = 1 << 14

// addWrites adds the registers that an instruction may change.
func (b *builder) addWrites(set *isa.Regs, index int) {
	in := &b.k.Code[index].Inst
	addOwnWrites(set, in)
	if in.Op.Has(isa.Call) {
		set.Include(b.calleeWrites(index))
	}
}

func addOwnWrites(set *isa.Regs, in *isa.Inst) {
	if in.Dst.Kind == isa.Register {
		set.Add(in.Dst.Reg, writtenCount(in))
	}
	if in.SDst.Kind == isa.Register {
		set.Add(in.SDst.Reg, int(in.SDst.Count))
	}
	if in.Op.Has(isa.WritesExec) {
		set.Add(isa.ExecLo, 2)
	}
	if in.Op.Has(isa.WritesSCC) {
		set.Add(isa.SCC, 1)
	}
	if in.Op.Has(isa.WritesSrc) {
		set.Add(in.Src[0].Reg, 1)
	}
	if in.Op.Has(isa.WritesM0) {
		set.Add(isa.M0, 1)
		if mode, _ := in.IndexMode(); mode&isa.IndexDst != 0 {
			set.Add(isa.V0, isa.NumVGPRs)
		}
	}
}

// writtenCount returns how many registers from Dst on an instruction may write.
func writtenCount(in *isa.Inst) int {
	switch {
	case !in.Op.Has(isa.RelativeDst):
		return int(in.Dst.Count)
	case in.Dst.Reg.IsVector():
		return int(fileEnd(in.Dst.Reg) - in.Dst.Reg)
	}
	return max(int(in.Dst.Count), int(isa.VCCHi+1)-int(in.Dst.Reg))
}

// calleeWrites returns the registers that a call may change. A function is
// trusted to give back EXEC and the scratch descriptor as it found them.
func (b *builder) calleeWrites(index int) *isa.Regs {
	var callee *kernel.Kernel
	if i, ok := slices.BinarySearchFunc(b.k.Calls, index, func(c kernel.Call, index int) int { return c.Index - index }); ok {
		callee = b.k.Calls[i].Callee
	}
	if set := b.callees[callee]; set != nil {
		return set
	}
	var set, kept isa.Regs
	kept.Add(isa.ExecLo, 2)
	for queue := []*kernel.Kernel{callee}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f != nil {
			b.calleeCode += len(f.Code) + 1
		}
		if f == nil || b.calleeCode > maxCalleeCode {
			for word := range set {
				set[word] = math.MaxUint64
			}
			if b.k.ABI.Convention == kernel.AMDHSA || b.k.ABI.Convention == kernel.Mesa3D {
				kept.Add(callconv.ScratchDescriptor+scratchMarkWord, 1)
			}
			break
		}
		for i := range f.Code {
			addOwnWrites(&set, &f.Code[i].Inst)
		}
		for _, call := range f.Calls {
			queue = append(queue, call.Callee)
		}
	}
	set.Exclude(&kept)
	if b.callees == nil {
		b.callees = map[*kernel.Kernel]*isa.Regs{}
	}
	b.callees[callee] = &set
	return &set
}
