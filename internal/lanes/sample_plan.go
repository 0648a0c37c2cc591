package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A nodePlan is what a sampler knows of a node before it has chosen a work-item.
type nodePlan struct {
	depends Depends
	needed  bool
	// bounds says that the node confines data, or wraps an advancing value, by a constant.
	bounds bool
	// leaves says that an edge is a loop's exit, which a wave takes sooner or later.
	leaves bool
	// takes is the side of a select that is taken whatever its mask, or unknown.
	takes ref
}

// A nestPlan is what a sampler knows of a loop.
type nestPlan struct {
	phis       []ref
	next, last []concrete // room for their values
	height     int        // 1 for an innermost loop
	outlives   bool       // a value of its last trip is used after it
	// walked says that the loop makes no access, and that the group or the work-item decides its trips.
	// Such loops give groups their tiles, so they are followed trip by trip.
	walked bool
}

const anything = OnData | OnLane | OnGroup | onLoops

func (s *Sampler) plan() {
	s.plans, s.nests = make([]nodePlan, len(s.nodes)), make([]nestPlan, len(s.loops))
	s.markNeeded()
	loopOf := s.planNests()
	s.findGroupIDs()
	s.plans[unknown].depends = anything
	// A phi learns of its way back in the next sweep.
	for sweep, changed := 0, true; changed && sweep <= SampledLoops; sweep++ {
		changed = false
		masks := map[mask]Depends{}
		for _, r := range s.all {
			depends := s.dependsOf(r, loopOf[r], masks)
			changed = changed || depends != s.plans[r].depends && len(s.loops) > 0
			if s.plans[r].depends = depends; depends&changing == 0 && s.nodes[r].op != opProbe && s.nodes[r].op != opLoop {
				s.words[r] = s.concreteOf(r)
			}
		}
	}
	for l := range s.nests {
		var depends Depends
		for _, e := range s.loops[l].exits {
			if s.nests[l].walked {
				depends |= s.maskDepends(e.leave, map[mask]Depends{})
			}
		}
		s.nests[l].walked = depends&(OnGroup|OnLane) != 0 && depends&(OnData|OnIndex|onUnknown) == 0
	}
	for _, r := range s.all {
		n, depends := &s.nodes[r], s.plans[r].depends
		if depends&(OnGroup|onLoops) != 0 {
			s.byGroup = append(s.byGroup, r)
		}
		if depends&(OnLane|onLoops) != 0 || n.op == opProbe {
			s.byItem = append(s.byItem, r)
		}
		if n.op == opProbe {
			s.Sites[s.places[s.probes[n.a].index]].Depends = s.addressDepends(&s.probes[n.a])
		}
		s.inputs(r, func(from ref) {
			for l := loopOf[from]; l != kernel.None && r >= s.loops[l].end && !s.nodes[from].isMask(); l = s.k.Loops[l].Parent {
				s.nests[l].outlives = s.nests[l].outlives || s.plans[from].depends&(OnData|OnLoop(s.k.Loops[l].Depth)) == OnLoop(s.k.Loops[l].Depth)
			}
		}, noMask)
	}
}

// inputs is graph.operands, for what a sampler reads.
func (s *Sampler) inputs(r ref, word func(ref), lanes func(mask)) {
	switch n := &s.nodes[r]; n.op {
	case opProbe:
		p := &s.probes[n.a]
		for _, operand := range p.operands {
			word(operand)
		}
		word(s.sites[p.index].size)
		lanes(p.lanes)
	case opMask, opAny:
		lanes(n.mask())
	case opFirstLane, opReadLane:
		word(n.a)
	case opEdge:
		if word(n.a); !s.plans[r].leaves {
			lanes(n.mask())
		}
	case opHalf, opMerged:
	default:
		s.operands(n, word, lanes)
	}
}

