package timing

import (
	"context"
	"math"

	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// portWinsTie is how far below the latency bound a port may be and still be the bottleneck.
const portWinsTie = 0.95

// A Method says how a throughput was found. Its values are the words of reports.
type Method string

// The methods.
const (
	Scheduled Method = "scheduled"
	Saturated Method = "saturated" // one port is so busy that its time is the answer
	Bounded   Method = "bounds"    // the budget did not cover a run
)

// A Steady is a pass's throughput under one load.
type Steady struct {
	Cycles       float64
	Method       Method
	LatencyBound float64
	Bottleneck   string // a port's name, or "latency"
	Convoy       bool   // the waves locked into step, so the figure is that of fewer waves
	// Exposed gives, by row, the cycles for which the SIMD stands idle for one execution.
	// It is nil unless it was asked for and the pass was run, and NaN for a row that
	// the run did not meet.
	Exposed []float64
}

// Bounds gives the throughput that the ports and the latency allow.
func (m *Measure) Bounds(load sched.Load) Steady {
	port, busy := m.Work.Busiest()
	waves := float64(load.Waves) / float64(m.function.timer.machine.Unit.SIMDs)
	s := Steady{Method: Bounded, LatencyBound: m.repeated / waves}
	s.settle(port, busy)
	if (sched.Result{Ports: m.Work.Pressure.Ports(), Busiest: port, Lone: m.repeated}).At(load).Saturated {
		s.Method = Saturated
	}
	return s
}

func (s *Steady) settle(port model.Port, busy float64) {
	s.Cycles, s.Bottleneck = max(busy, s.LatencyBound), "latency"
	if busy > 0 && busy >= portWinsTie*s.LatencyBound {
		s.Bottleneck = port.String()
	}
}

// Throughput schedules the pass if the budget covers it, and else gives its bounds.
func (m *Measure) Throughput(ctx context.Context, load sched.Load, budget *Budget) (Steady, error) {
	return m.throughput(ctx, load, budget, false)
}

// ExposedThroughput is Throughput with Steady.Exposed.
func (m *Measure) ExposedThroughput(ctx context.Context, load sched.Load, budget *Budget) (Steady, error) {
	return m.throughput(ctx, load, budget, true)
}

func (m *Measure) throughput(ctx context.Context, load sched.Load, budget *Budget, exposed bool) (Steady, error) {
	t := m.function.timer
	load.Kernel = m.Launched()
	s := m.Bounds(load)
	if s.Method == Saturated || m.Work.Executed == 0 {
		return s, nil
	}
	// Each wave makes a few passes at the least, so a large region is refused before its path is made.
	if least := min(m.Work.Executed, float64(m.size)); sched.Issues(int64(least), load) > int64(*budget) {
		return s, nil
	}
	spans, exact := m.steadyPath()
	program := sched.Program{Ops: m.function.ops, Path: spans}
	// Sampling pays only where it leaves out a third or more.
	if target := max(sampledInstructions, m.size); 2*program.Len() > 3*int64(target) {
		program.Path, exact = samplePath(program.Path, target), false
	}
	if !budget.spend(sched.Issues(program.Len(), load)) {
		return s, nil
	}
	var opts sched.Options
	if exposed {
		opts.Exposed = m.clearExposed()
	}
	run, err := t.scheduler.Throughput(ctx, program, load, opts)
	if err != nil {
		return s, err
	}
	if s.Method = Scheduled; run.Saturated {
		s.Method = Saturated
	}
	if exact {
		s.LatencyBound = run.Lone * float64(t.machine.Unit.SIMDs) / float64(load.Waves)
		s.settle(m.Work.Busiest())
		s.Cycles = run.Cycles
	} else {
		s.Cycles *= run.Cycles / run.Bound
	}
	if s.Convoy = run.Convoy != 0; exposed {
		s.Exposed = m.exposedPerExecution(program.Path)
	}
	return s, nil
}

// steadyPath gives the pass with few enough trips for all waves to be scheduled.
// It is valid until the timer's next path is made, and exact if it is the true pass.
func (m *Measure) steadyPath() (spans []sched.Span, exact bool) {
	f := m.function
	limit := max(steadyInstructions, steadyTimesSize*m.size)
	short := m.shortener.Halved(limit)
	p := &f.timer.path
	p.reset()
	m.walk(m.Pass.flow.Walker(short), p, 4*limit)
	// A walk that was given up at its limit is not the pass.
	strays := len(f.dropped) == 0 && math.Abs(float64(sched.Program{Path: p.spans}.Len())-m.Work.Executed) > 0.5
	exact = !short.Cut && !m.mixed && !strays
	for b := range m.Pass.Blocks() {
		from, to := f.callRange(b.First, b.End)
		for _, sample := range f.inlined[from:to] {
			exact = exact && (sample.exact || b.Runs == 0)
		}
	}
	return p.spans, exact
}

// clearExposed readies the timer's room for the exposed time of each of the function's ops.
func (m *Measure) clearExposed() []float64 {
	t, ops := m.function.timer, len(m.function.ops)
	if len(t.exposed) < ops {
		t.exposed = make([]float64, ops)
	}
	for b := range m.Pass.Blocks() {
		clear(t.exposed[b.First:b.End])
	}
	return t.exposed[:ops]
}

// exposedPerExecution divides each row's exposed cycles by its visits on the scheduled path.
func (m *Measure) exposedPerExecution(spans []sched.Span) []float64 {
	t, instructions := m.function.timer, len(m.function.listing.Kernel.Code)
	rows := byRow(m.Pass, t.exposed)
	visits := t.exposed
	for b := range m.Pass.Blocks() {
		clear(visits[b.First:b.End])
	}
	for _, span := range spans {
		for i := int(span.First); i < min(int(span.End), instructions); i++ {
			visits[i]++
		}
	}
	row := 0
	for _, b := range m.Pass.InCodeOrder() {
		for _, n := range visits[b.First:b.End] {
			rows[row] /= n
			row++
		}
	}
	return rows
}
