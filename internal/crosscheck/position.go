package crosscheck

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A position is where a frame stands in its function's graph.
type position struct {
	block int
	open  []openLoop // the outermost first
	// split says that the latest change of EXEC in this block put some lanes to sleep, and not all.
	split bool
}

type openLoop struct {
	loop int
	runs uint64 // of the header
}

// A loopRecord sums up the entries of a loop that ran to their end.
type loopRecord struct{ entries, fewest, most uint64 }

func (c *checker) followPosition(f *frame, s *emu.Step) {
	fn := f.fn
	b := int(fn.blockOf[s.Index])
	block := &fn.Blocks[b]
	if s.Index == block.First || b != f.block {
		c.enterBlock(f, b)
	}
	if s.Index == block.End-1 && fn.Code[s.Index].Op.Has(isa.Conditional) {
		c.compareBranch(f, s)
	}
	for _, write := range s.Writes {
		if write.Reg == isa.ExecLo {
			exec := pair(s, isa.ExecLo)
			f.split = exec != 0 && exec != s.Exec && exec&^s.Exec == 0
		}
	}
}

func pair(s *emu.Step, r isa.Reg) uint64 { return uint64(s.Value(r, 0)) | uint64(s.Value(r+1, 0))<<32 }

func (c *checker) enterBlock(f *frame, b int) {
	f.block, f.split = b, false
	c.leaveLoops(f, b, true)
	innermost := f.fn.Blocks[b].Loop
	if innermost == kernel.None {
		return
	}
	known := len(f.open)
	f.open = append(f.open, make([]openLoop, f.fn.Loops[innermost].Depth-known)...)
	for l, depth := innermost, len(f.open); depth > known; l, depth = f.fn.Loops[l].Parent, depth-1 {
		f.open[depth-1].loop = l
	}
	if f.fn.Loops[innermost].Header == b {
		f.open[len(f.open)-1].runs++
	}
}

// leaveLoops closes the open loops that do not hold a block, which may be
// kernel.None. Unless whole, they were cut short.
func (c *checker) leaveLoops(f *frame, block int, whole bool) {
	for len(f.open) > 0 {
		top := f.open[len(f.open)-1]
		if block != kernel.None && f.fn.InLoop(block, top.loop) {
			return
		}
		f.open = f.open[:len(f.open)-1]
		c.compareTrips(f.fn, top, whole)
	}
}

func (fn *function) header(loop int) place { return place{fn, fn.Blocks[fn.Loops[loop].Header].First} }

func (c *checker) compareTrips(fn *function, ran openLoop, whole bool) {
	claim, record, at := &fn.facts.Loops[ran.loop], &fn.loops[ran.loop], fn.header(ran.loop)
	if whole {
		if record.entries++; record.entries == 1 {
			record.fewest = ran.runs
		}
		record.fewest, record.most = min(record.fewest, ran.runs), max(record.most, ran.runs)
	}
	if claim.Runs == 0 && !claim.Endless && !claim.Waterfall {
		return
	}
	c.compared[tripsCheck]++
	bound := claim.AtMost || claim.Mean > 0
	var inferred string
	switch {
	case claim.Endless && whole:
		inferred = "no way out"
	case claim.Runs > 0 && bound && ran.runs > claim.Runs:
		inferred = fmt.Sprint("at most ", claim.Runs)
	case claim.Runs > 0 && (ran.runs > claim.Runs || ran.runs < claim.Runs && whole && !bound):
		inferred = fmt.Sprint(claim.Runs)
	case claim.Waterfall && ran.runs > isa.Lanes && (!claim.LeavesLate || ran.runs > isa.Lanes+1):
		inferred = "a waterfall, of at most one run for each lane"
	default:
		return
	}
	c.differ(tripsCheck, at, claim.Assumed, func() string {
		return fmt.Sprintf("the header of %s ran %s, and the analysis inferred %s", fn.Loops[ran.loop].Name, words.Count(int64(ran.runs), "time"), inferred)
	})
}

// noteLoops tells of the loops whose trips the default report can only assume or bound.
func (c *checker) noteLoops(fn *function) {
	for l, record := range fn.loops {
		claim := &fn.facts.Loops[l]
		if record.entries == 0 || record.fewest == claim.Runs && record.most == claim.Runs {
			continue
		}
		ran := words.Count(int64(record.most), "time")
		if record.fewest != record.most {
			ran = fmt.Sprintf("%d to %d times", record.fewest, record.most)
		}
		switch name := fn.Loops[l].Name; {
		case claim.Runs == 0:
			c.note(tripsCheck, fn.header(l), "the header of %s ran %s; without a run its trips are assumed", name, ran)
		case record.most <= claim.Runs && (claim.AtMost || claim.Mean > 0):
			c.note(tripsCheck, fn.header(l), "the header of %s ran %s; without a run it is given its bound of %d", name, ran, claim.Runs)
		}
	}
}

func (c *checker) compareBranch(f *frame, s *emu.Step) {
	claim, at := f.fn.facts.Branches[f.block], place{f.fn, s.Index}
	if site := &f.fn.sites[s.Index]; !site.compared && (!claim.Divergent || claim.Direction != lanes.Undecided) {
		site.compared = true
		c.compared[branchesCheck]++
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
