package isa

import (
	"fmt"
	"iter"
	"strings"
)

// An Arch is an instruction set: a generation, or a variant that some of a
// generation's targets have. Its number means nothing
// outside this package: ask an Arch or an Inst for what differs. But for String,
// their methods panic on a value that Archs does not list.
type Arch uint8

// The instruction sets. Each variant follows its generation.
const (
	GFX6   Arch = iota // Southern Islands, and the zero Arch
	GFX7               // Sea Islands
	GFX8               // Volcanic Islands
	GFX801             // gfx8 with xnack_mask
	GFX810             // gfx801 with two d16 channels in a register
	GFX9               // Vega
	GFX904             // gfx9 with v_fma_mix in place of v_mad_mix
	GFX906             // gfx904 with dot products, v_fmac_f32 and v_xnor_b32
	GFX908             // CDNA 1
	GFX90A             // CDNA 2
	GFX942             // CDNA 3
	GFX950             // CDNA 4
)

// Archs returns every instruction set, oldest first.
func Archs() []Arch {
	all := make([]Arch, len(definitions))
	for i := range all {
		all[i] = Arch(i)
	}
	return all
}

// ParseArch finds a generation by its name, such as "gfx6", in either case.
func ParseArch(name string) (Arch, error) {
	var known []string
	for i, d := range definitions {
		if is(name, d.name) {
			return Arch(i), nil
		}
		known = append(known, d.name)
	}
	return 0, fmt.Errorf("unknown instruction set %q: use %s", name, strings.Join(known, ", "))
}

// String returns the generation's name, such as "gfx6".
func (a Arch) String() string {
	if int(a) >= len(definitions) {
		return "unknown"
	}
	return definitions[a].name
}

// Family returns AMD's name for the generation, such as "Southern Islands".
func (a Arch) Family() string { return definitions[a].family }

// Generation returns the instruction set that a is a variant of, or else a.
func (a Arch) Generation() Arch {
	for definitions[a].isVariant {
		a--
	}
	return a
}

// Major returns the first number of its targets' names, such as 8 for gfx803.
func (a Arch) Major() int { return definitions[a].major }

// Has reports whether the instruction set has an opcode.
func (a Arch) Has(op Op) bool { return a.generation().has(op) }

// HasEncoding reports whether the instruction set has a format.
func (a Arch) HasEncoding(e Encoding) bool { return a.generation().format(e).dwords > 0 }

// Lookup finds one of the generation's opcodes by its mnemonic or an older
// spelling of it, in either case and without _e32 or _e64.
func (a Arch) Lookup(mnemonic string) (Op, bool) {
	op := a.generation().find(mnemonic)
	return op, op != 0
}

// Ops yields the generation's opcodes in rising order.
func (a Arch) Ops() iter.Seq[Op] { return a.generation().ops() }

// Inst returns an instruction with the opcode in its shortest format, and no operands yet.
func (a Arch) Inst(op Op) Inst { return Inst{Op: op, Enc: a.generation().row(op).enc, Arch: a} }

// MaxCount returns the largest count that a counter's field in s_waitcnt holds.
func (a Arch) MaxCount(c Counter) int { return a.generation().waitFields[c].largest() }

// MaxWait returns the largest count of a counter with which an s_waitcnt still waits.
func (a Arch) MaxWait(c Counter) int { return a.generation().waitFields[c].noWait - 1 }

// MaxWaitStates returns the wait states of the longest s_nop.
func (a Arch) MaxWaitStates() int { return int(a.generation().nopMask) + 1 }

// SwizzledElementBytes returns the element size of every swizzled buffer, or 0 if its descriptor gives that.
func (a Arch) SwizzledElementBytes() int {
	if a.Major() < 9 {
		return 0
	}
	return 4
}

// ExtraSGPRs returns how many SGPRs a wave is given past its numbered ones, for those
// of VCC, flat_scratch and xnack_mask that it uses. Each has a fixed place from the end.
func (a Arch) ExtraSGPRs(vcc, flatScratch, xnack bool) int {
	if a.Major() < 8 {
		return int(max(2*oneIf(vcc), 4*oneIf(flatScratch)))
	}
	return int(max(2*oneIf(vcc), 4*oneIf(xnack), 6*oneIf(flatScratch || a.SetsFlatScratch())))
}

// TotalVGPRs returns how many vector registers LLVM counts for so many of each kind.
func (a Arch) TotalVGPRs(vgprs, agprs int) int {
	if agprs == 0 || !a.UnifiesRegisters() {
		return max(vgprs, agprs)
	}
	return (vgprs+3)&^3 + agprs
}

// SGPRs returns how many numbered SGPRs code can name.
func (a Arch) SGPRs() int { return a.generation().fileSize(0) }

// IsSGPR reports whether r is a numbered SGPR. From gfx8 on, 102 and 103 are not.
func (a Arch) IsSGPR(r Reg) bool { return int(r) < a.SGPRs() }

// FlatScratch returns the low register of flat_scratch, if the instruction set has it.
func (a Arch) FlatScratch() (Reg, bool) {
	r := a.generation().flatScratch
	return r, r != 0
}

// XNACKMask returns the low register of xnack_mask, if the instruction set has it.
func (a Arch) XNACKMask() (Reg, bool) {
	r := a.generation().xnackMask
	return r, r != 0
}

// TrapRegs returns ttmp0 and the number of such registers.
func (a Arch) TrapRegs() (first Reg, count int) {
	first, count, _ = a.generation().cutFilePrefix("ttmp")
	return first, count
}

// VectorRegs returns how many vector registers code can name, AGPRs included.
func (a Arch) VectorRegs() int {
	g := a.generation()
	return g.fileSize(V0) + g.fileSize(A0)
}

// HasAGPRs reports whether the instruction set has accumulation registers, and so a matrix unit.
func (a Arch) HasAGPRs() bool { return a.generation().fileSize(A0) > 0 }

// UnifiesRegisters reports whether a wave's VGPRs and AGPRs lie in one file. Either
// kind may then hold data for memory, and a range must start at an even register.
func (a Arch) UnifiesRegisters() bool { return a.generation().unified }

// PacksLocalIDs reports whether a wave finds all three work-item ids in v0.
func (a Arch) PacksLocalIDs() bool { return a >= GFX90A }

// PreloadsKernargs reports whether a kernel can ask for arguments in SGPRs.
func (a Arch) PreloadsKernargs() bool { return a >= GFX90A }

// SetsFlatScratch reports whether the chip aims flat_scratch at a wave's scratch memory before it starts.
func (a Arch) SetsFlatScratch() bool { return a >= GFX942 }

// RegName returns a register's name in this generation, such as "v3" or "vcc_lo".
func (a Arch) RegName(r Reg) string { return a.OperandName(register(r, 1)) }

// OperandName returns a register range or an inline constant as a listing of
// this generation shows it, without modifiers.
func (a Arch) OperandName(o Operand) string { return a.generation().operandName(o) }

// An ArchSet is a set of generations. The zero ArchSet is empty.
type ArchSet struct{ bits uint64 }

// ArchSetOf returns the set of the given generations.
func ArchSetOf(archs ...Arch) (s ArchSet) {
	for _, a := range archs {
		s.bits |= 1 << a
	}
	return s
}

// Archs returns the generations in the set, oldest first.
func (s ArchSet) Archs() (archs []Arch) {
	for _, a := range Archs() {
		if s.bits>>a&1 != 0 {
			archs = append(archs, a)
		}
	}
	return archs
}

// ClampsIntegers reports whether clamp saturates an integer result, and not only a float.
func (a Arch) ClampsIntegers() bool { return a.generation().clampsIntegers }
