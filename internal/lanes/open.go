package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// A source says where the doubt about a node's value comes from.
type source uint8

const (
	fromTrips    source = 1 << iota // it changes from trip to trip
	fromData                        // no constant decides it
	fromLaneData                    // nor its lanes' distances
)

// worthStepping reports whether the present wave has a branch or an access that
// the graph leaves open, and that a stepper may decide.
func (e *evaluator) worthStepping() bool {
	if slices.ContainsFunc(e.k.Calls, func(c kernel.Call) bool { return c.Callee != nil }) {
		return true // its arguments may decide what the callee does
	}
	var doubt *doubts
	for i := range e.probes {
		p := &e.probes[i]
		if !e.leavesOpen(p) {
			continue
		}
		if e.hides {
			return true
		}
		if len(e.loops) == 0 {
			return false
		}
		if doubt == nil {
			doubt = e.findDoubts()
		}
		var address source
		for _, r := range p.operands[:secondAddress+1] {
			if r != unknown { // which stands for an absent operand
				address |= doubt.nodes[r]
			}
		}
		if doubt.ofMask(p.lanes)&fromTrips != 0 ||
			p.kind == accessProbe && address&(fromTrips|fromLaneData) == fromTrips && e.seen.accesses[p.index].fact.doubt()&^activeInDoubt != 0 {
			return true
		}
	}
	return false
}

func (e *evaluator) leavesOpen(p *probe) bool {
	switch p.kind {
	case accessProbe:
		seen := &e.seen.accesses[p.index]
		return seen.times > 0 && seen.fact.doubt() != 0
	case branchProbe:
		seen, loop := &e.seen.branches[p.index], e.k.Blocks[p.index].Loop
		counted := loop >= 0 && e.seen.loops[loop].fact.exact() && e.seen.loops[loop].fact.Exit == int(p.index)
		return seen.times > 0 && seen.fact.Direction == Undecided && !counted
	}
	return false
}

// The weights of what may be in doubt about an access.
const (
	activeInDoubt = 1 << iota
	patternGuessed
	laterTripsInDoubt
	patternUnknown
)

// doubt ranks what is known of an access; 0 is the best.
func (a *Access) doubt() (rank int) {
	if !a.Known() {
		return patternUnknown
	}
	if a.Assumed&AssumedActive != 0 {
		rank |= activeInDoubt
	}
	if a.Assumed&(AssumedBits|AssumedPitch) != 0 {
		rank |= patternGuessed
	}
	if a.Assumed&AssumedTrips != 0 {
		rank |= laterTripsInDoubt
	}
	return rank
}

func (l *Loop) exact() bool { return l.Runs > 0 && !l.AtMost }

// doubts holds the sources of each needed node, and of the masks that have been asked for.
type doubts struct {
	*evaluator
	nodes, masks []source
}

// findDoubts traces the doubt about each node. A phi has that of its first value:
// data that comes in later only makes stepping vain.
func (e *evaluator) findDoubts() *doubts {
	d := &doubts{e, make([]source, len(e.nodes)), make([]source, len(e.rows))}
	d.nodes[unknown] = fromData | fromLaneData
	var found source
	word := func(r ref) {
		if r != unknown {
			found |= d.nodes[r]
		}
	}
	lanes := func(m mask) { found |= d.ofMask(m) }
	for r := ref(1); int(r) < len(e.nodes); r++ {
		n := &e.nodes[r]
		if !e.need[r] || n.op >= opEdge && n.op != opWide {
			continue
		}
		switch found = 0; {
		case n.op == opPhi:
			found = d.nodes[n.a] | fromTrips
		case n.op == opLoopMask:
			found = fromData // the loop's exit test has the rest
		case n.op == opWide:
			found = d.nodes[n.a] | d.nodes[n.b]
		case n.isMask() && e.results[r].lanes.exact() || !n.isMask() && e.word(r).exact():
		default:
			if e.operands(n, word, lanes); found&fromTrips == 0 || n.op == opLoad && found&fromData != 0 {
				found |= fromData
				if !n.isMask() && e.word(r).pattern == noPattern {
					found |= fromLaneData
				}
			}
		}
		d.nodes[r] = found
	}
	return d
}

// ofMask gives fromTrips if constants decide any variable of a mask trip by trip, and else fromData or nothing.
func (d *doubts) ofMask(m mask) source {
	const visited = 1 << 7
	row := d.row(m)
	if row.variable == unknown {
		return 0
	}
	if d.masks[m>>1] == 0 {
		own := d.nodes[row.variable]
		if own&fromData != 0 {
			own = fromData
		}
		if own |= d.ofMask(row.yes) | d.ofMask(row.no); own&fromTrips != 0 {
			own = fromTrips
		}
		d.masks[m>>1] = own | visited
	}
	return d.masks[m>>1] &^ visited
}
