package analysis

import (
	"math"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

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

	fromDRAM := (&variant{level: model.FromDRAM}).timing(r.unit).workOf(whole.measure.pass)
	perWave := fromDRAM.pressure.Ports()[model.DRAM] / simds / float64(chip.ComputeUnits)
	d.DRAMMicroseconds = round(d.Waves * perWave / chip.ClockMHz)
	r.Dispatch = d
	return nil
}
