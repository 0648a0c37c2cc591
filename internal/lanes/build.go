package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// The graph is built in one walk over the blocks, each after all that lead to
// it but for back edges. At a loop's header the way back has not been seen yet,
// so the walk guesses how the loop treats its masks, and checks the guess at the
// loop's end. A wrong guess is weakened and the walk starts again.

// An execGuess is what EXEC is at a loop's header.
type execGuess uint8

const (
	execKept      execGuess = iota // as on entry
	execNarrowed                   // some of the lanes that entered
	execArbitrary                  // anything: the guess that cannot be wrong
)

// maxWalks is how many walks may guess. The one after them does not.
const maxWalks = 6

// A loopPlan is what the walks know of a loop.
type loopPlan struct {
	writes isa.Regs
	// guessed are the pairs that may hold the lanes still in the loop, or those that have left.
	guessed         isa.Regs
	exec            execGuess
	neverKept       bool // execKept has been wrong
	innerGuessWrong bool // in this walk, the guess at EXEC in an inner loop was wrong
	carried         []carried
}

// A carried register is one that the loop changes: a phi, or with no phi a guessed mask.
type carried struct {
	reg  isa.Reg
	phi  ref
	left bool // the mask holds the lanes that have left
}

// A path is an edge out of a block that has been walked.
type path struct {
	reach    ref
	nonEmpty mask
	empty    mask // a mask that has no lane on this edge
	never    bool // its condition cannot hold
}

type blockEnd struct {
	regs        snapshot
	next, taken path
	condition   mask // whether the branch is taken
}

type builder struct {
	registerFile
	k          *kernel.Kernel
	launch     launch
	order      []int
	ends       []blockEnd
	plans      []loopPlan
	callees    map[*kernel.Kernel]*isa.Regs
	calleeCode int // instructions of callees read so far
	reach      ref
	indexing   indexing
	formerExec mask // before the block's latest change of EXEC
	again      bool // a guess was wrong
	// skipping has no lane on the one path that has arrived at the block being joined.
	skipping mask
}

func buildGraph(k *kernel.Kernel, launch launch) *graph {
	b := &builder{k: k, launch: launch, ends: make([]blockEnd, len(k.Blocks))}
	b.layers, b.indexing = maxLayers, indexingOf(k)
	b.keepsOneSided = launch.groups[0] > 0 || slices.ContainsFunc(launch.arguments, func(a Argument) bool { return a.Given })
	b.order = make([]int, len(k.Blocks))
	reachable := 0
	for i := range k.Blocks {
		if place := k.Blocks[i].Order; place != kernel.None {
			b.order[place] = i
			reachable++
		}
	}
	b.order = b.order[:reachable]
	b.reserve()
	b.planLoops()
	for walks := 1; b.walk(); walks++ {
		if walks == maxWalks {
			for i := range b.plans {
				b.plans[i].exec, b.plans[i].neverKept = execArbitrary, true
			}
		}
	}
	g := b.graph // a copy, so that the registers' memory can go
	return &g
}

// reserve sizes the large slices at once, which costs far less than growing them.
func (b *builder) reserve() {
	accesses, blocks := 0, len(b.order)
	for i := range b.k.Code {
		if accessesByLane(&b.k.Code[i].Inst) {
			accesses++
		}
	}
	b.accesses, b.probes = make([]int, 0, accesses), make([]probe, 0, accesses+blocks)
	b.nodes, b.chunks = make([]node, 0, 2*len(b.k.Code)+4*blocks+16), make([]chunk, 0, 4*blocks)
}

