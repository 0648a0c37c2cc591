package lanes

import (
	"slices"
	"sync"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A stepper follows one wave through the code, into calls and round loops. It
// translates each instruction as the wave meets it, by the builder's rules, and
// evaluates a node only when a branch or an address asks for it. Where data
// decides a branch it goes both ways, and merges the two states where they meet.
// It leaps over the trips of a long or open-ended loop (step_leap.go).
type stepper struct {
	builder
	eval      *evaluator
	evaluated []bool // by node
	forceWord func(ref)
	private   privateMemory

	functions map[*kernel.Kernel]*function
	frame     *frame
	depth     int // of calls
	course        // of the state that is in the registers
	// assumed is what the path so far rests on.
	assumed Assumptions

	plainFloats bool // floats are rounded to the nearest

	budget
	trial     *trial // the one whose guards apply here, or nil
	muted     bool   // the steps are a trial's, and are not counted
	sampled   bool   // they stand for others
	unbounded bool   // they stand for all the later trips of a loop with no bound
	gains     int    // how often a step has decided what a trial left open
	leaps     int
	afterTrip []slot // room for revise
}

// A course is where a state is bound for, and what is known of it there.
type course struct {
	from, to int     // blocks; to may be returned or ended
	weight   float64 // how many executions it stands for
	empty    mask    // a mask that has no lane on this path
}

const (
	returned = kernel.None
	ended    = kernel.None - 1 // the wave is over, or no state is in the registers
)

// An arrival is a state that waits for its turn.
type arrival struct {
	course
	regs     snapshot
	private  []slot
	nonEmpty mask
}

// A frame is one call of a function.
type frame struct {
	*function
	waiting []arrival
}

// A budget counts instructions stepped.
type budget struct {
	spent int
	until int // from here on long loops are leapt over
	spare int // how many may yet go to samples
	limit int // here the stepper gives up; each row of a mask counts as a step
}

// The steps that a group's waves share for following loops trip by trip, the
// most that one wave gets of them, and the deepest calls that are followed.
const (
	groupSteps   = 1 << 20
	waveSteps    = 1 << 18
	maxCallDepth = 32
)

func (s *stepper) failed() bool { return s.spent+len(s.rows) > s.limit }
func (s *stepper) giveUp()      { s.limit = -1 }

// A room is a stepper's largest tables, which the next kernel's takes over.
type room struct {
	nodes   []node
	results []result
}

var spareRoom = sync.Pool{New: func() any { return new(room) }}

// stepWaves improves on what the graph shows of the waves, unless that takes too long.
func stepWaves(k *kernel.Kernel, launch launch, known []*waveFacts) []*waveFacts {
	s := &stepper{builder: builder{k: k, launch: launch}, functions: map[*kernel.Kernel]*function{}}
	s.stepper, s.layers, s.forceWord = s, steppedLayers, s.force
	spare := spareRoom.Get().(*room)
	s.nodes = append(slices.Grow(spare.nodes[:0], 4*len(k.Code)+1024), node{})
	s.eval = newEvaluator(k, launch, &s.graph)
	s.eval.results = append(spare.results[:0], s.eval.results...)
	defer func() {
		spare.nodes, spare.results = s.nodes, s.eval.results
		spareRoom.Put(spare)
	}()
	waves := make([]*waveFacts, launch.waves())
	for wave := range waves {
		root := newFunction(k, known[wave%len(known)])
		s.startWave(k, wave, min(waveSteps, groupSteps/len(waves)))
		if s.run(root); s.failed() {
			return known
		}
		waves[wave] = root.facts()
		for callee, f := range s.functions {
			if f.called {
				if waves[wave].callees == nil {
					waves[wave].callees = map[*kernel.Kernel]*waveFacts{}
				}
				waves[wave].callees[callee] = f.facts()
				s.functions[callee] = newFunction(callee, f.known)
			}
		}
	}
	return waves
}

// functionStack is where the stack of a function that is analyzed alone is taken to start.
const functionStack = 1 << 10 * isa.Lanes

func (s *stepper) startWave(k *kernel.Kernel, wave, steps int) {
	s.k, s.eval.k, s.eval.wave = k, k, wave
	s.eval.forgetPatterns()
	s.eval.epoch++
	s.evaluated = append(s.evaluated[:0], true)
	s.private, s.assumed = privateMemory{}, 0
	s.eval.sawPrivate, s.plainFloats = k.Stage == kernel.Function, k.Entry().FloatMode&roundingBits == 0
	s.budget = budget{until: steps, spare: steps / 2, limit: 3*steps + 8*len(k.Code)}
	s.course = course{weight: 1}
	s.start()
	if k.Stage == kernel.Function {
		s.set(callconv.StackPointer, slot(s.constant(functionStack)))
	}
}

// run steps through a function from its entry. The state that returns, if any, is left in the registers.
func (s *stepper) run(f *function) (returns bool) {
	caller, k, indexing := s.frame, s.k, s.indexing
	if s.indexing = f.indexing; s.indexing.always {
		s.giveUp()
	}
	s.frame, s.k, s.eval.k = &frame{function: f}, f.kernel, f.kernel
	s.from, s.to = kernel.None, 0
	s.pass(kernel.None)
	returns = s.resume(func(c *course) bool { return c.to == returned })
	s.frame, s.k, s.eval.k, s.indexing = caller, k, k, indexing
	return returns
}

// pass steps through one trip of a loop, or through a function for kernel.None.
// Each block runs once, after all the states that are bound for it have arrived.
func (s *stepper) pass(scope int) {
	blocks := s.k.Blocks
	inScope := func(c *course) bool {
		return c.to >= 0 && (scope == kernel.None || !s.goesBack(c) && s.k.InLoop(c.to, scope))
	}
	for !s.failed() {
		next := kernel.None
		if inScope(&s.course) {
			next = s.to
		}
		if len(s.frame.waiting) > 0 {
			for i := range s.frame.waiting {
				if c := &s.frame.waiting[i].course; inScope(c) && (next == kernel.None || blocks[c.to].Order < blocks[next].Order) {
					next = c.to
				}
			}
			if next != kernel.None {
				s.resume(func(c *course) bool { return c.to == next && inScope(c) })
			}
		}
		if next == kernel.None {
			return
		}
		inner := blocks[next].Loop
		if inner == scope {
			s.stepBlock(next)
			continue
		}
		for s.k.Loops[inner].Parent != scope {
			inner = s.k.Loops[inner].Parent
		}
		s.stepLoop(inner)
	}
}

func (s *stepper) goesBack(c *course) bool {
	return c.from != kernel.None && s.k.Blocks[c.from].Order >= s.k.Blocks[c.to].Order
}

func (s *stepper) parked() arrival {
	return arrival{s.course, s.save(), slices.Clone(s.private.cells), s.nonEmpty}
}

// park sets the state in the registers aside, if there is one.
func (s *stepper) park() {
	if s.to != ended {
		s.frame.waiting = append(s.frame.waiting, s.parked())
		s.to = ended
	}
}

func (s *stepper) unpark(a *arrival) {
	s.restore(&a.regs)
	s.private.load(a.private)
	s.course, s.nonEmpty = a.course, a.nonEmpty
}

// resume merges the chosen states into the registers, and reports whether there is any.
func (s *stepper) resume(chosen func(*course) bool) bool {
	for i := len(s.frame.waiting) - 1; i >= 0; i-- {
		if !chosen(&s.frame.waiting[i].course) {
			continue
		}
		a := s.frame.waiting[i]
		s.frame.waiting = slices.Delete(s.frame.waiting, i, i+1)
		if s.to == ended || !chosen(&s.course) {
			s.park()
			s.unpark(&a)
		} else {
			s.mergeWith(a)
		}
	}
	return s.to != ended && chosen(&s.course)
}

func (s *stepper) mergeWith(other arrival) {
	if other.empty == noLanes && s.empty != noLanes {
		mine := s.parked()
		s.unpark(&other)
		other = mine
	}
	stay := s.variable(s.add(node{op: opUnknownMask, uniform: true}))
	s.merge(&other.regs, stay, other.empty)
	for i, mine := range s.private.cells {
		if theirs := slotAt(other.private, i); mine != theirs {
			s.private.cells[i] = s.mergedCells(mine, theirs, stay, other.empty)
		}
	}
	s.nonEmpty, s.empty, s.weight = s.or(s.nonEmpty, other.nonEmpty), noLanes, s.weight+other.weight
	s.spent += mergeSteps + len(other.private)/mergeSteps
}

// mergeSteps is about how many instructions take as long as a merge.
const mergeSteps = 16

func (s *stepper) stepBlock(index int) {
	block := &s.k.Blocks[index]
	s.spent += block.End - block.First
	for i := block.First; i < block.End; i++ {
		if !s.k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
			s.translate(i)
		} else if !s.call(i) {
			s.to = ended
			return
		}
	}
	s.from, s.to = index, block.Next
	switch last := &s.k.Code[block.End-1]; {
	case last.Op.Has(isa.EndsProgram):
		s.to = ended
	case last.Op.Has(isa.Fork):
		s.giveUp()
	case last.Op.Has(isa.Conditional):
		s.branch(block, &last.Inst)
	case block.Taken != kernel.None:
		s.to = block.Taken
	}
}

