package kernel

import (
	"slices"

	"github.com/gcnca/gcnca/internal/pick"
)

// Select returns the kernels with code that a user's name stands for: all of them
// for "", else those of that name, else those of that stage or of that name in another
// case, else those of that demangled name, else those that match it as a pattern.
func (m *Module) Select(name string) []*Kernel {
	withCode := slices.DeleteFunc(slices.Clone(m.Kernels), func(k *Kernel) bool { return len(k.Code) == 0 })
	return pick.Among(withCode, name, func(k *Kernel) (string, string) { return k.Name, string(k.Stage) })
}
