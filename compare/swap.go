package compare

// Why two machines differ is measured. Their differing figures fall into groups
// (figures.go), and code that was compiled for each is one group more. A hybrid
// is the first machine with some groups taken from the second; the input is
// analyzed again on each hybrid that is needed. A hybrid is always of its code's
// generation, so the figures that hold for one generation only go with the code.
//
// A group that changes nothing when it is swapped first, and nothing when it is
// swapped last, is dropped. The effect of each other group depends on what was
// swapped before it: DRAM bandwidth matters only once the ALU is fast enough. So
// its part is its mean effect over all orders (the Shapley value), or with many
// groups over one order and its reverse. Every order leads from the first machine
// to the second, so the parts add up to the whole gap. Cycles are shared out as
// differences, and the whole chip's rate as logarithms.

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/machines"
)

// mostExactGroups is how many groups are tried in every order.
const mostExactGroups = 5

// A mask is a set of groups.
type mask uint64

// An outcome is what is kept of one kernel on one hybrid.
type outcome struct {
	cycles, logRate float64
	// cycleError and rateError are how far those two may be off.
	cycleError, rateError float64
	classes               []analysis.Class
}

func outcomeOf(k *analysis.Kernel) outcome {
	r, whole := k.Headline(), k.Regions[0]
	return outcome{r.Throughput, math.Log(k.WavesPerSecond), errorOf(r), ratio(errorOf(whole), whole.Throughput), r.Classes}
}

// add adds a part of the change from one outcome to another. A figure that did not move adds no error.
func (o *outcome) add(weight float64, before, after outcome) {
	o.cycles += weight * (after.cycles - before.cycles)
	o.logRate += weight * (after.logRate - before.logRate)
	if after.cycles != before.cycles {
		o.cycleError += weight * math.Hypot(before.cycleError, after.cycleError)
	}
	if after.cycles != before.cycles || after.rateError != before.rateError {
		o.rateError += weight * math.Hypot(before.rateError, after.rateError)
	}
}

// shedNoise moves to noise each part of an effect that lies within its error.
func (o *outcome) shedNoise(noise *outcome) {
	if math.Abs(o.cycles) <= o.cycleError {
		noise.cycles, o.cycles = noise.cycles+o.cycles, 0
	}
	if math.Abs(o.logRate) <= o.rateError {
		noise.logRate, o.logRate = noise.logRate+o.logRate, 0
	}
}

func (o outcome) equal(other outcome) bool {
	return o.cycles == other.cycles && o.logRate == other.logRate
}

func outcomesOf(result *analysis.Result) map[kernelID]outcome {
	outcomes := make(map[kernelID]outcome, len(result.Kernels))
	for i, id := range identify(result.Kernels) {
		outcomes[id] = outcomeOf(result.Kernels[i])
	}
	return outcomes
}

// A swapper analyzes the hybrids of two subjects, each once for all their kernels.
type swapper struct {
	from, to *Subject
	groups   []group
	all      mask
	// hybrids holds nil for one that is no valid machine, or cannot run the code.
	hybrids map[mask]map[kernelID]outcome
}

func newSwapper(from, to *Subject, before, after *analysis.Result) *swapper {
	s := &swapper{from: from, to: to}
	s.groups = differingGroups(from.Machine, to.Machine, slices.Concat(before.Kernels, after.Kernels))
	if from.Machine.Arch != to.Machine.Arch {
		s.groups = withGenerationGroup(s.groups, from.Machine, to.Machine)
	} else if from.Module != to.Module && !slices.EqualFunc(before.Kernels, after.Kernels, sameCode) {
		s.groups = append(s.groups, group{name: codeGroup})
	}
	s.all = 1<<len(s.groups) - 1
	s.hybrids = map[mask]map[kernelID]outcome{s.all: outcomesOf(after)}
	s.hybrids[0] = outcomesOf(before)
	return s
}

// withGenerationGroup adds the group of the code, for machines of two generations.
// It takes the figures that only the second machine has, and each group that one
// of the machines cannot take from the other, such as a wider counter.
func withGenerationGroup(groups []group, from, to *machines.Machine) []group {
	code := group{name: codeGroup}
	for _, f := range to.Figures() {
		if _, shared := from.Figure(f.Key); !shared {
			code.figures = append(code.figures, FigureChange{Key: f.Key, To: f.Value, Unit: f.Unit})
		}
	}
	var free []group
	for _, g := range groups {
		var forward, backward []string
		for _, f := range g.figures {
			forward, backward = append(forward, f.Key+"="+f.To), append(backward, f.Key+"="+f.From)
		}
		_, forwardErr := from.SetAll(forward...)
		if _, backwardErr := to.SetAll(backward...); forwardErr != nil || backwardErr != nil {
			code.figures = append(code.figures, g.figures...)
		} else {
			free = append(free, g)
		}
	}
	return append(free, code)
}

// run analyzes those hybrids that are new, and reports whether all have the kernel.
func (s *swapper) run(ctx context.Context, id kernelID, masks []mask) bool {
	var fresh []mask
	for _, m := range masks {
		if _, done := s.hybrids[m]; !done {
			s.hybrids[m], fresh = nil, append(fresh, m)
		}
	}
	outcomes := make([]map[kernelID]outcome, len(fresh))
	inParallel(len(fresh), func(i int) { outcomes[i] = s.analyze(ctx, fresh[i]) })
	for i, m := range fresh {
		s.hybrids[m] = outcomes[i]
	}
	return !slices.ContainsFunc(masks, func(m mask) bool { _, ok := s.hybrids[m][id]; return !ok })
}

