package timing

import "github.com/gcnca/gcnca/sched"

// A Reason says why a lone wave loses time: one of the scheduler's reasons, or of those below.
type Reason sched.Reason

// These follow the scheduler's last reason.
const (
	// InCallee counts a callee's issue turns at its call.
	InCallee = Reason(sched.MaxReasons) + iota
	// SlowerWaves is the time by which the slowest wave of its group outlasts the wave.
	SlowerWaves
)

// String gives the reason's name in reports.
func (r Reason) String() string {
	switch r {
	case InCallee:
		return "call"
	case SlowerWaves:
		return "slower-waves"
	}
	return sched.Reason(r).String()
}

// IsWait reports whether the reason is a counter that a wait asks to be lower.
func (r Reason) IsWait() bool { return sched.Reason(r) <= sched.LGKMCnt }

// A Breakdown is a time by Reason.
type Breakdown [SlowerWaves + 1]float64

// addEvent adds the time of an instruction of a callee.
func (b *Breakdown) addEvent(e *sched.Event) {
	b[InCallee] += float64(e.Held)
	for reason := range sched.MaxReasons {
		b[reason] += float64(e.StallFor(reason))
	}
}

// A Stall is the time that one instruction loses in a pass, for one reason.
type Stall struct {
	Index  int32
	Blame  int32 // the operation that a wait stalled for, or kernel.None
	next   int32 // in a tally: the instruction's next stall, from 1
	Reason Reason
	Cycles float64
}

// A tally sums weighted events. Its weight and first are zero between runs.
type tally struct {
	weight   []float64 // by index: the weight of its executions
	first    []int32   // by index: its first stall, from 1
	critical []bool    // by index; filled only on request
	stalls   []Stall
}

func (t *tally) reserve(instructions int) {
	if len(t.weight) < instructions {
		t.weight, t.first, t.critical = make([]float64, instructions), make([]int32, instructions), make([]bool, instructions)
	}
}

func (t *tally) add(index, blame int, reason Reason, cycles float64) {
	for at := t.first[index]; at != 0; at = t.stalls[at-1].next {
		if s := &t.stalls[at-1]; s.Reason == reason && s.Blame == int32(blame) {
			s.Cycles += cycles
			return
		}
	}
	t.stalls = append(t.stalls, Stall{int32(index), int32(blame), t.first[index], reason, cycles})
	t.first[index] = int32(len(t.stalls))
}
