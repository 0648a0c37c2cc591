package timing

import (
	"cmp"
	"iter"
	"slices"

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

// A Pass is the way of a group's waves through a part of the code. Its counts are those of the mean wave.
type Pass struct {
	Extent  Extent
	members []member
}

// A member is the waves of a pass that go one way.
type member struct {
	class int // in the group: the first of those that go this way
	waves []int
	share float64 // of the pass's waves
	pass  *classPass
	lead  int // in a trip: by how many barriers it is ahead of the last member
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
		for b := range p.members[0].pass.blocks() {
			if b.Runs, b.Taken = p.blockRuns(b.block); !yield(b) {
				return
			}
		}
	}
}

func (p *Pass) blockRuns(block int) (runs, taken float64) {
	for i := range p.members {
		m := &p.members[i]
		ownRuns, ownTaken := m.pass.flow.Block(block)
		runs, taken = runs+m.share*ownRuns, taken+m.share*ownTaken
	}
	return runs, taken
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

// Runs gives how often the pass runs an instruction, and how often that is followed by
// a taken branch at the end of its block.
func (p *Pass) Runs(index int) (runs, taken float64) {
	if b := p.members[0].pass.blockAt(index); b != kernel.None {
		return p.blockRuns(b)
	}
	return 0, 0
}

// Shares yields each class of the group that runs an instruction in the pass, with its
// share of the executions. If none does, the first has them all.
func (p *Pass) Shares(index int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		all := 0.0
		if len(p.members) > 1 {
			all, _ = p.Runs(index)
		}
		if all == 0 {
			yield(p.members[0].class, 1)
			return
		}
		for _, m := range p.members {
			if runs := m.pass.runs(index); runs > 0 && !yield(m.class, m.share*runs/all) {
				return
			}
		}
	}
}

// GuessesOutsideLoops reports whether an instruction is a branch of unknown direction
// that lies in no loop of the pass, so that no trip count decides it.
func (p *Pass) GuessesOutsideLoops(index int) bool {
	return slices.ContainsFunc(p.members, func(m member) bool {
		b := m.pass.blockAt(index)
		return b != kernel.None && m.pass.graph.guesses(b) && m.pass.graph.code.Blocks[b].Loop == kernel.None
	})
}

// An InnerLoop is a loop that lies within a pass.
type InnerLoop struct {
	Loop    int     // of the function, or kernel.None if it is a loop only within a range
	Parent  int     // in the same list; negative for none
	Entries float64 // how often the pass enters it
}

// InnerLoops lists the loops within the pass, each before those that it holds.
func (p *Pass) InnerLoops() []InnerLoop {
	lead := p.members[0].pass
	first, end := lead.flow.Inner()
	loops := make([]InnerLoop, end-first)
	for l := first; l < end; l++ {
		loop := &loops[l-first]
		loop.Loop, loop.Parent = lead.graph.loopOf[l], lead.graph.code.Loops[l].Parent-first
		for _, m := range p.members {
			loop.Entries += m.share * m.pass.flow.Entries(l)
		}
	}
	return loops
}

// InnerLoopOf gives the place in InnerLoops of the innermost loop that holds a block; negative for none.
func (p *Pass) InnerLoopOf(b BlockRun) int {
	lead := p.members[0].pass
	first, _ := lead.flow.Inner()
	return lead.graph.code.Blocks[b.block].Loop - first
}
