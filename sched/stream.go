package sched

import "github.com/gcnca/gcnca/model"

// A Stream times a lone wave one instruction at a time, by the rules of Lone. It
// serves a path that is too long to keep, or whose costs change from one
// execution to the next.
type Stream struct{ wave loneWave }

// Stream returns a wave that has issued nothing. It shares no buffer with s.
func (s *Scheduler) Stream() *Stream {
	st := &Stream{wave: loneWave{rules: &s.rules}}
	st.Reset()
	return st
}

// Reset starts another wave.
func (st *Stream) Reset() { st.wave.reset() }

// Issue adds an instruction. Taken says that it branched.
func (st *Stream) Issue(c *model.Cost, taken bool) {
	st.wave.issue(c, taken, false, nil)
	st.wave.before = c.Flags
}

// WaitUntil holds the wave, as a barrier does, until so many cycles from its start.
func (st *Stream) WaitUntil(cycles int64) { st.wave.now = max(st.wave.now, turns(cycles)) }

// Cycles gives the time so far. For a kernel that includes the time until the counters are zero.
func (st *Stream) Cycles(kernel bool) int64 {
	if kernel {
		return st.wave.drained(st.wave.now, nil) * turn
	}
	return st.wave.now * turn
}
