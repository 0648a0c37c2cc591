package load

import (
	"errors"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// archs returns the generations that the input may be in, oldest first.
func (o Options) archs() []isa.Arch {
	if archs := o.Archs.Archs(); len(archs) > 0 {
		return archs
	}
	return []isa.Arch{isa.GFX6}
}

// readAsFirstFitting reads an input as each generation in turn, until one is not
// contradicted by the file's target or by its code. A whole reading thus has one
// generation, wherever in the file the evidence stands. If all are contradicted,
// the error is the last one's.
func readAsFirstFitting[T any](archs []isa.Arch, read func(isa.Arch) (T, error)) (result T, err error) {
	for _, arch := range archs {
		if result, err = read(arch); !errors.Is(err, meta.ErrOtherGeneration) {
			break
		}
	}
	return result, err
}
