package analysis

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A loopCount says where a loop's trips came from.
type loopCount struct {
	from Origin
	// testsOnly says that the header only tests the exit, and so runs once more than the trips.
	testsOnly bool
	nested    bool // its trips are those assumed inside another assumed loop
}

// decideLoops gives each loop its count, from the firmest evidence that there is.
func decideLoops(k *kernel.Kernel, e *evidence, m *machines.Machine) (counts []route.Count, loops []loopCount) {
	counts, loops = make([]route.Count, len(k.Loops)), make([]loopCount, len(k.Loops))
	withinAssumed := make([]bool, len(k.Loops))
	for l := range k.Loops {
		if parent := k.Loops[l].Parent; parent != kernel.None {
			withinAssumed[l] = withinAssumed[parent] || loops[parent].from == Assumed
		}
		counts[l], loops[l] = decideLoop(k, l, e, m, withinAssumed[l])
	}
	return counts, loops
}

func decideLoop(k *kernel.Kernel, l int, e *evidence, m *machines.Machine, withinAssumed bool) (count route.Count, c loopCount) {
	facts := &e.facts.Loops[l]
	count.Exit, c.testsOnly = facts.Exit, facts.LeavesLate || !facts.Waterfall && headerOnlyTests(k, l)
	extra := 0.0
	if c.testsOnly {
		extra = 1
	}
	given, isGiven := e.hints.trips[l]
	switch runs := e.profile.headerRuns(k, l); {
	case isGiven:
		count.Runs, count.Firmness, c.from = given+extra, route.Exact, FromUser
	case runs > 0:
		count.Runs, count.Firmness, c.from = runs, firmnessOfCounted(k, l, e), FromRun
	case facts.Mean > 0 && !facts.AtMost:
		count.Runs, count.Firmness, c.from = facts.Mean, firmnessOfCounted(k, l, e), Inferred
	case facts.Runs > 0:
		count.Runs, count.Firmness, c.from = cmp.Or(facts.Mean, float64(facts.Runs)), route.Ceiling, Inferred
	default:
		trips := m.Assume.Trips
		if facts.Waterfall {
			trips = m.Assume.WaterfallTrips
		} else if withinAssumed {
			trips, c.nested = m.Assume.NestedTrips, true
		}
		count.Runs, count.Firmness, c.from = float64(trips)+extra, route.Guess, Assumed
	}
	return count, c
}

// firmnessOfCounted gives the firmness of a loop whose branches were counted with its runs.
func firmnessOfCounted(k *kernel.Kernel, l int, e *evidence) route.Firmness {
	switch {
	case k.Loops[l].Irreducible:
		return route.Guess // the counts do not tell a side entry from a trip, so the branches' odds decide
	case e.hints.steers(k, l):
		return route.Ceiling
	}
	return route.Exact
}

// creditOverruledTrips corrects the origin of each count that the odds of an exit have overruled.
func (fn *function) creditOverruledTrips() {
	for l, asked := range fn.timed.Listing().Loops {
		if asked.Firmness == route.Exact || math.Abs(fn.timed.Plan().Runs(l)-asked.Runs) <= 1e-6*asked.Runs {
			continue
		}
		if c := &fn.loops[l]; fn.evidence.hints.steers(fn.kernel, l) {
			c.from = FromUser
		} else if c.from != FromRun {
			c.from = Inferred
		}
	}
}

// trips gives a loop's trips as reports count them.
func (fn *function) trips(loop int) float64 {
	trips := fn.timed.Plan().Runs(loop)
	if fn.loops[loop].testsOnly {
		trips--
	}
	return words.Round(trips)
}

// headerOnlyTests reports whether a loop is tested at the top, by a header that
// does none of its work.
func headerOnlyTests(k *kernel.Kernel, l int) bool {
	loop := &k.Loops[l]
	header := &k.Blocks[loop.Header]
	inside := func(b int) bool { return b != kernel.None && k.InLoop(b, l) }
	if !k.Code[header.End-1].Op.Has(isa.Conditional) || inside(header.Taken) == inside(header.Next) {
		return false
	}
	holdsOnly := func(b *kernel.Block, allowed func(*isa.Inst) bool) bool {
		for i := b.First; i < b.End; i++ {
			if !allowed(&k.Code[i].Inst) {
				return false
			}
		}
		return true
	}
	jumps := func(in *isa.Inst) bool { return in.Op.Has(isa.Branch | isa.Nop) }
	hasBody := false
	for _, b := range loop.Blocks[1:] {
		if hasBody = !holdsOnly(&k.Blocks[b], jumps); hasBody {
			break
		}
	}
	return hasBody && holdsOnly(header, func(in *isa.Inst) bool {
		_, compares := in.Op.Compare()
		return compares || in.Enc.IsSALU() && !in.Op.Has(isa.Call) || in.Space() == isa.SpaceScalar && in.Op.Has(isa.Load) ||
			in.Op.Has(isa.Branch|isa.Nop|isa.Wait)
	})
}
