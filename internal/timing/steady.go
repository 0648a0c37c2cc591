package timing

import (
	"context"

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
	InFlight     bool    // LatencyBound is Work.Flight
	Bottleneck   string  // a port's name, or "latency"
	Error        float64 // of a scheduled figure, as sched.Result gives it
	Shortened    bool    // the run had fewer trips than the pass, and Cycles is scaled from it
	// Exposed gives, by row, the cycles for which the SIMD stands idle for one execution.
	// It is nil unless it was asked for and the pass was run, and NaN for a row that
	// the run did not meet.
	Exposed []float64
	// MatrixIdle is the same for the matrix unit, where the pass uses it.
	MatrixIdle []float64
}

// Bounds gives the throughput that the ports and the latency allow.
func (m *Measure) Bounds(load sched.Load) Steady { return m.withFlight(m.ownBounds(load)) }

// withFlight adds the bound of the bytes in flight, which more waves do not lower.
func (m *Measure) withFlight(s Steady) Steady {
	if s.Method != Scheduled {
		s.Cycles = max(s.Cycles, m.Work.Flight)
	}
	if m.Work.Flight > s.LatencyBound {
		s.LatencyBound, s.InFlight = min(m.Work.Flight, s.Cycles), true
		if _, busy := m.Work.Busiest(); busy < portWinsTie*s.LatencyBound {
			s.Bottleneck = "latency"
		}
	}
	return s
}

// ownBounds gives those that the scheduler knows.
func (m *Measure) ownBounds(load sched.Load) Steady {
	port, busy := m.Work.Busiest()
	// A group holds its place until its slowest wave ends. Waves that repeat a part of the code go on at once.
	lone := m.Lone.Total
	if !m.Launched() {
		lone = 0
		for i, c := range m.classes {
			lone += m.Pass.members[i].share * c.repeated
		}
	}
	s := Steady{Method: Bounded, LatencyBound: lone / (float64(load.Waves) / float64(m.timer().machine.Unit.SIMDs))}
	if s.settle(port, busy); m.Work.Pressure.Busy(model.Matrix) == 0 && load.Saturates(busy, lone) {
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
	s, err := m.throughput(ctx, load, budget, false)
	return m.withFlight(s), err
}

// ExposedThroughput is Throughput with Steady.Exposed.
func (m *Measure) ExposedThroughput(ctx context.Context, load sched.Load, budget *Budget) (Steady, error) {
	s, err := m.throughput(ctx, load, budget, true)
	return m.withFlight(s), err
}

func (m *Measure) throughput(ctx context.Context, load sched.Load, budget *Budget, exposed bool) (Steady, error) {
	t := m.timer()
	load.Kernel = m.Launched()
	s := m.ownBounds(load)
	// A large region is refused before its path is made.
	least := min(m.Work.Executed, float64(m.classes[0].size))
	if s.Method == Saturated || m.Work.Executed == 0 || sched.Issues(int64(least), load) > budget.Left {
		return s, nil
	}
	sample := m.sample()
	if sched.Issues(sample.length(), load) > budget.Left {
		return s, nil
	}
	opts := sched.Options{MaxIssues: budget.nextRun(), Quick: budget.Quick}
	if exposed {
		if opts.Exposed = m.cleared(&t.exposed); m.Work.Pressure.Busy(model.Matrix) > 0 {
			opts.MatrixIdle = m.cleared(&t.matrixIdle)
		}
	}
	run, err := t.scheduler.GroupThroughput(ctx, sample.classes, load, opts)
	if err != nil {
		return s, err
	}
	budget.Left -= run.Issued
	if s.Method, s.Shortened = Scheduled, sample.shortened; run.Saturated {
		s.Method = Saturated
	}
	if sample.exact && len(m.classes) == 1 {
		s.LatencyBound = run.Lone * float64(t.machine.Unit.SIMDs) / float64(load.Waves)
		s.settle(m.Work.Busiest())
	}
	// The pass is taken to lie as far above its bound as the sample does above its own.
	bound, scale := s.Cycles, s.Cycles/run.Bound
	if s.Cycles, s.Error = scale*run.Cycles, scale*run.Error; exposed {
		if s.Exposed = byRow(m.Pass, opts.Exposed); opts.MatrixIdle != nil && !run.Saturated {
			s.MatrixIdle = byRow(m.Pass, opts.MatrixIdle)
		}
		m.perExecution(sample, s.Exposed, s.MatrixIdle)
	}
	if s.Cycles < worthRestoring*bound || budget.Quick {
		return s, nil
	}
	if c, found := m.longestCut(sample); found {
		cycles, margin, err := m.restore(ctx, c, run, load, budget)
		if cycles < s.Cycles {
			s.Cycles, s.Error = max(cycles, bound), margin
		}
		return s, err
	}
	return s, nil
}

// A sample is a pass for each class of waves, short enough for all to be scheduled. It is
// valid until the timer's next sample is made.
type sample struct {
	classes          []sched.Class
	paths            []path
	exact, shortened bool
}

func (m *Measure) sample() sample {
	t := m.timer()
	for len(t.paths) < len(m.classes) {
		t.paths = append(t.paths, path{})
	}
	s := sample{paths: t.paths, exact: true}
	for i, short := range m.shortenings() {
		c := m.classes[i]
		s.exact, s.shortened = c.steadyPath(short, &s.paths[i]) && s.exact, s.shortened || short.Cut
		m.startInStep(i, &s.paths[i])
		s.classes = append(s.classes, sched.Class{
			Program: sched.Program{Ops: c.function.ops, Path: s.paths[i].spans}, Waves: len(m.Pass.members[i].waves),
		})
	}
	return s
}

// length gives the instructions of the mean wave's pass.
func (s *sample) length() int64 {
	var sum, waves int64
	for _, c := range s.classes {
		sum, waves = sum+int64(c.Waves)*c.Program.Len(), waves+int64(c.Waves)
	}
	return sum / waves
}

// cleared readies some of the timer's room for a time for each operation.
func (m *Measure) cleared(room *[]float64) []float64 {
	for _, c := range m.classes {
		if ops := len(c.function.ops); len(*room) < ops {
			*room = make([]float64, ops)
		}
	}
	for b := range m.Pass.Blocks() {
		clear((*room)[b.First:b.End])
	}
	return *room
}

// visits counts the mean wave's executions of each instruction in the sample, in the timer's room.
func (m *Measure) visits(s sample) []float64 {
	instructions := len(m.classes[0].function.listing.Kernel.Code)
	visits := m.cleared(&m.timer().exposed)
	for c, class := range s.classes {
		for _, span := range class.Program.Path {
			for i := int(span.First); i < min(int(span.End), instructions); i++ {
				visits[i] += m.Pass.members[c].share
			}
		}
	}
	return visits
}

// perExecution divides times by row by the mean wave's visits in the sample.
func (m *Measure) perExecution(s sample, times ...[]float64) {
	visits := byRow(m.Pass, m.visits(s))
	for _, rows := range times {
		for row := range rows {
			rows[row] /= visits[row]
		}
	}
}
