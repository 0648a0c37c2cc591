package timing

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Change rewrites instructions within their blocks, and so leaves the route alone.
// Code with other branches is another Listing.
type Change struct {
	// Edits are in code order. None moves its instruction past that of another.
	Edits []Edit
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

func (c *Change) edits() []Edit {
	if c == nil {
		return nil
	}
	return c.Edits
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
	if c == nil || c.KeepOffsets || !slices.ContainsFunc(c.Edits, shifting) {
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

// move puts the costs of the moved instructions in their new places.
func (c *Change) move(ops []model.Cost) {
	for _, e := range slices.Backward(c.edits()) {
		if e.moves() {
			moved := ops[e.Index]
			copy(ops[e.Index:], ops[e.Index+1:e.Before])
			ops[e.Before-1] = moved
		}
	}
}
