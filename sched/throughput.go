package sched

// Two closed-form bounds stand beside every steady state: the busiest port's time, and a
// lone wave's pass divided by the waves. Where a port is plainly saturated, its time is
// the answer. Otherwise the unit is run until the figure settles.

import (
	"context"
	"fmt"
	"math"

	"github.com/gcnca/gcnca/model"
)

const (
	// A port is saturated if independent waves offer it this many times what it can do.
	saturation = 5
	// A run that comes within this share of its bound differs from it only by where it was cut off.
	atBound = 0.001
	// mostPositions is the longest that the passes of one run may be together.
	mostPositions = math.MaxInt32 / 2
)

// A Load says what the compute unit holds.
type Load struct {
	// Waves counts the waves of the whole unit. They go to the SIMDs in turn.
	Waves int
	// GroupWaves is the number of waves in a group; 0 means 1. If it does not divide
	// Waves, the last group is smaller.
	GroupWaves int
	// Kernel says that a pass is a whole kernel: when a group has ended and its counters
	// are zero, a new one takes its place. Otherwise each wave repeats the pass.
	Kernel bool
}

// LoadOf gives the load of a unit with so many waves on each SIMD, on average.
func LoadOf(wavesPerSIMD float64, groupWaves int) Load {
	return Load{Waves: int(wavesPerSIMD * simds), GroupWaves: groupWaves}
}

func (l Load) groupWaves() int  { return max(min(l.GroupWaves, l.Waves), 1) }
func (l Load) groups() int      { return (l.Waves + l.groupWaves() - 1) / l.groupWaves() }
func (l Load) perSIMD() float64 { return float64(l.Waves) / simds }

// Saturates reports whether a port that a pass keeps busy for so long never stands idle,
// given a lone wave's time for the pass. SIMDs with unequal numbers of waves can hold
// each other back, so their ports are never taken to be saturated. Nor is any port of a
// pass with matrix work, which the caller must rule out: that unit and the vector ALU block each other.
func (l Load) Saturates(busy, lone float64) bool { return l.offers(saturation, busy, lone) }

// offers reports whether independent waves offer a port so many times what it can do.
func (l Load) offers(times, busy, lone float64) bool {
	return l.Waves%simds == 0 && busy*min(l.perSIMD(), float64(l.groups())) >= times*lone
}

// Options adjust a measurement. The zero value gives the figures alone.
type Options struct {
	// Exposed, if not nil, is as long as the program's Ops. For each operation on the
	// path it receives the cycles of a pass in which the SIMD stood idle for it. A
	// saturated port's idle time is not scheduled but shared out by a lone wave's stalls.
	Exposed []float64
	// MatrixIdle is like Exposed, which it needs, for the time in which the matrix unit stood
	// idle. It stays zero without a run.
	MatrixIdle []float64
	// MaxIssues, if positive, ends a run that has not settled after so many instructions,
	// or after those that Issues gives if they are more. Result.Error says what that costs.
	MaxIssues int64
	// Quick makes one run of a fraction of the usual length, whatever its error.
	Quick bool

	// These make the long runs that the procedure is tested against.
	raw         bool // always schedule, and give the run's own figure even if it is below the bound
	leastIssues int64
}

// A Result is a steady state. Cycles are a SIMD's, for one pass of one wave: the mean
// wave, where there are several classes.
type Result struct {
	Cycles float64
	// Error is how far a run without end may lie from Cycles, with 95% confidence. It is 0 without a run.
	Error float64
	Bound float64 // the larger of the busiest port's time and Lone over the waves of a SIMD
	Lone  float64 // a lone wave's steady pass; for a kernel, that of its group's slowest wave

	Ports   [model.NumPorts]float64 // each port's busy time
	Matrix  float64                 // and the matrix unit's
	Busiest model.Port

	Saturated bool  // the busiest port is so busy that Cycles is Bound, with no run
	Issued    int64 // the instructions of the run

	// Convoy is always zero.
	//
	// Deprecated: varying latencies keep waves from locking into step.
	Convoy float64
}

