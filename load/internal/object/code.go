// Package object reads machine code: ELF objects, raw code and hex dumps. It
// also writes their disassembly, in whose lines the instructions are placed.
package object

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// A Program is a module with the bytes that each of its kernels came from.
type Program struct {
	Module       *kernel.Module
	bodies       []body
	externals    map[uint64]string
	instructions int
}

// A body is a kernel's bytes. Those past its last instruction are padding or data.
type body struct {
	*kernel.Kernel
	bytes []byte
	size  int // of the instructions
}

const (
	nopWord     = 0xbf800000
	codeEndWord = 0xbf9f0000 // s_code_end, with which drivers pad code for any chip
)

func dword(code []byte, at int) uint32 { return binary.LittleEndian.Uint32(code[at:]) }

func failf(format string, args ...any) error {
	return &kernel.Error{Cause: fmt.Sprintf(format, args...)}
}

// inFile names the file in an error.
func inFile(name string, p *Program, err error) (*Program, error) {
	if err == nil {
		return p, nil
	}
	e, ok := errors.AsType[*kernel.Error](err)
	if !ok {
		e = &kernel.Error{Cause: err.Error(), Err: err}
	}
	e.File = name
	return nil, e
}

// Raw reads bare machine code as one kernel.
func Raw(name string, data []byte, arch isa.Arch) (*Program, error) {
	p := &Program{Module: &kernel.Module{File: name, Dialect: "raw", Arch: arch}}
	k := &kernel.Kernel{Name: "main"}
	err := p.add(k, data, false)
	if err == nil {
		k.Stage = meta.InferStage(k.Code, false)
		p.finish()
	}
	return inFile(name, p, err)
}

func (p *Program) finish() {
	link.ResolveCalls(p.Module, p.externals)
	meta.InferScratch(p.Module.Kernels)
	_ = p.list(nil) // Only a writer can fail.
}

// add decodes a kernel. Unless its size is exact, padding or data may follow
// the last instruction that a wave can reach.
func (p *Program) add(k *kernel.Kernel, code []byte, exact bool) error {
	if len(code) == 0 {
		return failf("%s holds no code", k.Name)
	}
	k.Arch = p.Module.Arch
	unpadded := unpaddedSize(code)
	k.Code = make([]kernel.Instruction, 0, min(len(code)/5, meta.MaxInstructions))
	// Code[:whole], which ends at wholeSize, is never left for what follows it.
	at, farthest, whole, wholeSize := 0, 0, 0, 0
	for at < len(code) && (exact || at < unpadded || at != wholeSize || whole == 0) {
		in, err := k.Arch.Decode(code[at:])
		if later := laterGeneration(code[at:], &in, err); later != nil || err != nil {
			if !exact && whole > 0 {
				k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.TrailingData.String(),
					Message: fmt.Sprintf("the last %d bytes cannot be reached and are not all instructions; they were taken as data", len(code)-wholeSize)})
				k.Code, at = k.Code[:whole], wholeSize
				p.Module.Data = append(p.Module.Data, kernel.Segment{Name: k.Name, Address: k.Address + uint64(at), Bytes: code[at:]})
				break
			}
			if later != nil {
				return meta.OtherGeneration(later.name, fmt.Sprintf("byte %#x of %s has %s", at, k.Name, later.evidence))
			}
			return &kernel.Error{Cause: fmt.Sprintf("at byte %#x of %s: %v", at, k.Name, err),
				Suggestion: "the bytes may be damaged, be data, or be code for a later generation"}
		}
		if p.instructions++; p.instructions > meta.MaxInstructions {
			return failf("the input has more than the limit of %d instructions", meta.MaxInstructions)
		}
		k.Code = append(k.Code, kernel.Instruction{Inst: in, Offset: uint32(at), Target: kernel.None, Column: 2})
		if delta, ok := in.BranchDelta(); ok {
			farthest = max(farthest, at+delta)
		}
		at += in.Size()
		if neverFallsThrough(&in) && farthest < at {
			whole, wholeSize = len(k.Code), at
		}
	}
	if err := rebuildLabels(k, len(p.bodies), at); err != nil {
		return err
	}
	p.bodies = append(p.bodies, body{k, code, at})
	p.Module.Kernels = append(p.Module.Kernels, k)
	return nil
}

func neverFallsThrough(in *isa.Inst) bool {
	return in.Op.Has(isa.EndsProgram|isa.IndirectJump|isa.Branch) && !in.Op.Has(isa.Conditional)
}

func unpaddedSize(code []byte) int {
	size := len(code)
	for size >= 4 && size%4 == 0 && slices.Contains([]uint32{0, nopWord, codeEndWord}, dword(code, size-4)) {
		size -= 4
	}
	return size
}

// rebuildLabels finds each branch's target, and names the targets as LLVM does.
func rebuildLabels(k *kernel.Kernel, number, size int) error {
	var targets []int
	for i := range k.Code {
		in := &k.Code[i]
		delta, ok := in.BranchDelta()
		if !ok {
			continue
		}
		to := int(in.Offset) + delta
		index, found := slices.BinarySearchFunc(k.Code, to, func(in kernel.Instruction, to int) int { return int(in.Offset) - to })
		if !found && to != size {
			return failf("at byte %#x of %s: %s leads to byte %#x, where no instruction of it starts", in.Offset, k.Name, in.Mnemonic(), to)
		}
		in.Target = int32(index)
		targets = append(targets, index)
	}
	slices.Sort(targets)
	for i, index := range slices.Compact(targets) {
		k.Labels = append(k.Labels, kernel.Label{Name: fmt.Sprintf(".LBB%d_%d", number, i+1), Index: index})
	}
	return nil
}

type generation struct{ name, evidence string }

// laterGeneration recognises words that gfx6 cannot mean and a later chip can.
func laterGeneration(code []byte, in *isa.Inst, err error) *generation {
	if len(code) < 4 {
		return nil
	}
	first := dword(code, 0)
	if err == nil {
		// To gfx6, the offset of a 64-bit scalar load is a v_cndmask_b32 that
		// reads both an SGPR and VCC, which no compiler writes.
		if in.Enc == isa.SMRD && first>>17&1 == 1 && len(code) >= 8 && dword(code, 4) < 0x80 {
			return &generation{"gfx8 or gfx9", "a 64-bit scalar load"}
		}
		return nil
	}
	switch source := first & 0x1ff; {
	case first>>16 == 0xbfb0:
		return &generation{"gfx11 or later", "an s_endpgm with that opcode number"}
	case first>>20 == 0xbfa:
		return &generation{"gfx10 or later", "a program-control opcode such as s_clause"}
	case first>>26 == 0x31:
		return &generation{"gfx8 or gfx9", "an export in that format"}
	case first>>26 == 0x3d:
		return &generation{"gfx10 or later", "a scalar load in that format"}
	case first>>26 == 0x37:
		return &generation{"gfx7 or later", "a flat or global memory instruction"}
	case first>>26 == 0x35:
		return &generation{"gfx8 or later", "a vector instruction in that format"}
	case first>>23 == 0x17d && first>>8&0xff <= 1:
		return &generation{"gfx8 or gfx9", "an s_mov with that opcode number"}
	case first>>31 == 0 && (source == 0xf9 || source == 0xfa):
		return &generation{"gfx8 or later", "an SDWA or DPP operand"}
	case first>>26 == 0x30 && first>>17&1 == 1 && len(code) >= 8 && dword(code, 4)>>20 == 0:
		return &generation{"gfx8 or gfx9", "a 64-bit scalar load"}
	}
	return nil
}