func (s *swapper) analyze(ctx context.Context, swapped mask) map[kernelID]outcome {
	code, assignments := s.from, []string{}
	for i, g := range s.groups {
		if swapped&(1<<i) == 0 {
			continue
		}
		if g.name == codeGroup {
			code = s.to
		}
		for _, f := range g.figures {
			assignments = append(assignments, f.Key+"="+f.To)
		}
	}
	machine, err := s.from.Machine.WithArch(code.Machine.Arch, assignments...)
	if err != nil {
		return nil
	}
	opts := code.Options
	opts.Detail, opts.Groups = analysis.FiguresOnly, [3]int{}
	result, err := analysis.Analyze(ctx, code.Module, machine, opts)
	if err != nil {
		return nil
	}
	return outcomesOf(result)
}

// explain shares out the gap between one kernel's two results.
func (s *swapper) explain(ctx context.Context, id kernelID, before, after *analysis.Kernel) ([]Cause, error) {
	start, end := outcomeOf(before), outcomeOf(after)
	active, ok := s.activeGroups(ctx, id)
	var effects []outcome
	if ok {
		effects, ok = s.meanEffects(ctx, id, active)
	}
	var gap, noise outcome
	gap.add(1, start, end)
	firm := gap
	firm.shedNoise(new(outcome))
	causes := []Cause{}
	add := func(c Cause, effect outcome) {
		c.Cycles, c.RateFactor = round(effect.cycles), round(math.Exp(effect.logRate))
		c.CycleShare = round(ratio(effect.cycles, firm.cycles))
		c.RateShare = round(ratio(effect.logRate, firm.logRate))
		if c.Cycles != 0 || c.RateFactor != 1 {
			causes = append(causes, c)
		}
	}
	if !ok {
		gap.shedNoise(&noise)
		add(s.inseparable(), gap)
	}
	for i, effect := range effects {
		g := active[i]
		effect.shedNoise(&noise)
		add(s.groups[g].cause(s, before, after, movedClasses(start.classes, s.hybrids[1<<g][id].classes)), effect)
	}
	// A cause's size is its larger effect, each as a logarithm.
	size := func(c Cause) float64 {
		return max(math.Abs(math.Log(c.RateFactor)), math.Abs(ratio(c.Cycles, max(start.cycles, end.cycles))))
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(size(b), size(a)) })
	add(Cause{Name: NoiseCause, Detail: "what lies within the error of the throughputs"}, noise)
	return causes, ctx.Err()
}

// activeGroups lists the groups that matter to a kernel.
func (s *swapper) activeGroups(ctx context.Context, id kernelID) (active []int, ok bool) {
	var masks []mask
	for g := range s.groups {
		masks = append(masks, 1<<g, s.all&^(1<<g))
	}
	if !s.run(ctx, id, masks) {
		return nil, false
	}
	at := func(m mask) outcome { return s.hybrids[m][id] }
	var every []int
	var together mask
	for g := range s.groups {
		if every = append(every, g); !at(1<<g).equal(at(0)) || !at(s.all&^(1<<g)).equal(at(s.all)) {
			active, together = append(active, g), together|1<<g
		}
	}
	if !s.run(ctx, id, []mask{together}) || !at(together).equal(at(s.all)) {
		return every, true // some matter only in company
	}
	return active, true
}

// A step is one group's swap into one hybrid, with its weight in the group's mean.
type step struct {
	group  int // in the active ones
	before mask
	weight float64
}

func steps(active []int) (all []step) {
	n := len(active)
	if n > mostExactGroups {
		var forward, backward mask
		for i := range n {
			all = append(all, step{i, forward, 0.5}, step{n - 1 - i, backward, 0.5})
			forward, backward = forward|1<<active[i], backward|1<<active[n-1-i]
		}
		return all
	}
	factorial := func(k int) float64 { return math.Gamma(float64(k + 1)) }
	for subset := range uint(1) << n {
		var before mask
		for i, g := range active {
			before |= mask(subset>>i&1) << g
		}
		for i := range n {
			if size := bits.OnesCount(subset); subset&(1<<i) == 0 {
				all = append(all, step{i, before, factorial(size) * factorial(n-1-size) / factorial(n)})
			}
		}
	}
	return all
}

func (s *swapper) meanEffects(ctx context.Context, id kernelID, active []int) ([]outcome, bool) {
	all := steps(active)
	var masks []mask
	for _, st := range all {
		masks = append(masks, st.before, st.before|1<<active[st.group])
	}
	if !s.run(ctx, id, masks) {
		return nil, false
	}
	effects := make([]outcome, len(active))
	for _, st := range all {
		before, after := s.hybrids[st.before][id], s.hybrids[st.before|1<<active[st.group]][id]
		effects[st.group].add(st.weight, before, after)
	}
	return effects, true
}

// inseparable is the one cause where some hybrid cannot run the kernel.
func (s *swapper) inseparable() Cause {
	c := Cause{Name: "all differences"}
	var names []string
	for _, g := range s.groups {
		names, c.Figures = append(names, g.name), append(c.Figures, g.figures...)
	}
	c.Detail = words.And(names) + ", which cannot be swapped one by one"
	return c
}

func movedClasses(before, after []analysis.Class) (names []string) {
	for _, c := range classChanges(before, after) {
		if c.Cycles.Verdict != Same {
			names = append(names, c.Name)
		}
	}
	return names
}
