package isa

import (
	"fmt"
	"strings"
)

// An Arch is a generation of the instruction set. Its number means nothing
// outside this package: ask an Arch or an Inst for what differs.
type Arch uint8

// GFX6 is Southern Islands, and the zero Arch.
const GFX6 Arch = 0

var archNames = [...]string{GFX6: "gfx6"}

// Archs returns every generation, oldest first.
func Archs() []Arch {
	all := make([]Arch, len(archNames))
	for i := range all {
		all[i] = Arch(i)
	}
	return all
}

// ParseArch finds a generation by its name, such as "gfx6", in either case.
func ParseArch(name string) (Arch, error) {
	for i, known := range archNames {
		if is(name, known) {
			return Arch(i), nil
		}
	}
	return 0, fmt.Errorf("unknown instruction set %q: use %s", name, strings.Join(archNames[:], ", "))
}

// String returns the generation's name, such as "gfx6".
func (a Arch) String() string {
	if int(a) >= len(archNames) {
		return "unknown"
	}
	return archNames[a]
}

// MaxCount returns the largest count that a counter's field in s_waitcnt holds.
func (a Arch) MaxCount(c Counter) int { return int(waitCounters[c].limit) }

// SGPRs returns how many numbered SGPRs code can name.
func (a Arch) SGPRs() int { return NumSGPRs }

// VectorRegs returns how many vector registers code can name, AGPRs included.
func (a Arch) VectorRegs() int { return NumVGPRs }

// RegName returns a register's name in this generation, such as "v3" or "vcc_lo".
func (a Arch) RegName(r Reg) string { return r.String() }

// NumAllOps returns one more than the highest Op of any generation: the length
// of a table by opcode.
func NumAllOps() int { return NumOps() }

// MustOp returns the opcode whose Op.String is name, whichever generations have
// it. It is for tables in a program's own text, and panics if there is none.
func MustOp(name string) Op {
	op := gfx6.find(name)
	if op == 0 || op.String() != name {
		panic("isa: no opcode is named " + name)
	}
	return op
}

// Mnemonic returns the opcode as the instruction's generation spells it,
// without _e32 or _e64.
func (in *Inst) Mnemonic() string { return in.Op.String() }

// HasTrait reports whether the opcode has any of the traits in the instruction's
// generation. Use it for those that vary: ReadsM0 and NotOnChip.
func (in *Inst) HasTrait(traits Trait) bool { return in.Op.Has(traits) }

// Plain reports whether no modifier changes the values that the opcode computes
// or the lanes that it reads and writes. A rule keyed by opcode holds only for
// a plain instruction.
func (in *Inst) Plain() bool {
	s := &in.Src
	return in.OMod == 0 && !in.Has(Clamp) && !s[0].Neg && !s[0].Abs && !s[1].Neg && !s[1].Abs && !s[2].Neg && !s[2].Abs
}

// SetWaits gives an s_waitcnt its counts. One that its field cannot hold means no wait.
func (in *Inst) SetWaits(w Waits) {
	in.Imm = 0
	for c, n := range [...]int{w.VM, w.Exp, w.LGKM} {
		field := waitCounters[c]
		if n < 0 || n > int(field.full) {
			n = int(field.full)
		}
		in.Imm |= int32(n) << field.at
	}
}

// WaitStates returns how many wait states the instruction puts between its
// neighbours: 1, or more for an s_nop.
func (in *Inst) WaitStates() int {
	if !in.Op.Has(Nop) {
		return 1
	}
	return int(in.Imm&7) + 1
}

// SleepPeriods returns the count that the hardware reads from an s_sleep, and 0
// for any other instruction.
func (in *Inst) SleepPeriods() int {
	if !in.Op.Has(Sleep) {
		return 0
	}
	return int(in.Imm & 7)
}

// IsVector reports whether e works lane by lane: a vector ALU, LDS, vector memory or export format.
func (e Encoding) IsVector() bool { return e >= VOP1 }
