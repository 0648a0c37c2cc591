package lanes

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A recorder folds what each wave shows into the facts.
type recorder struct {
	facts    *Facts
	accesses []accessTally
	branches []branchTally
	loopSeen []bool
	fits     []fitTally
	// addresses interns the accesses' lanes, and placed remembers what gave them.
	addresses map[Addresses]*Addresses
	placed    map[placement]*Addresses
}

type accessTally struct {
	wave    Access // what the present wave shows
	runs    bool   // the present wave gets there
	seen    bool   // a wave with active lanes has
	ranIdle bool   // a wave with none has
}

type fitTally struct{ notUnsigned, notSigned bool }

type branchTally struct{ seen, seenOnEntry bool }

// record takes a probe's answer from values that cover every trip.
func (e *evaluator) record(p *probe) {
	dead := e.unreachable(p.reach)
	switch p.kind {
	case accessProbe:
		tally := &e.accesses[p.index]
		if tally.runs = !dead; tally.runs || e.wave == 0 {
			tally.wave = e.access(p)
		}
	case multiplyProbe:
		if !dead {
			e.recordFit(p)
		}
	case branchProbe:
		branch, tally, taken := &e.facts.Branches[p.index], &e.branches[p.index], e.lanesOf(p.lanes)
		branch.Divergent = branch.Divergent || taken.divergent
		if dead {
			branch.Assumed |= e.results[p.reach].lanes.assumed
			return
		}
		branch.Assumed |= taken.assumed & AssumedShape
		foldDirection(&branch.Direction, &tally.seen, taken)
	}
}

// recordFirstTrip takes a probe's answer from the first trip, and ends the wave's dealings with it.
func (e *evaluator) recordFirstTrip(p *probe) {
	switch p.kind {
	case branchProbe:
		if taken := e.lanesOf(p.lanes); !e.unreachable(p.reach) {
			foldDirection(&e.facts.Branches[p.index].OnEntry, &e.branches[p.index].seenOnEntry, taken)
		}
	case accessProbe:
		tally := &e.accesses[p.index]
		if !tally.wave.Known() && !e.unreachable(p.reach) && len(e.loops) > 0 {
			if first := e.access(p); first.Known() && first.Active != 0 {
				tally.wave = first
				tally.wave.Assumed |= AssumedTrips
			}
		}
		e.foldAccess(&e.facts.Accesses[p.index], tally)
	}
}

func foldDirection(d *Direction, seen *bool, taken laneSet) {
	now := Undecided
	if taken.never() {
		now = NotTaken
	} else if taken.surely == everyLane {
		now = Taken
	}
	if *seen && *d != now {
		now = Undecided
	}
	*d, *seen = now, true
}

// foldAccess keeps the pattern of the first wave that runs an access, and notes whether the others differ.
func (e *evaluator) foldAccess(kept *Access, tally *accessTally) {
	now := &tally.wave
	busy := tally.runs && now.Active != 0
	switch {
	case e.wave == 0 || busy && !tally.seen:
		idleBefore := e.wave > 0 && tally.ranIdle
		if *kept = *now; idleBefore {
			kept.Assumed |= AssumedWaves
		}
	case !tally.runs:
	case !busy && !tally.seen:
		*kept = *now // what is kept may be of a wave that never gets here
	case !now.Known() || !kept.Known() || now.Active != kept.Active:
		kept.Assumed |= AssumedWaves
		if now.Active&^kept.Active != 0 {
			kept.Assumed |= now.Assumed & AssumedActive
		}
	default:
		kept.Assumed |= now.Assumed
		kept.Align = min(kept.Align, now.Align)
		if !shifted(kept.Lanes, now.Lanes, kept) || kept.Rows != nil && !shifted(kept.Rows, now.Rows, kept) {
			kept.Assumed |= AssumedWaves
		}
	}
	tally.seen = tally.seen || busy
	tally.ranIdle = tally.ranIdle || tally.runs && !busy
}

