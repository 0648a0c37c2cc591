package lanes

import "slices"

// A mask is a set of lanes as a Boolean formula, kept as a reduced binary
// decision diagram (Bryant, 1986) whose variables are nodes of the value graph:
// compares, carries and unknowns. Equal formulas are equal masks, so whichever
// way a compiler saves, flips and restores EXEC, the restored mask is seen to be
// the saved one. The low bit negates. The newest variable is on top, which makes
// narrowing a mask by a fresh compare one step. A leaf is a known set of lanes.
type mask int32

const (
	noLanes  mask = 0
	allLanes mask = 1
)

func (m mask) not() mask { return m ^ 1 }

// Past these limits a formula becomes a fresh unknown, which bounds both time and recursion.
const (
	maxMaskSteps = 1024
	maxMaskDepth = 600
)

// A decision is "if variable then yes else no"; no is never negated.
type decision struct {
	variable ref
	yes, no  mask
}

type maskRow struct {
	decision        // with no variable in a leaf
	lanes    uint64 // of a leaf; never with lane 0
	depth    uint16
	uniform  bool // every variable is the same in all lanes
}

type maskTable struct {
	rows   []maskRow
	unique map[decision]mask
	leaves map[uint64]mask
	recent [256]struct{ a, b, both mask }
	steps  int // left for the current operation; negative once it has failed
}

func (t *maskTable) reset() {
	t.rows = append(t.rows[:0], maskRow{uniform: true})
	if t.unique == nil {
		t.unique, t.leaves = map[decision]mask{}, map[uint64]mask{}
	}
	clear(t.unique)
	clear(t.leaves)
	clear(t.recent[:])
}

func (t *maskTable) row(m mask) *maskRow { return &t.rows[m>>1] }

// leaf returns the mask of exactly these lanes.
func (t *maskTable) leaf(lanes uint64) mask {
	flip := mask(lanes & 1)
	if lanes ^= -uint64(flip); lanes == 0 {
		return flip
	}
	m, ok := t.leaves[lanes]
	if !ok {
		m = mask(2 * len(t.rows))
		t.rows, t.leaves[lanes] = append(t.rows, maskRow{lanes: lanes}), m
	}
	return m ^ flip
}

// leafLanes returns the lanes of a mask, if it is a leaf.
func (t *maskTable) leafLanes(m mask) (uint64, bool) {
	r := t.row(m)
	return r.lanes ^ -uint64(m&1), r.variable == unknown
}

// split returns m where the variable holds and where it does not. No variable of m may be newer.
func (t *maskTable) split(m mask, variable ref) (yes, no mask) {
	if r := t.row(m); r.variable == variable {
		return r.yes ^ m&1, r.no ^ m&1
	}
	return m, m
}

func (g *graph) decide(variable ref, yes, no mask) mask {
	if yes == no || g.steps < 0 {
		return yes
	}
	flip := no & 1
	d := decision{variable, yes ^ flip, no ^ flip}
	m, ok := g.unique[d]
	if !ok {
		y, n := g.row(yes), g.row(no)
		row := maskRow{d, 0, max(y.depth, n.depth) + 1, y.uniform && n.uniform && g.nodes[variable].uniform}
		if row.depth > maxMaskDepth {
			g.steps = -1
			return noLanes
		}
		m = mask(2 * len(g.rows))
		g.rows = append(g.rows, row)
		g.unique[d] = m
	}
	return m ^ flip
}

func (g *graph) variable(r ref) mask {
	if g.stepper != nil {
		if lanes, known := g.stepper.knownLanes(r); known {
			return g.leaf(lanes)
		}
	}
	g.steps = 1
	return g.decide(r, allLanes, noLanes)
}

// literal returns the variable that m is or negates, and whether m is its plain form.
func (g *graph) literal(m mask) (variable ref, plain, ok bool) {
	r := g.row(m)
	return r.variable, m&1 == 0, r.depth == 1 && r.yes == allLanes && r.no == noLanes
}

func (g *graph) conjoin(a, b mask) mask {
	a, b = min(a, b), max(a, b)
	switch {
	case a == noLanes || a == b.not():
		return noLanes
	case a == allLanes || a == b:
		return b
	}
	slot := &g.recent[uint32(a*31+b)%uint32(len(g.recent))]
	if slot.a == a && slot.b == b {
		return slot.both
	}
	if g.steps--; g.steps < 0 {
		return noLanes
	}
	top := max(g.row(a).variable, g.row(b).variable)
	var both mask
	if top == unknown {
		x, _ := g.leafLanes(a)
		y, _ := g.leafLanes(b)
		both = g.leaf(x & y)
	} else {
		ay, an := g.split(a, top)
		by, bn := g.split(b, top)
		both = g.decide(top, g.conjoin(ay, by), g.conjoin(an, bn))
	}
	if g.steps >= 0 {
		slot.a, slot.b, slot.both = a, b, both
	}
	return both
}

func (g *graph) and(a, b mask) mask {
	g.steps = maxMaskSteps
	if both := g.conjoin(a, b); g.steps >= 0 {
		return both
	}
	return g.variable(g.add(node{op: opUnknownMask}))
}

func (g *graph) or(a, b mask) mask  { return g.and(a.not(), b.not()).not() }
func (g *graph) xor(a, b mask) mask { return g.choose(a, b.not(), b) }

func (g *graph) choose(condition, yes, no mask) mask {
	if yes == no {
		return yes
	}
	return g.or(g.and(condition, yes), g.and(condition.not(), no))
}

// within reports whether every lane of a is provably in b.
func (g *graph) within(a, b mask) bool {
	g.steps = maxMaskSteps
	return g.conjoin(a, b.not()) == noLanes && g.steps >= 0
}

// given returns a mask, as simple as can be found, that agrees with m on the lanes of care.
func (g *graph) given(m, care mask) mask {
	g.steps = maxMaskSteps
	if simple := g.restrict(m, care); g.steps >= 0 {
		return simple
	}
	return m
}

// restrict is the operator of Coudert and Madre.
func (g *graph) restrict(m, care mask) mask {
	switch {
	case m <= allLanes || care <= allLanes:
		return m
	case m == care:
		return allLanes
	case m == care.not():
		return noLanes
	}
	if g.steps--; g.steps < 0 {
		return m
	}
	top := max(g.row(m).variable, g.row(care).variable)
	if top == unknown {
		switch g.conjoin(m, care) {
		case care:
			return allLanes
		case noLanes:
			return noLanes
		}
		return m
	}
	yes, no := g.split(m, top)
	careYes, careNo := g.split(care, top)
	switch {
	case careYes == noLanes:
		return g.restrict(no, careNo)
	case careNo == noLanes:
		return g.restrict(yes, careYes)
	case yes == no:
		return g.restrict(m, g.conjoin(careYes.not(), careNo.not()).not())
	}
	return g.decide(top, g.restrict(yes, careYes), g.restrict(no, careNo))
}

// variablesOf returns the newest few variables of m that are no older than from.
func (g *graph) variablesOf(m mask, from ref, found []ref) []ref {
	var queue [32]mask
	pending := append(queue[:0], m)
	for i := 0; i < len(pending); i++ {
		r := g.row(pending[i])
		if r.variable < from {
			continue
		}
		if !slices.Contains(found, r.variable) {
			found = append(found, r.variable)
		}
		if len(pending)+2 <= len(queue) {
			pending = append(pending, r.yes, r.no)
		}
	}
	return found
}
