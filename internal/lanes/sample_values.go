package lanes

import (
	"math"

	"github.com/gcnca/gcnca/isa"
)

// A concrete is a node's value in one work-item. A mask's word is 0 or 1, and an edge's
// counts the branches on the way to it that go against their conditions.
type concrete struct {
	word uint32
	base uint32 // the sum of the marks of the unknowns that were added to give it
	span uint32 // as Site.Span
}

func (c concrete) plus(d concrete) concrete {
	return concrete{c.word + d.word, c.base + d.base, c.span + d.span}
}

func truth(holds bool) concrete {
	if holds {
		return concrete{word: 1}
	}
	return concrete{}
}

// markOf scatters a number, so that sums of marks seldom meet.
func markOf(x uint32) uint32 {
	x = (x + 1) * 0x9e3779b1
	x = (x ^ x>>15) * 0x85ebca6b
	return x ^ x>>13
}

func (s *Sampler) concreteOf(r ref) concrete {
	n, plan := &s.nodes[r], &s.plans[r]
	switch n.op {
	case opConstant:
		return concrete{word: uint32(n.a)}
	case opID:
		return concrete{word: s.launch.id(s.item/isa.Lanes, s.item%isa.Lanes, int(n.a))}
	case opLane:
		return concrete{word: uint32(s.item % isa.Lanes)}
	case opWave:
		return concrete{word: uint32(s.item / isa.Lanes)}
	case opGiven:
		if axis, ok := s.axisOf[isa.Reg(n.a)]; ok {
			return concrete{word: uint32(s.group[axis])}
		}
		return concrete{word: s.standIn, base: markOf(uint32(n.a))}
	case opLoad:
		if word, known := s.loaded(n); known && plan.depends == 0 {
			return concrete{word: word}
		}
		return concrete{word: s.standIn, base: markOf(markOf(s.words[n.a].base) + s.words[n.a].word)}
	case opUnknown, opHalf, opSpill, opOpaque, opOpaqueMask:
		if plan.bounds {
			return concrete{span: uint32(n.a) + 1}
		}
		if plan.depends&OnData == 0 {
			return s.floatOf(n, s.floats[r])
		}
		return concrete{word: markOf(uint32(r)), base: markOf(^uint32(r))}
	case opPhi:
		return s.words[r]
	case opSelect:
		switch {
		case plan.takes != unknown:
			return s.words[plan.takes]
		case s.holds(n.mask()):
			return s.words[n.a]
		}
		return s.words[n.b]
	case opFirstLane, opReadLane:
		return s.words[n.a]
	}
	if n.isMask() {
		return s.truthOf(n, plan)
	}
	return s.computed(n, plan)
}

func (s *Sampler) loaded(n *node) (word uint32, known bool) {
	word, bytes, _ := s.launch.memory.read(uint64(s.words[n.b].word)<<32|uint64(s.words[n.a].word), int(n.c))
	return word, bytes > 0
}

func (s *Sampler) computed(n *node, plan *nodePlan) concrete {
	a, b := s.words[n.a], s.words[n.b]
	c := concrete{word: apply(n.op, n.flag, a.word, b.word)}
	switch n.op {
	case opAdd:
		c = a.plus(b).plus(truth(s.holds(n.mask())))
	case opSub:
		c = concrete{c.word - truth(s.holds(n.mask())).word, a.base - b.base, a.span + b.span}
	case opOr, opXor, opAnd:
		c.base, c.span = a.base+b.base, a.span+b.span
	case opMul:
		c.span = a.span*b.word + b.span*a.word
	case opShiftLeft, opShiftRight, opShiftSigned:
		c.span = apply(n.op, false, a.span, b.word)
	case opSignExtend, opMin, opMax:
		c.span = max(a.span, b.span)
	}
	if plan.bounds {
		limit, _ := s.limitOf(n)
		if c.base, c.span = 0, limit+1; n.op == opAnd {
			c.span = limit + limit&-limit
		}
		if plan.depends&OnIndex != 0 {
			c.word = 0
		}
	}
	return c
}

