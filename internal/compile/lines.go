package compile

// The driver gives source lines for its IR, after registers are chosen. An instruction of the
// code is then known by its block, its opcode and the register that it writes.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// locate gives the IR of each executable with its source lines, or nil where the driver has none.
func (j *job) locate(request radv.Request, plain *radv.Reply) []map[int][]radv.Origin {
	// A mode for debugging may fail where the plain one did not, and then only the lines are lost.
	again := func(debug string) *radv.Reply {
		if request.Debug = debug; majorOf(plain.Version) >= radv.FirstWithLines {
			if reply, err := j.callDriver(request); err == nil && len(reply.Executables) == len(plain.Executables) {
				return reply
			}
		}
		return nil
	}
	located := make([]map[int][]radv.Origin, len(plain.Executables))
	lines, registers := again(radv.DebugLines), again(radv.DebugRegisters)
	for i := range located {
		if lines != nil && registers != nil && registers.Executables[i].Assembly == plain.Executables[i].Assembly {
			located[i] = lines.Executables[i].Origins(registers.Log)
		}
		for _, origins := range located[i] {
			for n := range origins {
				origins[n].File = j.restoreNames(origins[n].File)
			}
		}
	}
	if !slices.ContainsFunc(located, func(blocks map[int][]radv.Origin) bool { return blocks != nil }) {
		j.note(diag.NoSourceLines, "Mesa %s gives no source lines here, so lines count in the listing that --isa saves, "+
			"and accesses are named by their resource", plain.Version)
	}
	return located
}

// linesOf gives the source line of each instruction, from the blocks' offsets and IR.
func linesOf(insts []isa.Inst, starts map[int]int, origins map[int][]radv.Origin) (lines []kernel.Position) {
	first, block, at := 0, starts[0], 0
	for i := range insts {
		at += insts[i].Size()
		if next, ends := starts[at]; ends || i == len(insts)-1 {
			lines = append(lines, linesOfBlock(insts[first:i+1], origins[block])...)
			first, block = i+1, next
		}
	}
	return lines
}

var vectorMove = isa.MustOp("v_mov_b32")

func linesOfBlock(insts []isa.Inst, origins []radv.Origin) []kernel.Position {
	lines, matched, origins := make([]kernel.Position, len(insts)), make([]bool, len(insts)), slices.Clone(origins)
	for _, fits := range []func(*isa.Inst, radv.Origin) bool{
		func(in *isa.Inst, o radv.Origin) bool {
			return o.Op == in.Mnemonic() && (o.Dst == "" || o.Dst == resultName(in))
		},
		func(in *isa.Inst, o radv.Origin) bool {
			_, branches := in.BranchDelta()
			return branches && strings.Contains(o.Op, "branch")
		},
		func(in *isa.Inst, o radv.Origin) bool { // The IR has one spelling for all generations.
			copies := in.Op == move32 || in.Op == move64 || in.Op == vectorMove
			return !copies && !strings.HasPrefix(o.Op, "p_") && o.Dst != "" && o.Dst == resultName(in)
		},
	} {
		for i := range insts {
			if at := slices.IndexFunc(origins, func(o radv.Origin) bool { return !matched[i] && fits(&insts[i], o) }); at >= 0 {
				lines[i], matched[i] = origins[at].Position, true
				origins = slices.Delete(origins, at, at+1)
			}
		}
	}
	for i := range insts { // What is left of the IR, such as a reduction, became several instructions.
		if at := slices.IndexFunc(origins, func(o radv.Origin) bool { return !matched[i] && o.Dst != "" && o.Dst == resultName(&insts[i]) }); at >= 0 {
			lines[i] = origins[at].Position
		}
	}
	// A wait or a copy serves what follows it, or else what precedes it.
	for i := len(lines) - 2; i >= 0; i-- {
		if lines[i].IsZero() {
			lines[i] = lines[i+1]
		}
	}
	for i := 1; i < len(lines); i++ {
		if lines[i].IsZero() {
			lines[i] = lines[i-1]
		}
	}
	return lines
}

// resultName spells an instruction's result as the driver's IR does.
func resultName(in *isa.Inst) string {
	file, first := "s", int(in.Dst.Reg)
	if in.Dst.Reg.IsVGPR() {
		file, first = "v", int(in.Dst.Reg-isa.V0)
	}
	switch {
	case in.Dst.Kind != isa.Register:
		return ""
	case file == "s" && !in.Arch.IsSGPR(in.Dst.Reg):
		return in.Arch.OperandName(in.Dst)
	case in.Dst.Count == 1:
		return fmt.Sprintf("%s[%d]", file, first)
	}
	return fmt.Sprintf("%s[%d-%d]", file, first, first+int(in.Dst.Count)-1)
}
