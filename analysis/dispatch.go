package analysis

import (
	"context"
	"math"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// launchRate gives the most waves that the chip starts in a cycle.
func launchRate(s *study) float64 {
	chip := &s.setup.machine.Chip
	if s.fn.kernel.Stage == kernel.Pixel { // each shader engine has one rasteriser
		return float64(chip.ShaderEngines) / float64(chip.PixelLaunchCycles)
	}
	return s.setup.machine.LaunchRate(s.load.GroupWaves)
}

// runRate gives the waves that the chip's SIMDs finish in a cycle.
func runRate(s *study) float64 {
	m := s.setup.machine
	return float64(m.Chip.ComputeUnits*m.Unit.SIMDs) / s.whole().steady.Cycles
}

func wavesPerSecond(s *study) float64 {
	return words.Round(min(runRate(s), launchRate(s)) * s.setup.machine.Chip.ClockMHz * 1e6)
}

// timeDispatch follows the busiest compute unit: full rounds at the steady rate,
// and then the groups that are left, which hide less of each other's latency.
func timeDispatch(ctx context.Context, s *study) (*Dispatch, error) {
	chip, whole := &s.setup.machine.Chip, s.whole()
	if s.setup.opts.Groups == [3]int{} || !whole.measure.Launched() {
		return nil, nil
	}
	d := &Dispatch{}
	groups := 1.0
	for i, n := range s.setup.opts.Groups {
		d.Groups[i] = max(n, 1)
		groups *= float64(d.Groups[i])
	}
	simds, groupWaves := float64(s.setup.machine.Unit.SIMDs), s.load.GroupWaves
	d.Waves = groups * float64(groupWaves)
	own := math.Ceil(groups / float64(chip.ComputeUnits))
	slots := float64(max(1, s.load.Waves/groupWaves))
	d.Rounds, d.TailGroups = math.Floor(own/slots), int(math.Mod(own, slots))

	latency := whole.measure.Lone.Total
	cycles := d.Rounds * max(latency, slots*float64(groupWaves)/simds*whole.steady.Cycles)
	if d.TailGroups > 0 {
		load := sched.Load{Waves: d.TailGroups * groupWaves, GroupWaves: groupWaves}
		steady, err := whole.measure.Throughput(ctx, load, timing.Unlimited())
		if err != nil {
			return nil, err
		}
		// A wave that has no sharer on its SIMD still takes that SIMD's whole pass.
		busiestSIMD := math.Ceil(float64(load.Waves)/simds) * whole.measure.Work.Pressure.Busy(model.VALU)
		tail := max(latency, busiestSIMD, float64(load.Waves)/simds*steady.Cycles)
		cycles += tail
		d.TailMicroseconds = words.Round(tail / chip.ClockMHz)
	}
	d.Microseconds = words.Round(max(cycles, d.Waves/launchRate(s)) / chip.ClockMHz)

	fromDRAM := s.group.AtLevel(model.FromDRAM).WorkOf(whole.measure.Pass)
	perWave := fromDRAM.Pressure.Busy(model.DRAM) / simds / float64(chip.ComputeUnits)
	d.DRAMMicroseconds = words.Round(d.Waves * perWave / chip.ClockMHz)
	return d, nil
}
