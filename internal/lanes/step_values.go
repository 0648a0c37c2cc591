package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// grow makes room for the results of the newest nodes and masks.
func (s *stepper) grow() {
	e := s.eval
	if missing := len(s.nodes) - len(s.evaluated); missing > 0 {
		s.evaluated = append(s.evaluated, make([]bool, missing+256)...)
		if missing = len(s.evaluated) - len(e.results); missing > 0 {
			e.results = append(e.results, make([]result, missing)...)
		}
	}
	if missing := len(s.rows) - len(e.memos); missing > 0 {
		e.memos = append(e.memos, make([]maskMemo, missing+256)...)
	}
}

func noMask(mask) {}

// force evaluates a node, after those that it is computed from. The variables of masks already are.
func (s *stepper) force(r ref) {
	if s.evaluated[r] {
		return
	}
	s.operands(&s.nodes[r], s.forceWord, noMask)
	s.eval.evaluate(r)
	if s.evaluated[r] = true; s.trial != nil {
		s.guard(r)
	}
}

func (s *stepper) value(r ref) value {
	s.grow()
	s.force(r)
	return s.eval.word(r)
}

func (s *stepper) lanesOf(m mask) laneSet {
	s.grow()
	return s.eval.lanesOf(m)
}

// knownLanes evaluates a node that is to be a variable of a mask.
func (s *stepper) knownLanes(r ref) (lanes uint64, known bool) {
	s.value(r)
	set := s.eval.results[r].lanes
	if set.exact() {
		s.assumed |= set.assumed & AssumedShape
	} else if set.uniform && set.assumed == 0 {
		s.nodes[r].uniform = true
	}
	return set.surely, set.exact()
}

// nodeOf returns a new node that has a value.
func (s *stepper) nodeOf(v value) ref {
	r := s.add(node{op: opGiven, uniform: v.uniform()})
	s.grow()
	s.eval.results[r].value, s.evaluated[r] = v, true
	return r
}

// A stepper's reads look through steppedLayers partial writes. A register that has
// that many is packed into packedLayers.
const (
	steppedLayers = 14
	packedLayers  = 8
)

// under returns a cell without its latest writes to no other lanes than these.
func (s *stepper) under(c slot, lanes mask) slot {
	for c != 0 && (s.cells[c].lanes == lanes || s.within(s.cells[c].lanes, lanes)) {
		c = s.cells[c].old
	}
	return c
}

// written returns a cell after a write to some lanes.
func (s *stepper) written(old slot, value ref, lanes mask) slot {
	switch lanes {
	case noLanes:
		return old
	case allLanes:
		return s.newCell(cell{value, lanes, 0})
	}
	old = s.under(old, lanes)
	depth := 1
	for c := old; c != 0; c = s.cells[c].old {
		depth++
	}
	if depth == steppedLayers {
		old = s.packed(old)
	}
	return s.newCell(cell{value, lanes, old})
}

// packed returns a cell with all its known lanes in one write, and only the latest of the other writes.
func (s *stepper) packed(c slot) slot {
	var others []cell
	known, hidden := cell{}, noLanes
	for ; c != 0; c = s.cells[c].old {
		layer := s.cells[c]
		layer.lanes, hidden = s.and(layer.lanes, hidden.not()), s.or(hidden, layer.lanes)
		switch _, isLeaf := s.leafLanes(layer.lanes); {
		case layer.lanes == noLanes || layer.value == unknown:
		case isLeaf && s.value(layer.value).exact():
			if known.lanes != noLanes {
				layer.value = s.selection(layer.lanes, layer.value, known.value)
			}
			known = cell{value: layer.value, lanes: s.or(known.lanes, layer.lanes)}
		case len(others) < packedLayers-1:
			others = append(others, layer)
		}
	}
	c = s.newCell(known)
	for _, layer := range slices.Backward(others) {
		c = s.newCell(cell{layer.value, layer.lanes, c})
	}
	return c
}

// copied returns a cell after some lanes have been copied from another. Each
// write keeps its own lanes, so that unknown ones do not spoil the rest.
func (s *stepper) copied(to, from slot, lanes mask) slot {
	if lanes == allLanes {
		return from
	}
	for ; from != 0 && lanes != noLanes; from = s.cells[from].old {
		layer := s.cells[from]
		if layer.lanes == lanes || s.within(lanes, layer.lanes) {
			return s.written(to, layer.value, lanes)
		}
		if here := s.and(lanes, layer.lanes); here != noLanes {
			return s.written(s.copied(to, layer.old, s.and(lanes, here.not())), layer.value, here)
		}
	}
	return s.written(to, unknown, lanes)
}

// namedCell returns a VGPR's cell, with a node for an unknown value so that its copies are seen to be equal.
func (s *stepper) namedCell(r isa.Reg) slot {
	if c := s.cells[s.get(r)]; c.value == unknown && s.within(s.exec, c.lanes) {
		s.vector(r)
	}
	return s.get(r)
}

// mergedCells returns a cell where two paths meet, as registerFile.merge describes them.
func (s *stepper) mergedCells(a, b slot, stay, skipped mask) slot {
	if mine, theirs := s.spillIn(a), s.spillIn(b); mine != nil && theirs != nil {
		return s.mergedSpills(*mine, *theirs, stay, skipped)
	}
	if skipped != noLanes && s.under(a, skipped) == s.under(b, skipped) {
		return a
	}
	old := slot(0)
	lanes := s.or(s.cells[a].lanes, s.cells[b].lanes)
	for _, written := range [...]mask{s.maskIn(isa.ExecLo), s.cells[a].lanes, s.cells[b].lanes, lanes} {
		if rest := s.under(a, written); rest == s.under(b, written) {
			old, lanes = rest, written
			break
		}
	}
	mine, theirs := s.valueIn(a, lanes, s.layers), s.valueIn(b, lanes, s.layers)
	if mine == unknown || theirs == unknown {
		return s.written(old, unknown, lanes)
	}
	return s.written(old, s.selection(stay, mine, theirs), lanes)
}

func (s *stepper) mergedSpills(mine, theirs spill, stay, skipped mask) slot {
	for l := 0; l < len(mine); l++ {
		switch a, b := mine[l], theirs[l]; {
		case a == b:
		case a == unknown || b == unknown:
			mine[l] = unknown
		case l+1 < len(mine) && (s.isFormula(slot(a), slot(mine[l+1])) || s.isFormula(slot(b), slot(theirs[l+1]))):
			m := s.mergedMask(&maskMerge{[2]slot{slot(a), slot(mine[l+1])}, [2]slot{slot(b), slot(theirs[l+1])}, stay, skipped})
			mine[l], mine[l+1] = s.halves(m)
			l++
		default:
			mine[l] = s.selection(stay, a, b)
		}
	}
	return s.newSpill(&mine)
}

// isFormula reports whether two words hold a mask whose lanes are not all known.
func (s *stepper) isFormula(lo, hi slot) bool {
	m, isMask := s.plainMask(lo, hi)
	return isMask && s.row(m).variable != unknown
}

func (s *stepper) halves(m mask) (lo, hi ref) {
	n := slot(s.maskNode(m))
	return s.word(n), s.word(^n)
}
