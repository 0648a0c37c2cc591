// Package lanes works out what a kernel's integer arithmetic gives without
// running it: the lanes' addresses, which branches diverge, and how often loops run.
//
// It takes two steps. The first turns the code into a graph of values, in which
// a write under EXEC keeps the other lanes' old value and every mask is a
// formula (build.go, masks.go). The second evaluates the part of the graph that
// an address, a branch or a multiply depends on, for each wave of the group
// (evaluate.go, value.go), and solves each loop's exit test (trips.go).
package lanes

import (
	"cmp"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// idBits are the bits of a work-item's id along one axis, as the calling convention packs them.
const idBits = 1<<10 - 1

// A launch is the group that the waves belong to: Options, with defaults filled in.
type launch struct {
	compute bool
	ids     [3]kernel.Place // of the work-item, by axis
	stated  bool            // the shape is the user's or the file's, and not assumed
	shape   [3]int
	size    int
}

func launchOf(k *kernel.Kernel, opts Options) launch {
	l := launch{compute: k.IsCompute(), ids: k.Entry().LocalID, stated: opts.ShapeStated && opts.Shape[0] > 0, shape: opts.Shape}
	if !l.stated {
		l.shape = [3]int{cmp.Or(opts.GroupSize, isa.Lanes)}
	}
	l.size = 1
	for axis, extent := range l.shape {
		l.shape[axis] = min(max(extent, 1), idBits+1)
		l.size = min(l.size*l.shape[axis], idBits+1)
	}
	return l
}

func (l *launch) waves() int {
	if !l.compute {
		return 1
	}
	return (l.size + isa.Lanes - 1) / isa.Lanes
}

// id returns a work-item's id along an axis. A lane past the group's end gets the wave's first, so as to spoil no pattern.
func (l *launch) id(wave, lane, axis int) uint32 {
	item := wave*isa.Lanes + lane
	if item >= l.size {
		item = wave * isa.Lanes
	}
	for _, extent := range l.shape[:axis] {
		item /= extent
	}
	return uint32(item % l.shape[axis])
}

// lanes returns the lanes of a wave that hold work-items.
func (l *launch) lanes(wave int) laneSet {
	if !l.compute {
		return lanesUnknown(false)
	}
	s := lanesExactly(1<<(l.size-wave*isa.Lanes) - 1)
	if !l.stated {
		s.assumed = AssumedShape
	}
	return s
}

// Analyze finds the facts of a kernel whose graph has been built.
func Analyze(k *kernel.Kernel, opts Options) *Facts { return analyze(k, launchOf(k, opts)) }

func analyze(k *kernel.Kernel, launch launch) *Facts {
	facts := &Facts{Branches: make([]Branch, len(k.Blocks)), Loops: make([]Loop, len(k.Loops))}
	if len(k.Blocks) == 0 {
		return facts
	}
	g := buildGraph(k, launch, facts)
	for i := range g.loops {
		if !k.Loops[i].Irreducible {
			facts.Loops[i].Waterfall, facts.Loops[i].LeavesLate = g.isWaterfall(&g.loops[i])
		}
	}
	if len(g.probes)+len(g.loops) > 0 {
		e := newEvaluator(k, launch, g, facts)
		for e.wave = range e.distinctWaves() {
			e.runWave()
		}
	}
	facts.finish()
	return facts
}

// The nodes that may be evaluated to count trips one by one: so many for each node, and so many besides.
const (
	stepsPerNode = 16
	spareSteps   = 1 << 20
)

func newEvaluator(k *kernel.Kernel, launch launch, g *graph, facts *Facts) *evaluator {
	e := &evaluator{
		graph: g, k: k, launch: launch, need: g.needed(),
		results: make([]result, len(g.nodes)), memos: make([]maskMemo, len(g.rows)),
		stepsLeft: stepsPerNode*len(g.nodes) + spareSteps,
		recorder: recorder{
			facts:    facts,
			accesses: make([]accessTally, len(facts.Accesses)), branches: make([]branchTally, len(facts.Branches)),
			loopSeen: make([]bool, len(facts.Loops)), fits: make([]fitTally, len(facts.Multiplies)),
			addresses: map[Addresses]*Addresses{}, placed: map[placement]*Addresses{},
		},
	}
	e.byHash = map[uint64]patternID{}
	e.intern(&pattern{})
	e.laneNumbers = e.id(&node{op: opLane})
	e.results[unknown] = result{varying(allBits), lanesUnknown(false)}
	return e
}

// distinctWaves returns how many waves must be evaluated: one, if nothing that is needed tells them apart.
func (e *evaluator) distinctWaves() int {
	for r, n := range e.nodes {
		if e.need[r] && (n.op == opID || n.op == opEntryLanes) {
			return e.launch.waves()
		}
	}
	return 1
}
