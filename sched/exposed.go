package sched

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/model"
)

// watchIdle gathers idle turns from now on; nil stops it.
func (u *unit) watchIdle(exposed, matrixIdle []float64) {
	for i := range u.simds {
		s := &u.simds[i]
		if u.exposed != nil && len(s.waves) > 0 {
			u.noteIdle(s, u.now)
		}
		s.busy, s.matrixIdle = max(s.busy, u.now), u.now
	}
	u.exposed, u.matrixIdle = exposed, matrixIdle
}

// scale multiplies the time of each operation on the paths, once. The times may be nil.
func (l *layout) scale(exposed []float64, factor float64) {
	if exposed == nil {
		return
	}
	// A path may meet an operation many times. The sign marks those that are done.
	for _, at := range l.places {
		if exposed[at.op] > 0 {
			exposed[at.op] *= -factor
		}
	}
	for _, at := range l.places {
		exposed[at.op] = math.Abs(exposed[at.op])
	}
}

// estimateExposed stands in for a run where a port is saturated. The SIMD is idle
// for about the time that its busiest slot leaves, and its waves queue for the port
// where they wait for memory.
func (s *Scheduler) estimateExposed(load Load, r *Result, exposed []float64) {
	idle := r.Cycles - max(r.Ports[model.VALU], r.Ports[model.SALU], r.Ports[model.Branch], r.Matrix)
	if idle <= 0 {
		return
	}
	l := &s.unit.layout
	var total float64
	blame := func(c *course, op int, cycles float64) {
		exposed[op] += float64(l.share(c) * cycles)
		total += float64(l.share(c) * cycles)
	}
	for i := range l.courses {
		c := &l.courses[i]
		listen := func(e *Event) {
			blame(c, e.Op, float64(e.Stall-e.Stalls[Branch]-e.Stalls[Fetch]-e.Stalls[SALUDelay]-e.MatrixStall))
		}
		if load.Kernel {
			s.Lone(c.Program, true, listen)
		} else {
			s.Steady(c.Program, listen)
		}
	}
	if total == 0 {
		// A lone wave never waits: blame the instructions that use the port.
		for i := range l.courses {
			c := &l.courses[i]
			for _, at := range l.places[c.first:c.end] {
				blame(c, int(at.op), c.cost(at).Pressure(simds).Busy(r.Busiest))
			}
		}
	}
	l.scale(exposed, idle/total)
}

// noteBusy ends the idle time of the SIMDs that issue in turn now.
func (u *unit) noteBusy(winners uint64, now int64) {
	for i := range u.simds {
		if s := &u.simds[i]; winners&lane(i) != 0 {
			u.noteIdle(s, now)
			s.busy = max(s.busy, now+1)
		}
	}
}

// noteIdle shares out the turns up to now for which s, or its matrix unit, has been idle.
func (u *unit) noteIdle(s *simd, now int64) {
	if now > s.busy {
		share := 1 / float64(len(s.waves))
		for _, w := range s.waves {
			u.blame(u.exposed, w, s.busy, now, share)
		}
		s.busy = now
	}
	if from := max(s.matrixIdle, s.free[issueMatrix]); u.matrixIdle != nil && now > from {
		u.blameRunning(s, from, now)
		s.matrixIdle = now
	}
}

// blameRunning shares a matrix unit's idle turns among the waves that could feed it. A
// wave that waits for its group is to blame only if all of its SIMD do.
func (u *unit) blameRunning(s *simd, from, to int64) {
	running := 0
	for _, w := range s.waves {
		if w.at != never {
			running++
		}
	}
	for _, w := range s.waves {
		if w.at != never || running == 0 {
			u.blame(u.matrixIdle, w, from, to, 1/float64(cmp.Or(running, len(s.waves))))
		}
	}
}

// blame adds a share of some turns to the operations at which w stood in them.
func (u *unit) blame(times []float64, w *wave, from, to int64, share float64) {
	moved := min(max(w.reached, from), to)
	if moved > from {
		before := w.lastOp
		if w.pos > w.course.first {
			before = u.places[w.pos-1].op
		}
		times[before] += float64(share * float64(moved-from))
	}
	times[u.places[w.pos].op] += float64(share * float64(to-moved))
}
