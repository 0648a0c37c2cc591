package emu

import (
	"fmt"

	"github.com/gcnca/gcnca/isa"
)

// A generation holds the rules that differ between generations and that no
// opcode shows. They are the simulator's own, so that the cross-check can hold
// the static side against them.
type generation struct {
	name string // as isa.Arch gives it

	// Faults that compilers work around, so that their code needs them.
	unsignedAlpha     bool // a buffer's 2-bit alpha has no sign (Mesa's alpha_adjust)
	nearestIntegerTap bool // a gather of integers takes no half-texel step (Mesa's lower_gather4_integer)
}

var generations = []generation{
	{name: "gfx6", unsignedAlpha: true, nearestIntegerTap: true},
}

func generationOf(arch isa.Arch) (generation, error) {
	for _, g := range generations {
		if g.name == arch.String() {
			return g, nil
		}
	}
	return generation{}, fmt.Errorf("%s code is not simulated", arch)
}
