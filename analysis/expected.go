package analysis

import (
	"cmp"
	"context"
	"math"

	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A timedKernel is the whole kernel's pass with its memory served from one level.
type timedKernel struct {
	measure *timing.Measure
	steady  timing.Steady
	other   bool // its costs are not those of the report's own level
}

// timeAt times the whole kernel at a level. Where its costs are those of the report's own level, so are its figures.
func timeAt(ctx context.Context, s *study, level model.Level) (t timedKernel, err error) {
	whole := s.whole()
	if t = (timedKernel{measure: whole.measure, steady: whole.steady}); level == s.setup.opts.Memory || whole.out.Ports.VMEM == 0 {
		return t, nil
	}
	group := s.group.AtLevel(level)
	if group.SameCosts(s.group, whole.measure.Pass) {
		return t, nil
	}
	budget := s.setup.whatIfBudget()
	if s.hasDispatch() {
		budget = timing.Unlimited()
	}
	t.measure, t.other = group.Measure(whole.measure.Pass), true
	t.steady, err = t.measure.Throughput(ctx, s.load, budget)
	return t, err
}

func expect(ctx context.Context, s *study) (*Expected, error) {
	best, err := timeAt(ctx, s, model.FromL1)
	if err != nil {
		return nil, err
	}
	mixed, err := timeAt(ctx, s, model.Auto)
	if err != nil {
		return nil, err
	}
	// Bounds lie below a schedule, and no miss makes a kernel faster.
	mixed.steady.Cycles = max(mixed.steady.Cycles, best.steady.Cycles)
	s.expected = mixed
	m, traffic := s.setup.machine, &mixed.measure.Work.Traffic
	spread, _ := m.Figure("chip.expected_spread")
	e := &Expected{
		Throughput: words.Round(mixed.steady.Cycles), Latency: words.Round(mixed.measure.Lone.Total),
		Bottleneck: mixed.steady.Bottleneck, Method: Method(mixed.steady.Method), BestThroughput: words.Round(best.steady.Cycles),
		Spread: m.Chip.ExpectedSpread, Checked: spread.Grade == machines.Measured,
		WaveL2Bytes: words.Round(traffic.L2Bytes), WaveDRAMBytes: words.Round(traffic.DRAMBytes), Roofline: placeOnRoofline(s, mixed),
	}
	if traffic.Lines > 0 {
		e.Served, e.UnknownShare = new(servedOf(traffic.Mean())), unknownShare(s)
	}
	if s.hasDispatch() {
		e.ExpectedDispatch, err = expectDispatch(ctx, s, mixed, best)
	}
	return e, err
}

// guessesTraffic reports whether a load is taken to miss only because its addresses are not known.
func (fn *function) guessesTraffic(index int) bool {
	return fn.traffic.of[index] == cache.Dependent && fn.kernel.Code[index].Op.Has(isa.Load)
}

func unknownShare(s *study) float64 {
	var unknown, all float64
	for _, class := range s.group {
		for _, a := range class.Function.Listing().Accesses {
			if a.Traffic == nil || a.OwnLevel {
				continue
			}
			bytes := float64(len(class.Waves)) * class.Function.Runs(a.Index) * a.Traffic.L2Bytes
			if all += bytes; s.fn.guessesTraffic(a.Index) {
				unknown += bytes
			}
		}
	}
	return math.Round(unknown/max(all, 1)*100) / 100
}

func servedOf(t model.Traffic) Served {
	share := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	return Served{share(t.L1()), share(t.L2), share(t.LastLevel), share(t.DRAM)}
}

func expectDispatch(ctx context.Context, s *study, mixed, best timedKernel) (*ExpectedDispatch, error) {
	m, clock := s.setup.machine, s.setup.machine.SustainedMHz()
	runs := [...]unitRun{s.ownRun, s.ownRun}
	for i, t := range [...]timedKernel{mixed, best} {
		if t.other {
			var err error
			if runs[i], err = followBusiestUnit(ctx, s, t); err != nil {
				return nil, err
			}
		}
	}
	run, bestRun := runs[0], runs[1]
	// The first waves wait for their code, and then for their arguments.
	cold := float64(m.Latency.DRAM)
	if s.whole().out.Ports.SMEM > 0 {
		cold += float64(max(m.Latency.DRAM-m.Latency.ScalarHit, 0))
	}
	fixed, cycles := m.Chip.LaunchMicroseconds+cold/clock, max(run.cycles, bestRun.cycles)
	// Matrix work draws more power than the board may, and its clock falls to match.
	// That costs nothing while the time is DRAM's, which keeps its own clock.
	simds, pressure := float64(m.Chip.ComputeUnits*m.Unit.SIMDs), &mixed.measure.Work.Pressure
	slowing := (1/cmp.Or(m.Chip.MatrixClock, 1) - 1) * pressure.Busy(model.Matrix) * run.waves / simds
	slack := max(pressure.Busy(model.DRAM)*run.waves/simds-bestRun.cycles, 0)
	bestTime := (bestRun.cycles + slowing) / clock
	if slowing > slack {
		clock *= cycles / (cycles + slowing - slack)
	}
	d := &ExpectedDispatch{
		Microseconds: words.Round(fixed + cycles/clock), BestMicroseconds: words.Round(fixed + min(bestTime, cycles/clock)),
		DRAMBytes:          math.Round(run.waves * mixed.measure.Work.Traffic.DRAMBytes),
		LaunchMicroseconds: m.Chip.LaunchMicroseconds, ColdMicroseconds: words.Round(fixed - m.Chip.LaunchMicroseconds),
		TailMicroseconds: words.Round(run.tail / clock), ClockMHz: words.Round(clock), Limit: run.limit,
	}
	if fixed > cycles/clock {
		d.Limit = launchLimit
	}
	return d, nil
}

func placeOnRoofline(s *study, t timedKernel) *Roofline {
	m, pressure := s.setup.machine, &t.measure.Work.Pressure
	units := float64(m.Chip.ComputeUnits) * m.SustainedMHz() / 1000
	simds := units * float64(m.Unit.SIMDs)
	r := &Roofline{
		Unit: "lane operations", Operations: s.whole().out.Operations, PeakRate: simds * isa.Lanes / float64(m.Cycles.VALU),
		L2Rate: words.Round(units * m.L2BytesPerCycle()), DRAMRate: m.Chip.DRAMGBPerSecond,
	}
	if flops := pressure.MatrixFlops(); flops > 0 {
		r.Unit, r.Operations, r.PeakRate = "matrix flops", words.Round(flops), simds*flops/pressure.Busy(model.Matrix)
	}
	if r.Operations == 0 || t.steady.Cycles == 0 {
		return nil
	}
	r.Rate, r.PeakRate = words.Round(simds*r.Operations/t.steady.Cycles), words.Round(r.PeakRate)
	return r
}

var basisNames = [...]string{
	cache.Evaluated: EvaluatedAddresses, cache.FirstTrips: "first-trips", cache.Pitched: "assumed-pitch", cache.Indexed: "random-index",
	cache.Dependent: "dependence", cache.Neighbours: "neighbouring-texels", cache.Recorded: string(FromRun),
}

// trafficOf describes a vector access's traffic; nil if it never runs.
func trafficOf(s *study, a *timing.Access) *AccessTraffic {
	if a.Traffic == nil {
		return nil
	}
	t := s.setup.timer.Model().Traffic(&s.fn.kernel.Code[a.Index].Inst, a.At(model.Auto))
	out := &AccessTraffic{servedOf(t), words.Round(t.L2Bytes), words.Round(t.DRAMBytes()), basisNames[s.fn.traffic.of[a.Index]]}
	if a.OwnLevel {
		out.From = string(FromUser)
	}
	return out
}
