package analysis

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// mostCarried is how many carried registers a loop lists.
const mostCarried = 64

// measureRegions times every region: the kernel first, and then the others by their
// share of it, so that the allowance goes where the time does.
func (r *report) measureRegions() error {
	always := unlimited
	if err := r.measureRegion(r.regions[0], &always); err != nil {
		return err
	}
	r.shareOut()
	budget := allowance(regionAllowance + regionAllowanceEach*len(r.kernel.Code))
	if r.opts.Full {
		budget = unlimited
	}
	others := slices.Clone(r.regions[1:])
	slices.SortStableFunc(others, func(a, b *region) int { return cmp.Compare(b.Share, a.Share) })
	for _, reg := range others {
		spend := &budget
		if reg == r.focus() {
			spend = &always
		}
		if err := r.measureRegion(reg, spend); err != nil {
			return err
		}
	}
	r.writeFormulas()
	r.listCarried()
	return nil
}

func (r *report) passOf(reg *region) (*pass, error) {
	switch reg.Kind {
	case KernelRegion:
		return r.wholePass(), nil
	case LoopRegion:
		return newPass(LoopRegion, r.whole, reg.loop), nil
	}
	c, err := r.courseOf(reg.First, reg.End)
	if err != nil {
		return nil, err
	}
	return newPass(MarkedRegion, c, kernel.None), nil
}

func (r *report) measureRegion(reg *region, budget *allowance) error {
	p, err := r.passOf(reg)
	if err = cmp.Or(err, r.ctx.Err()); err != nil {
		return err
	}
	m := r.timing.measure(p)
	kept := reg == r.regions[0] || reg == r.focus()
	withRows := kept || r.opts.Detail&WithRows != 0
	if reg.steady, err = m.throughput(r.load, budget, withRows); err != nil {
		return err
	}
	r.describeRegion(reg, m)
	if withRows {
		r.fillRows(reg, m)
	}
	if reg.Kind == LoopRegion {
		r.describeLoop(reg, m)
	}
	reg.Shortest = round(m.shortestLatency())
	reg.terms = m.formulaTerms()
	if kept {
		reg.measure = m
	}
	return nil
}

func (r *report) describeRegion(reg *region, m *measure) {
	for s := range m.stretches() {
		reg.Instructions += s.end - s.first
	}
	reg.Executed = round(m.executed)
	reg.Waves = float64(r.load.Waves) / float64(r.machine.Unit.SIMDs)
	reg.Throughput, reg.Method, reg.Bottleneck = round(reg.steady.cycles), reg.steady.method, reg.steady.bottleneck
	reg.Latency, reg.WaitStall = round(m.lone.total), round(m.lone.waitStall())
	reg.Time = append(make([]Share, 0, 4), Share{"issue", round(m.lone.issue)})
	reg.Time = m.lone.reasons.appendShares(reg.Time)

	reg.Ports = portsOf(m.pressure.Ports())
	reg.Bounds = make([]Share, 0, 4)
	for _, port := range reg.Ports.Shares() {
		if port.Cycles > 0 {
			reg.Bounds = append(reg.Bounds, port)
		}
	}
	reg.Bounds = append(reg.Bounds, Share{"latency", round(reg.steady.latencyBound)})
	sortShares(reg.Bounds)

	reg.Classes = make([]Class, 0, 4)
	for class, work := range m.classes {
		if work.executions > 0 {
			reg.Classes = append(reg.Classes, Class{isa.Class(class).String(), work.port.String(), round(work.executions), round(work.cycles)})
		}
		if work.port == model.VALU {
			reg.Operations += work.executions * isa.Lanes
		}
	}
	slices.SortStableFunc(reg.Classes, func(a, b Class) int { return cmp.Compare(b.Cycles, a.Cycles) })
	reg.MemoryBytes, reg.Operations = round(m.bytes), round(reg.Operations)
}

func portsOf(busy [model.NumPorts]float64) Ports {
	return Ports{
		VALU: round(busy[model.VALU]), SALU: round(busy[model.SALU]), SMEM: round(busy[model.SMEM]),
		VMEM: round(busy[model.VMEM]), LDS: round(busy[model.LDS]), Export: round(busy[model.Export]),
		Branch: round(busy[model.Branch]), L2: round(busy[model.L2]), DRAM: round(busy[model.DRAM]),
	}
}

func sortShares(shares []Share) {
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Cycles, a.Cycles) })
}

func (u *unit) tripsOf(loop int) float64 {
	trips := u.whole.plan.Runs(loop)
	if u.counts[loop].testsOnly {
		trips--
	}
	return round(trips)
}

func (r *report) describeLoop(reg *region, m *measure) {
	l := reg.loop
	loop, facts := &r.kernel.Loops[l], &r.facts.Loops[l]
	reg.Loop = &Loop{
		Trips: r.tripsOf(l), TripsFrom: r.counts[l].from, HeaderRuns: round(r.whole.plan.Runs(l)),
		AtMost: facts.AtMost && r.counts[l].from == Inferred, Depth: loop.Depth,
		Waterfall: facts.Waterfall, Divergent: facts.Divergent, Irreducible: loop.Irreducible,
	}
	if r.counts[l].Runs == 0 && reg.Passes == 0 {
		reg.Trips, reg.HeaderRuns = 0, 0
	}
	for _, s := range m.lone.stalls {
		if index := int(s.index); isWaitStall(s.reason) && r.kernel.Blocks[r.kernel.BlockAt(index)].Loop == l {
			if r.tripStalls == nil {
				r.tripStalls = map[int]float64{}
			}
			r.tripStalls[index] += s.cycles
		}
	}
}

// shareOut sets each region's passes and share of the kernel's latency.
func (r *report) shareOut() {
	k, whole := r.kernel, r.regions[0]
	whole.Passes, whole.Share = 1, 1
	if len(r.regions) == 1 {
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
	flow := r.wholePass().flow
	for _, reg := range r.regions[1:] {
		var spent float64
		if reg.Kind == LoopRegion {
			spent, reg.Passes = loopTime[reg.loop], round(flow.Entries(reg.loop)*r.tripsOf(reg.loop))
		} else {
			spent, reg.Passes = time(reg.First, reg.End), round(r.entriesOf(reg))
		}
		reg.Share = round(min(1, spent/whole.Latency))
	}
}

// entriesOf gives how often the kernel's pass comes to a mark's start from outside it.
func (r *report) entriesOf(mark *region) float64 {
	k, flow := r.kernel, r.wholePass().flow
	b := k.BlockAt(mark.First)
	entries, _ := flow.Block(b)
	if k.Blocks[b].First < mark.First {
		return entries
	}
	for _, pred := range k.Blocks[b].Preds {
		if last := k.Blocks[pred].End - 1; last >= mark.First && last < mark.End {
			_, taken := flow.Block(pred)
			entries -= taken
		}
	}
	return max(entries, 0)
}

func (r *report) listCarried() {
	if r.figuresOnly() || len(r.kernel.Loops) == 0 {
		return
	}
	carried := r.code().Carried()
	for _, reg := range r.regions {
		if reg.Kind != LoopRegion {
			continue
		}
		for _, c := range carried[reg.loop][:min(len(carried[reg.loop]), mostCarried)] {
			reg.Carried = append(reg.Carried, Dependency{c.Producer, c.Consumer, c.Reg.String(), true})
		}
	}
}
