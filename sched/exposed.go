package sched

import "github.com/gcnca/gcnca/model"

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

// scaleExposed multiplies the time of each operation on the path, once.
func scaleExposed(p Program, exposed []float64, factor float64) {
	// A path may meet an operation many times. The sign marks those that are done.
	for _, span := range p.Path {
		for op := span.First; op < span.End; op++ {
			if exposed[op] > 0 {
				exposed[op] *= -factor
			}
		}
	}
	for _, span := range p.Path {
		for op := span.First; op < span.End; op++ {
			if exposed[op] < 0 {
				exposed[op] = -exposed[op]
			}
		}
	}
}

// estimateExposed stands in for a run where a port is saturated. The SIMD is idle
// for about the time that its busiest slot leaves, and its waves queue for the port
// where they wait for memory.
func (s *Scheduler) estimateExposed(p Program, load Load, r *Result, exposed []float64) {
	idle := r.Cycles - max(r.Ports[model.VALU], r.Ports[model.SALU], r.Ports[model.Branch])
	if idle <= 0 {
		return
	}
	var total float64
	listen := func(e *Event) {
		stall := float64(e.Stall - e.Stalls[Branch] - e.Stalls[Fetch] - e.Stalls[SALUDelay])
		exposed[e.Op] += stall
		total += stall
	}
	if load.Kernel {
		s.Lone(p, true, listen)
	} else {
		s.Steady(p, listen)
	}
	if total == 0 {
		// The lone wave never waits: blame the instructions that use the port.
		s.Lone(p, false, func(e *Event) {
			busy := p.Ops[e.Op].Pressure(simds).Busy(r.Busiest)
			exposed[e.Op] += busy
			total += busy
		})
	}
	scaleExposed(p, exposed, idle/total)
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
			u.exposed[w.lastOp] += float64(share * float64(moved-s.busy))
		}
		u.exposed[w.op] += float64(share * float64(now-moved))
	}
	s.busy = now
}
