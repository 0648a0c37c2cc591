package analysis

// The focus under other memory levels and numbers of waves.

import (
	"context"
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

func compareLevels(ctx context.Context, s *study) ([]Level, error) {
	focus := s.focus
	if focus.out.Ports.VMEM == 0 {
		return nil, nil
	}
	levels := make([]Level, model.Auto)
	for _, level := range [...]model.Level{model.FromL1, model.FromL2, model.FromDRAM} {
		m, steady := focus.measure, focus.steady
		if level != s.setup.opts.Memory {
			var err error
			m = s.group.AtLevel(level).Measure(m.Pass)
			// A level's figure is the same whichever level the report is for.
			budget := s.setup.whatIfBudget()
			budget.Left, budget.Uncut = budget.Left/2, true
			if steady, err = m.Throughput(ctx, s.load, budget); err != nil {
				return nil, err
			}
		}
		levels[level] = Level{
			Name: levelNames[level], Throughput: words.Round(steady.Cycles), Method: Method(steady.Method), Error: words.Round(steady.Error),
			Latency: words.Round(m.Lone.Total), Bottleneck: steady.Bottleneck,
		}
	}
	return levels, nil
}

// A waveCurve holds the focus's throughput for each number of waves on a SIMD, from one.
// A point is its bounds until it is scheduled.
type waveCurve struct {
	measure *timing.Measure
	loads   []sched.Load
	points  []timing.Steady
	budget  *timing.Budget
}

func drawCurve(ctx context.Context, s *study) (*Curve, error) {
	c := &waveCurve{measure: s.focus.measure, budget: s.setup.whatIfBudget()}
	for waves := 1; waves <= s.setup.machine.Unit.WavesPerSIMD; waves++ {
		load, steady := sched.LoadOf(float64(waves), s.load.GroupWaves), s.focus.steady
		if load != s.load {
			steady = c.measure.Bounds(load)
		}
		c.loads, c.points = append(c.loads, load), append(c.points, steady)
	}
	if err := c.scheduleAll(ctx); err != nil {
		return nil, err
	}
	out := &Curve{}
	for i, p := range c.points {
		out.Points = append(out.Points, Point{i + 1, words.Round(p.Cycles), Method(p.Method), words.Round(p.Error)})
	}
	out.Enough, out.Estimated = c.enough()
	return out, nil
}

// scheduleAll schedules as many points as the budget covers. Those that say how many
// waves are enough come first: the most waves, and then a search by halves.
func (c *waveCurve) scheduleAll(ctx context.Context) error {
	last := len(c.points) - 1
	if err := c.schedule(ctx, last); err != nil {
		return err
	}
	good := c.points[last].Cycles * (1 + advice.Noticeable)
	for low, high := slices.IndexFunc(c.points, func(p timing.Steady) bool { return p.Cycles <= good }), last; low < high; {
		middle := (low + high) / 2
		if err := c.schedule(ctx, middle); err != nil {
			return err
		}
		if c.points[middle].Cycles <= good {
			high = middle
		} else {
			low = middle + 1
		}
	}
	for i := range c.points {
		if err := c.schedule(ctx, i); err != nil {
			return err
		}
	}
	c.interpolate()
	return nil
}

// interpolate puts each point that has only its bounds as far above them as its scheduled neighbours lie above theirs.
func (c *waveCurve) interpolate() {
	known := func(p timing.Steady) bool { return p.Method != timing.Bounded }
	above := func(i int) float64 { return c.points[i].Cycles / c.measure.Bounds(c.loads[i]).Cycles }
	left, leftAbove := -1, 1.0 // with no other wave, nothing is in the way
	for i := range c.points {
		if known(c.points[i]) {
			left, leftAbove = i, above(i)
		} else if right := slices.IndexFunc(c.points[i:], known); right > 0 {
			c.points[i].Cycles *= leftAbove + (above(i+right)-leftAbove)*float64(i-left)/float64(i+right-left)
		}
	}
}

func (c *waveCurve) schedule(ctx context.Context, i int) (err error) {
	if c.points[i].Method == timing.Bounded {
		c.points[i], err = c.measure.Throughput(ctx, c.loads[i], c.budget)
	}
	return err
}

// enough gives the fewest waves that come near the best throughput, and whether a figure
// from the bounds or within its error decides that.
func (c *waveCurve) enough() (waves int, estimated bool) {
	best := c.points[len(c.points)-1]
	for _, p := range c.points {
		if p.Cycles < best.Cycles {
			best = p
		}
	}
	good := best.Cycles * (1 + advice.Noticeable)
	at := slices.IndexFunc(c.points, func(p timing.Steady) bool { return p.Cycles <= good })
	doubtful := func(p timing.Steady) bool { return math.Abs(p.Cycles-good) < math.Hypot(p.Error, best.Error) }
	// Fewer waves might do if they were not run, and their bounds allow it.
	untried := at > 0 && c.points[at-1].Method == timing.Bounded && c.measure.Bounds(c.loads[at-1]).Cycles <= good
	return at + 1, untried || best.Method == timing.Bounded || c.points[at].Method == timing.Bounded || slices.ContainsFunc(c.points[:at+1], doubtful)
}
