package lanes

import "github.com/gcnca/gcnca/isa"

// A ref is the index of a node. A node's operands come before it, but for the
// value that a back edge brings to a phi.
type ref int32

// unknown is the node of which nothing is known. Two uses of it are not the same value.
const unknown ref = 0

type operation uint8

// Operands are nodes, and masks where a comment says so.
const (
	// Words: 32 bits for each lane.
	opUnknown   operation = iota // anything with no bit outside the constant a
	opConstant                   // the constant a
	opID                         // the work-item's id along axis a
	opLane                       // the lane's number
	opWave                       // the wave's number in its group, as its place on the compute unit tells it
	opOpaque                     // some function of a, b and c, lane by lane
	opHalf                       // the low word of mask a, or with flag the high one
	opSelect                     // a where mask c holds, else b
	opPhi                        // a on entering a loop, and b after each trip
	opFirstLane                  // a in the first lane of mask c, which with flag is not empty
	opReadLane                   // a in lane b
	opSpill                      // a VGPR that holds entry a of registerFile.spills
	opLoad                       // c bytes at the address b:a; with flag, signed
	opGiven                      // a value that a stepper has set
	opAdd                        // a + b, plus one where mask c holds
	opSub                        // a - b, less one where mask c holds
	opMul
	opMulHigh
	opAnd
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opShiftSigned
	opMin // with flag, signed; so too opMax and opMulHigh
	opMax
	opSignExtend // the low b bits of a
	opCountBits
	opReverse      // the bits of a
	opLeadingZeros // of a, or -1 if it is zero; so too opTrailingZeros
	opTrailingZeros
	opFloatAdd
	opFloatMul
	opReciprocal // with flag, a roughReciprocal
	opToFloat    // with flag, of a signed a
	opFromFloat  // with flag, to a signed result

	// Masks: one bit for each lane.
	opUnknownMask
	opOpaqueMask // some function of a, b and c, lane by lane
	opMask       // mask c
	opMerged     // entry a of registerFile.merges, b merges deep; it becomes an opMask when read
	opPair       // the bits of the scalars a and b
	opEntryLanes // the lanes that hold a work-item
	opCarry      // the carry or borrow out of node a; a register holds it only in the lanes of mask c
	opCompare    // a against b; with flag, signed
	opCompareWide
	opCompareFloat // with flag, of two opWide nodes
	opAny          // whether mask c has a lane; mask b is c among the active lanes
	opLoopMask     // EXEC at a loop's header
	opEdge         // whether a wave gets to node a and mask c holds there
	opEither       // whether it gets to a or to b
	opCameBy       // whether it came by edge a and not by edge b; by b only if mask c is empty

	// Markers.
	opWide  // the words a and b as one operand of opCompareWide
	opLoop  // the start of loop a
	opProbe // the place of probe a
)

type node struct {
	op        operation
	condition isa.Condition
	flag      bool
	uniform   bool // the same in every lane, by construction
	a, b      ref
	c         int32
}

func (n *node) isMask() bool { return n.op >= opUnknownMask }
func (n *node) mask() mask   { return mask(n.c) }

// A probe is a question that an instruction asks of the values at its place.
type probe struct {
	kind     probeKind
	index    int32 // in graph.accesses or graph.multiplies, or a block
	reach    ref
	lanes    mask // EXEC; for a branch, whether it is taken
	tested   mask // by a branch, among the lanes that come to it
	operands [6]ref
}

type probeKind uint8

const (
	accessProbe probeKind = iota
	branchProbe
	multiplyProbe
)

// A loopShape is a loop as the graph has it: the nodes from first to end.
type loopShape struct {
	first, end          ref
	phis                ref // the opPhi nodes lie between first and here
	reach, again        ref // whether a wave gets to the header from outside, and from inside
	entry, header, back mask
	entered             bool // entry is not empty
	exits               []exit
	openEnded           bool // it has an exit that is not among these
}

// An exit is an edge out of a loop from one of its own blocks.
type exit struct {
	block     int
	edge      ref
	leave     mask
	everyTrip bool
}

// A graph is a kernel's integer arithmetic in static single assignment form.
type graph struct {
	maskTable
	nodes  []node
	probes []probe
	loops  []loopShape
	// accesses and multiplies hold the indices in Code of those instructions, by their probes' index.
	accesses, multiplies []int
	// hides says that values pass through what only a stepper follows: scratch, calls, indexed registers or irreducible loops.
	hides      bool
	readsPlace bool // it has an opWave
	scratch    ref  // the last word of the descriptor of private memory
	constants  [64]ref
	stepper    *stepper // nil unless the nodes are those of one wave's steps
}

