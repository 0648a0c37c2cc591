package sched

import (
	"iter"

	"github.com/gcnca/gcnca/model"
)

// A Reason says why a wave could not issue.
type Reason uint8

// The reasons. The first three are the stalls of a wait, in the order of
// isa.Counter; a wait on several counters blames the one that falls last. The values
// between Drain and NumReasons stand for a busy port, in the order of model.Port.
const (
	VMCnt Reason = iota
	ExpCnt
	LGKMCnt
	CounterFull // the instruction would raise a counter past its width
	Barrier     // the rest of the group has not arrived
	Branch      // a taken branch, one that falls through late, or one that follows the write of its condition
	Fetch       // an instruction late in its fetch block
	SALUDelay   // a scalar instruction soon after a vector one that writes SGPRs
	NotSelected // another wave took the turn
	Drain       // the kernel has ended, but operations are in flight
	firstPort

	NumReasons = firstPort + Reason(model.NumPorts-model.VALU)
)

// The reasons that only some machines have.
const (
	MatrixBusy = NumReasons + iota // the matrix unit, or a vector ALU that it has closed

	// MaxReasons is above every Reason.
	MaxReasons
)

// portBusy gives the reason for waiting on port p, which must not be model.NoPort.
func portBusy(p model.Port) Reason { return firstPort + Reason(p-model.VALU) }

// String gives the reason's name in reports. That of a busy port is the port's.
func (r Reason) String() string {
	if r >= firstPort {
		return (model.VALU + model.Port(r-firstPort)).String()
	}
	return [firstPort]string{
		"vmcnt", "expcnt", "lgkmcnt", "counter-full", "barrier",
		"branch", "fetch", "valu-to-salu", "not-selected", "drain",
	}[r]
}

// An Event tells of one issued instruction. It accounts for its wave's time from
// Start to Start+Held+Stall, where the wave's next event starts. All are in cycles.
type Event struct {
	Wave, SIMD int
	Number     int // counts the wave's events from 0
	Span, Op   int // indices into the program's Path and Ops
	Class      int // whose program that is, in a trace of several

	Start int64 // when the wave reached the instruction
	Issue int64 // when it issued
	Ready int64 // when the result is usable
	Held  int64 // how long it holds the wave

	// Stall is the sum of Stalls and MatrixStall. The delay of a branch, a barrier, a full
	// queue and the drain come after Issue, and the other stalls before it.
	Stall       int64
	Stalls      [NumReasons]int64
	MatrixStall int64

	// Blame is the operation whose end a wait, a full counter or the drain stalled
	// for, or -1. BlameNumber is the Number of that operation's event.
	Blame, BlameNumber int
}

// StallFor gives the cycles for which the wave stalled for one reason.
func (e *Event) StallFor(r Reason) int64 {
	if r == MatrixBusy {
		return e.MatrixStall
	}
	return e.Stalls[r]
}

// Reasons yields each reason for which the wave stalled, with its cycles.
func (e *Event) Reasons() iter.Seq2[Reason, int64] {
	return func(yield func(Reason, int64) bool) {
		for reason, left := Reason(0), e.Stall; left != 0 && reason < MaxReasons; reason++ {
			if cycles := e.StallFor(reason); cycles != 0 {
				if left -= cycles; !yield(reason, cycles) {
					return
				}
			}
		}
	}
}

// A Listener hears each event. The event is valid, and read-only, during the call.
type Listener func(*Event)

// stall records a stall of n turns. It does nothing on a nil event.
func (e *Event) stall(r Reason, n int64) {
	if e == nil {
		return
	}
	if e.Stall += n * turn; r == MatrixBusy {
		e.MatrixStall += n * turn
	} else {
		e.Stalls[r] += n * turn
	}
}

// forget drops the stalls, for the next event.
func (e *Event) forget() {
	if e.Stall != 0 {
		e.Stall, e.Stalls, e.MatrixStall, e.Blame, e.BlameNumber = 0, [NumReasons]int64{}, 0, -1, 0
	}
}
