package analysis

import (
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/internal/words"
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

func listBranches(s *study) (branches []Branch) {
	fn, k := s.fn, s.fn.kernel
	for b, asked := range fn.timed.Listing().Branches {
		block := &k.Blocks[b]
		if !asked.Conditional || block.Order == kernel.None {
			continue
		}
		_, from := decideBranch(k, b, &fn.evidence)
		out := Branch{
			Line: fn.line(block.End - 1), Divergent: fn.evidence.facts.Branches[b].Divergent,
			Taken: words.Round(fn.timed.Plan().Odds(b)), From: from,
		}
		if fn.setByTrips(b) {
			out.Loop, out.From = k.Loops[block.Loop].Name, fn.loops[block.Loop].from
			if from == FromUser && words.Round(asked.Odds) != out.Taken {
				s.note(kernel.SeverityNote, diag.BranchOverruled, block.End-1,
					"this branch is the way out of "+out.Loop+", so the loop's trips set its probability")
			}
		}
		branches = append(branches, out)
	}
	return branches
}
