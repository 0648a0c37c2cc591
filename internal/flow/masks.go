package flow

// A vector instruction acts only on the lanes that EXEC holds, so a write does
// not end a value that a sleeping lane will read. Calling every write under a
// mask partial is no answer: most of a kernel sits inside some "if", and all its
// temporaries would be live from the entry.
//
// Instead, each point of the code has a stack of masks, each within the one
// before: level 0 is all 64 lanes, level 1 at first the launched ones, and the
// last level is EXEC. The lanes of one level that are not in the next form a
// ring, so each lane is in exactly one ring, and the last ring is the active one.
//
//	                                 depth  the lanes of ring 1 ...
//	s_and_saveexec_b64 s[0:1], vcc     2    stay, or go on to ring 2
//	s_xor_b64 s[0:1], exec, s[0:1]     2    are now in s[0:1]
//	v_mov_b32 v1, 1                    2    keep their old v1
//	s_andn2_saveexec_b64 s[0:1], ...   2    change places with ring 2
//	v_mov_b32 v1, 2                    2    keep the 1
//	s_or_b64 exec, exec, s[0:1]        1    are joined by ring 2
//
// A write of EXEC, or an edge between blocks, moves lanes from ring to ring. The
// analyses keep their facts for each ring and follow these moves, which is how
// they see that no lane above needs the v1 that it came with. maskvalues.go
// finds the moves. Where it cannot tell, a lane may go to several rings, so a
// mask that is not understood makes the facts less precise, but not wrong.

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// rings is a set of rings: bit n stands for ring n.
type rings uint32

const maxDepth = 30

func ringsThrough(depth uint8) rings { return 2<<depth - 1 }

type moveKind uint8

const (
	stay    moveKind = iota
	restore          // EXEC becomes the mask of the level
	narrow           // EXEC becomes part of that mask, one level deeper
	flip             // EXEC becomes the level's own ring, one level deeper
	replace          // EXEC becomes part of that mask and takes its place
	toQuads          // EXEC takes the place of level 1, which grows to whole quads
)

// A move is what a write of EXEC does to the rings.
type move struct {
	kind  moveKind
	level uint8
}

// depthAfter returns the depth that follows any move but stay.
func (m move) depthAfter() uint8 {
	if m.kind == narrow || m.kind == flip {
		return m.level + 1
	}
	return m.level
}

// apply returns the rings to which the lanes of some rings may go.
func (m move) apply(from rings) rings {
	own := rings(1) << m.level
	to, moved := from&(own-1), from&^(own-1)
	switch {
	case m.kind == toQuads && to != 0:
		return to | own
	case m.kind == stay || moved == 0:
		return from
	case m.kind == narrow:
		return to | own | own<<1
	case m.kind == replace:
		return to | own | own>>1
	case m.kind == flip:
		to |= moved & own << 1
		if moved == own {
			return to
		}
	}
	return to | own
}

// A crossing is what an edge does to the rings. Where the depths differ, the
// active lanes stay active, and rings are left empty or are pooled.
type crossing struct {
	from, to uint8
	noLanes  bool // the edge is taken only when EXEC is zero
}

func (x crossing) apply(from rings) rings {
	active := rings(1) << x.from
	to := from & (active - 1)
	if x.to < x.from && bits.Len32(uint32(to)) > int(x.to) {
		to = to&(1<<x.to-1) | 1<<(x.to-1)
	}
	if from&active != 0 && !x.noLanes {
		to |= 1 << x.to
	}
	return to
}

// masks holds the depth at each instruction, and the moves.
type masks struct {
	depth      []uint8 // before each instruction
	moves      []move  // after each instruction's reads and writes
	exitDepth  []uint8 // by block
	lowestRing uint8   // 1 if no lane of ring 0 is ever active
}

func (c *Code) crossing(from, to int) crossing {
	k := c.Kernel
	b := &k.Blocks[from]
	x := crossing{from: c.masks.exitDepth[from], to: c.masks.depth[k.Blocks[to].First]}
	if b.Taken != b.Next {
		logic := logicOf(k.Code[b.End-1].Op)
		x.noLanes = logic == branchIfNoLanes && to == b.Taken || logic == branchIfLanes && to == b.Next
	}
	return x
}

// reach returns the rings on whose vector registers an instruction acts.
func (c *Code) reach(i int) rings {
	if c.Kernel.Code[i].Op.Has(isa.LaneSelect) {
		return c.allRings(i)
	}
	return 1 << c.masks.depth[i]
}

// reachOf is reach for one vector register, which matters at a call.
func (c *Code) reachOf(i int, r isa.Reg) rings {
	if call := c.calls[i]; call != nil && call.anyLane.Has(r) {
		return c.allRings(i)
	}
	return c.reach(i)
}

func (c *Code) allRings(i int) rings {
	return ringsThrough(c.masks.depth[i]) &^ (1<<c.masks.lowestRing - 1)
}
