package crosscheck

import (
	"fmt"
	"math"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

type branchRecord struct{ executions, taken uint64 }

func (c *checker) compareBranch(v *view, f *frame, s *emu.Step) {
	claim, at := v.facts.Branches[f.block], place{f.fn, s.Index}
	if v.branches[f.block].executions++; s.Taken {
		v.branches[f.block].taken++
	}
	if site := &f.fn.sites[s.Index]; !site.compared && (!claim.Divergent || claim.Mixed || claim.Direction != lanes.Undecided) {
		site.compared = true
		c.compared[branchesCheck]++
	}
	if v == f.views[len(f.views)-1] && !followsFromConstants(f.fn, v.facts, f.block) {
		c.dataSteered = true
	}
	direction, when := claim.Direction, ""
	if direction == lanes.Undecided && claim.OnEntry != lanes.Undecided && f.onFirstTrips() {
		direction, when = claim.OnEntry, " on the first trip"
	}
	if direction != lanes.Undecided && s.Taken != (direction == lanes.Taken) {
		c.differ(branchesCheck, at, claim.Assumed, func() string {
			way := map[bool]string{true: "taken", false: "not taken"}
			return fmt.Sprintf("%s was %s%s, and the analysis inferred that it is %s", at.mnemonic(), way[s.Taken], when, way[!s.Taken])
		})
	}
	if !claim.Divergent && f.lanesDisagree(s) {
		c.differ(branchesCheck, at, claim.Assumed, func() string {
			return fmt.Sprintf("the lanes disagreed at %s, and the analysis calls it uniform", at.mnemonic())
		})
	}
}

// followsFromConstants reports whether the facts say how often the branch that ends a block is taken.
func followsFromConstants(fn *function, facts *lanes.Facts, block int) bool {
	if branch := &facts.Branches[block]; branch.Direction != lanes.Undecided || branch.Mixed {
		return branch.Assumed&lanes.AssumedActive == 0
	}
	l := fn.Blocks[block].Loop
	return l != kernel.None && facts.Loops[l].Exit == block && facts.Loops[l].Runs > 0 && !facts.Loops[l].AtMost
}

// compareOdds holds the inferred odds of the branch that ends a block to a whole run.
func (c *checker) compareOdds(fn *function, v *view, block int) {
	claim, ran, at := v.facts.Branches[block], v.branches[block], place{fn, fn.Blocks[block].End - 1}
	if !claim.Mixed || ran.executions == 0 {
		return
	}
	if odds := float64(ran.taken) / float64(ran.executions); math.Abs(odds-claim.Odds) > shareTolerance {
		c.differOverall(branchesCheck, at, claim.Assumed,
			fmt.Sprintf("%s was taken %.1f%% of the time%s, and the analysis inferred %.1f%%", at.mnemonic(), 100*odds, v.where, 100*claim.Odds))
	}
}

func (f *frame) onFirstTrips() bool {
	for _, open := range f.open {
		if open.runs != 1 {
			return false
		}
	}
	return true
}

// lanesDisagree reports whether a branch tests a mask that holds some of the lanes that came to it.
func (f *frame) lanesDisagree(s *emu.Step) bool {
	for _, read := range s.Reads {
		switch read.Reg {
		case isa.VCCLo:
			set := pair(s, isa.VCCLo) & s.Exec
			return set != 0 && set != s.Exec
		case isa.ExecLo:
			return f.split
		}
	}
	return false
}
