package analysis

// The side figures: the focus under other memory levels and numbers of waves, and
// the whole chip.

import (
	"math"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// noticeable is the least share of the cycles that a change must gain to count.
const noticeable = 0.03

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
	for waves := 1; waves <= r.machine.Unit.WavesPerSIMD; waves++ {
		load, s := r.loadOf(float64(waves)), focus.steady
		if load != r.load {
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

// launchRate gives the most waves that the chip starts in a cycle.
func (r *report) launchRate() float64 {
	chip := &r.machine.Chip
	if r.Stage == kernel.Pixel { // each shader engine has one rasteriser
		return float64(chip.ShaderEngines) / float64(chip.PixelLaunchCycles)
	}
	return float64(chip.ShaderEngines) / float64(chip.WaveLaunchCycles)
}

// runRate gives the waves that the chip's SIMDs finish in a cycle.
func (r *report) runRate() float64 {
	return float64(r.machine.Chip.ComputeUnits*r.machine.Unit.SIMDs) / r.regions[0].steady.cycles
}

// timeDispatch follows the busiest compute unit: full rounds at the steady rate,
// and then the groups that are left, which hide less of each other's latency.
func (r *report) timeDispatch() error {
	chip, whole := &r.machine.Chip, r.regions[0]
	r.WavesPerSecond = round(min(r.runRate(), r.launchRate()) * chip.ClockMHz * 1e6)
	if r.opts.Groups == [3]int{} || !whole.measure.launched() {
		return nil
	}
	d := &Dispatch{}
	groups := 1.0
	for i, n := range r.opts.Groups {
		d.Groups[i] = max(n, 1)
		groups *= float64(d.Groups[i])
	}
	simds, groupWaves := float64(r.machine.Unit.SIMDs), r.load.GroupWaves
	d.Waves = groups * float64(groupWaves)
	own := math.Ceil(groups / float64(chip.ComputeUnits))
	slots := float64(max(1, r.load.Waves/groupWaves))
	d.Rounds, d.TailGroups = math.Floor(own/slots), int(math.Mod(own, slots))

	latency := whole.measure.lone.total
	cycles := d.Rounds * max(latency, slots*float64(groupWaves)/simds*whole.steady.cycles)
	if d.TailGroups > 0 {
		always, load := unlimited, sched.Load{Waves: d.TailGroups * groupWaves, GroupWaves: groupWaves}
		s, err := whole.measure.throughput(load, &always, false)
		if err != nil {
			return err
		}
		// A wave that has no sharer on its SIMD still takes that SIMD's whole pass.
		busiestSIMD := math.Ceil(float64(load.Waves)/simds) * whole.measure.pressure.Ports()[model.VALU]
		tail := max(latency, busiestSIMD, float64(load.Waves)/simds*s.cycles)
		cycles += tail
		d.TailMicroseconds = round(tail / chip.ClockMHz)
	}
	d.Microseconds = round(max(cycles, d.Waves/r.launchRate()) / chip.ClockMHz)

	fromDRAM := (&variant{level: model.FromDRAM}).timing(r.unit).measure(whole.measure.pass)
	perWave := fromDRAM.pressure.Ports()[model.DRAM] / simds / float64(chip.ComputeUnits)
	d.DRAMMicroseconds = round(d.Waves * perWave / chip.ClockMHz)
	r.Dispatch = d
	return nil
}
