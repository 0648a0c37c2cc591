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

// mostCarried is how many carried registers a loop lists.
const mostCarried = 64

// measureRegions times every region: the kernel first, and then the others by their
// share of it, so that the budget goes where the time does.
func measureRegions(ctx context.Context, s *study) ([]*Region, error) {
	if err := measureRegion(ctx, s, s.whole(), timing.Unlimited()); err != nil {
		return nil, err
	}
	shareOut(s.fn, s.regions)
	shared := s.setup.budget(regionBudget + regionBudgetEach*len(s.fn.kernel.Code))
	others := slices.Clone(s.regions[1:])
	slices.SortStableFunc(others, func(a, b *region) int { return cmp.Compare(b.out.Share, a.out.Share) })
	for _, reg := range others {
		budget := shared
		if reg == s.focus {
			budget = timing.Unlimited()
		}
		if err := measureRegion(ctx, s, reg, budget); err != nil {
			return nil, err
		}
	}
	writeFormulas(s.fn, s.regions)
	listCarried(s)
	regions := make([]*Region, len(s.regions))
	for i, reg := range s.regions {
		regions[i] = reg.out
	}
	return regions, nil
}

func (r *region) passIn(f *timing.Function) (*timing.Pass, error) {
	switch r.out.Kind {
	case KernelRegion:
		return f.Whole(), nil
	case LoopRegion:
		return f.Trip(r.loop), nil
	}
	return f.Range(r.out.First, r.out.End)
}

func measureRegion(ctx context.Context, s *study, reg *region, budget *timing.Budget) error {
	pass, err := reg.passIn(s.fn.timed)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	m := s.fn.timed.Measure(pass)
	kept := reg == s.whole() || reg == s.focus
	withRows := kept || s.setup.opts.Detail&WithRows != 0
	throughput := m.Throughput
	if withRows {
		throughput = m.ExposedThroughput
	}
	if reg.steady, err = throughput(ctx, s.load, budget); err != nil {
		return err
	}
	reg.out.Waves = float64(s.load.Waves) / float64(s.setup.machine.Unit.SIMDs)
	describeTime(reg.out, m, &reg.steady)
	describeWork(reg.out, &m.Work)
	if withRows {
		reg.out.Rows, reg.steady.Exposed = listRows(s, m, &reg.steady), nil
	}
	if reg.loop != kernel.None {
		describeLoop(s.fn, reg, m)
	}
	reg.terms = formulaTerms(s.fn, pass, s.setup.calleeTerms)
	if kept {
		reg.measure = m
	}
	return nil
}

func describeTime(out *Region, m *timing.Measure, steady *timing.Steady) {
	out.Instructions = m.Pass.Instructions()
	out.Throughput, out.Method, out.Bottleneck = words.Round(steady.Cycles), Method(steady.Method), steady.Bottleneck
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
	sortShares(out.Bounds)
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

func describeLoop(fn *function, reg *region, m *timing.Measure) {
	k, l := fn.kernel, reg.loop
	loop, facts, from := &k.Loops[l], &fn.evidence.facts.Loops[l], fn.loops[l].from
	reg.out.Loop = &Loop{
		Trips: fn.trips(l), TripsFrom: from, HeaderRuns: words.Round(fn.timed.Plan().Runs(l)),
		AtMost: facts.AtMost && from == Inferred, Depth: loop.Depth,
		Waterfall: facts.Waterfall, Divergent: facts.Divergent, Irreducible: loop.Irreducible,
	}
	if fn.timed.Listing().Loops[l].Runs == 0 && reg.out.Passes == 0 {
		reg.out.Trips, reg.out.HeaderRuns = 0, 0
	}
	for _, stall := range m.Lone.Stalls {
		if stall.Reason.IsWait() && k.Blocks[k.BlockAt(int(stall.Index))].Loop == l {
			reg.waitStalls = append(reg.waitStalls, stall)
		}
	}
}

// shareOut sets each region's passes and share of the kernel's latency. The first
// region is the kernel, and has its rows.
func shareOut(fn *function, regions []*region) {
	k, whole := fn.kernel, regions[0].out
	whole.Passes, whole.Share = 1, 1
	if len(regions) == 1 {
		return
	}
	// Sums are taken for each region anew, as differences of running sums would lose small regions after huge ones.
	time := func(first, end int) (sum float64) {
		for i := first; i < end; i++ {
			row := &whole.Rows[i]
			sum += row.Executions*float64(row.Issue) + row.Stall
		}
		return sum
	}
	loopTime := make([]float64, len(k.Loops))
	for _, b := range k.Blocks {
		if b.Loop != kernel.None {
			loopTime[b.Loop] += time(b.First, b.End)
		}
	}
	for l := len(k.Loops) - 1; l >= 0; l-- {
		if parent := k.Loops[l].Parent; parent != kernel.None {
			loopTime[parent] += loopTime[l]
		}
	}
	loops := fn.timed.Whole().InnerLoops()
	for _, reg := range regions[1:] {
		var spent, passes float64
		if reg.loop != kernel.None {
			spent, passes = loopTime[reg.loop], loops[reg.loop].Entries*fn.trips(reg.loop)
		} else {
			spent, passes = time(reg.out.First, reg.out.End), entriesOf(fn, reg.out)
		}
		reg.out.Passes, reg.out.Share = words.Round(passes), words.Round(min(1, spent/whole.Latency))
	}
}

// entriesOf gives how often the kernel's pass comes to a mark's start from outside it.
func entriesOf(fn *function, mark *Region) float64 {
	k, pass := fn.kernel, fn.timed.Whole()
	block := &k.Blocks[k.BlockAt(mark.First)]
	entries, _ := pass.Runs(mark.First)
	if block.First < mark.First {
		return entries
	}
	for _, pred := range block.Preds {
		if last := k.Blocks[pred].End - 1; last >= mark.First && last < mark.End {
			_, taken := pass.Runs(last)
			entries -= taken
		}
	}
	return max(entries, 0)
}

func listCarried(s *study) {
	k := s.fn.kernel
	if s.code == nil || len(k.Loops) == 0 {
		return
	}
	carried := s.code.code.Carried()
	for _, reg := range s.regions {
		if reg.loop == kernel.None {
			continue
		}
		for _, c := range carried[reg.loop][:min(len(carried[reg.loop]), mostCarried)] {
			reg.out.Carried = append(reg.out.Carried, Dependency{c.Producer, c.Consumer, s.regName(c.Reg), true})
		}
	}
}
