package timing

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
)

// An Extent says how much of a function a pass covers.
type Extent uint8

// The extents.
const (
	Whole Extent = iota
	Trip         // one trip of a loop, which another trip follows
	Range        // from an instruction until the code leaves a range
)

// A Pass is one way through a part of a function.
type Pass struct {
	Extent Extent
	graph  *routedGraph
	loop   int // of the graph; kernel.None unless the pass is a trip
	flow   *route.Flow
}

func newPass(extent Extent, g *routedGraph, loop int) *Pass {
	return &Pass{Extent: extent, graph: g, loop: loop, flow: g.plan.Flow(loop)}
}

// Trip returns the pass through one trip of a loop.
func (f *Function) Trip(loop int) *Pass { return newPass(Trip, f.whole.graph, loop) }

// Range returns the pass through the instructions from first to end.
func (f *Function) Range(first, end int) (*Pass, error) {
	part, err := rangeGraph(f.listing.Kernel, first, end)
	if err != nil {
		return nil, err
	}
	return newPass(Range, f.routeThrough(part, first), kernel.None), nil
}

// A BlockRun is a block of a pass, with how often the pass runs it.
type BlockRun struct {
	First, End  int     // in the function's code
	Runs, Taken float64 // Taken counts the runs that end in a taken branch
	block       int     // of the pass's graph
}

// Blocks yields the blocks that the pass covers, whether it runs them or not.
func (p *Pass) Blocks() iter.Seq[BlockRun] {
	return func(yield func(BlockRun) bool) {
		code, base := p.graph.code, p.graph.base
		visit := func(b int) bool {
			runs, taken := p.flow.Block(b)
			return yield(BlockRun{base + code.Blocks[b].First, base + code.Blocks[b].End, runs, taken, b})
		}
		if p.loop != kernel.None {
			for _, b := range code.Loops[p.loop].Blocks {
				if !visit(b) {
					return
				}
			}
			return
		}
		for b := range code.Blocks {
			if !visit(b) {
				return
			}
		}
	}
}

// InCodeOrder lists the blocks by their place in the code. A slice that is *by row*
// has an entry for each of their instructions, in this order.
func (p *Pass) InCodeOrder() []BlockRun {
	blocks := slices.Collect(p.Blocks())
	if p.Extent == Trip {
		slices.SortFunc(blocks, func(a, b BlockRun) int { return cmp.Compare(a.First, b.First) })
	}
	return blocks
}

// Instructions counts the instructions that the pass covers.
func (p *Pass) Instructions() (count int) {
	for b := range p.Blocks() {
		count += b.End - b.First
	}
	return count
}

// byRow gathers the entries of a slice by index that the pass covers.
func byRow[T bool | float64](p *Pass, byIndex []T) []T {
	rows := make([]T, 0, p.Instructions())
	for _, b := range p.InCodeOrder() {
		rows = append(rows, byIndex[b.First:b.End]...)
	}
	return rows
}

// blockAt gives the block of the pass's graph that holds an instruction, or kernel.None.
func (p *Pass) blockAt(index int) int {
	if index -= p.graph.base; index >= 0 && index < len(p.graph.code.Code) {
		return p.graph.code.BlockAt(index)
	}
	return kernel.None
}

// Runs gives how often the pass runs an instruction, and how often that is followed by
// a taken branch at the end of its block.
func (p *Pass) Runs(index int) (runs, taken float64) {
	if b := p.blockAt(index); b != kernel.None {
		return p.flow.Block(b)
	}
	return 0, 0
}

// GuessesOutsideLoops reports whether an instruction is a branch of unknown direction
// that lies in no loop of the pass, so that no trip count decides it.
func (p *Pass) GuessesOutsideLoops(index int) bool {
	b := p.blockAt(index)
	return b != kernel.None && p.graph.guesses(b) && p.graph.code.Blocks[b].Loop == kernel.None
}

// An InnerLoop is a loop that lies within a pass.
type InnerLoop struct {
	Loop    int     // of the function, or kernel.None if it is a loop only within a range
	Parent  int     // in the same list; negative for none
	Entries float64 // how often the pass enters it
}

// InnerLoops lists the loops within the pass, each before those that it holds.
func (p *Pass) InnerLoops() []InnerLoop {
	first, end := p.flow.Inner()
	loops := make([]InnerLoop, end-first)
	for l := first; l < end; l++ {
		loops[l-first] = InnerLoop{p.graph.loopOf[l], p.graph.code.Loops[l].Parent - first, p.flow.Entries(l)}
	}
	return loops
}

// InnerLoopOf gives the place in InnerLoops of the innermost loop that holds a block; negative for none.
func (p *Pass) InnerLoopOf(b BlockRun) int {
	first, _ := p.flow.Inner()
	return p.graph.code.Blocks[b.block].Loop - first
}

// shortest gives the pass with each unknown branch on its shortest side, or nil if that is the same.
func (p *Pass) shortest() *Pass {
	guesses := false
	for b := range p.Blocks() {
		if guesses = b.Runs > 0 && p.graph.guesses(b.block); guesses {
			break
		}
	}
	if !guesses {
		return nil
	}
	other := &Pass{Extent: p.Extent, graph: p.graph, loop: p.loop, flow: p.graph.shortestPlan().Flow(p.loop)}
	for b := range p.Blocks() {
		if runs, taken := other.flow.Block(b.block); runs != b.Runs || taken != b.Taken {
			return other
		}
	}
	return nil
}