// shifted reports whether two waves' addresses are a fixed distance apart, which then joins the part left out.
func shifted(first, other *Addresses, kept *Access) bool {
	if first == other {
		return true
	}
	lead := bits.TrailingZeros64(kept.Active)
	distance := other[lead] - first[lead]
	for l := range first {
		if kept.Active>>l&1 != 0 && other[l]-first[l] != distance {
			return false
		}
	}
	if distance != 0 {
		kept.Align = uint32(min(uint64(kept.Align), distance&-distance, Exact/2))
	}
	return true
}

func (e *evaluator) recordFit(p *probe) {
	const width = 24
	active := e.lanesOf(p.lanes)
	unsigned, signed, wide := true, true, false
	for _, r := range p.operands[:2] {
		v, n := e.word(r), &e.nodes[r]
		fitsSigned := v.bits>>(width-1) == 0
		if by, ok := e.constantOf(n.b); ok && (n.op == opSignExtend && by <= width || n.op == opShiftSigned && by%32 >= 32-width) {
			fitsSigned = true
		}
		if v.exact() && v.assumed == 0 && !fitsSigned {
			fitsSigned = true
			var wideLanes uint64
			for l := range isa.Lanes {
				if x := e.lane(v, l); apply(opSignExtend, false, x, width) != x {
					if fitsSigned = false; x>>width != 0 {
						wideLanes |= 1 << l
					}
				}
			}
			wide = wide || wideLanes&active.surely != 0 || wideLanes == everyLane
		}
		unsigned, signed = unsigned && v.bits>>width == 0, signed && fitsSigned
	}
	tally := &e.fits[p.index]
	tally.notUnsigned, tally.notSigned = tally.notUnsigned || !unsigned, tally.notSigned || !signed
	switch fit := &e.facts.Multiplies[p.index].Fit; {
	case wide || *fit == TooWide:
		*fit = TooWide
	case !tally.notUnsigned:
		*fit = FitsUnsigned
	case !tally.notSigned:
		*fit = FitsSigned
	default:
		*fit = FitUnknown
	}
}

// recordLoop counts a loop's runs in this wave, and keeps the longest wave's.
func (e *evaluator) recordLoop(index int) {
	shape, kept := &e.loops[index], &e.facts.Loops[index]
	if e.unreachable(shape.reach) {
		kept.Assumed |= e.results[shape.reach].lanes.assumed
		return
	}
	now := e.countRuns(index)
	if shape.back != shape.header && !now.Divergent {
		// The lanes leave together, so every trip has them all. The loop's mask is its first node.
		all := lanesExactly(everyLane).assuming(now.Assumed)
		e.results[shape.first+1].lanes, e.settled[shape.first+1-e.nest].lanes = all, all
		e.epoch++
	}
	now.Waterfall, now.LeavesLate, now.Assumed = kept.Waterfall, kept.LeavesLate, now.Assumed|kept.Assumed
	if e.loopSeen[index] {
		now.Divergent, now.Endless = now.Divergent || kept.Divergent, now.Endless && kept.Endless
		now.AtMost = now.AtMost || kept.AtMost
		if now.Runs != kept.Runs || now.Exit != kept.Exit {
			now.Assumed |= AssumedWaves
		}
		if now.Runs != 0 && (kept.Runs == 0 || kept.Runs > now.Runs) {
			now.Runs, now.Exit = kept.Runs, kept.Exit
		}
	}
	*kept, e.loopSeen[index] = now, true
}

// finish clears what qualifies a fact that was not found.
func (f *Facts) finish() {
	for i := range f.Branches {
		if b := &f.Branches[i]; b.Direction == Undecided {
			b.Assumed = 0
		} else {
			b.OnEntry = Undecided
		}
	}
	for i := range f.Loops {
		if l := &f.Loops[i]; l.Runs == 0 {
			l.Exit, l.AtMost = kernel.None, false
			if !l.Endless {
				l.Assumed = 0
			}
		}
	}
	slices.SortFunc(f.Accesses, func(a, b Access) int { return a.Inst - b.Inst })
	slices.SortFunc(f.Multiplies, func(a, b Multiply) int { return a.Inst - b.Inst })
}
