// Package sched times instructions on one compute unit. It knows operations,
// ports and counters, and no opcode.
//
// The unit visits its four SIMDs in rotation, one a cycle, so each SIMD has a turn
// every four cycles. In a turn it issues at most one instruction of each category,
// each from a different wave, and mostly the oldest that is ready. A wave runs in order and
// never overlaps its own instructions, so registers cause no stalls: a result is
// there by the wave's next turn.
//
// Memory is the exception. A memory instruction queues for pipes that the SIMDs
// share and raises one of its wave's three counters, which falls when the result
// is in. The wave runs on until a wait asks for a lower count, or a counter is full:
//
//	cycle   0  buffer_load_dword v1, ...   vmcnt is 1 until cycle 120
//	cycle   4  v_add_f32 v2, v2, v3
//	cycle 120  s_waitcnt vmcnt(0)          stalled for 112 cycles
//	cycle 124  v_mul_f32 v1, v1, v2
//
// The pipes serve in the order of issue, so the time at which a counter will fall is
// known as soon as it is raised. The scheduler therefore never polls: it works out
// when each wave can next issue, and jumps there.
package sched

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A Span is a run of a program's operations: First to End-1, in order.
type Span struct {
	First, End int32
	Taken      bool // the last operation is a branch that is taken
}

// A Program is one pass through a region. Every span must lie within Ops. Only
// the operations on the path are read, so the regions of a kernel can share Ops.
type Program struct {
	Ops  []model.Cost
	Path []Span
}

// Len gives the number of instructions in a pass.
func (p Program) Len() int64 {
	var n int64
	for _, span := range p.Path {
		n += int64(max(span.End-span.First, 0))
	}
	return n
}

// spanFrom gives the first span at or after i that holds an operation, or len(p.Path).
func (p *Program) spanFrom(i int) int {
	for i < len(p.Path) && p.Path[i].First >= p.Path[i].End {
		i++
	}
	return i
}

// A Scheduler times programs on one machine. It keeps its buffers from run to run,
// so it serves one goroutine at a time, and a listener must not call it.
type Scheduler struct {
	rules rules
	lone  loneWave
	unit  unit

	group    []loneCourse
	readings []reading
}

// New returns a scheduler for m.
func New(m *machines.Machine) *Scheduler {
	s := &Scheduler{rules: rules{
		waveSlots:      m.Unit.WavesPerSIMD,
		issuesPerTurn:  m.Unit.IssuePerTurn,
		counterMax:     [isa.NumCounters]int{m.Counters.VM, m.Counters.Exp, m.Counters.LGKM},
		saluDelay:      turns(m.Fetch.VALUToSALU),
		saluAlways:     m.Fetch.VALUToSALUAlways,
		maskBranchWait: turns(m.Fetch.MaskBranch),
		sccBranchWait:  turns(m.Fetch.SCCBranch),
		packedAfter:    turns(m.Matrix.PackedAfter),
		ldsQueue:       m.LDS.QueueDepth,
		vmemQueue:      m.VMEM.QueueDepth,
		upsets:         uint64(m.Unit.YoungestFirst*(1<<32)) << 32,
		spread:         int64(m.Latency.Spread * (1 << spreadBits)),
		inFlight:       int64(m.VMEM.InFlightBytes),
		crowding:       float32(m.Latency.Crowding),
	}}
	s.lone.rules, s.unit.rules = &s.rules, &s.rules
	return s
}