// planLoops finds what each loop writes, and makes the first guesses.
func (b *builder) planLoops() {
	b.plans = make([]loopPlan, len(b.k.Loops))
	for _, index := range b.order {
		block := &b.k.Blocks[index]
		if block.Loop == kernel.None {
			continue
		}
		plan := &b.plans[block.Loop]
		masks := false // SCC comes from a mask
		for i := block.First; i < block.End; i++ {
			in := &b.k.Code[i].Inst
			b.addWrites(&plan.writes, i)
			logic := ruleOf(in).form == formMaskLogic
			if logic {
				plan.guessed.Add(in.Dst.Reg, 1)
			}
			masks = logic || masks && !in.Op.Has(isa.WritesSCC)
		}
		last := b.k.Code[block.End-1].Op
		if last.Has(isa.Conditional) && (last.Has(isa.ReadsExec) || masks && last.Has(isa.ReadsSCC)) &&
			(b.leaves(block.Next, block.Loop) || b.leaves(block.Taken, block.Loop)) {
			plan.exec = execNarrowed
		}
	}
	for l := len(b.plans) - 1; l >= 0; l-- {
		if parent := b.k.Loops[l].Parent; parent != kernel.None {
			b.plans[parent].writes.Include(&b.plans[l].writes)
		}
	}
}

func (b *builder) leaves(to, loop int) bool { return to == kernel.None || !b.k.InLoop(to, loop) }

// walk builds the graph, and reports whether it must be built again.
func (b *builder) walk() bool {
	b.start()
	for _, index := range b.order {
		block := &b.k.Blocks[index]
		loop := block.Loop
		heads := loop != kernel.None && b.k.Loops[loop].Header == index
		if index != 0 {
			b.join(index, func(from int) bool { return b.k.Blocks[from].Order < block.Order })
		}
		if heads {
			b.openLoop(loop)
		}
		b.formerExec = b.exec
		for i := block.First; i < block.End; i++ {
			b.translate(i)
		}
		b.endBlock(index)
		for ; loop != kernel.None; loop = b.k.Loops[loop].Parent {
			if blocks := b.k.Loops[loop].Blocks; blocks[len(blocks)-1] != index {
				break
			}
			b.closeLoop(loop)
		}
	}
	return b.again
}

// scratchMarkWord is the word of the scratch descriptor by which its accesses are
// recognised: the one with the format, which code does not change.
const scratchMarkWord = 3

// start sets up the registers as a wave finds them.
func (b *builder) start() {
	b.again = false
	b.accesses, b.multiplies = b.accesses[:0], b.multiplies[:0]
	b.reset()
	b.nodes, b.probes = append(b.nodes[:0], node{op: opUnknown, a: -1}), b.probes[:0]
	b.loops, b.constants = make([]loopShape, len(b.k.Loops)), [len(b.constants)]ref{}
	b.chunks, b.cells = append(b.chunks[:0], chunk{}), append(b.cells[:0], cell{lanes: allLanes})
	b.regs, b.base, b.dirty, b.pairs = [numChunks]chunk{}, snapshot{}, 0, map[[2]slot]mask{}
	b.merges, b.spills = b.merges[:0], b.spills[:0]
	b.reach = b.maskNode(allLanes)
	b.exec = allLanes
	if !b.launch.compute || b.launch.size%isa.Lanes != 0 {
		b.exec = b.variable(b.add(node{op: opEntryLanes}))
	}
	b.setMask(isa.ExecLo, b.exec)
	b.nonEmpty = b.exec
	b.setIDs()
	b.scratch = b.fresh(true)
	if b.k.Stage == kernel.Function {
		b.set(callconv.ScratchDescriptor+scratchMarkWord, slot(b.scratch))
	}
	for _, user := range b.k.ABI.UserSGPRs {
		if user.Kind == kernel.ScratchDescriptor {
			b.set(isa.Reg(user.First+scratchMarkWord), slot(b.scratch))
		}
	}
	for _, p := range b.launch.memory.pointers {
		b.setPointer(p)
	}
	for axis, place := range b.launch.groupIDs {
		if b.launch.loadsGroup && place.Given() {
			b.setPointer(pointer{place.Reg, groupBase + 4*uint64(axis), loadedWord})
		}
	}
	if b.launch.sampling != nil {
		b.nameEntry()
	}
}

