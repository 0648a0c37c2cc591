package emu

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// An Observer watches a run. Groups run one after another, and the waves of a
// group take turns. What an Observer is handed is valid only during the call.
type Observer interface {
	// Start is called for each wave of a group before any of them runs.
	Start(w *Wave)
	// Step is called after each instruction, unless it faulted.
	Step(s *Step)
	// End is called once for each wave that started. A wave is not finished if
	// the run stopped first.
	End(w *Wave, finished bool)
}

// A Wave identifies a wave of the dispatch.
type Wave struct {
	Number  int    // in the dispatch, from 0
	Group   [3]int // the group's id
	InGroup int    // from 0
	Exec    uint64 // EXEC at the start
}

// A Step is what one instruction did in one wave. The simulator's own register
// accessors fill it in; nothing comes from the opcode table's list of effects.
type Step struct {
	Wave   *Wave
	Kernel *kernel.Kernel // the kernel or function that holds the instruction
	Index  int            // in Kernel.Code
	Exec   uint64         // before the instruction
	// Reads and Writes hold one entry for each 32-bit register, EXEC, VCC, M0 and
	// SCC included. A register may appear twice. VCCZ and EXECZ appear as VCC and
	// EXEC.
	Reads, Writes []Access
	Taken         bool // it branched, jumped, called or returned
	SkippedCall   bool // it called code that the file does not hold, and went on
	Barrier       bool
	// Raises is what it added to the wait counters, and Queue says among which
	// operations it completes.
	Raises Counters
	Queue  Queue
	// Wait holds the fields of an s_waitcnt, if Waits is set.
	Waits  bool
	Wait   Counters
	Memory Memory

	wave *wave
}

// Value returns what a register holds after the instruction. The lane matters
// only for a VGPR or an AGPR.
func (s *Step) Value(r isa.Reg, lane int) uint32 {
	switch {
	case r.IsVector():
		return s.wave.v[r-isa.V0][lane]
	case r == isa.SCC:
		return bit[uint32](s.wave.scc)
	}
	return s.wave.s[r]
}

// An Access is a read or a write of one register.
type Access struct {
	Reg isa.Reg
	// Late marks what hardware does after issue: the write of a load's result, and
	// the read of the data of an export, a GDS operation or, on gfx6, a vector
	// store or atomic. An export also reads EXEC late.
	Late bool
	// Kept marks a read that only passes on old bits or lanes of a destination.
	Kept bool
	// Lanes are the lanes of a VGPR that were touched, which is none under an
	// empty EXEC. A scalar register has all bits set.
	Lanes uint64
}

// Counters are amounts of the three wait counters.
type Counters struct{ VM, Exp, LGKM int }

// NoWait stands for a field of s_waitcnt that holds nothing back.
const NoWait = -1

// A Queue is a kind of operation that completes after its issue.
type Queue uint8

// The queues.
const (
	NoQueue Queue = iota
	ScalarQueue
	VectorQueue
	FlatQueue // on vmcnt and lgkmcnt, wherever its addresses point
	LDSQueue
	GDSQueue
	MessageQueue
	ColourQueue // exports to render targets, depth and null
	PositionQueue
	ParameterQueue
)

// InOrder reports whether the queue's operations complete in the order of their issue.
func (q Queue) InOrder() bool { return q != ScalarQueue && q != FlatQueue }

// A Space is where an instruction's addresses point.
type Space uint8

// The spaces.
const (
	NoSpace Space = iota
	ScalarSpace
	BufferSpace
	ImageSpace
	LDSSpace
	GDSSpace
	GlobalSpace  // through a 64-bit address
	ScratchSpace // through flat_scratch
)

// Memory is an instruction's access to memory. With NoSpace the rest is stale.
type Memory struct {
	// Space is, for a flat access, what its lowest lane reached.
	Space Space
	// LDSLanes and ScratchLanes are the lanes of a flat access that reached those.
	LDSLanes, ScratchLanes uint64
	// Lanes are the lanes whose entries below are set, in range or not. A scalar
	// load has lane 0 alone.
	Lanes  uint64
	Bytes  int // at each address; for an image, the size of a texel
	Loads  bool
	Stores bool // an atomic both loads and stores
	// Swizzled marks a buffer, such as scratch, whose wider elements are not contiguous.
	Swizzled bool
	Filtered bool // an image was sampled with a bilinear filter
	Paired   bool // an LDS instruction with two addresses, the other in Second
	Address  [isa.Lanes]uint64
	Second   [isa.Lanes]uint64
	Texel    [isa.Lanes][3]int32 // x, y and slice; of a filter or gather, the first texel
	// LDSEnd is one past the highest LDS byte addressed, in range or not.
	LDSEnd uint64
	// FillBytes is what a load into LDS writes for each lane, at its address in Second; else 0.
	FillBytes int
}

// begin readies the wave's Step for the instruction at pc.
func (w *wave) begin() {
	s := w.step
	s.Wave, s.wave, s.Kernel, s.Index, s.Exec = &w.Wave, w, w.fn.Kernel, w.pc, w.pair(isa.ExecLo)
	s.Reads, s.Writes = s.Reads[:0], s.Writes[:0]
	s.Taken, s.SkippedCall, s.Barrier, s.Waits = false, false, false, false
	s.Raises, s.Queue = Counters{}, NoQueue
	s.Memory.Space, s.Memory.LDSEnd, s.Memory.FillBytes = NoSpace, 0, 0
}

// issue records that the instruction goes on in a queue. Its register writes so
// far, and so all of them when it is called last, are late.
func (w *wave) issue(queue Queue, raises Counters) {
	if s := w.step; s != nil {
		s.Queue, s.Raises = queue, raises
		for i := range s.Writes {
			s.Writes[i].Late = true
		}
	}
}

// readLate marks the latest count reads as late.
func (w *wave) readLate(count int) {
	if s := w.step; s != nil {
		for i := range count {
			s.Reads[len(s.Reads)-1-i].Late = true
		}
	}
}

// accessing starts the record of a memory access. It returns nil if nobody watches.
func (w *wave) accessing(space Space, lanes uint64, bytes int, loads, stores bool) *Memory {
	if w.step == nil {
		return nil
	}
	m := &w.step.Memory
	m.Space, m.Lanes, m.Bytes, m.Loads, m.Stores = space, lanes, bytes, loads, stores
	m.Swizzled, m.Filtered, m.Paired, m.LDSLanes, m.ScratchLanes = false, false, false, 0, 0
	return m
}
