package analysis

// The lists of a result that say how each branch and access was decided, over all classes of waves.

import (
	"cmp"
	"fmt"
	"slices"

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
	k := s.fn.kernel
	for b, asked := range s.fn.timed.Listing().Branches {
		block := &k.Blocks[b]
		if !asked.Conditional || block.Order == kernel.None {
			continue
		}
		out, overruled := Branch{Line: s.fn.line(block.End - 1)}, false
		for fn, share := range s.sharesBy(func(fn *function) float64 { return fn.timed.Runs(block.First) }) {
			asked, from := decideBranch(k, b, &fn.evidence)
			odds := fn.timed.Plan().Odds(b)
			if fn.setByTrips(b) {
				overruled = overruled || from == FromUser && words.Round(asked.Odds) != words.Round(odds)
				out.Loop, from = k.Loops[block.Loop].Name, fn.loops[block.Loop].from
			}
			out.Taken, out.From = out.Taken+share*odds, lessFirm(out.From, from)
			out.Divergent = out.Divergent || fn.evidence.facts.Branches[b].Divergent
		}
		if out.Taken = words.Round(out.Taken); overruled {
			s.note(kernel.SeverityNote, diag.BranchOverruled, block.End-1,
				"this branch is the way out of "+out.Loop+", so the loop's trips set its probability")
		}
		branches = append(branches, out)
	}
	return branches
}

// listAccesses describes each access, and warns of bank conflicts.
func listAccesses(s *study) (list []Access) {
	fn := s.fn
	phrases := map[lanes.Assumptions][]string{}
	conflicts := 0
	for at := range fn.accessOrigins {
		a, origin, conflictCycles := groupAccess(s, at)
		in := &fn.kernel.Code[a.Index].Inst
		space := patternSpace(in)
		if space == isa.NoSpace {
			continue
		}
		if _, ok := phrases[origin.rests]; !ok {
			phrases[origin.rests] = origin.rests.Phrases()
		}
		cost := s.group.MeanCost(s.whole().measure.Pass, a.Index)
		out := Access{
			Line: fn.line(a.Index), Mnemonic: in.Mnemonic(), Space: spaceNames[in.Space()], Pattern: describePattern(a, space),
			From: origin.from, Rests: phrases[origin.rests], Coalesced: a.Pattern.Coalesced,
			Cycles: words.Round(cost.Pressure(s.setup.machine.Unit.SIMDs).Busy(cost.Port)),
		}
		if space != isa.SpaceLDS {
			out.Level = levelNames[a.At(s.setup.opts.Memory).Level]
			out.Traffic = trafficOf(s, a)
		} else {
			out.ConflictWays = a.WorstWays()
		}
		if extra := words.Round(conflictCycles); extra > 0 {
			if conflicts++; conflicts <= lint.MaxPerCode {
				s.note(kernel.SeverityWarning, diag.BankConflict, a.Index, fmt.Sprintf(
					"%s has %s, and keeps LDS busy for %s cycles instead of %s; %s",
					out.Mnemonic, words.A(out.Pattern), words.Figure(out.Cycles), words.Figure(out.Cycles-extra), advice.ConflictCure(in.Op.Has(isa.Atomic))))
			}
		}
		list = append(list, out)
	}
	if conflicts > lint.MaxPerCode {
		s.note(kernel.SeverityWarning, diag.BankConflict, kernel.None, fmt.Sprintf("%d more accesses have bank conflicts", conflicts-lint.MaxPerCode))
	}
	return list
}

// groupAccess joins what each class of waves knows of an entry of the accesses, and gives
// the mean cycles that its bank conflicts cost.
func groupAccess(s *study, at int) (all *timing.Access, origin accessOrigin, conflictCycles float64) {
	all = &s.fn.timed.Listing().Accesses[at]
	if len(s.classes) == 1 {
		return all, s.fn.accessOrigins[at], s.fn.timed.ConflictCycles(all)
	}
	var mix []timing.PatternShare
	for fn, share := range s.sharesBy(func(fn *function) float64 { return fn.timed.Runs(all.Index) }) {
		a := &fn.timed.Listing().Accesses[at]
		parts := a.Mix
		if parts == nil {
			parts = []timing.PatternShare{{Pattern: a.Pattern, Share: 1}}
		}
		for _, part := range parts {
			same := slices.IndexFunc(mix, func(p timing.PatternShare) bool { return p.Pattern == part.Pattern })
			if same < 0 {
				same, mix = len(mix), append(mix, timing.PatternShare{Pattern: part.Pattern})
			}
			mix[same].Share += share * part.Share
		}
		origin = accessOrigin{lessFirm(origin.from, fn.accessOrigins[at].from), origin.rests | fn.accessOrigins[at].rests}
		conflictCycles += share * fn.timed.ConflictCycles(a)
	}
	slices.SortStableFunc(mix, func(a, b timing.PatternShare) int { return cmp.Compare(b.Share, a.Share) })
	all = new(*all)
	all.Pattern, all.Mix = mix[0].Pattern, mix
	return all, origin, conflictCycles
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
