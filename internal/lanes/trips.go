package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A loop's runs are found in closed form where an exit compares counters that
// move by fixed steps. Otherwise its trips are evaluated one by one, for as long
// as constants decide an exit: that serves counters that shift, and flags that
// carry a test into the next trip.

// maxSteppedRuns is the most runs that are counted one by one.
const maxSteppedRuns = 256

// A verdict is when an exit is taken at the latest, counting trips from 0.
type verdict struct {
	trip     uint64 // or never
	atMost   bool   // it may be taken earlier
	together bool   // all lanes leave by it on the same trip
	assumed  Assumptions
}

const never = ^uint64(0)

// countRuns describes a loop in the present wave.
func (e *evaluator) countRuns(index int) Loop {
	l := &e.loops[index]
	loop := Loop{Exit: kernel.None, Divergent: l.back != l.header, AtMost: l.openEnded, Endless: !l.openEnded}
	if e.k.Loops[index].Irreducible {
		return Loop{Exit: kernel.None, Divergent: loop.Divergent, Endless: loop.Endless && len(l.exits) == 0}
	}
	best := verdict{trip: never}
	for _, x := range l.exits {
		if e.unreachable(x.edge) {
			loop.Assumed |= e.results[x.edge].lanes.assumed
			continue
		}
		v, ok := e.solveExit(l, x)
		loop.Assumed |= v.assumed
		loop.AtMost = loop.AtMost || !ok || v.atMost
		loop.Endless = loop.Endless && ok && v.trip == never && !v.atMost
		if ok && v.trip < best.trip {
			best, loop.Exit = v, x.block
		}
	}
	if loop.Exit != kernel.None {
		loop.Runs = best.trip + 1
		loop.Divergent = loop.Divergent && (!best.together || loop.AtMost)
	}
	if !loop.Endless && (loop.Runs == 0 || loop.AtMost && loop.Runs > 1) {
		e.countRunsOneByOne(l, &loop)
	}
	return loop
}

// solveExit finds when an exit is taken, if every trip tests it.
func (e *evaluator) solveExit(l *loopShape, x exit) (verdict, bool) {
	variable, plain, ok := e.literal(x.leave)
	if !ok || !x.everyTrip {
		return verdict{}, false
	}
	if e.nodes[variable].op != opAny {
		var trips laneTrips
		ok = e.solveCompare(l, variable, plain, 1, &trips)
		return verdict{trip: trips.trip[0], assumed: trips.assumed}, ok
	}
	tested := e.nodes[variable].mask()
	best, found := verdict{trip: never}, false
	var buffer [8]ref
	for _, test := range e.variablesOf(tested, l.first, buffer[:0]) {
		for _, holds := range [...]bool{true, false} {
			if v, ok := e.solveLanes(l, tested, test, holds, plain); ok && (!found || v.trip < best.trip) {
				best, found = v, true
			}
		}
	}
	return best, found
}

// solveLanes finds when the mask tested is empty, or with onAny when it is not,
// given that its lanes are those in which a compare comes out as holds says.
func (e *evaluator) solveLanes(l *loopShape, tested mask, test ref, holds, onAny bool) (verdict, bool) {
	if op := e.nodes[test].op; op != opCompare && op != opCompareWide && op != opCompareFloat {
		return verdict{}, false
	}
	passing := e.variable(test)
	if !holds {
		passing = passing.not()
	}
	if !e.within(tested, passing) || !e.within(tested, l.header) || !e.within(l.header, l.entry) {
		return verdict{}, false
	}
	entry := e.lanesOf(l.entry)
	var trips laneTrips
	if entry.never() || !e.solveCompare(l, test, holds == onAny, entry.maybe, &trips) {
		return verdict{}, false
	}
	first, last, lastLanes := never, uint64(0), uint64(0)
	for lane := range isa.Lanes {
		if trip := trips.trip[lane]; entry.maybe>>lane&1 != 0 {
			if first = min(first, trip); trip > last {
				last, lastLanes = trip, 0
			}
			if trip == last {
				lastLanes |= 1 << lane
			}
		}
	}
	v := verdict{trip: last, together: first == last, assumed: trips.assumed | entry.assumed&AssumedShape}
	// Only this compare takes lanes out, and one of those that stay longest is surely in.
	e.steps = maxMaskSteps
	staying := e.conjoin(l.header, passing)
	exact := e.steps >= 0 && tested == staying && (l.back == l.header || l.back == tested && !onAny) &&
		(entry.surely&lastLanes != 0 || v.together && l.entered)
	v.atMost = !exact
	if onAny {
		return v, exact && v.together
	}
	// Unless they go together, a lane that has failed the test must stay out.
	return v, v.together || e.within(l.back, tested)
}

