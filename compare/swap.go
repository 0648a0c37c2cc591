package compare

// Why two machines differ is measured. Their differing figures fall into groups
// (figures.go), and code that was compiled for each is one group more. A hybrid
// is the first machine with some groups taken from the second; the input is
// analyzed again on each hybrid that is needed.
//
// Of two generations, only the later has all the figures. So there the code's part is
// measured first, with the later code on the earlier machine's figures, and every
// hybrid runs the later code. Figures that it cannot do without stay with it.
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
	// later is whichever of the two is of a later generation, or nil if neither is.
	later *Subject
	// hybrids holds nil for one that is no valid machine, or cannot run the code.
	hybrids map[mask]map[kernelID]outcome
}

func newSwapper(from, to *Subject, before, after *analysis.Result) *swapper {
	s := &swapper{from: from, to: to}
	s.groups = differingGroups(from.Machine, to.Machine, slices.Concat(before.Kernels, after.Kernels))
	if from.Machine.CheckArch(to.Machine.Arch) != nil {
		s.later = laterOf(from, to)
		s.groups = slices.DeleteFunc(s.groups, func(g group) bool {
			_, err := s.later.Machine.SetAll(g.assignments(s.later == from)...)
			return err != nil
		})
	} else if from.Module != to.Module && !slices.EqualFunc(before.Kernels, after.Kernels, sameCode) {
		s.groups = append(s.groups, group{name: codeGroup})
	}
	s.all = 1<<len(s.groups) - 1
	s.hybrids = map[mask]map[kernelID]outcome{}
	if s.later != from {
		s.hybrids[s.all] = outcomesOf(after)
	}
	if s.later != to {
		s.hybrids[0] = outcomesOf(before)
	}
	return s
}

// laterOf tells two generations apart by their figures, to which each generation adds.
func laterOf(a, b *Subject) *Subject {
	if len(a.Machine.Figures()) > len(b.Machine.Figures()) {
		return a
	}
	return b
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

// hybrid returns the code and the machine in which some groups are the second subject's.
func (s *swapper) hybrid(swapped mask) (*Subject, *machines.Machine, error) {
	base := cmp.Or(s.later, s.from)
	code, assignments := base, []string{}
	for i, g := range s.groups {
		second := swapped&(1<<i) != 0
		if second != (base == s.to) {
			assignments = append(assignments, g.assignments(second)...)
		}
		if second && g.name == codeGroup {
			code = s.to
		}
	}
	machine, err := base.Machine.WithArch(code.Machine.Arch, assignments...)
	return code, machine, err
}

func (s *swapper) analyze(ctx context.Context, swapped mask) map[kernelID]outcome {
	code, machine, err := s.hybrid(swapped)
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
		add(s.groups[g].cause(s, before, after, movedClasses(s.hybrids[0][id].classes, s.hybrids[1<<g][id].classes)), effect)
	}
	if ok && s.later != nil {
		from, to := start, s.hybrids[0][id]
		if s.later == s.from {
			from, to = s.hybrids[s.all][id], end
		}
		var effect outcome
		effect.add(1, from, to)
		effect.shedNoise(&noise)
		add(codeCause(s, before, after, movedClasses(from.classes, to.classes)), effect)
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
	masks := []mask{0, s.all}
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
	if s.later != nil {
		names = append(names, codeGroup)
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
