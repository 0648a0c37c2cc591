package emu

import "github.com/gcnca/gcnca/isa"

// A generation is the simulator's own reading of one instruction set. It does
// not come from package isa, so that the cross-check can catch a mistake there.
type generation struct {
	// waits decodes the immediate of s_waitcnt.
	waits func(imm int32) Counters
}

// generations are those that can be run; an instruction of any other faults.
//
// Whatever a generation has no field for follows gfx6: inline constants,
// modifiers, descriptors and their range checks, M0 as the limit of the LDS, the
// LDS granule, and the counters that each operation raises. Give each of these
// a field before adding a generation in which it differs.
var generations = map[isa.Arch]*generation{
	isa.GFX6: {
		waits: func(imm int32) Counters {
			return Counters{VM: waitCount(imm&15, 15), Exp: waitCount(imm>>4&7, 7), LGKM: waitCount(imm>>8&31, 15)}
		},
	},
}

// waitCount reads one field of s_waitcnt, which holds nothing back from full upwards.
func waitCount(field, full int32) int {
	if field >= full {
		return NoWait
	}
	return int(field)
}

func unknownGeneration(w *wave, in *op) {
	w.fail(Unsupported, noLane, "%s code is not simulated", in.Arch)
}