func (g *graph) add(n node) ref {
	g.nodes = append(g.nodes, n)
	return ref(len(g.nodes) - 1)
}

func (g *graph) constant(c uint32) ref {
	slot := &g.constants[c*2654435761>>26]
	if known, ok := g.constantOf(*slot); !ok || known != c {
		*slot = g.add(node{op: opConstant, uniform: true, a: ref(c)})
	}
	return *slot
}

func (g *graph) constantOf(r ref) (uint32, bool) {
	n := &g.nodes[r]
	if g.stepper != nil && n.uniform && n.op != opConstant && !n.isMask() {
		v := g.stepper.value(r)
		return v.offset, v.constant() && v.assumed == 0
	}
	return uint32(n.a), n.op == opConstant
}

func (g *graph) fresh(uniform bool) ref { return g.add(node{op: opUnknown, uniform: uniform, a: -1}) }

func (g *graph) binary(op operation, a, b ref) ref { return g.signed(op, a, b, false) }

func (g *graph) signed(op operation, a, b ref, signed bool) ref {
	x, constantA := g.constantOf(a)
	y, constantB := g.constantOf(b)
	if constantA && constantB {
		return g.constant(apply(op, signed, x, y))
	}
	return g.add(node{op: op, flag: signed, uniform: g.nodes[a].uniform && g.nodes[b].uniform, a: a, b: b})
}

func (g *graph) with(op operation, a ref, c uint32) ref { return g.binary(op, a, g.constant(c)) }

// masked makes a node of two words and a mask: a select, a sum or a difference.
func (g *graph) masked(op operation, a, b ref, m mask) ref {
	return g.add(node{op: op, uniform: g.nodes[a].uniform && g.nodes[b].uniform && g.row(m).uniform, a: a, b: b, c: int32(m)})
}

func (g *graph) selection(m mask, yes, no ref) ref {
	switch {
	case m == allLanes || yes == no:
		return yes
	case m == noLanes:
		return no
	}
	return g.masked(opSelect, yes, no, m)
}

// operands calls word and lanes for each node and mask that n is computed from.
func (g *graph) operands(n *node, word func(ref), lanes func(mask)) {
	switch n.op {
	case opUnknown, opConstant, opID, opLane, opWave, opUnknownMask, opEntryLanes, opLoopMask, opLoop, opSpill, opGiven:
	case opOpaque, opOpaqueMask:
		word(n.a)
		word(n.b)
		word(ref(n.c))
	case opHalf:
		lanes(mask(n.a))
	case opAny:
		lanes(mask(n.b))
		lanes(n.mask())
	case opCarry:
		word(n.a)
	case opCameBy, opLoad:
		word(n.a)
		word(n.b)
	case opProbe:
		p := &g.probes[n.a]
		word(p.reach)
		lanes(p.lanes)
		lanes(p.tested)
		for _, r := range p.operands {
			word(r)
		}
	default:
		word(n.a)
		word(n.b)
		lanes(n.mask())
	}
}

// needed marks the nodes that feed a loop's exit, or with probes a probe. No other is evaluated.
func (g *graph) needed(probes bool) []bool {
	need, seen := make([]bool, len(g.nodes)), make([]bool, len(g.rows))
	var nodes []ref
	var masks []mask
	word := func(r ref) {
		if !need[r] {
			need[r], nodes = true, append(nodes, r)
		}
	}
	lanes := func(m mask) {
		if !seen[m>>1] {
			seen[m>>1], masks = true, append(masks, m)
		}
	}
	for i := range g.loops {
		l := &g.loops[i]
		word(l.first)
		word(l.reach)
		word(l.again)
		lanes(l.entry)
		lanes(l.back)
		for _, e := range l.exits {
			word(e.edge)
		}
	}
	for r := range g.nodes {
		if probes && g.nodes[r].op == opProbe {
			word(ref(r))
		}
		for len(nodes)+len(masks) > 0 {
			if last := len(nodes) - 1; last >= 0 {
				n := &g.nodes[nodes[last]]
				nodes = nodes[:last]
				g.operands(n, word, lanes)
				continue
			}
			row := g.row(masks[len(masks)-1])
			masks = masks[:len(masks)-1]
			word(row.variable)
			lanes(row.yes)
			lanes(row.no)
		}
	}
	need[unknown] = false
	return need
}
