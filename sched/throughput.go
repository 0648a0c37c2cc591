package sched

// Measuring a steady state takes care. Waves that start together move in a convoy,
// a fixed order of age starves the youngest, and a short run measures its own start.
// So the groups start spread out, a wave becomes the youngest with each pass, and
// the first half of the run is not measured. Two closed-form bounds stand beside the
// run, and replace it where a port is plainly saturated. docs/scheduler.md gives the
// error of each of these shortcuts.

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gcnca/gcnca/model"
)

const (
	// A wave's rate is taken over at least so many instructions and passes.
	windowInstructions = 128
	windowPasses       = 2
	// One pass is window enough if the waves together issue this many instructions in it.
	longRound = 1 << 15
	// A run is taken for a convoy if fewer waves beat it by this factor. Convoys form in
	// short passes, so only rounds below shortRound are worth the runs that find out.
	convoyFactor = 1.05
	shortRound   = 1 << 13
	// A port is saturated if independent waves offer it this many times what it can do.
	saturation = 2
	// Priorities can starve a wave, so a run ends at this many times its planned length.
	starvationFactor = 4
	// A run looks for cancellation after so many instructions.
	cancelInterval = 1 << 16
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

func (l Load) groupWaves() int  { return max(min(l.GroupWaves, l.Waves), 1) }
func (l Load) groups() int      { return (l.Waves + l.groupWaves() - 1) / l.groupWaves() }
func (l Load) perSIMD() float64 { return float64(l.Waves) / simds }

// Options adjust a measurement. The zero value gives the figures alone.
type Options struct {
	// Exposed, if not nil, is as long as the program's Ops. For each operation on the
	// path it receives the cycles of a pass in which the SIMD stood idle for it. A
	// saturated port's idle time is not scheduled but shared out by a lone wave's stalls.
	Exposed []float64

	// These make the long runs that the shortcuts are tested against.
	raw    bool // always schedule, and give the run's own figure even if it is below the bound
	passes int  // if positive, each wave's passes to measure, after as many to warm up
}

// A Result is a steady state. Cycles are a SIMD's, for one pass of one wave.
type Result struct {
	Cycles float64
	Bound  float64 // the larger of the busiest port's time and Lone over the waves of a SIMD
	Lone   float64 // a lone wave's steady pass

	Ports   [model.NumPorts]float64 // each port's busy time
	Busiest model.Port

	Saturated bool // the busiest port is so busy that Cycles is Bound, with no run

	// Convoy, if not zero, is the run's own figure. Its waves fell into step and left a
	// port idle, so Cycles is the lower figure that fewer waves reach.
	Convoy float64

	issued int64 // instructions that the runs issued
}

// At gives the bounds of the same program under another number of waves.
func (r Result) At(load Load) Result {
	busiest := r.Ports[r.Busiest]
	r.Bound = max(busiest, r.Lone/load.perSIMD())
	r.Saturated = busiest*min(load.perSIMD(), float64(load.groups())) >= saturation*r.Lone
	r.Cycles, r.issued, r.Convoy = r.Bound, 0, 0
	return r
}

// bounds gives the closed-form part of a result, for the price of a few lone passes.
// The load must have a wave.
func (s *Scheduler) bounds(p Program, load Load) Result {
	pressure := p.pressure()
	r := Result{Ports: pressure.Ports()}
	r.Busiest = model.Port(slices.Index(r.Ports[:], slices.Max(r.Ports[:])))
	if load.Kernel {
		r.Lone = float64(s.Lone(p, true, nil))
	} else {
		r.Lone, _ = s.Steady(p, nil)
	}
	return r.At(load)
}

// Issues gives about how many instructions Throughput issues for a pass of the given
// length, unless a port is saturated. A short pass may take a few such runs.
func Issues(instructions int64, load Load) int64 {
	if instructions <= 0 {
		return 0
	}
	// The groups start a pass apart at most, so on average a wave runs half a pass over.
	round := instructions * int64(load.Waves)
	return 2*int64(window(instructions, load))*round + round/2
}

// window gives the number of passes over which a wave's rate is taken.
func window(instructions int64, load Load) int {
	if instructions*int64(load.Waves) >= longRound {
		return 1
	}
	return int(max((windowInstructions+instructions-1)/instructions, windowPasses))
}

// Throughput measures the steady state of a unit whose waves repeat the pass.
func (s *Scheduler) Throughput(ctx context.Context, p Program, load Load, opts Options) (Result, error) {
	if err := s.check(p, load); err != nil {
		return Result{}, err
	}
	if opts.Exposed != nil && len(opts.Exposed) < len(p.Ops) {
		return Result{}, fmt.Errorf("room for %d exposed times, but the program has %d operations", len(opts.Exposed), len(p.Ops))
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	r, n := s.bounds(p, load), p.Len()
	if n == 0 {
		return r, nil
	}
	if opts.Exposed != nil {
		for _, span := range p.Path {
			clear(opts.Exposed[span.First:span.End])
		}
	}
	if r.Saturated && !opts.raw {
		if opts.Exposed != nil {
			s.estimateExposed(p, load, &r, opts.Exposed)
		}
		return r, nil
	}
	cycles, err := s.measure(ctx, p, load, r.Bound, opts)
	if err != nil {
		return Result{}, err
	}
	r.Cycles, r.issued = cycles, s.unit.issued
	if opts.raw {
		return r, nil
	}
	r.Cycles = max(r.Cycles, r.Bound)
	if n*int64(load.Waves) < shortRound {
		err = s.dropConvoy(ctx, p, load, opts.passes, &r)
	}
	return r, err
}

// dropConvoy replaces a figure that fewer waves clearly beat. With latencies that never
// vary, groups can lock into step at one wave count and not at the next. That says
// more about the model than about the chip, and would count extra waves as a loss.
func (s *Scheduler) dropConvoy(ctx context.Context, p Program, load Load, passes int, r *Result) error {
	best := r.Cycles
	for load.Waves -= simds; load.Waves > 0; load.Waves -= simds {
		fewer := r.At(load)
		if fewer.Bound*convoyFactor >= r.Cycles {
			break
		}
		if !fewer.Saturated {
			cycles, err := s.measure(ctx, p, load, fewer.Bound, Options{passes: passes})
			if err != nil {
				return err
			}
			fewer.Cycles = max(cycles, fewer.Bound)
			r.issued += s.unit.issued
		}
		best = min(best, fewer.Cycles)
	}
	if r.Cycles > best*convoyFactor {
		r.Cycles, r.Convoy = best, r.Cycles
	}
	return nil
}

func (s *Scheduler) check(p Program, load Load) error {
	if most := simds * s.rules.waveSlots; load.Waves < 1 || load.Waves > most {
		return fmt.Errorf("a compute unit holds 1 to %d waves, not %d", most, load.Waves)
	}
	for i, span := range p.Path {
		if span.First < 0 || span.End < span.First || int(span.End) > len(p.Ops) {
			return fmt.Errorf("span %d runs from %d to %d, but the program has %d operations", i, span.First, span.End, len(p.Ops))
		}
	}
	return nil
}

// measure runs the unit and gives its cycles for a pass.
func (s *Scheduler) measure(ctx context.Context, p Program, load Load, bound float64, opts Options) (float64, error) {
	u, n, passes := &s.unit, p.Len(), opts.passes
	if passes <= 0 {
		passes = window(n, load)
	}
	half := int64(passes) * n * int64(load.Waves)
	u.start(p, load, bound*load.perSIMD(), passes, 2*passes)
	if err := u.runUntil(ctx, half); err != nil {
		return 0, err
	}
	warm, warmIssues := u.now, u.issued
	u.watchIdle(opts.Exposed)
	err := u.runUntil(ctx, starvationFactor*2*half)
	u.watchIdle(nil)
	if err != nil {
		return 0, err
	}
	measured := float64(u.issued-warmIssues) / float64(n)
	if opts.Exposed != nil {
		scaleExposed(p, opts.Exposed, turn/measured)
	}
	if u.lagging > 0 {
		return float64(simds*turn*(u.now-warm)) / measured, nil
	}
	var rate float64 // passes in a turn
	for i := range u.waves {
		w := &u.waves[i]
		rate += float64(passes) / float64(w.passEnds[w.passes%(passes+1)]-w.passEnds[(w.passes-passes)%(passes+1)])
	}
	// The sum's rounding error would otherwise show in figures that are whole.
	return math.Round(simds*turn/rate*1e6) / 1e6, nil
}

// runUntil is run, but for cancellation.
func (u *unit) runUntil(ctx context.Context, limit int64) error {
	for u.lagging > 0 && u.issued < limit {
		if err := ctx.Err(); err != nil {
			return err
		}
		u.run(min(limit, u.issued+cancelInterval))
	}
	return nil
}
