package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

const (
	// mostCarried is how many carried registers a loop lists.
	mostCarried = 64
	// Loops past the first settledRegions, by their share, get a quick run.
	settledRegions = 8
)

// measureRegions times every region: the kernel first, and then the others by their
// share of it, so that the budget goes where the time does.
func measureRegions(ctx context.Context, s *study) ([]*Region, error) {
	if err := measureRegion(ctx, s, s.whole(), s.setup.focusBudget()); err != nil {
		return nil, err
	}
	shareOut(s)
	regions := make([]*Region, len(s.regions))
	for i, reg := range s.regions {
		regions[i] = reg.out
	}
	if s.setup.opts.Short && s.focus == s.whole() {
		hot := hotLoop(regions)
		for _, reg := range s.regions {
			reg.shown = reg.out == hot || reg.out.Kind == MarkedRegion
		}
	}
	shared := s.setup.budget(regionBudget + regionBudgetEach*len(s.fn.kernel.Code))
	others := slices.Clone(s.regions[1:])
	slices.SortStableFunc(others, func(a, b *region) int { return cmp.Compare(b.out.Share, a.out.Share) })
	for i, reg := range others {
		budget := shared
		budget.PerRun, budget.Quick = budget.Left/int64(len(others)-i), i >= settledRegions && !s.setup.opts.Full && reg.out.Kind == LoopRegion
		if reg == s.focus {
			budget = s.setup.focusBudget()
		}
		if err := measureRegion(ctx, s, reg, budget); err != nil {
			return nil, err
		}
	}
	if !s.isSummary() {
		writeFormulas(s.regions)
		listCarried(s)
	}
	return regions, nil
}

func (r *region) passOf(g timing.Group) (*timing.Pass, error) {
	switch r.out.Kind {
	case KernelRegion:
		return g.Whole(), nil
	case LoopRegion:
		return g.Trip(r.loop), nil
	}
	return g.Range(r.out.First, r.out.End)
}

func measureRegion(ctx context.Context, s *study, reg *region, budget *timing.Budget) error {
	pass, err := reg.passOf(s.group)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	m := s.group.Measure(pass)
	kept := reg == s.whole() || reg == s.focus
	withRows := (kept || reg.shown) && !s.isSummary() || s.setup.opts.Detail&WithRows != 0
	throughput := m.Throughput
	if withRows || m.Work.Pressure.Busy(model.Matrix) > 0 && !budget.Quick {
		throughput = m.ExposedThroughput
	}
	if reg.steady, err = throughput(ctx, s.load, budget); err != nil {
		return err
	}
	reg.out.Waves = float64(s.load.Waves) / float64(s.setup.machine.Unit.SIMDs)
	describeTime(reg.out, m, &reg.steady)
	describeWork(reg.out, &m.Work)
	if withRows {
		reg.out.Rows = listRows(s, m, &reg.steady)
		reg.out.Opcodes = sumOpcodes(s, m.Pass, reg.out.Rows)
		if err := addLoadedTimes(s, m, reg.out.Rows); err != nil {
			return err
		}
	}
	reg.out.Matrix = describeMatrix(s, m, &reg.steady)
	reg.steady.Exposed, reg.steady.MatrixIdle = nil, nil
	ways := m.Ways()
	describeWays(s, reg.out, ways)
	slowest := s.classes[ways[0].Class]
	if reg.loop != kernel.None {
		describeLoop(s, reg, m)
		slowest.tripLatency[reg.loop] = words.Round(ways[0].Own.Total)
	}
	reg.terms = formulaTerms(slowest, ways[0].Pass, s.setup.calleeTerms)
	if kept {
		reg.measure = m
	}
	return nil
}

func describeTime(out *Region, m *timing.Measure, steady *timing.Steady) {
	out.Instructions = m.Pass.Instructions()
	out.Throughput, out.Method, out.Bottleneck = words.Round(steady.Cycles), Method(steady.Method), steady.Bottleneck
	out.Error = words.Round(steady.Error)
	out.Latency, out.WaitStall = words.Round(m.Lone.Total), words.Round(m.Lone.WaitStall())
	out.Shortest = words.Round(m.ShortestLatency())
	out.Time = appendShares(append(make([]Share, 0, 4), Share{"issue", words.Round(m.Lone.Issue)}), &m.Lone.Reasons)

	out.Ports = portsOf(&m.Work.Pressure)
	out.Bounds = make([]Share, 0, 4)
	for port := range out.Ports.All() {
		if port.Cycles > 0 {
			out.Bounds = append(out.Bounds, port)
		}
	}
	out.Bounds = append(out.Bounds, Share{"latency", words.Round(steady.LatencyBound)})
	out.InFlight = steady.InFlight
	sortShares(out.Bounds)
}

