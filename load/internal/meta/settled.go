package meta

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Choice is what the user allows an input's target to be.
type Choice struct {
	Archs  []isa.Arch // oldest first
	Chosen Target     // the chip that the user asked for; not Readable if none
}

// Named returns the target that a file names. Code for a generic one is read for the chosen chip, if that runs it.
func (c Choice) Named(name string) Target {
	t := ParseTarget(name)
	if c.Chosen.Readable && c.Chosen.Arch != t.Arch && c.Chosen.Arch.RunsCodeFor(name) {
		c.Chosen.XNACK, c.Chosen.SRAMECC = t.XNACK, t.SRAMECC
		return c.Chosen
	}
	return t
}

// IsDefault reports whether code that names no target is read as arch with no remark.
func IsDefault(arch isa.Arch) bool { return arch == isa.Archs()[0] }

// RunsOn reports whether all of a module's code means the same on arch.
func RunsOn(m *kernel.Module, arch isa.Arch) bool {
	k, _ := FirstMisfit(m, arch)
	return k == nil
}

// FirstMisfit returns the first instruction that does not mean the same on arch, or nil.
func FirstMisfit(m *kernel.Module, arch isa.Arch) (*kernel.Kernel, int) {
	for _, k := range m.Kernels {
		for i := range k.Code {
			if !k.Code[i].RunsOn(arch) {
				return k, i
			}
		}
	}
	return nil, 0
}

// AssumeTarget gives a module that names no chip the oldest target of its instruction
// set, with a note. The evidence, at a line, says why no older one will do; fits are
// the instruction sets that the code can be in.
func AssumeTarget(m *kernel.Module, evidence string, line int, fits []isa.Arch) {
	oldest := Unnamed(m.Arch).ProcessorOrOldest()
	if !IsDefault(m.Arch) {
		m.Target = oldest
	}
	m.Diagnostics = append(m.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityNote, Code: diag.AssumedTarget.String(), Line: line,
		Message: fmt.Sprintf("the file names no chip, and was read for %s: %s; the code fits %s, and --asic chooses", oldest, evidence, TargetNames(fits))})
}

// TargetNames lists the targets of some instruction sets, with runs as "gfx700 to gfx705".
func TargetNames(archs []isa.Arch) string {
	var runs []string
	all := isa.Targets()
	for i := 0; i < len(all); i++ {
		first := i
		for i < len(all) && slices.Contains(archs, all[i].Arch) {
			i++
		}
		if i-first > 2 {
			runs = append(runs, all[first].Name+" to "+all[i-1].Name)
			continue
		}
		for _, t := range all[first:i] {
			runs = append(runs, t.Name)
		}
	}
	return strings.Join(runs, ", ")
}

// HasJunk reports whether the words that open code, which decode to an instruction, have
// bits with no meaning. Those of a wait do not count: compilers set later chips' fields there.
func HasJunk(in *isa.Inst, code []byte) bool {
	again, err := isa.Encode(nil, in)
	return !in.Op.Has(isa.Wait) && (err != nil || !bytes.HasPrefix(code, again))
}

// A Sign is code words that only later generations have.
type Sign struct {
	Generation, Evidence string
	major                int // of the first generation that has them
}

// LaterSign recognises words that arch cannot mean and a later chip can, given
// what arch's decoder made of them.
func LaterSign(arch isa.Arch, code []byte, in *isa.Inst, err error) (Sign, bool) {
	if len(code) < 4 || err == nil && in.Enc != isa.SMRD {
		return Sign{}, false
	}
	first, second := binary.LittleEndian.Uint32(code), ^uint32(0)
	if len(code) >= 8 {
		second = binary.LittleEndian.Uint32(code[4:])
	}
	longLoad := Sign{"gfx8 or gfx9", "a 64-bit scalar load", 8}
	if err == nil {
		// To gfx6, the offset of a 64-bit scalar load is a v_cndmask_b32 that
		// reads both an SGPR and VCC, which no compiler writes.
		return longLoad, first>>17&1 == 1 && second < 0x80 && in.Size() == 4
	}
	var s Sign
	switch source := first & 0x1ff; {
	case first>>16 == 0xbfb0:
		s = Sign{"gfx11 or later", "an s_endpgm with that opcode number", 11}
	case first>>20 == 0xbfa:
		s = Sign{"gfx10 or later", "a program-control opcode such as s_clause", 10}
	case first>>26 == 0x31:
		s = Sign{"gfx8 or gfx9", "an export in that format", 8}
	case first>>26 == 0x3d:
		s = Sign{"gfx10 or later", "a scalar load in that format", 10}
	case first>>26 == 0x37:
		s = Sign{"gfx7 or later", "a flat or global memory instruction", 7}
	case first>>26 == 0x35:
		s = Sign{"gfx8 or later", "a vector instruction in that format", 8}
	case first>>22 == 0x34f && !arch.HasAGPRs():
		s = Sign{"CDNA", "a matrix or accumulator instruction", 10}
	case first>>23 == 0x17d && first>>8&0xff <= 1:
		s = Sign{"gfx8 or gfx9", "an s_mov with that opcode number", 8}
	case first>>31 == 0 && (source == 0xf9 || source == 0xfa):
		s = Sign{"gfx8 or later", "an SDWA or DPP operand", 8}
	case first>>26 == 0x30 && first>>17&1 == 1 && second>>20 == 0:
		s = longLoad
	}
	return s, s.major > arch.Major()
}
