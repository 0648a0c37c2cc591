package analysis

import (
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// decideBranches gives, by block, what the evidence says of each conditional branch.
func decideBranches(k *kernel.Kernel, e *evidence) []route.Branch {
	branches := make([]route.Branch, len(k.Blocks))
	for b := range k.Blocks {
		if k.Code[k.Blocks[b].End-1].Op.Has(isa.Conditional) {
			branches[b], _ = decideBranch(k, b, e)
		}
	}
	return branches
}

// decideBranch decides the conditional branch that ends a block.
func decideBranch(k *kernel.Kernel, block int, e *evidence) (route.Branch, Origin) {
	i := k.Blocks[block].End - 1
	known := func(odds float64) route.Branch { return route.Branch{Conditional: true, Known: true, Odds: odds} }
	if odds, ok := e.hints.odds[i]; ok {
		return known(odds), FromUser
	}
	if p := e.profile; p != nil && p.Executions[i] > 0 {
		return known(float64(p.Taken[i]) / float64(p.Executions[i])), FromRun
	}
	facts := e.facts.Branches[block]
	switch facts.Direction {
	case lanes.Taken:
		return known(1), Inferred
	case lanes.NotTaken:
		return known(0), Inferred
	}
	if facts.Mixed {
		return known(facts.Odds), Inferred
	}
	// Some lanes are taken to want each side of a divergent branch.
	branch := route.Branch{Conditional: true}
	if facts.Divergent {
		switch k.Code[i].Op {
		case isa.MustOp("s_cbranch_execz"):
			branch.Prefer = route.NotTaken
		case isa.MustOp("s_cbranch_execnz"):
			branch.Prefer = route.Taken
		}
	}
	return branch, Assumed
}

// setByTrips reports whether a block's branch is the one by which its loop was made to leave.
func (fn *function) setByTrips(block int) bool {
	loop := fn.kernel.Blocks[block].Loop
	return loop != kernel.None && fn.timed.Plan().Exit(loop) == block
}
