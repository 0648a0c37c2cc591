package sched

import (
	"math"

	"github.com/gcnca/gcnca/model"
)

// watchIdle gathers idle turns in exposed from now on; nil stops it.
func (u *unit) watchIdle(exposed []float64) {
	for i := range u.simds {
		s := &u.simds[i]
		if u.exposed != nil && len(s.waves) > 0 && u.now > s.busy {
			u.expose(s, u.now)
		}
		s.busy = max(s.busy, u.now)
	}
	u.exposed = exposed
}

// scaleExposed multiplies the time of each operation on the paths, once.
func (l *layout) scaleExposed(exposed []float64, factor float64) {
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
	idle := r.Cycles - max(r.Ports[model.VALU], r.Ports[model.SALU], r.Ports[model.Branch])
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
		listen := func(e *Event) { blame(c, e.Op, float64(e.Stall-e.Stalls[Branch]-e.Stalls[Fetch]-e.Stalls[SALUDelay])) }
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
	l.scaleExposed(exposed, idle/total)
}

// noteBusy ends the idle time of the SIMDs that issue in turn now.
func (u *unit) noteBusy(winners uint64, now int64) {
	for i := range u.simds {
		if s := &u.simds[i]; winners&lane(i) != 0 {
			if now > s.busy {
				u.expose(s, now)
			}
			s.busy = max(s.busy, now+1)
		}
	}
}

// expose shares the turns for which s has been idle among the operations at which
// its waves stood.
func (u *unit) expose(s *simd, now int64) {
	share := 1 / float64(len(s.waves))
	for _, w := range s.waves {
		moved := min(max(w.reached, s.busy), now)
		if moved > s.busy {
			before := w.lastOp
			if w.pos > w.course.first {
				before = u.places[w.pos-1].op
			}
			u.exposed[before] += float64(share * float64(moved-s.busy))
		}
		u.exposed[u.places[w.pos].op] += float64(share * float64(now-moved))
	}
	s.busy = now
}
