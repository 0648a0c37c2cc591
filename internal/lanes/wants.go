package lanes

import (
	"cmp"
	"fmt"
	"slices"
)

// A loop with no count may hang on the launch. Its exit is traced back to the loads
// that feed it. If those read what the user has not given, it is counted again with trial
// values, which shows how the count follows from that.

const (
	// trialArgument is a multiple of every likely step, and eight times it still fits 23 bits.
	trialArgument = 1 << 13 * 3 * 5 * 7
	// maxTracedNodes bounds the work of tracing one loop.
	maxTracedNodes = 1 << 11
)

// A cause is what a loop's exits are computed from, of all that is not known.
type cause struct {
	arguments []Argument
	wants     want
	data      bool // and something that no option gives
}

func (c *cause) add(arguments ...Argument) {
	for _, a := range arguments {
		if !slices.Contains(c.arguments, a) {
			c.arguments = append(c.arguments, a)
		}
	}
}

// explainOpenLoops finds what is wanted for the loops that the waves have no count for.
func (e *evaluator) explainOpenLoops(waves []*waveFacts) {
	if len(e.launch.memory.pointers) == 0 {
		return
	}
	toTry := map[int]cause{}
	for l := range e.loops {
		uncounted := func(w *waveFacts) bool { return w.loops[l].times > 0 && w.loops[l].fact.Runs == 0 }
		if waves[0].code.loops[l].Waterfall || e.k.Loops[l].Irreducible || !slices.ContainsFunc(waves, uncounted) {
			continue
		}
		c := e.causeOf(&e.loops[l])
		if c.wants&wantsGroup != 0 && e.launch.groups[0] == 0 {
			c.wants |= wantsGroups
		}
		if len(c.arguments) > 0 || c.wants&^wantsGroup != 0 {
			toTry[l] = c
		}
	}
	if len(toTry) > 0 {
		e.explain(toTry, waves[0].code.loops)
	}
}

// evaluateUnder gives what the graph shows under another launch, of everything or only of the loops.
func (e *evaluator) evaluateUnder(l launch, onlyCounts bool) []*waveFacts {
	l.memory = knownMemoryOf(e.k, &l)
	other := newEvaluator(e.k, l, e.graph)
	other.onlyCounts, other.onlyGraph = onlyCounts, true
	waves, _ := other.evaluateWaves()
	return waves
}

func loopOver(waves []*waveFacts, loop int) Loop {
	column := make([]met[Loop], len(waves))
	for i, w := range waves {
		column[i] = w.loops[loop]
	}
	return foldLoop(column)
}

// explain sets the Wants of some loops.
func (e *evaluator) explain(causes map[int]cause, loops []Loop) {
	l := e.launch
	l.group, l.placed = new([3]int), true
	var tried cause
	for _, c := range causes {
		tried.add(c.arguments...)
	}
	var trials [3][]*waveFacts
	count := func(loop, trial int) Loop {
		if trials[trial] == nil {
			l.arguments = slices.Clone(e.launch.arguments)
			for _, a := range tried.arguments {
				a.Given, a.Value = !a.Float, [...]uint64{1, 2, 8}[trial]*trialArgument
				l.arguments = append(l.arguments, a)
			}
			trials[trial] = e.evaluateUnder(l, true)
		}
		return loopOver(trials[trial], loop)
	}
	for loop, c := range causes {
		w := &Wants{Groups: c.wants&wantsGroups != 0, GroupSize: c.wants&wantsSize != 0}
		for _, a := range c.arguments {
			w.Arguments = append(w.Arguments, a.Name)
		}
		if loops[loop].Wants = w; len(c.arguments) != 1 || w.Groups || w.GroupSize {
			continue
		}
		first := count(loop, 0)
		if first.Runs == 0 {
			continue
		}
		// The third trial lies far out, so that a logarithm does not pass for a line.
		if rise := float64(count(loop, 1).Runs) - float64(first.Runs); rise > 0 && float64(count(loop, 2).Runs) == float64(first.Runs)+7*rise {
			w.Slope, w.Intercept, w.AtMost = rise/trialArgument, float64(first.Runs)-rise, first.AtMost
		}
	}
}

// A tracer walks back from a loop's exits.
type tracer struct {
	*evaluator
	cause
	loop *loopShape
	// inTest says that it is within a compare. One that data takes part in adds nothing to its cause.
	inTest bool
	steps  *int
	nodes  map[ref]bool
	masks  map[mask]bool
}

func (e *evaluator) causeOf(l *loopShape) cause {
	t := &tracer{evaluator: e, loop: l, steps: new(int), nodes: map[ref]bool{}, masks: map[mask]bool{}}
	for _, x := range l.exits {
		t.traceMask(x.leave)
	}
	slices.SortFunc(t.arguments, func(a, b Argument) int { return cmp.Compare(a.address(), b.address()) })
	return t.cause
}

// traceMask leaves out the conditions under which lanes came to the loop.
func (t *tracer) traceMask(m mask) {
	row := t.row(m)
	if row.variable == unknown || t.masks[m>>1] {
		return
	}
	if t.masks[m>>1] = true; row.variable > t.loop.first || t.graph.nodes[row.variable].uniform {
		t.traceNode(row.variable)
	}
	t.traceMask(row.yes)
	t.traceMask(row.no)
}

func (t *tracer) traceNode(r ref) {
	if r == unknown || t.nodes[r] {
		return
	}
	t.nodes[r] = true
	*t.steps++
	switch n := &t.graph.nodes[r]; {
	case *t.steps > maxTracedNodes, n.op == opUnknown, n.op == opUnknownMask, n.op == opOpaque, n.op == opOpaqueMask:
		t.data = true
	case n.op == opCameBy, !n.isMask() && n.op != opWide && t.word(r).exact():
	case !t.inTest && (n.op == opCompare || n.op == opCompareWide || n.op == opCompareFloat):
		test := &tracer{evaluator: t.evaluator, loop: t.loop, inTest: true, steps: t.steps, nodes: map[ref]bool{}, masks: map[mask]bool{}}
		if test.traceNode(r); !test.data {
			t.wants |= test.wants
			t.add(test.arguments...)
		}
	case n.op == opLoad:
		t.traceLoad(n)
	default:
		t.operands(n, t.traceNode, t.traceMask)
	}
}

func (t *tracer) traceLoad(n *node) {
	lo, hi := t.word(n.a), t.word(n.b)
	if !lo.constant() || !hi.constant() {
		t.data = true
		return
	}
	memory := t.launch.memory
	address, found := memory.widened(uint64(hi.offset)<<32|uint64(lo.offset)), false
	overlaps := func(first uint64, size int) bool {
		hit := first < address+uint64(n.c) && address < first+uint64(size)
		found = found || hit
		return hit
	}
	for _, g := range memory.gaps {
		if overlaps(g.address, g.size) {
			t.wants |= g.wants
		}
	}
	for _, a := range t.launch.arguments {
		if overlaps(a.address(), a.Size) && !a.Given && !a.Pointer {
			t.add(a)
		}
	}
	if offset := int(uint32(address)) &^ 3; !found && address>>32 == argumentBase>>32 {
		t.add(Argument{Name: fmt.Sprint("+", offset), Offset: offset, Size: 4})
	} else if !found {
		t.data = true
	}
}
