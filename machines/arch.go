package machines

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// defaultArch is the generation of a file that has no isa key.
var defaultArch isa.Arch

// families names, for each generation, the file that its chips extend. Such a
// file is no complete machine.
var families = []string{"si"}

// archLimits gives the greatest values that depend on the generation, by the
// word that stands for each in a "fig" tag.
var archLimits = map[string]func(isa.Arch) int{
	"vmcnt":       func(a isa.Arch) int { return a.MaxCount(isa.VMCnt) },
	"vector_regs": isa.Arch.VectorRegs,
	"two_nops": func(a isa.Arch) int {
		longest := isa.Inst{Arch: a, Op: isa.MustOp("s_nop"), Imm: math.MaxUint16}
		return 2 * longest.WaitStates()
	},
}

// CheckArch returns an error unless the machine runs code of the given generation.
func (m *Machine) CheckArch(code isa.Arch) error {
	if code != m.Arch {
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
		if stated != arch && i > 0 && !f.builtin {
			return arch, f.errorAt(fmt.Sprintf("the file extends a %s machine; extend a %s one", arch, stated), "isa")
		}
		arch = stated
	}
	return arch, nil
}

// familyOf returns the figures that all the chips of a generation share.
func familyOf(arch isa.Arch) (*Machine, error) {
	for _, name := range families {
		f, err := builtinFile(name, true)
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
		if m.Arch == arch {
			_, err = m.apply(files)
			return m, err
		}
	}
	return nil, fmt.Errorf("no machine of generation %s is built in", arch)
}

func isFamily(name string) bool { return slices.Contains(families, name) }
