package analysis

// The focus under other memory levels and numbers of waves.

import (
	"context"
	"math"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/model"
)

// fullPort is how near to its busiest port's time a throughput must come for more waves to change nothing.
const fullPort = 1.005

func compareLevels(ctx context.Context, s *study) ([]Level, error) {
	focus, asked := s.focus, s.setup.opts.Memory
	if focus.out.Ports.VMEM == 0 {
		return nil, nil
	}
	levels := make([]Level, len(levelNames))
	// DRAM has the first claim on the budget, since the summary may show it.
	for _, level := range [...]model.Level{model.FromDRAM, model.FromL2, model.FromL1} {
		m, steady := focus.measure, focus.steady
		if level != asked {
			var err error
			m = s.fn.timed.AtLevel(level).Measure(m.Pass)
			if steady, err = m.Throughput(ctx, s.load, s.whatIf); err != nil {
				return nil, err
			}
		}
		levels[level] = Level{levelNames[level], words.Round(steady.Cycles), Method(steady.Method), words.Round(m.Lone.Total), steady.Bottleneck, 0}
	}
	// A farther level is never shown as faster than a nearer one.
	for level := int(asked) + 1; level < len(levels); level++ {
		levels[level].Throughput = max(levels[level].Throughput, levels[level-1].Throughput)
	}
	for level := int(asked) - 1; level >= 0; level-- {
		levels[level].Throughput = min(levels[level].Throughput, levels[level+1].Throughput)
	}
	return levels, nil
}

func drawCurve(ctx context.Context, s *study) (*Curve, error) {
	focus, curve := s.focus, &Curve{}
	best := math.Inf(1)
	_, busy := focus.measure.Work.Busiest()
	for waves := 1; waves <= s.setup.machine.Unit.WavesPerSIMD; waves++ {
		load, steady := s.loadOf(float64(waves)), focus.steady
		switch {
		case load == s.load:
		case best <= busy*fullPort && !s.setup.opts.Full:
			steady = timing.Steady{Cycles: busy, Method: timing.Saturated}
		default:
			var err error
			if steady, err = focus.measure.Throughput(ctx, load, s.whatIf); err != nil {
				return nil, err
			}
			if steady.Method == timing.Bounded && load.Waves < s.load.Waves {
				steady.Cycles = max(steady.Cycles, focus.steady.Cycles)
			}
		}
		best = min(best, steady.Cycles)
		curve.Points = append(curve.Points, Point{waves, words.Round(steady.Cycles), Method(steady.Method), 0})
	}
	for _, p := range curve.Points {
		if curve.Enough = p.Waves; p.Throughput <= best*(1+advice.Noticeable) {
			break
		}
	}
	return curve, nil
}