func describeWays(s *study, out *Region, ways []timing.Way) {
	for _, way := range ways {
		out.AtLeast = out.AtLeast || s.untimed[way.Class].madeBy(s.classes[way.Class], func(index int) float64 {
			runs, _ := way.Pass.Runs(index)
			return runs
		})
		if len(ways) > 1 {
			out.WaveClasses = append(out.WaveClasses, WaveClass{way.Waves, words.Round(way.Work.Executed), words.Round(way.Own.Total)})
		}
	}
}

func describeWork(out *Region, work *timing.Work) {
	out.Classes = make([]Class, 0, 4)
	for class, w := range work.Classes {
		if w.Executions > 0 {
			out.Classes = append(out.Classes, Class{isa.Class(class).String(), w.Port.String(), words.Round(w.Executions), words.Round(w.Cycles)})
		}
		if w.Port == model.VALU {
			out.Operations += w.Executions * isa.Lanes
		}
	}
	slices.SortStableFunc(out.Classes, func(a, b Class) int { return cmp.Compare(b.Cycles, a.Cycles) })
	out.Executed, out.MemoryBytes, out.Operations = words.Round(work.Executed), words.Round(work.Bytes), words.Round(out.Operations)
	out.LoadedBytes, out.StoredBytes = words.Round(work.Loaded), words.Round(work.Stored)
}

// appendShares appends the reasons that took time, largest first.
func appendShares(shares []Share, time *timing.Breakdown) []Share {
	before := len(shares)
	for reason, cycles := range time {
		if cycles > 0 {
			shares = append(shares, Share{timing.Reason(reason).String(), words.Round(cycles)})
		}
	}
	sortShares(shares[before:])
	return shares
}

func sortShares(shares []Share) {
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Cycles, a.Cycles) })
}

// describeLoop gives a loop's trips as the mean over its entries, and as firm as the least firm of them.
func describeLoop(s *study, reg *region, m *timing.Measure) {
	k, l := s.fn.kernel, reg.loop
	out := &Loop{Depth: k.Loops[l].Depth, Irreducible: k.Loops[l].Irreducible}
	reg.out.Loop = out
	for fn, share := range s.sharesBy(func(fn *function) float64 { return fn.timed.Entries(l) }) {
		facts, from := &fn.evidence.facts.Loops[l], fn.loops[l].from
		if fn.timed.Listing().Loops[l].Runs > 0 || reg.out.Passes > 0 {
			out.Trips, out.HeaderRuns = out.Trips+share*fn.trips(l), out.HeaderRuns+share*fn.timed.Plan().Runs(l)
		}
		out.TripsFrom, out.AtMost = lessFirm(out.TripsFrom, from), out.AtMost || facts.AtMost && from == Inferred
		out.Waterfall, out.Divergent = out.Waterfall || facts.Waterfall, out.Divergent || facts.Divergent
	}
	out.Trips, out.HeaderRuns = words.Round(out.Trips), words.Round(out.HeaderRuns)
	for _, stall := range m.Lone.Stalls {
		if stall.Reason.IsWait() && k.Blocks[k.BlockAt(int(stall.Index))].Loop == l {
			reg.waitStalls = append(reg.waitStalls, stall)
		}
	}
}

func listCarried(s *study) {
	k := s.fn.kernel
	if s.flow == nil || len(k.Loops) == 0 {
		return
	}
	carried := s.flow.code.Carried()
	for _, reg := range s.regions {
		if reg.loop == kernel.None {
			continue
		}
		for _, c := range carried[reg.loop][:min(len(carried[reg.loop]), mostCarried)] {
			reg.out.Carried = append(reg.out.Carried, Dependency{c.Producer, c.Consumer, s.regName(c.Reg), true})
		}
	}
}
