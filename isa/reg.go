package isa

import (
	"iter"
	"math/bits"
)

// A Reg is a 32-bit register, numbered as in the nine-bit source field of a
// vector instruction.
type Reg uint16

// Registers with a fixed number. SGPR n is Reg(n), and VGPR n is V0 + n.
const (
	VCCLo     Reg = 106
	VCCHi     Reg = 107
	TBALo     Reg = 108
	TMALo     Reg = 110
	TTMP0     Reg = 112
	M0        Reg = 124
	ExecLo    Reg = 126
	ExecHi    Reg = 127
	VCCZ      Reg = 251
	ExecZ     Reg = 252
	SCC       Reg = 253
	LDSDirect Reg = 254
	V0        Reg = 256
)

// The sizes that the encodings fix.
const (
	NumSGPRs = 104
	NumVGPRs = 256
	NumRegs  = 512
	Lanes    = 64
)

// IsSGPR reports whether r is one of s0 to s103.
func (r Reg) IsSGPR() bool { return r < NumSGPRs }

// IsVGPR reports whether r is one of v0 to v255.
func (r Reg) IsVGPR() bool { return r >= V0 }

// A RegSet is a set of registers: bit r stands for Reg(r).
type RegSet [NumRegs / 64]uint64

// Add puts count registers from first into the set.
func (s *RegSet) Add(first Reg, count int) {
	for r := int(first); r < min(int(first)+count, NumRegs); r++ {
		s[r>>6] |= 1 << (r & 63)
	}
}

// Has reports whether r is in the set.
func (s *RegSet) Has(r Reg) bool { return s[r>>6]&(1<<(r&63)) != 0 }

// Include adds the registers of t.
func (s *RegSet) Include(t *RegSet) {
	for i := range s {
		s[i] |= t[i]
	}
}

// Exclude removes the registers of t.
func (s *RegSet) Exclude(t *RegSet) {
	for i := range s {
		s[i] &^= t[i]
	}
}

// All yields the registers in rising order.
func (s *RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Reg(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