// countRunsOneByOne evaluates a loop trip by trip, and improves on what is known of it if it can.
func (e *evaluator) countRunsOneByOne(l *loopShape, loop *Loop) {
	defer e.restoreSettled(l)
	early := l.openEnded // an exit may already have been taken
	var assumed Assumptions
	for run := uint64(1); run <= maxSteppedRuns && e.stepsLeft > 0 && (loop.Runs == 0 || run <= loop.Runs); run++ {
		e.runTrip(l, run == 1)
		possible, decided, last := 0, false, kernel.None
		for _, x := range l.exits {
			if e.unreachable(x.edge) {
				decided = decided || !e.settled[x.edge-e.nest].lanes.never()
				assumed |= e.results[x.edge].lanes.assumed
			} else {
				possible, last = possible+1, x.block
			}
		}
		if e.unreachable(l.again) && possible > 0 {
			loop.Runs, loop.Exit, loop.AtMost = run, last, early || possible > 1
			loop.Assumed |= assumed | e.results[l.again].lanes.assumed
			return
		}
		if early = early || possible > 0; !decided || early && loop.Runs != 0 {
			return
		}
	}
}

// runTrip evaluates a loop's own nodes for its first trip, or for the one after the last.
func (e *evaluator) runTrip(l *loopShape, first bool) {
	exec := e.lanesOf(l.entry)
	if !first {
		exec = e.lanesOf(l.back)
	}
	e.incoming = e.incoming[:0]
	for r := l.first; r < l.phis; r++ {
		if n := &e.nodes[r]; n.op == opPhi && !first {
			e.incoming = append(e.incoming, e.word(n.b))
		}
	}
	e.epoch++
	phi := 0
	for r := e.nextOwnNode(l, l.first); r < l.end; r = e.nextOwnNode(l, r) {
		e.stepsLeft--
		switch n := &e.nodes[r]; {
		case n.op == opPhi && first:
			e.results[r].value = e.word(n.a)
		case n.op == opPhi:
			e.results[r].value = e.incoming[phi]
			phi++
		case n.op == opLoopMask:
			e.results[r].lanes = exec
		case e.need[r]:
			e.evaluate(r)
		}
	}
}

// isWaterfall reports whether the lanes that equal the first active lane leave
// the loop: on the same trip, or late, through a flag at the start of the next.
func (g *graph) isWaterfall(l *loopShape) (is, late bool) {
	if l.back == l.header || l.back == noLanes || !g.within(l.back, l.header) {
		return false, false
	}
	const maxTests = 8 // a descriptor has that many words
	matching, tests := l.back, 0
	var flags []ref
	for r := g.nextOwnNode(l, l.first); r < l.end && tests < maxTests; r = g.nextOwnNode(l, r) {
		switch n := g.nodes[r]; {
		case n.op == opPair && g.isPhiOf(l, n.a) && g.isPhiOf(l, n.b):
			flags = append(flags, r)
		case n.op != opCompare && n.op != opCompareWide || !g.isFirstLaneOf(l, n.a, n.b) && !g.isFirstLaneOf(l, n.b, n.a):
		case n.condition == isa.Equal:
			matching, tests = g.and(matching, g.variable(r)), tests+1
		case n.condition == isa.Less|isa.Greater:
			matching, tests = g.and(matching, g.variable(r).not()), tests+1
		}
	}
	if tests == 0 || matching == noLanes {
		return tests > 0, false
	}
	late = slices.ContainsFunc(flags, func(flag ref) bool {
		back := g.nodes[g.nodes[g.nodes[flag].a].b]
		if back.op != opHalf {
			return false
		}
		set, next := g.variable(flag), mask(back.a)
		return g.within(l.back, set.not()) && g.within(matching, next) || g.within(l.back, set) && g.within(matching, next.not())
	})
	return late, late
}

func (g *graph) isPhiOf(l *loopShape, r ref) bool {
	return l.first < r && r < l.phis && g.nodes[r].op == opPhi
}

func (g *graph) isFirstLaneOf(l *loopShape, first, of ref) bool {
	a, b := &g.nodes[first], &g.nodes[of]
	if a.op == opWide {
		return g.isFirstLaneOf(l, a.a, b.a) && g.isFirstLaneOf(l, a.b, b.b)
	}
	if a.op == opReadLane { // the lane is found with s_ff1
		return first > l.first && a.a == of && g.nodes[a.b].op != opConstant
	}
	return first > l.first && a.op == opFirstLane && a.a == of
}
