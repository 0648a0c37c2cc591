package emu

import (
	"fmt"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A FaultKind is a stable word for why a run stopped.
type FaultKind string

// The kinds of fault.
const (
	WildAddress FaultKind = "wild-address"
	WildJump    FaultKind = "wild-jump"
	Barrier     FaultKind = "barrier"
	Endless     FaultKind = "endless-loop"
	StepLimit   FaultKind = "step-limit"
	Trap        FaultKind = "trap"
	Unsupported FaultKind = "unsupported"
)

// noLane is the lane of a fault of the whole wave.
const noLane = -1

// A Fault is what ended a run early.
type Fault struct {
	Kind    FaultKind
	Kernel  *kernel.Kernel
	Index   int // in Kernel.Code
	Wave    Wave
	Lane    int // the lane at fault, or else the first active one
	Message string

	// Of a wild address: itself, and the size that the buffer below it would need.
	address, needs uint64
	buffer         string
}

// Line returns the line of the instruction at fault.
func (f *Fault) Line() int { return int(f.Kernel.Code[f.Index].Line) }

func (f *Fault) Error() string {
	file := f.Kernel.Name
	if f.Kernel.Module != nil {
		file = f.Kernel.Module.File
	}
	g := f.Wave.Group
	return fmt.Sprintf("%s:%d: wave %d (group %d,%d,%d), lane %d: %s", file, f.Line(), f.Wave.Number, g[0], g[1], g[2], f.Lane, f.Message)
}

// fail ends the run at the instruction that the wave fetched last.
func (w *wave) fail(kind FaultKind, lane int, format string, args ...any) {
	w.failAt(w.pc-1, kind, lane, fmt.Sprintf(format, args...))
}

func (w *wave) failAt(index int, kind FaultKind, lane int, message string) {
	w.state = faulted
	if lane == noLane {
		lane = firstLane(w.pair(isa.ExecLo))
	}
	if origin := w.fn.Origin(index); origin != nil {
		message += " (" + origin.String() + ")"
	}
	if w.run.fault == nil {
		w.run.fault = &Fault{Kind: kind, Kernel: w.fn.Kernel, Index: index, Wave: w.Wave, Lane: lane, Message: message}
	}
}

func (r *run) outOfSteps(w *wave) {
	message := fmt.Sprintf("the run did not end within %d wave instructions (--max-steps)", r.MaxSteps)
	if waiting := r.firstWave(atBarrier); waiting != nil {
		message += fmt.Sprintf("; wave %d waits for this one at the barrier on line %d",
			waiting.Number, waiting.fn.Code[waiting.pc-1].Line)
	}
	w.failAt(w.pc, StepLimit, noLane, message)
}

// deadlock ends a run in which one wave spins or has halted, and another may
// wait for it at a barrier.
func (r *run) deadlock(stuck, waiting *wave) {
	index, kind, what := stuck.pc, Endless, "repeats a loop in which nothing changes"
	if stuck.state == halted {
		index, kind, what = stuck.pc-1, Trap, "has halted"
	}
	if waiting == nil {
		stuck.failAt(index, kind, noLane, "the wave can never end: it "+what)
		return
	}
	waiting.fail(Barrier, noLane, "the barrier can never complete: wave %d %s, on line %d", stuck.Number, what, stuck.fn.Code[index].Line)
}
