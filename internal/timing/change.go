package timing

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Change rewrites instructions within their blocks, and so leaves the route alone.
// Code with other branches is another Listing.
type Change struct {
	Edits []Edit // at most one for an instruction
	// KeepOffsets leaves every instruction where it was in its fetch block, which shows
	// what the edits gain by themselves.
	KeepOffsets bool
}

// An Edit replaces, moves or drops one instruction that is no branch or call.
type Edit struct {
	Index  int
	Inst   isa.Inst // stands in its place
	Access *Access  // if not nil, replaces the listing's
	// Before, if above Index+1, moves it down to just before that instruction of its block.
	Before int
	Drop   bool
}

func (e *Edit) moves() bool { return !e.Drop && e.Before > e.Index+1 }

func byIndex(e Edit, index int) int { return cmp.Compare(e.Index, index) }

// inCodeOrder gives the change with its edits sorted.
func (c Change) inCodeOrder() Change {
	c.Edits = slices.SortedFunc(slices.Values(c.Edits), func(a, b Edit) int { return byIndex(a, b.Index) })
	return c
}

// editsFrom returns the edits, which must be in code order, from an instruction on.
func (c *Change) editsFrom(index int) []Edit {
	at, _ := slices.BinarySearchFunc(c.Edits, index, byIndex)
	return c.Edits[at:]
}

// offsets gives the byte offset that each instruction has after the change.
func (c *Change) offsets(k *kernel.Kernel) func(index int) uint32 {
	shift := c.shifts(k)
	return func(index int) uint32 {
		last := &k.Code[min(index, len(k.Code)-1)]
		offset := last.Offset
		if index == len(k.Code) {
			offset += uint32(last.Size())
		}
		if shift != nil {
			offset += uint32(shift[index])
		}
		return offset
	}
}

// shifts gives, by index, the bytes by which the change moves the code; nil if by none.
func (c *Change) shifts(k *kernel.Kernel) []int32 {
	shifting := func(e Edit) bool { return e.Drop || e.moves() || e.Inst.Size() != k.Code[e.Index].Size() }
	if c.KeepOffsets || !slices.ContainsFunc(c.Edits, shifting) {
		return nil
	}
	shift := make([]int32, len(k.Code)+2)
	for i := range c.Edits {
		e := &c.Edits[i]
		if shift[e.Index+1] -= int32(k.Code[e.Index].Size()); !e.Drop {
			shift[max(e.Before, e.Index+1)] += int32(e.Inst.Size())
		}
	}
	for i := 1; i < len(shift); i++ {
		shift[i] += shift[i-1]
	}
	return shift
}

// A detour is a place at which a path leaves the order of the code.
type detour struct {
	at    int
	moved int // the instruction that runs just before that one; kernel.None to skip that one instead
}

// detours lists them by place, a skip after what is moved to its place.
func (c *Change) detours() (list []detour) {
	for _, e := range c.Edits {
		if e.moves() {
			list = append(list, detour{e.Before, e.Index})
		}
	}
	for _, e := range c.Edits {
		if e.moves() || e.Drop {
			list = append(list, detour{e.Index, kernel.None})
		}
	}
	slices.SortStableFunc(list, func(a, b detour) int { return cmp.Compare(a.at, b.at) })
	return list
}
