package analysis

import (
	"math"

	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// A scheduled pass has at most steadyInstructions, or steadyTimesSize times the region's own.
const (
	steadyInstructions = 2000
	steadyTimesSize    = 8
)

// portWinsTie is how far below the latency bound a port may be and still be the bottleneck.
const portWinsTie = 0.95

// An allowance is a number of instructions that the scheduler may still issue.
type allowance int64

const unlimited allowance = math.MaxInt64

func (a *allowance) spend(issues int64) bool {
	if issues > int64(*a) {
		return false
	}
	*a -= allowance(issues)
	return true
}

// A steady is a pass's throughput under one load.
type steady struct {
	cycles       float64
	method       Method
	latencyBound float64
	bottleneck   string
	convoy       bool // the waves locked into step, so the figure is that of fewer waves
	exposed      bool // the unit's exposed slice is this run's
}

// steadyPath gives the pass with few enough trips for all waves to be scheduled.
// It is valid until the unit's next path is made, and exact if it is the true pass.
func (m *measure) steadyPath() (spans []sched.Span, exact bool) {
	t := m.timing
	limit := max(steadyInstructions, steadyTimesSize*m.size)
	short := m.shortener.Halved(limit)
	p := &t.unit.path
	p.reset()
	m.walk(m.flow.Walker(short), p, 4*limit)
	// A walk that was given up at its limit is not the pass.
	strays := len(t.dropped) == 0 && math.Abs(float64(sched.Program{Path: p.spans}.Len())-m.executed) > 0.5
	exact = !short.Cut && !m.mixed && !strays
	for s := range m.stretches() {
		for _, c := range t.callsIn(s.first, s.end) {
			exact = exact && (c.exact || s.runs == 0)
		}
	}
	return p.spans, exact
}

// bounds gives the throughput that the ports and the latency allow.
func (m *measure) bounds(load sched.Load) steady {
	port, busy := m.busiest()
	waves := float64(load.Waves) / float64(m.timing.unit.machine.Unit.SIMDs)
	s := steady{method: Bounded, latencyBound: m.repeated / waves}
	s.settle(port, busy)
	if (sched.Result{Ports: m.pressure.Ports(), Busiest: port, Lone: m.repeated}).At(load).Saturated {
		s.method = Saturated
	}
	return s
}

func (s *steady) settle(port model.Port, busy float64) {
	s.cycles, s.bottleneck = max(busy, s.latencyBound), "latency"
	if busy > 0 && busy >= portWinsTie*s.latencyBound {
		s.bottleneck = port.String()
	}
}

// throughput schedules the pass if the allowance covers it. With exposed, the
// unit's exposed slice receives the cycles for which the SIMD stands idle for one
// execution of each instruction.
func (m *measure) throughput(load sched.Load, budget *allowance, exposed bool) (steady, error) {
	u := m.timing.unit
	load.Kernel = m.launched()
	s := m.bounds(load)
	if s.method == Saturated || m.executed == 0 {
		return s, nil
	}
	// Each wave makes a few passes at the least, so a large region is refused before its path is made.
	if least := min(m.executed, float64(m.size)); sched.Issues(int64(least), load) > int64(*budget) {
		return s, nil
	}
	spans, exact := m.steadyPath()
	program := sched.Program{Ops: m.timing.ops, Path: spans}
	// Thinning pays only where it leaves out a third or more.
	if target := max(thinInstructions, m.size); 2*program.Len() > 3*int64(target) {
		program.Path, exact = thin(program.Path, target), false
	}
	if !budget.spend(sched.Issues(program.Len(), load)) {
		return s, nil
	}
	var opts sched.Options
	if exposed {
		opts.Exposed = u.clearExposed(m, len(program.Ops))
	}
	run, err := u.scheduler.Throughput(u.ctx, program, load, opts)
	if err != nil {
		return s, err
	}
	if s.method = Scheduled; run.Saturated {
		s.method = Saturated
	}
	if exact {
		s.latencyBound = run.Lone * float64(u.machine.Unit.SIMDs) / float64(load.Waves)
		s.settle(m.busiest())
		s.cycles = run.Cycles
	} else {
		s.cycles *= run.Cycles / run.Bound
	}
	if s.convoy, s.exposed = run.Convoy != 0, exposed; exposed {
		u.exposedPerExecution(m, program.Path)
	}
	return s, nil
}

func (u *unit) clearExposed(m *measure, ops int) []float64 {
	if len(u.exposed) < ops {
		u.exposed = make([]float64, ops)
	}
	for s := range m.stretches() {
		clear(u.exposed[s.first:s.end])
	}
	return u.exposed[:ops]
}

// exposedPerExecution divides each instruction's exposed cycles by its visits on
// the scheduled path. An instruction that was not on it gets NaN.
func (u *unit) exposedPerExecution(m *measure, spans []sched.Span) {
	visits := u.tally.weight
	for _, span := range spans {
		for i := int(span.First); i < min(int(span.End), len(visits)); i++ {
			visits[i]++
		}
	}
	for s := range m.stretches() {
		for i := s.first; i < s.end; i++ {
			u.exposed[i] /= visits[i]
			visits[i] = 0
		}
	}
}
