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
	A0        Reg = 512 // the first accumulation register, in generations that have them
)

// Sources from gfx9 on, which can only be read. A 64-bit read of an aperture gives
// its first or last address, and a 32-bit one the low half of that.
const (
	SharedBase Reg = 235 + iota
	SharedLimit
	PrivateBase
	PrivateLimit
	ExitingWaveID // src_pops_exiting_wave_id
)

// The sizes that the encodings fix.
const (
	NumSGPRs = 104
	NumVGPRs = 256
	NumRegs  = 512 // without the AGPRs
	Lanes    = 64

	NumAGPRs   = 256
	NumAllRegs = NumRegs + NumAGPRs
)

// IsSGPR reports whether r is one of s0 to s103, as on gfx6. Arch.IsSGPR serves every generation.
func (r Reg) IsSGPR() bool { return r < NumSGPRs }

// IsVGPR reports whether r is one of v0 to v255.
func (r Reg) IsVGPR() bool { return r >= V0 && r < A0 }

// IsAGPR reports whether r is one of a0 to a255.
func (r Reg) IsAGPR() bool { return r >= A0 }

// IsVector reports whether r has a value for each lane: a VGPR or an AGPR.
func (r Reg) IsVector() bool { return r >= V0 }

// A RegSet is a set of the registers below A0: bit r stands for Reg(r).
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
func (s *RegSet) All() iter.Seq[Reg] { return members(s[:]) }

// Regs is a set of the registers of any generation, AGPRs included: bit r stands for Reg(r).
type Regs [NumAllRegs / 64]uint64

// Add puts count registers from first into the set. A range ends with its own
// file, so that one past v255 does not reach a0.
func (s *Regs) Add(first Reg, count int) {
	const fileSize = 256
	for r, end := int(first), min(int(first)+count, int(first)|(fileSize-1)+1, NumAllRegs); r < end; r = r | 63 + 1 {
		s[r>>6] |= (1<<min(end-r, 64) - 1) << (r & 63)
	}
}

// Has reports whether r is in the set.
func (s *Regs) Has(r Reg) bool { return s[r>>6]&(1<<(r&63)) != 0 }

// Include adds the registers of t.
func (s *Regs) Include(t *Regs) {
	for i := range s {
		s[i] |= t[i]
	}
}

// Exclude removes the registers of t.
func (s *Regs) Exclude(t *Regs) {
	for i := range s {
		s[i] &^= t[i]
	}
}

// All yields the registers in rising order.
func (s *Regs) All() iter.Seq[Reg] { return members(s[:]) }

func members(set []uint64) iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for i, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(Reg(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