// unlikely is the share of the weight that skips divergent code which may have a lane.
const unlikely = 1e-9

func (s *stepper) branch(block *kernel.Block, in *isa.Inst) {
	condition := s.branchCondition(in)
	if condition <= allLanes {
		s.countBranch(float64(condition), true)
		if condition == allLanes {
			s.to = block.Taken
		}
		return
	}
	taken, next, odds := s.pathIf(condition), s.pathIf(condition.not()), 0.5
	switch {
	case !in.Op.Has(isa.ReadsExec):
	case ruleOf(in).form == formBranchIfClear:
		odds = unlikely
	default:
		odds = 1 - unlikely
	}
	s.countBranch(odds, false)
	other := s.parked()
	other.to, other.weight, other.nonEmpty, other.empty = block.Taken, s.weight*odds, taken.nonEmpty, taken.empty
	s.frame.waiting = append(s.frame.waiting, other)
	s.weight, s.nonEmpty, s.empty = s.weight*(1-odds), next.nonEmpty, next.empty
}

// call follows a call, or a jump to another function, and reports whether the wave goes on.
func (s *stepper) call(index int) bool {
	in := &s.k.Code[index].Inst
	at, listed := slices.BinarySearchFunc(s.k.Calls, index, func(c kernel.Call, index int) int { return c.Index - index })
	switch {
	case !listed && !in.Op.Has(isa.Call):
		return true
	case !listed || s.k.Calls[at].Callee == nil || len(s.k.Calls[at].Callee.Blocks) == 0:
		s.translate(index)
		clear(s.private.cells)
		return true
	case s.depth == maxCallDepth:
		s.giveUp()
		return false
	}
	s.clobber(in, unknown)
	callee := s.k.Calls[at].Callee
	f := s.functions[callee]
	if f == nil {
		alone := launch{memory: s.launch.memory}
		known, _ := newEvaluator(callee, alone, buildGraph(callee, alone)).evaluateWaves()
		f = newFunction(callee, known[0])
		s.functions[callee] = f
		s.limit += 8 * len(callee.Code)
	}
	f.called = true
	s.depth++
	returns := s.run(f)
	s.depth--
	return returns
}
