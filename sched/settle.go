package sched

// A run goes on until its estimate has settled.
//
// The throughput is a time divided by the passes made in it, and at any moment most waves
// are part of the way through one. Their parts are weighed in two ways: by a lone wave's
// time, which advances evenly when latency is the bound, and by the busiest port's work,
// which does when that port is. The estimate leans on whichever bound is nearer.
//
// The first quarter of a run is its warm-up. The rest is cut into batches, whose scatter
// gives the error.

import (
	"context"
	"math"
)

const (
	// A run ends when its error is below this share of the figure.
	settled = 0.008
	batches = 12
	// errorFactor turns a standard error into the half-width of a 95% interval: Student's t for the batches.
	errorFactor = 2.2

	// The first estimate comes after leastRounds passes of every wave, but after no fewer
	// instructions than leastIssues. For a long pass, longIssues are enough if the groups
	// between them cover the path leastCover times.
	leastIssues = 16_000
	leastRounds = 4
	longIssues  = 100_000
	leastCover  = 3
	// A run that has not settled ends at mostIssues, or at mostTimesLeast times its first estimate's length.
	mostIssues     = 600_000
	mostTimesLeast = 4
	// Less than one pass of every wave stands for the whole only if both weighings agree to this share.
	agreement = 0.03

	// A quick run ends at its first estimate, which comes so many times sooner.
	quickness = 5

	// A run ends halfway if a port that is offered this many times what it can do has not stood idle.
	overload = 1.5

	firstMarks = 16 // the readings up to the first estimate
	// A run looks for cancellation after so many instructions.
	cancelInterval = 1 << 16
)

// Issues gives the fewest instructions that Throughput issues for a pass of the given
// length, unless a port is saturated or never stands idle.
func Issues(instructions int64, load Load) int64 {
	if instructions <= 0 {
		return 0
	}
	rounds := max(leastIssues, leastRounds*instructions*int64(load.Waves))
	return min(rounds, max(longIssues, leastCover*instructions*int64(load.groupWaves())))
}

// A reading is the state of a run at one moment.
type reading struct {
	turn           int64
	byTime, byWork float64 // the passes made so far, under each weighing
}

// read takes a reading. A pass has the given work.
func (u *unit) read(work float64) reading {
	r := reading{turn: u.now}
	for i := range u.waves {
		w := &u.waves[i]
		here, total := &u.milestones[w.pos], float64(u.milestones[w.course.end].turns)
		turns := float64(here.turns)
		if w.at != never {
			turns = max(turns, float64(u.milestones[w.pos+1].turns)-float64(max(w.at-u.now, 0)+1))
		}
		r.byTime += float64(w.passes) + turns/total
		r.byWork += w.work + float64(here.work)
	}
	if r.byWork /= work; work == 0 {
		r.byWork = r.byTime
	}
	return r
}

// An estimate is a throughput in cycles, with its error.
type estimate struct {
	cycles, error float64
	passes        float64 // on which it rests
	disagreement  float64 // between the two weighings, as a share
}

// estimateFrom gives the estimate over a series of readings, given the two bounds.
func estimateFrom(readings []reading, portBound, latencyBound float64) (e estimate) {
	first, last := readings[0], readings[len(readings)-1]
	cycles := simds * turn * float64(last.turn-first.turn)
	byTime, byWork := last.byTime-first.byTime, last.byWork-first.byWork
	slack := func(bound, passes float64) float64 { return max(1-bound*passes/cycles, 1e-6) }
	portSlack := slack(portBound, byWork)
	onTime := portSlack / (portSlack + slack(latencyBound, byTime))
	passes := func(from, to reading) float64 {
		return float64(onTime*(to.byTime-from.byTime)) + float64((1-onTime)*(to.byWork-from.byWork))
	}
	e.passes = passes(first, last)
	e.cycles, e.disagreement = cycles/e.passes, math.Abs(byTime-byWork)/e.passes
	squares := 0.0
	for b := range batches {
		from, to := readings[b*(len(readings)-1)/batches], readings[(b+1)*(len(readings)-1)/batches]
		residual := float64(simds*turn*float64(to.turn-from.turn)) - float64(e.cycles*passes(from, to))
		squares += float64(residual * residual)
	}
	e.error = errorFactor * math.Sqrt(squares*batches/(batches-1)) / e.passes
	return e
}

// settle runs the laid-out courses until the estimate is good enough, or the options end the run.
func (s *Scheduler) settle(ctx context.Context, load Load, bounds *Result, opts Options) (estimate, error) {
	u := &s.unit
	least := max(Issues(u.length(), load), opts.leastIssues)
	most := max(mostIssues, mostTimesLeast*least)
	if opts.MaxIssues > 0 {
		most = min(most, opts.MaxIssues)
	}
	if opts.Quick {
		least, most = max(least/quickness, u.length()*int64(load.groupWaves())*3/2), 0
	}
	work := u.markWork(bounds.Busiest)
	u.startUnderWay(load)
	defer func() { u.exposed, u.matrixIdle = nil, nil }()
	s.readings = append(s.readings[:0], u.read(work))
	const watchedFrom = firstMarks / 4
	portBound, latencyBound := bounds.busy(), bounds.Lone/load.perSIMD()
	overloaded := bounds.Matrix == 0 && load.offers(overload, portBound, bounds.Lone)
	finish := func(e estimate) estimate {
		u.watchIdle(nil, nil)
		perPass := turn / estimateFrom(s.readings[watchedFrom:], portBound, latencyBound).passes
		u.scale(opts.Exposed, perPass)
		u.scale(opts.MatrixIdle, perPass)
		return e
	}
	for marks := firstMarks; ; marks += marks / 4 {
		for n := len(s.readings); n <= marks; n++ {
			if err := u.runUntil(ctx, least*int64(n)/firstMarks); err != nil {
				return estimate{}, err
			}
			if s.readings = append(s.readings, u.read(work)); n == watchedFrom {
				u.watchIdle(opts.Exposed, opts.MatrixIdle)
			} else if n == firstMarks/2 && overloaded && !opts.raw {
				if e := estimateFrom(s.readings[n/4:], portBound, latencyBound); e.cycles+e.error <= portBound*(1+settled) && e.cycles-e.error >= portBound*(1-settled) {
					return finish(e), nil
				}
			}
		}
		e := estimateFrom(s.readings[marks/4:], portBound, latencyBound)
		if e.passes < float64(load.Waves) && e.disagreement > agreement {
			e.error = max(e.error, e.disagreement*e.cycles)
		}
		if e.error <= settled*e.cycles || u.issued+u.issued/4 > most {
			return finish(e), nil
		}
	}
}

// runUntil is run, but for cancellation.
func (u *unit) runUntil(ctx context.Context, limit int64) error {
	for u.issued < limit {
		if err := ctx.Err(); err != nil {
			return err
		}
		u.run(min(limit, u.issued+cancelInterval))
	}
	return nil
}