// setIDs puts the work-item's ids in their registers, which several may share.
// Lanes past the group's end get none. Those along y and z are followed only if the shape is stated or the file asks for them.
func (b *builder) setIDs() {
	for axis, place := range b.launch.ids {
		if !place.Given() || axis > 0 && !b.launch.stated && !b.k.ABI.HasRSRC2 {
			continue
		}
		id := b.add(node{op: opID, a: ref(axis)})
		if place.Shift > 0 {
			id = b.binary(opOr, b.vector(place.Reg), b.with(opShiftLeft, id, uint32(place.Shift)))
		}
		b.setVector(place.Reg, id)
	}
}

func (b *builder) pathTo(from, to int) path {
	end, block := &b.ends[from], &b.k.Blocks[from]
	if block.Taken == to {
		return end.taken
	}
	return end.next
}

// join loads the registers that the chosen predecessors of a block bring to it.
func (b *builder) join(block int, chosen func(from int) bool) {
	first, preds := true, b.k.Blocks[block].Preds
	// LLVM leaves branches on an empty EXEC where it cannot be empty. They bring nothing.
	possible := func(from int) bool { return chosen(from) && !b.pathTo(from, block).never }
	anyPossible := slices.ContainsFunc(preds, possible)
	// The latest comes first, so that a path that skips it is the one merged in.
	for _, from := range slices.Backward(preds) {
		if possible(from) || !anyPossible && chosen(from) {
			b.arrive(from, block, first)
			first = false
		}
	}
	if first { // a header that only the loop's other entries lead to
		b.restore(&snapshot{})
		b.reach, b.nonEmpty = b.maskNode(allLanes), allLanes
	}
	b.skipping = noLanes
}

func (b *builder) arrive(from, to int, first bool) {
	p, regs := b.pathTo(from, to), &b.ends[from].regs
	if first {
		b.restore(regs)
		b.reach, b.nonEmpty, b.skipping = p.reach, p.nonEmpty, p.empty
		return
	}
	if p.empty == noLanes && b.skipping != noLanes {
		mine := b.save()
		b.restore(regs)
		regs, p, b.reach, b.nonEmpty = &mine, path{reach: b.reach, nonEmpty: b.nonEmpty, empty: b.skipping}, p.reach, p.nonEmpty
	}
	stay := b.variable(b.add(node{op: opCameBy, uniform: true, a: b.reach, b: p.reach, c: int32(p.empty)}))
	b.merge(regs, stay, p.empty)
	b.reach = b.add(node{op: opEither, a: b.reach, b: p.reach})
	b.nonEmpty, b.skipping = b.or(b.nonEmpty, p.nonEmpty), noLanes
}

func (b *builder) endBlock(index int) {
	block, end := &b.k.Blocks[index], &b.ends[index]
	end.next = path{reach: b.reach, nonEmpty: b.nonEmpty}
	end.taken, end.condition = end.next, allLanes
	if in := &b.k.Code[block.End-1]; in.Op.Has(isa.Conditional) {
		tested := b.testedLanes(&in.Inst)
		end.condition = b.branchCondition(&in.Inst)
		b.ask(probe{kind: branchProbe, index: int32(index), lanes: end.condition, tested: tested})
		if block.Taken != block.Next {
			end.taken, end.next = b.pathIf(end.condition), b.pathIf(end.condition.not())
		}
	}
	if s := b.launch.sampling; s != nil && s.way.Next != nil && block.Taken != block.Next {
		end.next.never, end.taken.never = end.next.never || !s.way.Next[index], end.taken.never || !s.way.Taken[index]
	}
	end.regs = b.save()
}

func (b *builder) pathIf(condition mask) path {
	p := path{reach: b.add(node{op: opEdge, a: b.reach, c: int32(condition)}), nonEmpty: b.nonEmpty, never: condition == noLanes}
	if variable, plain, ok := b.literal(condition); ok && b.nodes[variable].op == opAny {
		switch tested := b.nodes[variable].mask(); {
		case !plain:
			p.empty = tested
		case tested == b.exec || b.within(tested, b.nonEmpty):
			p.nonEmpty = tested
		}
	}
	return p
}

func (b *builder) ask(p probe) {
	p.reach = b.reach
	b.add(node{op: opProbe, a: ref(len(b.probes))})
	b.probes = append(b.probes, p)
}
