package timing

import (
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

const (
	tracedTrips  = 3      // of a loop, that a trace shows
	loadedEvents = 80_000 // over which LoadedTimes takes its means
)

// A Tracer hears an event with the instruction that it belongs to. A callee's events
// belong to the call.
type Tracer func(index int, e *sched.Event)

// TraceWaves plays at most limit events of all the waves of a unit. It reports whether
// loops were shortened, and whether events were left off the end.
func (m *Measure) TraceWaves(load sched.Load, limit int, hear Tracer) (shortened, cut bool, err error) {
	sample := m.sample()
	load.Kernel = m.Launched()
	passes := int64(2)
	if m.Pass.Extent == Trip {
		passes = tracedTrips
	}
	round := int64(load.Waves) * sample.length()
	// The waves start spread over a pass. Where two do not fit, show the time after the first, when all run.
	skip := round
	if 2*round <= int64(limit) {
		skip = 0
	}
	err = m.timer().scheduler.GroupTrace(sample.classes, load, skip, int(min(passes*round, int64(limit))), func(e *sched.Event) {
		hear(sample.paths[e.Class].instructionOf(e), e)
	})
	return !sample.exact, passes*round > int64(limit), err
}

// LoadedTimes gives, by row, a wave's mean time among all the waves of a unit, from the issue of
// the instruction before to the end of the row's own. That is how a thread trace counts.
func (m *Measure) LoadedTimes(load sched.Load) ([]float64, error) {
	sample := m.sample()
	load.Kernel = m.Launched()
	instructions := len(m.classes[0].function.listing.Kernel.Code)
	cycles, visits := make([]float64, instructions), make([]float64, instructions)
	afterBranch := make([]int64, load.Waves)
	round := int64(load.Waves) * sample.length()
	err := m.timer().scheduler.GroupTrace(sample.classes, load, min(round, loadedEvents), loadedEvents, func(e *sched.Event) {
		own, delay := e.Held+e.Stall-e.Stalls[sched.Drain], int64(0)
		if m.classes[e.Class].function.ops[e.Op].Category == model.IssueBranch {
			delay = e.Start + own - e.Issue - e.Held
		}
		index := sample.paths[e.Class].instructionOf(e)
		cycles[index], afterBranch[e.Wave] = cycles[index]+float64(afterBranch[e.Wave]+own-delay), delay
		if index == e.Op {
			visits[index]++
		}
	})
	for i := range cycles {
		cycles[i] /= max(visits[i], 1)
	}
	return byRow(m.Pass, cycles), err
}

// TraceLone plays at most limit events of a lone wave, with times that count from the
// start of the pass. It reports whether events were left off the end.
// Where waves differ, it is the slowest one's, with no wait for the others.
func (m *Measure) TraceLone(limit int, hear Tracer) (cut bool) {
	return m.classes[m.slowest()].trace(limit, hear)
}

func (m *classMeasure) trace(limit int, hear Tracer) (cut bool) {
	t := m.function.timer
	p := &t.path
	p.reset()
	m.leadIn(p)
	lead := len(p.spans)
	walker := m.pass.flow.Walker(m.shortener.Capped(limit))
	m.walk(walker, p, 4*limit)
	for trip := 1; m.pass.extent == Trip && trip < tracedTrips; trip++ {
		m.walk(walker, p, 4*limit)
	}
	var origin int64
	heard := 0
	t.scheduler.Lone(sched.Program{Ops: m.function.ops, Path: p.spans}, m.launched(), func(e *sched.Event) {
		if e.Span < lead {
			origin = e.Start + e.Held + e.Stall
		} else if cut = heard == limit; !cut {
			shifted := *e
			shifted.Start, shifted.Issue, shifted.Ready = e.Start-origin, e.Issue-origin, e.Ready-origin
			hear(p.instructionOf(e), &shifted)
			heard++
		}
	})
	return cut
}
