package sourceline

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A BranchOdds is the probability that the conditional branch at an index is taken.
type BranchOdds struct {
	Index int
	Odds  float64
}

// Branches gives the odds of the branches that the if on a line became, where a wave runs
// its body with the probability p. A compiler mostly branches round the body, and a divergent
// if has a second branch round its else, so each branch is judged by the code that it guards.
func (f *File) Branches(line int, p float64) (list []BranchOdds) {
	k := f.kernel
	g, read := f.text.guardOn(line)
	if !read {
		g.head = Span{line, line}
	}
	var blocks []int
	for b := range k.Blocks {
		if k.Blocks[b].Order != kernel.None && k.Code[k.Blocks[b].End-1].Op.Has(isa.Conditional) && g.head.Has(f.testLine(b)) {
			blocks = append(blocks, b)
		}
	}
	if !read { // The body is taken to be the guarded code that comes first in the source.
		g.body = Span{math.MaxInt, math.MaxInt}
		for _, b := range blocks {
			for _, side := range guarded(k, b) {
				if lines := f.spanAfter(side, line); lines.First < g.body.First {
					g.body = lines
				}
			}
		}
	}
	for _, b := range blocks {
		sides := guarded(k, b)
		taken, next := f.likeness(sides[0], g), f.likeness(sides[1], g)
		if l := k.Blocks[b].Loop; taken == next && g.leaves && l != kernel.None { // It ends a trip, and the body is the way out.
			taken, next = leavesLoop(k, k.Blocks[b].Taken, l), leavesLoop(k, k.Blocks[b].Next, l)
		}
		if taken == next {
			continue
		}
		enters, body := p, k.Blocks[b].Next
		if taken > next {
			body = k.Blocks[b].Taken
		}
		if slices.Contains(blocks, body) && f.likeness([]int{body}, g) <= 0 && max(taken, next) > 1 {
			enters = 1 // It tests the first part of a condition, and the last part gets the probability.
		}
		if taken < next {
			enters = 1 - enters
		}
		list = append(list, BranchOdds{k.Blocks[b].End - 1, enters})
	}
	return list
}

func leavesLoop(k *kernel.Kernel, block, loop int) int {
	if block == kernel.None || !k.InLoop(block, loop) {
		return 1
	}
	return 0
}

// testLine gives the line of the branch that ends a block. A scalar branch often has
// none, and then that of the comparison which it follows serves.
func (f *File) testLine(block int) int {
	b := &f.kernel.Blocks[block]
	if line := f.lines[b.End-1]; line != 0 {
		return line
	}
	for i := b.End - 1; i >= b.First; i-- {
		if _, compares := f.kernel.Code[i].Op.Compare(); compares {
			return f.lines[i]
		}
	}
	return 0
}

// guarded gives the blocks that a pass reaches only if a block's branch is taken, and only if it is not.
func guarded(k *kernel.Kernel, block int) (sides [2][]int) {
	var reached [2][]bool
	for side, first := range [2]int{k.Blocks[block].Taken, k.Blocks[block].Next} {
		seen := make([]bool, len(k.Blocks))
		var walk func(from, to int)
		walk = func(from, to int) {
			if to == kernel.None || seen[to] {
				return
			}
			seen[to] = k.Blocks[to].Order > k.Blocks[from].Order
			if seen[to] {
				walk(to, k.Blocks[to].Taken)
				walk(to, k.Blocks[to].Next)
			} else if l := k.Blocks[to].Loop; l != kernel.None { // A trip ends, and in the end so does its loop.
				for _, inner := range k.Loops[l].Blocks {
					for _, out := range k.Blocks[inner].Succs() {
						if out != kernel.None && !k.InLoop(out, l) && k.Blocks[out].Order > k.Blocks[inner].Order {
							walk(inner, out)
						}
					}
				}
			}
		}
		walk(block, first)
		reached[side] = seen
	}
	for b := range k.Blocks {
		for side := range sides {
			if reached[side][b] && !reached[1-side][b] {
				sides[side] = append(sides[side], b)
			}
		}
	}
	return sides
}

func (f *File) linesOf(blocks []int) (lines []int) {
	for _, b := range blocks {
		lines = append(lines, f.lines[f.kernel.Blocks[b].First:f.kernel.Blocks[b].End]...)
	}
	return lines
}

// spanAfter gives the first and last line after a line that some blocks have code from.
func (f *File) spanAfter(blocks []int, line int) Span {
	s := Span{First: math.MaxInt}
	for _, own := range f.linesOf(blocks) {
		if own > line {
			s = Span{min(s.First, own), max(s.Last, own)}
		}
	}
	return s
}

// likeness is above zero for blocks that hold an if's body, and below for those that hold what
// runs instead. It is 1 for code that shows nothing, such as that of an inlined function.
func (f *File) likeness(blocks []int, g guard) int {
	lines := f.linesOf(blocks)
	switch {
	case len(lines) == 0:
		return 0
	case g.leaves:
		return -len(lines)
	}
	score := 1
	for _, line := range lines {
		if g.body.Has(line) {
			score += 2
		} else if line > g.body.Last {
			score -= 2
		}
	}
	return score
}
