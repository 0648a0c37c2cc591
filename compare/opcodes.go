package compare

// Costs are kept by class, but people know their code by its opcodes.

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
)

// opcodeChanges is classChanges with a class for each opcode. It is nil unless opcodes account for both passes.
func opcodeChanges(old, now *analysis.Region) []ClassChange {
	before, after := opcodesAsClasses(old), opcodesAsClasses(now)
	if before == nil || after == nil {
		return nil
	}
	return classChanges(before, after)
}

// opcodesAsClasses gives each opcode's work on its main port. It is nil for a region
// that names no opcodes, or that runs instructions which they leave out.
func opcodesAsClasses(r *analysis.Region) (list []analysis.Class) {
	executed := 0.0
	for _, o := range r.Opcodes {
		if class, _ := classNamed(r.Classes, o.Class); class.Port != o.Port {
			continue
		}
		at := slices.IndexFunc(list, func(c analysis.Class) bool { return c.Name == o.Mnemonic })
		if at < 0 {
			at, list = len(list), append(list, analysis.Class{Name: o.Mnemonic, Port: o.Port})
		}
		list[at].Executions, list[at].Cycles = round(list[at].Executions+o.Executions), round(list[at].Cycles+o.Cycles)
		executed += o.Executions
	}
	const rounding = 1e-3
	if math.Abs(executed-r.Executed) > rounding*r.Executed {
		return nil
	}
	return list
}

// Moved lists the headline's instructions that moved: by opcode where that is known, and else by class.
func (p *Pair) Moved() []ClassChange {
	if p.Opcodes != nil {
		return p.Opcodes
	}
	return p.Classes
}

// costliestOf names the costliest opcode of each class.
func costliestOf(classes []string, kernels ...*analysis.Kernel) (names []string) {
	var opcodes []analysis.Opcode
	for _, k := range kernels {
		opcodes = append(opcodes, k.Headline().Opcodes...)
	}
	for _, class := range classes {
		if at := slices.IndexFunc(opcodes, func(o analysis.Opcode) bool { return o.Class == class }); at >= 0 {
			names = append(names, opcodes[at].Mnemonic)
		}
	}
	return names
}
