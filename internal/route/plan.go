// Package route turns trip counts and branch directions into how often each
// block runs, and into sample paths for the scheduler.
//
// Every branch gets one probability of being taken, so that the code is a Markov
// chain whose expected counts come from one sweep for each loop, however large
// the trip counts are. Loops are settled from the inside out:
//
//  1. A branch of unknown direction takes the longest way back to the header
//     (outside loops, the longest way to the end).
//  2. One branch on that way is chosen to leave the loop, with the probability
//     that makes the header run as often as asked.
//  3. To the loop around it, the loop is now one node with a cost and a
//     distribution of exits.
//
// Blocks are handled by their place in kernel.Block.Order, in which each loop is
// a contiguous range that begins with its header.
package route

import "github.com/gcnca/gcnca/kernel"

// A Side is one way out of a conditional branch.
type Side uint8

// The sides.
const (
	Either Side = iota
	Taken
	NotTaken
)

// A Branch describes the end of one block.
type Branch struct {
	Conditional bool
	Known       bool    // Odds is given
	Odds        float64 // the probability that it is taken
	// Prefer is the side that the longest path takes whatever it costs, such as
	// the one that enters divergent code.
	Prefer Side
}

// A Firmness says how a loop's count yields to the odds of its exits.
type Firmness uint8

// The degrees of firmness.
const (
	Guess   Firmness = iota // known odds of leaving replace it
	Ceiling                 // known odds of leaving early lower it
	Exact
)

// A Count is how often a loop's header runs each time the loop is entered.
type Count struct {
	Runs     float64 // 0 avoids the loop where a branch can, and else runs it once
	Firmness Firmness
	Exit     int // the block whose branch the count governs, or kernel.None
}

// Rules decide the way through the code.
type Rules struct {
	Cost     []float64 // by block: a measure of its time, to compare paths
	Branches []Branch  // by block
	Counts   []Count   // by loop
	Shortest bool      // unknown branches take the shortest way instead
}

// A Plan is code in which every branch has its odds.
type Plan struct {
	blocks []kernel.Block
	rules  Rules
	nodes  []node // by place; len(nodes) stands for the end of the code
	loops  []scope
	whole  scope

	// Scratch space of sweep, which leaves it zeroed.
	inflow  []float64 // by place
	entered []float64 // by loop
	leaving []edge
	open    []int
}

// A mode selects the odds that a loop's own branches use.
type mode uint8

const (
	overall  mode = iota // averaged over all trips
	staying              // on a trip that another follows
	lastTrip             // on the trip that leaves
	entering             // between a side entry and the header, from where it may still leave
	numModes
)

type node struct {
	block       int
	taken, next int // places; both the same unless the branch is conditional
	loop        int // the innermost loop that holds it, or kernel.None
	heads       bool
	odds        [numModes]float64
}

// A scope is a loop, or the whole code.
type scope struct {
	index       int // kernel.None for the whole code
	parent      int
	first, end  int // places
	lastInner   int // it and the loops within it lie in Plan.loops[index:lastInner+1]
	irreducible bool
	runs        float64
	exit        int     // the block whose odds were set to meet the count, or kernel.None
	cost        float64 // of one entry, all trips included
	exits       []edge  // where one entry comes out; the flows add up to 1
	// cut is the share of the flow to the header that is sent to cutTo instead,
	// in a loop that no branch of its own can leave.
	cut   float64
	cutTo int
}

func (s *scope) holds(place int) bool { return s.first <= place && place < s.end }

// repeats reports whether an edge to place starts another trip.
func (s *scope) repeats(place int) bool { return s.index != kernel.None && place == s.first }

type edge struct {
	to   int
	flow float64
}

// New settles every branch of a graph that kernel.Kernel.BuildGraph made.
func New(blocks []kernel.Block, loops []kernel.Loop, rules Rules) *Plan {
	p := &Plan{blocks: blocks, rules: rules}
	p.layOut(loops)
	s := newSettler(p)
	for l := len(p.loops) - 1; l >= 0; l-- {
		s.settleLoop(&p.loops[l])
	}
	s.settleWhole()
	return p
}

func (p *Plan) layOut(loops []kernel.Loop) {
	reachable := 0
	for i := range p.blocks {
		if p.blocks[i].Order != kernel.None {
			reachable++
		}
	}
	place := func(block int) int {
		if block == kernel.None {
			return reachable
		}
		return p.blocks[block].Order
	}
	p.nodes = make([]node, reachable)
	for i := range p.blocks {
		b := &p.blocks[i]
		if b.Order == kernel.None {
			continue
		}
		n := node{block: i, taken: place(b.Taken), next: place(b.Next), loop: b.Loop}
		switch {
		case p.rules.Branches[i].Conditional:
		case b.Taken != kernel.None:
			n.next, n.odds = n.taken, [numModes]float64{1, 1, 1, 1}
		default:
			n.taken = n.next
		}
		p.nodes[b.Order] = n
	}

	p.loops = make([]scope, len(loops))
	for l := range loops {
		first := place(loops[l].Header)
		p.nodes[first].heads = true
		p.loops[l] = scope{
			index: l, exit: kernel.None, parent: loops[l].Parent, lastInner: l, irreducible: loops[l].Irreducible,
			first: first, end: first + len(loops[l].Blocks),
		}
	}
	for l := len(loops) - 1; l >= 0; l-- {
		if parent := loops[l].Parent; parent != kernel.None {
			p.loops[parent].lastInner = max(p.loops[parent].lastInner, p.loops[l].lastInner)
		}
	}
	p.whole = scope{index: kernel.None, parent: kernel.None, end: reachable, lastInner: len(loops) - 1, runs: 1}
	p.inflow = make([]float64, reachable)
	p.entered = make([]float64, len(loops))
}

func (p *Plan) scope(loop int) *scope {
	if loop == kernel.None {
		return &p.whole
	}
	return &p.loops[loop]
}

// Runs gives the runs of a loop's header for each entry, as the plan settled them.
func (p *Plan) Runs(loop int) float64 { return p.loops[loop].runs }

// Odds gives the probability that a block's branch is taken, over all trips.
func (p *Plan) Odds(block int) float64 {
	if place := p.blocks[block].Order; place != kernel.None {
		return p.nodes[place].odds[overall]
	}
	return 0
}

// Exit gives the block whose odds were set to meet a loop's count, or kernel.None.
func (p *Plan) Exit(loop int) int { return p.loops[loop].exit }