// busy gives the busiest port's time.
func (r *Result) busy() float64 {
	if r.Busiest == model.Matrix {
		return r.Matrix
	}
	return r.Ports[r.Busiest]
}

// At gives the bounds of the same program under another number of waves.
func (r Result) At(load Load) Result {
	busiest := r.busy()
	r.Bound = max(busiest, r.Lone/load.perSIMD())
	r.Saturated = r.Matrix == 0 && load.Saturates(busiest, r.Lone)
	r.Cycles, r.Error, r.Issued = r.Bound, 0, 0
	return r
}

// bounds gives the closed-form part of a result for the laid-out courses, and fills the
// turns of their milestones. The load must have a wave.
func (s *Scheduler) bounds(load Load) (r Result) {
	l := &s.unit.layout
	pressure := l.pressure()
	r.Ports, r.Matrix = pressure.Ports(), pressure.Busy(model.Matrix)
	for port, busy := range pressure.All() {
		if busy > r.busy() {
			r.Busiest = port
		}
	}
	if r.Lone = float64(s.markTurns(load.Kernel) * turn); !load.Kernel {
		r.Lone = 0
		for i := range l.courses {
			cycles, _ := s.Steady(l.courses[i].Program, nil)
			r.Lone += float64(l.share(&l.courses[i]) * cycles)
		}
	}
	return r.At(load)
}

// Throughput measures the steady state of a unit whose waves repeat the pass.
func (s *Scheduler) Throughput(ctx context.Context, p Program, load Load, opts Options) (Result, error) {
	return s.GroupThroughput(ctx, []Class{{p, 1}}, load, opts)
}

// GroupThroughput is Throughput for groups whose waves take different paths. They meet
// at their barriers, and a barrier does not wait for a wave whose kernel has ended.
func (s *Scheduler) GroupThroughput(ctx context.Context, classes []Class, load Load, opts Options) (Result, error) {
	if err := s.check(classes, load); err != nil {
		return Result{}, err
	}
	for _, class := range classes {
		if ops := len(class.Program.Ops); opts.Exposed != nil && len(opts.Exposed) < ops || opts.MatrixIdle != nil && len(opts.MatrixIdle) < ops {
			return Result{}, fmt.Errorf("too little room for the exposed times of a program of %d operations", ops)
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	u := &s.unit
	if u.layOut(classes); len(u.courses) == 0 {
		return Result{}.At(load), nil
	}
	r := s.bounds(load)
	for _, at := range u.places {
		if opts.Exposed != nil {
			opts.Exposed[at.op] = 0
		}
		if opts.MatrixIdle != nil {
			opts.MatrixIdle[at.op] = 0
		}
	}
	if r.Saturated && !opts.raw {
		if opts.Exposed != nil {
			s.estimateExposed(load, &r, opts.Exposed)
		}
		return r, nil
	}
	e, err := s.settle(ctx, load, &r, opts)
	if err != nil {
		return Result{}, err
	}
	if r.Error, r.Issued = e.error, u.issued; opts.raw || e.cycles > r.Bound*(1+atBound) {
		r.Cycles = e.cycles
	}
	return r, nil
}

func (s *Scheduler) check(classes []Class, load Load) error {
	most := simds * s.rules.waveSlots
	if load.Waves < 1 || load.Waves > most {
		return fmt.Errorf("a compute unit holds 1 to %d waves, not %d", most, load.Waves)
	}
	var positions int64
	for _, class := range classes {
		p := &class.Program
		if class.Waves < 0 || class.Waves > simds*laneBits {
			return fmt.Errorf("a class has 0 to %d waves, not %d", simds*laneBits, class.Waves)
		}
		for i, span := range p.Path {
			if span.First < 0 || span.End < span.First || int(span.End) > len(p.Ops) {
				return fmt.Errorf("span %d runs from %d to %d, but the program has %d operations", i, span.First, span.End, len(p.Ops))
			}
		}
		positions += p.Len()
	}
	if positions > mostPositions {
		return fmt.Errorf("a pass of %d instructions is too long to schedule; the limit is %d", positions, mostPositions)
	}
	return nil
}
