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
	// remarks say how source lines were matched to the code.
	remarks []kernel.Diagnostic
}

// readHints takes the hints of the listing's comments, and then those of the options, which win.
// A format that the source declares serves where neither gives one.
func readHints(file string, k *kernel.Kernel, opts *Options, used usedOptions) (hints, error) {
	h := hints{trips: map[int]float64{}, odds: map[int]float64{}, loads: map[int]Load{}}
	for _, hint := range k.Hints {
		if err := h.readComment(k, hint); err != nil {
			return h, &kernel.Error{File: file, Line: hint.Line, Cause: fmt.Sprintf("GCNCA-%s: %v", hint.Kind, err)}
		}
	}
	for _, place := range sortedKeys(opts.Trips) {
		if h.setTrips(k, place, opts.Trips[place]) {
			used[tripsKey(place)] = true
		}
	}
	branches, loads := byPlace(opts.Branches, opts.BranchesAt), byPlace(opts.Loads, opts.LoadsAt)
	for _, place := range sortedKeys(branches) {
		for _, branch := range branchesAt(k, place, branches[place]) {
			h.odds[branch.Index], used[branchKey(place)] = branch.Odds, true
		}
	}
	for _, place := range sortedKeys(loads) {
		for _, i := range accessesAt(k, place, loads[place].TexelBytes > 0) {
			h.loads[i], used[loadKey(place)] = loads[place], true
		}
	}
	for _, b := range k.Bindings {
		if load, bytes := h.loads[b.Index], texelBytes(b.Format); load.TexelBytes == 0 && bytes > 0 {
			load.TexelBytes = bytes
			h.loads[b.Index] = load
		}
	}
	return h, nil
}

// setTrips reports whether a place has a loop.
func (h *hints) setTrips(k *kernel.Kernel, place string, trips float64) bool {
	if loop := loopAt(k, place); loop != kernel.None {
		h.trips[loop] = trips
		return true
	}
	file, line := sourceAt(k, place)
	if file == nil {
		return false
	}
	loops, remark := file.Trips(line, trips)
	for _, l := range loops {
		h.trips[l.Loop] = l.Trips
	}
	if remark != nil {
		h.remarks = append(h.remarks, *remark)
	}
	return loops != nil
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
