package timing

import (
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A routedGraph is a function's code, or a range of it, in which every branch has its odds.
type routedGraph struct {
	code     *kernel.Kernel // its instructions are the function's from base on
	base     int
	rules    route.Rules
	plan     *route.Plan
	shortest *route.Plan // made on demand
	loopOf   []int       // by loop: the function's loop with the same header, or kernel.None
}

// rangeGraph gives the instructions from first to end as code that ends wherever they are left.
func rangeGraph(k *kernel.Kernel, first, end int) (*kernel.Kernel, error) {
	part := &kernel.Kernel{Name: k.Name, Module: k.Module, Arch: k.Arch, Code: make([]kernel.Instruction, end-first)}
	copy(part.Code, k.Code[first:end])
	for i := range part.Code {
		switch target := &part.Code[i].Target; {
		case *target == kernel.None:
		case int(*target) < first || int(*target) >= end:
			*target = int32(end - first)
		default:
			*target -= int32(first)
		}
	}
	return part, part.BuildGraph()
}

// routeThrough settles the way through the function's own code, or through a copy of
// its instructions from base on.
func (f *Function) routeThrough(code *kernel.Kernel, base int) *routedGraph {
	l, k := &f.listing, f.listing.Kernel
	g := &routedGraph{code: code, base: base, loopOf: make([]int, len(code.Loops))}
	g.rules = route.Rules{
		Cost:     make([]float64, len(code.Blocks)),
		Branches: make([]route.Branch, len(code.Blocks)),
		Counts:   make([]route.Count, len(code.Loops)),
	}
	ownBlock := func(index, block int) int {
		if code == k {
			return block
		}
		return k.BlockAt(base + index)
	}
	for b := range code.Blocks {
		block := &code.Blocks[b]
		g.rules.Cost[b] = f.PathCost(base+block.First, base+block.End)
		if code.Code[block.End-1].Op.Has(isa.Conditional) {
			g.rules.Branches[b] = l.Branches[ownBlock(block.End-1, b)]
		}
	}
	for loop := range code.Loops {
		header := code.Loops[loop].Header
		own := k.Blocks[ownBlock(code.Blocks[header].First, header)].Loop
		count := route.Count{Runs: float64(f.timer.machine.Assume.Trips)} // a loop that no path from the entry reaches
		if own != kernel.None {
			count = l.Loops[own]
		}
		if code != k {
			exit := count.Exit
			if count.Exit = kernel.None; own != kernel.None && exit != kernel.None {
				if last := k.Blocks[exit].End - 1 - base; last >= 0 && last < len(code.Code) {
					count.Exit = code.BlockAt(last)
				}
			}
		}
		g.loopOf[loop], g.rules.Counts[loop] = own, count
	}
	g.plan = route.New(code.Blocks, code.Loops, g.rules)
	return g
}

// shortestPlan gives the plan in which unknown branches take their shortest side.
func (g *routedGraph) shortestPlan() *route.Plan {
	if g.shortest == nil {
		rules := g.rules
		rules.Shortest = true
		g.shortest = route.New(g.code.Blocks, g.code.Loops, rules)
	}
	return g.shortest
}

// guesses reports whether a block ends in a branch of unknown direction.
func (g *routedGraph) guesses(block int) bool {
	branch := &g.rules.Branches[block]
	return branch.Conditional && !branch.Known
}

// Plan returns the trips and odds that the route through the whole function settled on.
func (f *Function) Plan() *route.Plan { return f.whole.graph.plan }
