package analysis

// The parts of a result that say how each branch and access was decided.

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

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

// listAccesses describes each access, and warns of bank conflicts.
func listAccesses(s *study) (list []Access) {
	fn := s.fn
	accesses := fn.timed.Listing().Accesses
	phrases := map[lanes.Assumptions][]string{}
	conflicts := 0
	for at, origin := range fn.accessOrigins {
		a := &accesses[at]
		in := &fn.kernel.Code[a.Index].Inst
		space := patternSpace(in)
		if space == isa.NoSpace {
			continue
		}
		if _, ok := phrases[origin.rests]; !ok {
			phrases[origin.rests] = origin.rests.Phrases()
		}
		cost := fn.timed.Cost(a.Index)
		out := Access{
			Line: fn.line(a.Index), Mnemonic: in.Mnemonic(), Space: spaceNames[space], Pattern: describePattern(a, space),
			From: origin.from, Rests: phrases[origin.rests], Coalesced: a.Pattern.Coalesced,
			Cycles: words.Round(cost.Pressure(s.setup.machine.Unit.SIMDs).Busy(cost.Port)),
		}
		if space != isa.SpaceLDS {
			out.Level = levelNames[a.At(s.setup.opts.Memory).Level]
		} else {
			out.ConflictWays = a.WorstWays()
		}
		if extra := words.Round(fn.timed.ConflictCycles(a)); extra > 0 {
			if conflicts++; conflicts <= lint.MaxPerCode {
				s.note(kernel.SeverityWarning, diag.BankConflict, a.Index, fmt.Sprintf(
					"%s has a %s, and keeps LDS busy for %s cycles instead of %s; %s",
					out.Mnemonic, out.Pattern, words.Precise(out.Cycles), words.Precise(out.Cycles-extra), advice.ConflictCure(in.Op.Has(isa.Atomic))))
			}
		}
		list = append(list, out)
	}
	if conflicts > lint.MaxPerCode {
		s.note(kernel.SeverityWarning, diag.BankConflict, kernel.None, fmt.Sprintf("%d more accesses have bank conflicts", conflicts-lint.MaxPerCode))
	}
	return list
}

func describePattern(a *timing.Access, space isa.Space) string {
	p := a.Pattern
	switch {
	case space == isa.SpaceLDS && a.WorstWays() > 1 && len(a.Mix) > 1:
		return fmt.Sprintf("bank conflict of up to %d ways", a.WorstWays())
	case space == isa.SpaceLDS && p.Ways > 1:
		return fmt.Sprintf("%d-way bank conflict", p.Ways)
	case space == isa.SpaceLDS:
		return "no bank conflict"
	case space == isa.SpaceImage && p.Scattered:
		return "scattered texels"
	case space == isa.SpaceImage:
		return "neighbouring texels"
	case !p.Known:
		return "not coalesced"
	}
	lines := words.Count(int(p.Lines), "cache line")
	switch {
	case p.Coalesced:
		return "coalesced, " + lines
	case p.Scattered:
		return "scattered, " + lines
	}
	return "contiguous, " + lines
}
