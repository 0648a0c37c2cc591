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
	named        bool     // the file names its target
	start, end   position // in a listing that several programs share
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
		return nil, &kernel.Error{File: name, Cause: err.Error(), Err: err}
	}
	if e.File = name; p != nil && p.named {
		return nil, e // No other target is worth a try.
	}
	return nil, err
}

// Raw reads bare machine code as one kernel.
func Raw(name string, data []byte, c meta.Choice) (*Program, error) {
	return settle(c, func(arch isa.Arch) (*Program, error) { return readRaw(name, data, arch) })
}

func readRaw(name string, data []byte, arch isa.Arch) (*Program, error) {
	p := &Program{Module: &kernel.Module{File: name, Dialect: "raw", Arch: arch}}
	k := &kernel.Kernel{Name: "main"}
	err := p.add(k, data, false)
	if err == nil {
		k.Stage = meta.InferStage(k.Code, false)
		p.finish()
	}
	return inFile(name, p, err)
}

func (p *Program) link() {
	link.ResolveCalls(p.Module, p.externals)
	meta.InferScratch(p.Module.Kernels)
}

func (p *Program) finish() {
	p.link()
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
		if sign, isLater := meta.LaterSign(k.Arch, code[at:], &in, err); isLater || err != nil {
			if !exact && whole > 0 {
				k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.TrailingData.String(),
					Message: fmt.Sprintf("the last %d bytes cannot be reached and are not all instructions; they were taken as data", len(code)-wholeSize)})
				k.Code, at = k.Code[:whole], wholeSize
				p.Module.Data = append(p.Module.Data, kernel.Segment{Name: k.Name, Address: k.Address + uint64(at), Bytes: code[at:]})
				break
			}
			return p.misfitAt(k, at, sign, isLater, err)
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
		return &misfit{err, p.instructions, fmt.Sprintf("as %s code, a branch of %s leads to no instruction", k.Arch, k.Name)}
	}
	p.bodies = append(p.bodies, body{k, code, at})
	p.Module.Kernels = append(p.Module.Kernels, k)
	return nil
}

func neverFallsThrough(in *isa.Inst) bool {
	return in.Op.Has(isa.EndsProgram|isa.IndirectJump|isa.Branch) && !in.Op.Has(isa.Conditional|isa.Call)
}

func unpaddedSize(code []byte) int {
	size := len(code)
	for size >= 4 && size%4 == 0 && slices.Contains([]uint32{0, nopWord, codeEndWord}, dword(code, size-4)) {
		size -= 4
	}
	return size
}

// rebuildLabels finds each branch's target, and names the targets as LLVM does.
func rebuildLabels(k *kernel.Kernel, number, size int) *kernel.Error {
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
			return &kernel.Error{Cause: fmt.Sprintf("at byte %#x of %s: %s leads to byte %#x, where no instruction of it starts", in.Offset, k.Name, in.Mnemonic(), to)}
		}
		in.Target = int32(index)
		targets = append(targets, index)
	}
	slices.Sort(targets)
	for i, index := range slices.Compact(targets) {
		k.Labels = append(k.Labels, kernel.Label{Name: labelName(number, i), Index: index})
	}
	return nil
}

func labelName(function, label int) string { return fmt.Sprintf(".LBB%d_%d", function, label+1) }
