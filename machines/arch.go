package machines

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// defaultArch is the generation of a file that has no isa key.
var defaultArch isa.Arch

// families names, for each generation in order, the file that its chips extend
// and the file of their aliases. A family's file is no complete machine.
var families = []family{
	{"gfx6", "si"}, {"gfx7", "ci"}, {"gfx8", "vi"}, {"gfx9", "ai"},
	{"gfx908", "cdna1"}, {"gfx90a", "cdna2"}, {"gfx942", "cdna3"}, {"gfx950", "cdna4"},
}

type family struct{ generation, file string }

// archLimits gives the greatest values that depend on the generation, by the
// word that stands for each in a "fig" tag.
var archLimits = map[string]func(isa.Arch) int{
	"vmcnt":       func(a isa.Arch) int { return a.MaxCount(isa.VMCnt) },
	"vector_regs": isa.Arch.VectorRegs,
	"two_nops":    func(a isa.Arch) int { return 2 * a.MaxWaitStates() },
}

// CheckArch returns an error unless the machine runs code of the given generation.
// Its variants differ in single instructions, for which ask isa.Inst.RunsOn.
func (m *Machine) CheckArch(code isa.Arch) error {
	if code.Generation() != m.Arch.Generation() {
		return fmt.Errorf("the code is for %s, but machine %s runs %s", code, m.Name, m.Arch)
	}
	return nil
}

// archOf returns the generation of a chain of files, which is given base first.
// A user's file cannot change it: the figures that it inherits would be another's.
func archOf(files []*file) (isa.Arch, error) {
	arch := defaultArch
	for i, f := range files {
		if _, stated := f.tree["isa"]; !stated {
			continue
		}
		var name string
		if err := f.readText(f.tree, &name, "isa"); err != nil {
			return arch, err
		}
		stated, err := isa.ParseArch(name)
		if err != nil {
			return arch, f.errorAt(err.Error(), "isa")
		}
		if stated.Generation() != arch.Generation() && i > 0 && !f.builtin {
			return arch, f.errorAt(fmt.Sprintf("the file extends a %s machine; extend a %s one", arch, stated), "isa")
		}
		arch = stated
	}
	return arch, nil
}

// familyOf returns the figures that all the chips of a generation share.
func familyOf(arch isa.Arch) (*Machine, error) {
	i := slices.IndexFunc(families, func(f family) bool { return f.generation == arch.Generation().String() })
	if i < 0 {
		return nil, fmt.Errorf("no machine of generation %s is built in", arch)
	}
	f, err := builtinFile(families[i].file, true)
	if err != nil {
		return nil, err
	}
	files, err := chain(f)
	if err != nil {
		return nil, err
	}
	m, err := newMachine(files)
	if err != nil {
		return nil, err
	}
	_, err = m.apply(files)
	return m, err
}

func isFamily(name string) bool {
	return slices.ContainsFunc(families, func(f family) bool { return f.file == name })
}

// defaultProcessor returns the chip to compile for where a file names none.
func defaultProcessor(arch isa.Arch) (string, error) {
	m, err := Builtin(arch.String())
	if err != nil {
		return "", err
	}
	return m.Processor, nil
}
