package analysis

// The side figures: the focus under other memory levels and numbers of waves.

import (
	"math"

	"github.com/gcnca/gcnca/model"
)

// noticeable is the least share of the cycles that a change must gain to count.
const noticeable = 0.03

// fullPort is how near to its busiest port's time a throughput must come for more waves to change nothing.
const fullPort = 1.005

// under measures the focus with a change.
func (r *report) under(v *variant) *measure {
	return v.timing(r.unit).measure(r.focus().measure.pass)
}

func (r *report) compareLevels() error {
	focus := r.focus()
	if focus.Ports.VMEM == 0 {
		return nil
	}
	r.Levels = make([]Level, len(levelNames))
	// DRAM goes first, since the summary may show it.
	for level := model.FromDRAM; ; level-- {
		m, s := focus.measure, focus.steady
		if level != r.base.level {
			var err error
			m = r.under(&variant{level: level})
			if s, err = m.throughput(r.load, &r.side, false); err != nil {
				return err
			}
		}
		r.Levels[level] = Level{levelNames[level], round(s.cycles), s.method, round(m.lone.total), s.bottleneck}
		if level == model.FromL1 {
			break
		}
	}
	// Waves can fall into a luckier step by chance, but a farther level is no faster for it.
	for level := int(r.base.level) + 1; level < len(r.Levels); level++ {
		r.Levels[level].Throughput = max(r.Levels[level].Throughput, r.Levels[level-1].Throughput)
	}
	for level := int(r.base.level) - 1; level >= 0; level-- {
		r.Levels[level].Throughput = min(r.Levels[level].Throughput, r.Levels[level+1].Throughput)
	}
	return nil
}

func (r *report) drawCurve() error {
	focus := r.focus()
	r.Curve = &Curve{}
	best := math.Inf(1)
	_, busy := focus.measure.busiest()
	for waves := 1; waves <= r.machine.Unit.WavesPerSIMD; waves++ {
		load, s := r.loadOf(float64(waves)), focus.steady
		switch {
		case load == r.load:
		case best <= busy*fullPort && !r.opts.Full:
			s = steady{cycles: busy, method: Saturated}
		default:
			var err error
			if s, err = focus.measure.throughput(load, &r.side, false); err != nil {
				return err
			}
			if s.method == Bounded && load.Waves < r.load.Waves {
				s.cycles = max(s.cycles, focus.steady.cycles)
			}
		}
		best = min(best, s.cycles)
		r.Curve.Points = append(r.Curve.Points, Point{waves, round(s.cycles), s.method})
	}
	for _, p := range r.Curve.Points {
		if r.Curve.Enough = p.Waves; p.Throughput <= best*(1+noticeable) {
			break
		}
	}
	return nil
}
