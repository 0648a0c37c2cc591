// Package lanes works out what a kernel's integer arithmetic gives without
// running it: the lanes' addresses, which branches diverge, and how often loops run.
//
// It takes two steps. The first turns the code into a graph of values, in which
// a write under EXEC keeps the other lanes' old value and every mask is a
// formula (build.go, masks.go). The second evaluates the part of the graph that
// an address, a branch or a multiply depends on, for each wave of the group
// (evaluate.go, value.go), and solves each loop's exit test (trips.go).
//
// The graph tells what holds on every trip. Where that leaves open something
// that constants may decide (open.go), a stepper follows each wave through the
// code, with the same rules, and counts what it meets (step.go). A sample of the
// groups fills what is still open (groups.go). Last, the waves' facts are folded into those of the group and its classes (fold.go).
package lanes

import (
	"cmp"
	"slices"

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
	memory  *knownMemory
	// sampling is nil unless the graph is a Sampler's.
	sampling *sampling

	sizeStated bool
	groups     [3]int  // zero if not known
	group      *[3]int // the ids of the one group that stands for all, or nil
	placed     bool    // a wave's place on its compute unit is taken to follow from its number
	arguments  []Argument
	// loadsGroup says that the group's ids are read from memory, so that one graph serves every group.
	loadsGroup bool
	groupIDs   [3]kernel.Place
	// countsFloats says that the float operations of counters get nodes of their own.
	countsFloats bool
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
	l.sizeStated, l.arguments = l.stated || opts.SizeStated, opts.Arguments
	if g := opts.Groups; g[0] > 0 {
		l.groups = [3]int{g[0], max(g[1], 1), max(g[2], 1)}
	}
	l.memory = knownMemoryOf(k, &l)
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
	if len(k.Blocks) == 0 {
		return &Facts{}
	}
	if len(k.Loops) > 0 || launch.groups[0] > 0 {
		launch.loadsGroup, launch.groupIDs = len(launch.memory.pointers) > 0, k.Entry().GroupID
		launch.countsFloats = roundsToNearest(k)
	}
	e := newEvaluator(k, launch, buildGraph(k, launch))
	waves, open := e.evaluateWaves()
	if open {
		waves = stepWaves(k, launch, waves)
	}
	waves = e.settleInSample(waves)
	e.explainOpenLoops(waves)
	return factsOfGroup(waves)
}

// The nodes that may be evaluated to count trips one by one: so many for each node, and so many besides.
const (
	stepsPerNode = 16
	spareSteps   = 1 << 20
)

func newEvaluator(k *kernel.Kernel, launch launch, g *graph) *evaluator {
	e := &evaluator{graph: g, k: k, launch: launch, results: make([]result, len(g.nodes))}
	e.addresses = map[Addresses]*Addresses{}
	e.forgetPatterns()
	e.results[unknown] = result{varying(allBits), lanesUnknown(false)}
	return e
}

func (e *evaluator) forgetPatterns() {
	e.patterns, e.placed = patterns{byHash: map[uint64]patternID{}}, map[placement]*Addresses{}
	e.intern(&pattern{})
	e.laneNumbers = e.id(&node{op: opLane})
}

// evaluateWaves gives what the graph shows of each wave, or of one if all are
// alike, and whether stepping through the code may show more.
func (e *evaluator) evaluateWaves() (waves []*waveFacts, open bool) {
	e.need, e.memos, e.fits = e.needed(!e.onlyCounts), make([]maskMemo, len(e.rows)), make([]fitTally, len(e.multiplies))
	e.stepsLeft = stepsPerNode*len(e.nodes) + spareSteps
	code := &codeFacts{accesses: e.accesses, loops: make([]Loop, len(e.loops))}
	for i := range e.loops {
		if !e.k.Loops[i].Irreducible {
			code.loops[i].Waterfall, code.loops[i].LeavesLate = e.isWaterfall(&e.loops[i])
		}
	}
	for e.wave = range e.distinctWaves() {
		e.seen = newWaveFacts(code, len(e.k.Blocks))
		if len(e.probes)+len(e.loops) > 0 {
			e.runWave()
			e.seen.weighByTrips(e.k)
		}
		waves, open = append(waves, e.seen), open || !e.onlyGraph && e.worthStepping()
	}
	for i, index := range e.multiplies {
		code.multiplies = append(code.multiplies, Multiply{index, e.fits[i].fit()})
	}
	slices.SortFunc(code.multiplies, func(a, b Multiply) int { return a.Inst - b.Inst })
	return waves, open
}

// distinctWaves returns how many waves must be evaluated: one, if nothing that is needed tells them apart.
func (e *evaluator) distinctWaves() int {
	for r, n := range e.nodes {
		if e.need[r] && (n.op == opID || n.op == opEntryLanes || n.op == opWave && e.launch.placed) {
			return e.launch.waves()
		}
	}
	return 1
}