func (s *Sampler) markNeeded() {
	for l := range s.loops {
		for _, e := range s.loops[l].exits {
			s.plans[e.edge].leaves = true
		}
	}
	var pending []ref
	word := func(r ref) {
		if r != unknown && !s.plans[r].needed {
			s.plans[r].needed, pending = true, append(pending, r)
		}
	}
	seen := make([]bool, len(s.rows))
	var lanes func(mask)
	lanes = func(m mask) {
		if row := s.row(m); !seen[m>>1] {
			seen[m>>1] = true
			word(row.variable)
			lanes(row.yes)
			lanes(row.no)
		}
	}
	for r, n := range s.nodes {
		if n.op == opLoop || n.op == opProbe && s.probes[n.a].kind == accessProbe && s.places[s.probes[n.a].index] != kernel.None {
			word(ref(r))
		}
	}
	for l := range s.loops {
		own, isWork := s.nodes[s.loops[l].first:s.loops[l].end], func(n node) bool { return n.op == opLoop || n.op == opProbe && s.probes[n.a].kind == accessProbe }
		s.nests[l].walked = s.launch.groups[0] > 0 && len(own) > 0 && !slices.ContainsFunc(own[1:], isWork) &&
			!slices.ContainsFunc(s.loops[l].exits, func(e exit) bool { return !e.everyTrip })
		for _, e := range s.loops[l].exits {
			if s.nests[l].walked {
				lanes(e.leave)
			}
		}
	}
	for len(pending) > 0 {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		s.inputs(r, word, lanes)
	}
	for r := range s.plans {
		if s.plans[r].needed {
			s.all = append(s.all, ref(r))
		}
	}
}

// planNests lists each loop's phis, and gives the innermost loop of each node.
func (s *Sampler) planNests() (loopOf []int) {
	loopOf = make([]int, len(s.nodes))
	loopOf[unknown] = kernel.None
	loop := kernel.None
	for _, r := range s.all {
		for loop != kernel.None && r >= s.loops[loop].end {
			loop = s.k.Loops[loop].Parent
		}
		switch n := &s.nodes[r]; n.op {
		case opLoop:
			loop = int(n.a)
		case opPhi:
			nest := &s.nests[loop]
			nest.phis, nest.next, nest.last = append(nest.phis, r), append(nest.next, concrete{}), append(nest.last, concrete{})
		}
		loopOf[r] = loop
	}
	for l := len(s.nests) - 1; l >= 0; l-- {
		s.nests[l].height++
		if parent := s.k.Loops[l].Parent; parent != kernel.None {
			s.nests[parent].height = max(s.nests[parent].height, s.nests[l].height)
		}
	}
	return loopOf
}

// findGroupIDs takes the group's ids from the calling convention. Where that does not tell, they
// start at the last run of SGPRs that the code scales by a constant, since drivers put them last.
func (s *Sampler) findGroupIDs() {
	s.axisOf = map[isa.Reg]int{}
	for axis, place := range s.k.Entry().GroupID {
		if place.Given() {
			s.axisOf[place.Reg] = axis
		}
	}
	if len(s.axisOf) > 0 || s.k.ABI.HasRSRC2 || !s.k.IsCompute() {
		return
	}
	var scaled []isa.Reg
	for _, r := range s.all {
		if n := &s.nodes[r]; n.op == opMul || n.op == opShiftLeft {
			for _, sides := range [...][2]ref{{n.a, n.b}, {n.b, n.a}} {
				x := &s.nodes[sides[0]]
				if x.op == opAnd || x.op == opSignExtend { // of a 24-bit multiply
					x = &s.nodes[x.a]
				}
				if x.op == opGiven && s.nodes[sides[1]].op == opConstant {
					scaled = append(scaled, isa.Reg(x.a))
				}
			}
		}
	}
	if s.GuessedIDs = len(scaled) > 0; !s.GuessedIDs {
		return
	}
	last := slices.Max(scaled)
	first := last
	for last-first < 2 && slices.Contains(scaled, first-1) {
		first--
	}
	for axis := range 3 {
		if r := first + isa.Reg(axis); r <= last || s.k.ABI.Convention == kernel.RADV {
			s.axisOf[r] = axis
		}
	}
}

func (s *Sampler) maskDepends(m mask, memo map[mask]Depends) Depends {
	row := s.row(m)
	switch {
	case m <= allLanes:
		return 0
	case row.variable == unknown:
		return OnLane
	}
	depends, ok := memo[m>>1]
	if !ok {
		depends = s.plans[row.variable].depends | s.maskDepends(row.yes, memo) | s.maskDepends(row.no, memo)
		memo[m>>1] = depends
	}
	return depends
}

