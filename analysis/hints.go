package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// hints hold the user's word on one function.
type hints struct {
	trips map[int]float64 // by loop
	odds  map[int]float64 // by instruction
	loads map[int]Load    // by instruction
}

// readHints takes the hints of the listing's comments, and then those of the options, which win.
func readHints(file string, k *kernel.Kernel, opts *Options, used usedOptions) (hints, error) {
	h := hints{map[int]float64{}, map[int]float64{}, map[int]Load{}}
	for _, hint := range k.Hints {
		if err := h.readComment(k, hint); err != nil {
			return h, &kernel.Error{File: file, Line: hint.Line, Cause: fmt.Sprintf("GCNCA-%s: %v", hint.Kind, err)}
		}
	}
	for _, place := range sortedKeys(opts.Trips) {
		if loop := loopAt(k, place); loop != kernel.None {
			h.trips[loop], used[tripsKey(place)] = opts.Trips[place], true
		}
	}
	for line, odds := range opts.Branches {
		if i := onLine(k, line, isConditional); i != kernel.None {
			h.odds[i], used[branchKey(line)] = odds, true
		}
	}
	for line, load := range opts.Loads {
		if i := onLine(k, line, touchesMemory); i != kernel.None {
			h.loads[i], used[loadKey(line)] = load, true
		}
	}
	return h, nil
}

func (h *hints) readComment(k *kernel.Kernel, hint kernel.Hint) (err error) {
	if hint.Index >= len(k.Code) {
		return fmt.Errorf("no instruction follows it")
	}
	in := &k.Code[hint.Index]
	switch hint.Kind {
	case kernel.TripsHint:
		loop := k.Blocks[k.BlockAt(hint.Index)].Loop
		if loop == kernel.None {
			return fmt.Errorf("%s is in no loop; put the comment on the loop's label or on its branch", in.Mnemonic())
		}
		h.trips[loop], err = ParseTrips(hint.Value)
	case kernel.BranchHint:
		if !isConditional(in.Op) {
			return fmt.Errorf("%s is not a conditional branch", in.Mnemonic())
		}
		h.odds[hint.Index], err = ParseBranch(hint.Value)
	case kernel.LoadHint:
		if !touchesMemory(in.Op) {
			return fmt.Errorf("%s is not a memory instruction", in.Mnemonic())
		}
		h.loads[hint.Index], err = ParseLoad(hint.Value)
	}
	return err
}

// steers reports whether the user gave the odds of a branch in a loop.
func (h *hints) steers(k *kernel.Kernel, loop int) bool {
	return slices.ContainsFunc(k.Loops[loop].Blocks, func(b int) bool {
		_, given := h.odds[k.Blocks[b].End-1]
		return given
	})
}

func isConditional(op isa.Op) bool { return op.Has(isa.Conditional) }
func touchesMemory(op isa.Op) bool { return op.Has(isa.Load | isa.Store | isa.Atomic) }

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
