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

func (s *study) hasDispatch() bool {
	return s.setup.opts.Groups != [3]int{} && s.whole().measure.Launched()
}

// launchLimit stands among the bottlenecks for the start of a dispatch and of its waves.
const launchLimit = "launch"

// A unitRun is a dispatch as its busiest compute unit runs it.
type unitRun struct {
	waves        float64 // of the whole dispatch
	rounds       float64
	tailGroups   int
	cycles, tail float64
	limit        string // the bottleneck of most of its time
}

// followBusiestUnit counts full rounds at the steady rate, and then the groups that are
// left, which hide less of each other's latency.
func followBusiestUnit(ctx context.Context, s *study, t timedKernel) (unitRun, error) {
	groups, simds, groupWaves := countGroups(s.setup.opts.Groups), float64(s.setup.machine.Unit.SIMDs), s.load.GroupWaves
	own := math.Ceil(groups / float64(s.setup.machine.Chip.ComputeUnits))
	slots := float64(max(1, s.load.Waves/groupWaves))
	r := unitRun{waves: groups * float64(groupWaves), rounds: math.Floor(own / slots), tailGroups: int(math.Mod(own, slots)), limit: t.steady.Bottleneck}

	latency := t.measure.Lone.Total
	r.cycles = r.rounds * max(latency, slots*float64(groupWaves)/simds*t.steady.Cycles)
	if r.tailGroups > 0 {
		load := sched.Load{Waves: r.tailGroups * groupWaves, GroupWaves: groupWaves}
		steady, err := t.measure.Throughput(ctx, load, timing.Unlimited())
		if err != nil {
			return r, err
		}
		// A wave that has no sharer on its SIMD still takes that SIMD's whole pass.
		pressure := &t.measure.Work.Pressure
		busiestSIMD := math.Ceil(float64(load.Waves)/simds) * max(pressure.Busy(model.VALU), pressure.Busy(model.Matrix))
		if r.tail = max(latency, busiestSIMD, float64(load.Waves)/simds*steady.Cycles); r.tail > r.cycles {
			r.limit = steady.Bottleneck
		}
		r.cycles += r.tail
	}
	if starting := r.waves / launchRate(s); starting > r.cycles {
		r.cycles, r.limit = starting, launchLimit
	}
	return r, nil
}

func timeDispatch(ctx context.Context, s *study) (*Dispatch, error) {
	if !s.hasDispatch() {
		return nil, nil
	}
	chip, whole := &s.setup.machine.Chip, s.whole()
	run, err := followBusiestUnit(ctx, s, timedKernel{measure: whole.measure, steady: whole.steady})
	if err != nil {
		return nil, err
	}
	s.ownRun = run
	d := &Dispatch{
		Waves: run.waves, Microseconds: words.Round(run.cycles / chip.ClockMHz),
		Rounds: run.rounds, TailGroups: run.tailGroups, TailMicroseconds: words.Round(run.tail / chip.ClockMHz),
	}
	for i, n := range s.setup.opts.Groups {
		d.Groups[i] = max(n, 1)
	}
	fromDRAM := s.group.AtLevel(model.FromDRAM).WorkOf(whole.measure.Pass)
	perWave := fromDRAM.Pressure.Busy(model.DRAM) / float64(s.setup.machine.Unit.SIMDs*chip.ComputeUnits)
	d.DRAMMicroseconds = words.Round(d.Waves * perWave / chip.ClockMHz)
	return d, nil
}
