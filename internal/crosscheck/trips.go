package crosscheck

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
)

// A loopRecord sums up the entries of a loop that ran to their end.
type loopRecord struct{ entries, runs, fewest, most uint64 }

func (fn *function) header(loop int) place { return place{fn, fn.Blocks[fn.Loops[loop].Header].First} }

func (c *checker) compareTrips(fn *function, v *view, ran openLoop, whole bool) {
	claim, record, at := &v.facts.Loops[ran.loop], &v.loops[ran.loop], fn.header(ran.loop)
	if whole {
		if record.entries++; record.entries == 1 {
			record.fewest = ran.runs
		}
		record.runs, record.fewest, record.most = record.runs+ran.runs, min(record.fewest, ran.runs), max(record.most, ran.runs)
	}
	if claim.Runs == 0 && !claim.Endless && !claim.Waterfall {
		return
	}
	if v.decides {
		c.compared[tripsCheck]++
	}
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

// compareMeanTrips holds a loop's inferred mean to a whole run.
func (c *checker) compareMeanTrips(fn *function, v *view, loop int) {
	claim, record := &v.facts.Loops[loop], v.loops[loop]
	if claim.Mean == 0 || claim.AtMost || record.entries == 0 {
		return
	}
	if mean := float64(record.runs) / float64(record.entries); gap(claim.Mean, mean) > shareTolerance {
		c.differOverall(tripsCheck, fn.header(loop), claim.Assumed,
			fmt.Sprintf("the header of %s ran %.2f times for each entry%s, and the analysis inferred %.2f", fn.Loops[loop].Name, mean, v.where, claim.Mean))
	}
}

// noteLoop tells of a loop whose trips the default report can only assume or bound.
func (c *checker) noteLoop(fn *function, v *view, loop int) {
	claim, record, at := &v.facts.Loops[loop], v.loops[loop], fn.header(loop)
	var given string
	switch {
	case record.entries == 0 || record.fewest == claim.Runs && record.most == claim.Runs:
		return
	case claim.Runs == 0:
		given = "its trips are assumed"
	case record.most <= claim.Runs && claim.AtMost:
		given = fmt.Sprint("it is given its bound of ", claim.Runs)
	default:
		return
	}
	ran := words.Count(int64(record.most), "time")
	if record.fewest != record.most {
		ran = fmt.Sprintf("%d to %d times", record.fewest, record.most)
	}
	if c.isNew(tripsCheck, at, 0, false) {
		c.note(tripsCheck, at, "the header of %s ran %s%s; without a run %s", fn.Loops[loop].Name, ran, v.where, given)
	}
}
