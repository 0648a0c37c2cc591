package lanes

import "github.com/gcnca/gcnca/isa"

// A recorder notes what the probes see.
type recorder struct {
	seen *waveFacts // of the present wave
	fits []fitTally // of all waves
	// addresses interns the accesses' lanes, and placed remembers what gave them.
	addresses map[Addresses]*Addresses
	placed    map[placement]*Addresses
}

type fitTally struct{ seen, wide, notUnsigned, notSigned bool }

// record takes a probe's answer from values that cover every trip.
func (e *evaluator) record(p *probe) {
	dead := e.unreachable(p.reach)
	switch p.kind {
	case accessProbe:
		if seen := &e.seen.accesses[p.index]; !dead || e.wave == 0 {
			seen.fact, seen.times = e.access(e.accesses[p.index], p), timesUnless(dead)
		}
	case multiplyProbe:
		if !dead {
			e.recordFit(p)
		}
	case branchProbe:
		seen, taken, tested := &e.seen.branches[p.index], e.lanesOf(p.lanes), e.lanesOf(p.tested)
		seen.fact.Divergent = taken.divergent || !tested.uniform || tested.assumed&AssumedBits != 0
		if dead {
			seen.fact.Assumed = e.results[p.reach].lanes.assumed
			return
		}
		seen.fact.Direction, seen.fact.Assumed, seen.times = directionOf(taken), taken.assumed&AssumedShape, 1
	}
}

func timesUnless(dead bool) float64 {
	if dead {
		return 0
	}
	return 1
}

// recordFirstTrip takes a probe's answer from the first trip of each loop around it.
func (e *evaluator) recordFirstTrip(p *probe) {
	if e.unreachable(p.reach) {
		return
	}
	switch p.kind {
	case branchProbe:
		seen := &e.seen.branches[p.index]
		seen.fact.OnEntry = directionOf(e.lanesOf(p.lanes))
	case accessProbe:
		if seen := &e.seen.accesses[p.index]; !seen.fact.Known() {
			if first := e.access(e.accesses[p.index], p); first.Known() && first.Active != 0 {
				seen.fact = first
				seen.fact.Assumed |= AssumedTrips
			}
		}
	}
}

func directionOf(taken laneSet) Direction {
	switch {
	case taken.never():
		return NotTaken
	case taken.surely == everyLane:
		return Taken
	}
	return Undecided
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
	tally.seen, tally.wide = true, tally.wide || wide
}

func (t fitTally) fit() Fit {
	switch {
	case !t.seen:
	case t.wide:
		return TooWide
	case !t.notUnsigned:
		return FitsUnsigned
	case !t.notSigned:
		return FitsSigned
	}
	return FitUnknown
}

// recordLoop counts a loop's runs in this wave.
func (e *evaluator) recordLoop(index int) {
	shape, seen := &e.loops[index], &e.seen.loops[index]
	if e.unreachable(shape.reach) {
		seen.fact.Assumed = e.results[shape.reach].lanes.assumed
		return
	}
	seen.fact, seen.times = e.countRuns(index), 1
	if shape.back != shape.header && !seen.fact.Divergent {
		// The lanes leave together, so every trip has them all. The loop's mask is its first node.
		all := lanesExactly(everyLane).assuming(seen.fact.Assumed)
		e.results[shape.first+1].lanes, e.settled[shape.first+1-e.nest].lanes = all, all
		e.epoch++
	}
}