func (s *Sampler) truthOf(n *node, plan *nodePlan) concrete {
	switch n.op {
	case opMask, opAny:
		return truth(s.holds(n.mask()))
	case opPair:
		return truth((uint64(s.words[n.b].word)<<32|uint64(s.words[n.a].word))>>(s.item%isa.Lanes)&1 != 0)
	case opCarry:
		sum := &s.nodes[n.a]
		a, b := uint64(s.words[sum.a].word), uint64(s.words[sum.b].word)+uint64(truth(s.holds(sum.mask())).word)
		return truth(sum.op == opAdd && a+b > math.MaxUint32 || sum.op == opSub && a < b)
	case opCompare:
		return truth(n.condition&outcomeOf(uint64(ordered(s.words[n.a].word, n.flag)), uint64(ordered(s.words[n.b].word, n.flag))) != 0)
	case opCompareWide:
		wide := func(w *node) uint64 {
			return uint64(ordered(s.words[w.b].word, n.flag))<<32 | uint64(s.words[w.a].word)
		}
		return truth(n.condition&outcomeOf(wide(&s.nodes[n.a]), wide(&s.nodes[n.b])) != 0)
	case opCompareFloat:
		double := func(w *node) float64 {
			return math.Float64frombits(uint64(s.words[w.b].word)<<32 | uint64(s.words[w.a].word))
		}
		return truth(n.condition&outcomeOf(double(&s.nodes[n.a]), double(&s.nodes[n.b])) != 0)
	case opEdge:
		return s.words[n.a].plus(truth(!plan.leaves && !s.holds(n.mask())))
	case opEither:
		return concrete{word: min(s.words[n.a].word, s.words[n.b].word)}
	case opCameBy:
		return truth(s.words[n.a].word <= s.words[n.b].word)
	}
	return truth(true)
}

// holds reports whether the work-item is in a mask.
func (s *Sampler) holds(m mask) bool {
	for {
		row := s.row(m)
		switch {
		case row.variable == unknown:
			return (row.lanes>>(s.item%isa.Lanes)^uint64(m))&1 != 0
		case s.words[row.variable].word != 0:
			m = row.yes ^ m&1
		default:
			m = row.no ^ m&1
		}
	}
}

// mayHold is holds, for any data, arguments and trips.
func (s *Sampler) mayHold(m mask) bool {
	const patience = 64
	var room [patience]mask
	pending := append(room[:0], m)
	for i := 0; i < len(pending); i++ {
		m, row := pending[i], s.row(pending[i])
		switch {
		case len(pending) >= patience-1:
			return true
		case row.variable == unknown:
			if s.holds(m) {
				return true
			}
		case s.plans[row.variable].depends&(OnData|OnIndex|onUnknown|onLoops) != 0:
			pending = append(pending, row.yes^m&1, row.no^m&1)
		case s.words[row.variable].word != 0:
			pending = append(pending, row.yes^m&1)
		default:
			pending = append(pending, row.no^m&1)
		}
	}
	return false
}

func (s *Sampler) floatOf(n *node, in *isa.Inst) concrete {
	var sources [3]float64
	for i, r := range [...]ref{n.a, n.b, ref(n.c)} {
		word := s.words[r].word
		x := float64(word)
		switch in.Op.SrcType(i) {
		case isa.I32:
			x = float64(int32(word))
		case isa.F32:
			x = float64(math.Float32frombits(word))
		}
		if in.Src[i].Abs {
			x = math.Abs(x)
		}
		if sources[i] = x; in.Src[i].Neg {
			sources[i] = -x
		}
	}
	if compare, compares := in.Op.Compare(); compares {
		return truth(compare.Condition&outcomeOf(sources[0], sources[1]) != 0)
	}
	x := floatRules()[in.Op](sources[0], sources[1], sources[2])
	switch {
	case math.IsNaN(x):
		return concrete{}
	case in.Op.DstType() == isa.U32:
		return concrete{word: uint32(min(max(x, 0), math.MaxUint32))}
	case in.Op.DstType() == isa.I32:
		return concrete{word: uint32(int32(min(max(x, math.MinInt32), math.MaxInt32)))}
	}
	return concrete{word: math.Float32bits(float32(x))}
}
