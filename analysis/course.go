package analysis

import (
	"math"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A course is a function's code, or a marked range of it, with a way through.
type course struct {
	graph   *kernel.Kernel // its instructions are the unit's from base on
	base    int
	rules   route.Rules
	plan    *route.Plan
	shorter *route.Plan // made on demand
	unknown []bool      // by block: its branch has no known direction
	loopOf  []int       // by loop: the unit's loop with the same header, or kernel.None
}

// A loopCount says how many trips a loop was asked to make, and by whom.
type loopCount struct {
	route.Count
	from Origin
	// testsOnly says that the header only tests the exit, and so runs once more than the trips.
	testsOnly bool
	nested    bool // its trips are those assumed inside another assumed loop
}

// planWhole decides every loop and branch of the unit.
func (u *unit) planWhole() {
	k := u.kernel
	u.counts = make([]loopCount, len(k.Loops))
	u.tripLatency = make([]float64, len(k.Loops))
	withinAssumed := make([]bool, len(k.Loops))
	for l := range k.Loops {
		if parent := k.Loops[l].Parent; parent != kernel.None {
			withinAssumed[l] = withinAssumed[parent] || u.counts[parent].from == Assumed
		}
		u.counts[l] = u.countLoop(l, withinAssumed[l])
	}
	u.whole = u.newCourse(k, 0)
	for l := range k.Loops {
		// The user's odds on an exit can overrule a count that is not the user's own.
		if c := &u.counts[l]; c.Firmness != route.Exact && math.Abs(u.whole.plan.Runs(l)-c.Runs) > 1e-6*c.Runs {
			if u.userSteers(l) {
				c.from = FromUser
			} else if c.from != FromRun {
				c.from = Inferred
			}
		}
	}
}

func (u *unit) userSteers(loop int) bool {
	for _, b := range u.kernel.Loops[loop].Blocks {
		if _, ok := u.userOdds[u.kernel.Blocks[b].End-1]; ok {
			return true
		}
	}
	return false
}

func (u *unit) countLoop(l int, withinAssumed bool) loopCount {
	facts, assume := &u.facts.Loops[l], &u.machine.Assume
	c := loopCount{Count: route.Count{Exit: facts.Exit}, testsOnly: facts.LeavesLate || !facts.Waterfall && u.headerOnlyTests(l)}
	extra := 0.0
	if c.testsOnly {
		extra = 1
	}
	if trips, ok := u.userTrips[l]; ok {
		c.Runs, c.Firmness, c.from = trips+extra, route.Exact, FromUser
	} else if runs := u.profiledRuns(l); runs > 0 {
		c.Runs, c.Firmness, c.from = runs, route.Ceiling, FromRun
		if u.kernel.Loops[l].Irreducible {
			// The counts do not tell a side entry from a trip, so the branches' odds decide.
			c.Firmness = route.Guess
		} else if !u.userSteers(l) {
			c.Firmness = route.Exact
		}
	} else if facts.Runs > 0 {
		c.Runs, c.Firmness, c.from = float64(facts.Runs), route.Ceiling, Inferred
	} else {
		trips := assume.Trips
		if facts.Waterfall {
			trips = assume.WaterfallTrips
		} else if withinAssumed {
			trips, c.nested = assume.NestedTrips, true
		}
		c.Runs, c.Firmness, c.from = float64(trips)+extra, route.Guess, Assumed
	}
	return c
}

// headerOnlyTests reports whether a loop is tested at the top, by a header that
// does none of its work.
func (u *unit) headerOnlyTests(l int) bool {
	k := u.kernel
	loop := &k.Loops[l]
	header := &k.Blocks[loop.Header]
	inside := func(b int) bool { return b != kernel.None && k.InLoop(b, l) }
	if !k.Code[header.End-1].Op.Has(isa.Conditional) || inside(header.Taken) == inside(header.Next) {
		return false
	}
	tests := func(b *kernel.Block, allowed func(*isa.Inst) bool) bool {
		for i := b.First; i < b.End; i++ {
			if !allowed(&k.Code[i].Inst) {
				return false
			}
		}
		return true
	}
	onlyJumps := func(in *isa.Inst) bool { return in.Op.Has(isa.Branch | isa.Nop) }
	hasBody := false
	for _, b := range loop.Blocks[1:] {
		if hasBody = !tests(&k.Blocks[b], onlyJumps); hasBody {
			break
		}
	}
	return hasBody && tests(header, func(in *isa.Inst) bool {
		_, compares := in.Op.Compare()
		return compares || in.Enc.IsSALU() && !in.Op.Has(isa.Call) || in.Op.Has(isa.Branch|isa.Nop|isa.Wait)
	})
}

// profiledRuns gives the mean runs of a loop's header in the run, or 0.
func (u *unit) profiledRuns(l int) float64 {
	if u.profile == nil {
		return 0
	}
	k := u.kernel
	loop := &k.Loops[l]
	runs := float64(u.profile.Executions[k.Blocks[loop.Header].First])
	entries := runs
	for _, pred := range k.Blocks[loop.Header].Preds {
		if k.InLoop(pred, l) {
			entries -= u.profiledEdge(pred, loop.Header)
		}
	}
	return runs / max(entries, 1)
}

func (u *unit) profiledEdge(from, to int) (count float64) {
	b := &u.kernel.Blocks[from]
	runs, taken := float64(u.profile.Executions[b.End-1]), float64(u.profile.Taken[b.End-1])
	switch {
	case b.Taken == b.Next || !u.kernel.Code[b.End-1].Op.Has(isa.Conditional):
		return runs
	case b.Taken == to:
		return taken
	}
	return runs - taken
}

// branchAt decides the conditional branch that ends one of the unit's blocks.
func (u *unit) branchAt(block int) (route.Branch, Origin) {
	i := u.kernel.Blocks[block].End - 1
	known := func(odds float64) route.Branch { return route.Branch{Conditional: true, Known: true, Odds: odds} }
	if odds, ok := u.userOdds[i]; ok {
		return known(odds), FromUser
	}
	if u.profile != nil && u.profile.Executions[i] > 0 {
		return known(float64(u.profile.Taken[i]) / float64(u.profile.Executions[i])), FromRun
	}
	facts := u.facts.Branches[block]
	switch facts.Direction {
	case lanes.Taken:
		return known(1), Inferred
	case lanes.NotTaken:
		return known(0), Inferred
	}
	// Some lanes are taken to want each side of a divergent branch.
	branch := route.Branch{Conditional: true}
	if facts.Divergent {
		switch u.kernel.Code[i].Op {
		case u.ops.skipIfNoLane:
			branch.Prefer = route.NotTaken
		case u.ops.jumpIfAnyLane:
			branch.Prefer = route.Taken
		}
	}
	return branch, Assumed
}

// courseOf gives the course of Code[first:end], which ends wherever the code leaves that range.
func (u *unit) courseOf(first, end int) (*course, error) {
	part := &kernel.Kernel{Name: u.kernel.Name, Module: u.kernel.Module, Code: make([]kernel.Instruction, end-first)}
	copy(part.Code, u.kernel.Code[first:end])
	for i := range part.Code {
		switch target := &part.Code[i].Target; {
		case *target == kernel.None:
		case int(*target) < first || int(*target) >= end:
			*target = int32(end - first)
		default:
			*target -= int32(first)
		}
	}
	if err := part.BuildGraph(); err != nil {
		return nil, err
	}
	return u.newCourse(part, first), nil
}

func (u *unit) newCourse(graph *kernel.Kernel, base int) *course {
	k := u.kernel
	c := &course{graph: graph, base: base, unknown: make([]bool, len(graph.Blocks)), loopOf: make([]int, len(graph.Loops))}
	c.rules = route.Rules{
		Cost:     make([]float64, len(graph.Blocks)),
		Branches: make([]route.Branch, len(graph.Blocks)),
		Counts:   make([]route.Count, len(graph.Loops)),
	}
	own := func(index, block int) int {
		if graph == k {
			return block
		}
		return k.BlockAt(base + index)
	}
	for b := range graph.Blocks {
		block := &graph.Blocks[b]
		c.rules.Cost[b] = u.timing.weigh(base+block.First, base+block.End)
		if graph.Code[block.End-1].Op.Has(isa.Conditional) {
			c.rules.Branches[b], _ = u.branchAt(own(block.End-1, b))
			c.unknown[b] = !c.rules.Branches[b].Known
		}
	}
	for l := range graph.Loops {
		header := graph.Loops[l].Header
		c.loopOf[l] = k.Blocks[own(graph.Blocks[header].First, header)].Loop
		count := route.Count{Runs: float64(u.machine.Assume.Trips)} // a loop that no path from the entry reaches
		if c.loopOf[l] != kernel.None {
			count = u.counts[c.loopOf[l]].Count
		}
		if graph != k {
			exit := count.Exit
			if count.Exit = kernel.None; c.loopOf[l] != kernel.None && exit != kernel.None {
				if last := k.Blocks[exit].End - 1 - base; last >= 0 && last < len(graph.Code) {
					count.Exit = graph.BlockAt(last)
				}
			}
		}
		c.rules.Counts[l] = count
	}
	c.plan = route.New(graph.Blocks, graph.Loops, c.rules)
	return c
}

// shortest gives the plan in which unknown branches take their shortest side.
func (c *course) shortest() *route.Plan {
	if c.shorter == nil {
		rules := c.rules
		rules.Shortest = true
		c.shorter = route.New(c.graph.Blocks, c.graph.Loops, rules)
	}
	return c.shorter
}

// weigh gives a rough time for ops[first:end], by which paths are compared: their
// issue, their use of the pipes, and the longest latency once. It is the same at
// every memory level, so that the levels are compared on one path.
func (t *timing) weigh(first, end int) float64 {
	latencies := &t.unit.machine.Latency
	weight, latency := 0.0, 0
	for i := first; i < end; i++ {
		op := &t.ops[i]
		weight += max(float64(op.Hold), float64(op.Pipe))
		switch op.Port {
		case model.SMEM:
			latency = max(latency, latencies.ScalarHit)
		case model.LDS:
			latency = max(latency, latencies.LDS)
		case model.VMEM:
			latency = max(latency, latencies.L1)
		}
	}
	for _, call := range t.callsIn(first, end) {
		weight += call.callee.pass.lone.total
	}
	return weight + float64(latency)
}