func (s *Sampler) dependsOf(r ref, loop int, masks map[mask]Depends) Depends {
	n, plan := &s.nodes[r], &s.plans[r]
	var words, lanes, around Depends
	if loop != kernel.None {
		around = (OnLoop(s.k.Loops[loop].Depth)<<1 - 1) & onLoops
	}
	s.inputs(r, func(from ref) { words |= s.plans[from].depends }, func(m mask) { lanes |= s.maskDepends(m, masks) })
	switch n.op {
	case opLoop:
		return onLoops
	case opID, opLane, opWave, opEntryLanes:
		return OnLane
	case opPair:
		return words | OnLane
	case opGiven:
		if axis, ok := s.axisOf[isa.Reg(n.a)]; ok {
			return OnGroupX << axis
		}
		return onUnknown
	case opUnknownMask, opLoopMask:
		return OnData
	case opUnknown, opHalf, opSpill:
		if plan.bounds = n.op == opUnknown && n.a > 0; plan.bounds {
			return OnIndex | OnLane | OnGroup | around
		}
		if n.uniform {
			return OnData | OnGroup | around
		}
		return OnData | OnLane | OnGroup | around
	case opOpaque, opOpaqueMask:
		switch {
		case s.floats[r] != nil && words&OnIndex == 0:
			return words
		case n.flag: // it was loaded
			return words&changing | OnData
		}
		return words&changing | OnData | OnGroup
	case opLoad:
		if words&(changing|OnData) != 0 {
			return words&changing | OnData
		}
		if _, known := s.loaded(n); known && words == 0 {
			return 0
		}
		return onUnknown
	case opPhi:
		return s.phiDepends(r, loop)
	case opSelect:
		return s.selectDepends(n, plan, lanes)
	case opMul, opShiftLeft:
		a, b := s.plans[n.a].depends, s.plans[n.b].depends
		if a&onUnknown != 0 && b&changing != 0 || b&onUnknown != 0 && a&changing != 0 {
			words |= OnPitch
		}
	case opAnd, opMin, opShiftRight:
		_, confines := s.limitOf(n)
		if plan.bounds = confines && (words&OnData != 0 || n.op == opAnd && words&onLoops != 0); plan.bounds && words&OnData != 0 {
			words |= OnIndex
		}
		if plan.bounds {
			words &^= OnData | OnAdvance | OnPitch
		}
	}
	return words | lanes
}

func (s *Sampler) phiDepends(r ref, loop int) Depends {
	n := &s.nodes[r]
	depends := s.plans[n.a].depends | s.plans[n.b].depends | OnLoop(s.k.Loops[loop].Depth)
	if !s.plans[n.b].bounds {
		depends |= OnAdvance
	} else if s.plans[n.b].depends&OnAdvance == 0 {
		depends &^= OnAdvance
	}
	if back := &s.nodes[n.b]; back.op == opAdd && (back.a == r || back.b == r) && s.plans[back.a+back.b-r].depends&onUnknown != 0 {
		depends |= OnPitch
	}
	return depends
}

// selectDepends lets a select on an unknown take its one side that varies: the other is for work-items past the end.
func (s *Sampler) selectDepends(n *node, plan *nodePlan, lanes Depends) Depends {
	a, b := s.plans[n.a].depends, s.plans[n.b].depends
	switch open := lanes&(OnData|OnIndex|onUnknown) != 0; {
	case n.b == unknown || open && b&changing == 0 && a&changing != 0:
		plan.takes = n.a
	case n.a == unknown || open && a&changing == 0 && b&changing != 0:
		plan.takes = n.b
	default:
		plan.takes = unknown
		return a | b | lanes&(changing|onUnknown)
	}
	return s.plans[plan.takes].depends
}

// limitOf gives the greatest value of a node whose one operand is a constant, if that confines it.
func (s *Sampler) limitOf(n *node) (limit uint32, confines bool) {
	// Compilers widen and align numbers with wider masks, and with that of a 24-bit multiply.
	const widest, multiplied, narrowShift = 1 << 30, 1<<24 - 1, 16
	by := n.b
	if s.plans[by].depends != 0 && n.op != opShiftRight {
		by = n.a
	}
	if limit = s.words[by].word; s.plans[by].depends != 0 {
		return 0, false
	}
	if n.op == opShiftRight {
		return allBits >> (limit % wordBits), limit%wordBits >= narrowShift
	}
	return limit, limit < widest && limit != multiplied && limit > 0
}

func (s *Sampler) addressDepends(p *probe) (depends Depends) {
	for _, which := range [...]int{firstAddress, secondAddress, baseWord, scalarOffset} {
		depends |= s.plans[p.operands[which]].depends
	}
	return depends
}
