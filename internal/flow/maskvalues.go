package flow

// This file relates the masks in scalar registers to the stack of masks.go, to
// learn what each write of EXEC does.

import (
	"sync"

	"github.com/gcnca/gcnca/isa"
)

// A relation says how a mask stands to the mask of one level of the stack.
type relation uint8

const (
	within relation = iota // part of the level's mask; at level 0 that says nothing
	equal                  // the level's mask
	ring                   // the level's mask less the next level's
	empty
)

// A maskValue is what is known of the mask in a pair of scalar registers.
type maskValue uint8

const (
	unknownMask maskValue = 0
	emptyMask             = maskValue(empty)<<5 | 31
)

func mask(r relation, level uint8) maskValue { return maskValue(r)<<5 | maskValue(level) }
func (v maskValue) relation() relation       { return relation(v >> 5) }
func (v maskValue) level() uint8             { return uint8(v & 31) }

// either describes a mask that is v or w.
func (v maskValue) either(w maskValue) maskValue {
	if v == w {
		return v
	}
	return mask(within, min(v.level(), w.level()))
}

// holds reports whether all of w is known to be in v.
func (v maskValue) holds(w maskValue) bool {
	return w == emptyMask || v.relation() == equal && w.level() >= v.level()
}

// A logic is a scalar operation that the analysis of masks understands.
type logic uint8

const (
	otherLogic logic = iota
	copyLogic
	andLogic
	andNotLogic
	notAndLogic
	orLogic
	xorLogic
	selectLogic
	quadLogic
	branchIfNoLanes
	branchIfLanes
)

var logics = sync.OnceValue(func() []logic {
	table := make([]logic, isa.NumAllOps())
	for l, names := range [...][]string{
		copyLogic:       {"s_mov_b64"},
		andLogic:        {"s_and_b64", "s_and_saveexec_b64"},
		andNotLogic:     {"s_andn2_b64", "s_andn2_saveexec_b64", "s_andn2_wrexec_b64"},
		notAndLogic:     {"s_andn1_saveexec_b64", "s_andn1_wrexec_b64"},
		orLogic:         {"s_or_b64", "s_or_saveexec_b64"},
		xorLogic:        {"s_xor_b64", "s_xor_saveexec_b64"},
		selectLogic:     {"s_cselect_b64"},
		quadLogic:       {"s_wqm_b64"},
		branchIfNoLanes: {"s_cbranch_execz"},
		branchIfLanes:   {"s_cbranch_execnz"},
	} {
		for _, name := range names {
			table[isa.MustOp(name)] = logic(l)
		}
	}
	return table
})

// copiesNewExec lists the operations on EXEC that put its new value in Dst. The others save the old one.
var copiesNewExec = sync.OnceValue(func() [2]isa.Op {
	return [...]isa.Op{isa.MustOp("s_andn1_wrexec_b64"), isa.MustOp("s_andn2_wrexec_b64")}
})

func logicOf(op isa.Op) logic { return logics()[op] }

func (l logic) apply(a, b maskValue) maskValue {
	outer, inner := a, b
	if b.level() < a.level() {
		outer, inner = b, a
	}
	adjacent := inner == mask(equal, outer.level()+1)
	switch l {
	case copyLogic:
		return a
	case selectLogic:
		return a.either(b)
	case andLogic:
		if a.holds(b) {
			return b
		} else if b.holds(a) {
			return a
		}
		return mask(within, inner.level())
	case andNotLogic:
		if a == emptyMask || b == emptyMask {
			return a
		} else if a == outer && adjacent {
			return outer.withoutNextLevel()
		}
		return mask(within, a.level())
	case notAndLogic:
		return andNotLogic.apply(b, a)
	case orLogic:
		switch {
		case a.holds(b):
			return a
		case b.holds(a):
			return b
		case adjacent && outer.relation() == ring:
			return mask(equal, outer.level())
		}
		return mask(within, outer.level())
	case xorLogic:
		if inner == emptyMask {
			return outer
		} else if adjacent && outer.relation() == equal {
			return outer.withoutNextLevel()
		}
		return mask(within, outer.level())
	}
	return unknownMask
}

// withoutNextLevel describes v without the next level's mask.
func (v maskValue) withoutNextLevel() maskValue {
	if v.relation() == equal {
		return mask(ring, v.level())
	}
	return v
}

// maskPairs counts the aligned pairs from s[0:1] to VCC.
const maskPairs = int(isa.VCCLo)/2 + 1

type maskState struct {
	pairs [maskPairs]maskValue
	depth uint8
	quads bool // level 1 is whole quads
}

func pairOf(o *isa.Operand) (pair int, ok bool) {
	return int(o.Reg / 2), o.Kind == isa.Register && o.Count == 2 && o.Reg%2 == 0 && o.Reg <= isa.VCCLo
}

func (s *maskState) source(in *isa.Inst, i int) maskValue {
	o := &in.Src[i]
	if pair, ok := pairOf(o); ok {
		return s.pairs[pair]
	}
	if o.Kind == isa.Register && o.Reg == isa.ExecLo {
		return mask(equal, s.depth)
	}
	switch value, ok := in.Constant(i); {
	case ok && value == 0:
		return emptyMask
	case ok && value == ^uint64(0):
		return mask(equal, 0)
	}
	return unknownMask
}

// forget drops what depends on the levels past one.
func (s *maskState) forget(past uint8) {
	for p, v := range &s.pairs {
		if v != emptyMask && (v.level() > past || v == mask(ring, past)) {
			s.pairs[p] = mask(within, past)
		}
	}
}

// setExec gives EXEC a value. A mask that gathers lanes back after a loop is
// rarely known to be whole, so it replaces its level and the stack stays short.
func (s *maskState) setExec(v maskValue, gathers bool) move {
	level := min(v.level(), s.depth)
	m := move{narrow, level}
	switch {
	case v == mask(equal, s.depth):
		return move{}
	case v.relation() == equal:
		m.kind = restore
		s.forget(level)
	case v.relation() == ring:
		m.kind = flip
		old := s.pairs
		s.forget(level)
		for p, w := range &old {
			if w == v {
				s.pairs[p] = mask(equal, level+1)
			} else if w == mask(equal, level+1) {
				s.pairs[p] = v
			}
		}
	case gathers && level > 0 || level == maxDepth:
		m.kind = replace
		s.forget(level - 1)
	default:
		s.forget(level)
	}
	s.depth = m.depthAfter()
	s.quads = s.quads && (level > 1 || level == 1 && m.kind != replace)
	return m
}

// growToQuads is s_wqm_b64 of EXEC, which pixel shaders use for derivatives.
func (s *maskState) growToQuads() move {
	s.forget(1)
	for p, v := range &s.pairs {
		if v == mask(equal, 1) || v == mask(ring, 0) {
			s.pairs[p] = mask(within, v.level())
		}
	}
	s.depth, s.quads = 1, true
	return move{toQuads, 1}
}

// at returns the state as it arrives at a block of another depth.
func (s *maskState) at(depth uint8) maskState {
	t := *s
	t.depth = depth
	if depth < s.depth {
		t.forget(depth - 1)
		for p, v := range &s.pairs {
			if v == mask(equal, s.depth) {
				t.pairs[p] = mask(equal, depth)
			}
		}
	}
	t.quads = s.quads && (depth == s.depth || min(depth, s.depth) > 1 || s.depth == 1)
	return t
}
