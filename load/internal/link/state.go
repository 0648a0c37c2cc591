package link

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A value is what is known of a dword.
type value struct {
	kind kind
	bits uint32
}

type kind uint8

const (
	unknown     kind = iota
	constant         // a number, which may be added to an address
	symbol           // a number that is also the address of a function
	address          // built from the program counter, or loaded from a table
	someAddress      // one of several, or one plus an unknown amount
)

func (v value) isNumber() bool { return v.kind == constant || v.kind == symbol }

func (v value) isAddress() bool { return v.kind == symbol || v.kind == address }

func (v value) plus(w value) value {
	if v.kind < w.kind {
		v, w = w, v
	}
	switch {
	case v.kind != someAddress && w.isNumber():
		return value{v.kind, v.bits + w.bits}
	case v.kind >= address:
		return value{kind: someAddress}
	}
	return value{}
}

func (v value) minus(w value) value {
	if w.kind >= address {
		return value{}
	}
	return v.plus(value{w.kind, -w.bits})
}

// or returns what is known of a value that is either of two.
func (v value) or(w value) value {
	switch {
	case v == w:
		return v
	case v.kind >= symbol && w.kind >= symbol:
		return value{kind: someAddress}
	}
	return value{}
}

// A place is an SGPR, a lane of a VGPR, or a lane of a scratch slot.
type place struct {
	reg     isa.Reg // for a slot, the register that holds its base
	lane    uint8
	scratch bool
	offset  int32
}

type fact struct {
	place
	value
}

// state is what is known, oldest first. It is short, and is copied on change.
type state []fact

// maxFacts keeps the work linear.
const maxFacts = 64

func (s state) get(p place) value {
	if i := slices.IndexFunc(s, func(f fact) bool { return f.place == p }); i >= 0 {
		return s[i].value
	}
	return value{}
}

// source returns the low dword of an instruction's source n.
func (s state) source(in *kernel.Instruction, n int) value {
	if bits, ok := in.Constant(n); ok {
		return value{constant, uint32(bits)}
	}
	if in.Src[n].Kind != isa.Register {
		return value{}
	}
	return s.get(place{reg: in.Src[n].Reg})
}

func (s state) without(drop func(fact) bool) state {
	if !slices.ContainsFunc(s, drop) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), drop)
}

// trimmed cuts a state that nothing shares down to size. The oldest constants go first.
func (s state) trimmed() state {
	for len(s) > maxFacts {
		i := max(slices.IndexFunc(s, func(f fact) bool { return f.kind == constant }), 0)
		s = slices.Delete(s, i, i+1)
	}
	return s
}

// meet returns what holds in both states, in the order of s.
func (s state) meet(t state) (both state) {
	if slices.Equal(s, t) {
		return s
	}
	for _, f := range s {
		if f.value = f.or(t.get(f.place)); f.kind != unknown {
			both = append(both, f)
		}
	}
	return both
}

// lanes returns what is known of the lanes of from, as facts about to.
func (s state) lanes(from, to place) (copied []fact) {
	for _, f := range s {
		if from.lane, to.lane = f.lane, f.lane; f.place == from {
			copied = append(copied, fact{to, f.value})
		}
	}
	return copied
}
