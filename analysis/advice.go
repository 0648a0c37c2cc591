package analysis

// Advice.
//
// No advice comes from a rule of thumb. Each candidate is a change that the model
// can make: its bounds say the most that it could gain, the best candidates are
// scheduled, and only a gain that is noticeable is reported.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

const (
	mostAdvice = 5
	// reachesKernel is the least part of a region's gain from more waves that the kernel must see too.
	reachesKernel = 0.5
)

// A candidate is a change, measured but not yet scheduled.
type candidate struct {
	Advice
	measure *measure
	load    sched.Load
	bound   float64
}

func (r *report) advise() error {
	candidates, err := r.waitCandidates()
	if err != nil {
		return err
	}
	candidates = slices.Concat(r.occupancyCandidates(), r.conflictCandidates(), r.classCandidates(), candidates)
	for i := range candidates {
		c := &candidates[i]
		c.bound = c.measure.bounds(c.load).cycles
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.bound, b.bound) })

	focus := r.focus()
	now := focus.steady.cycles
	for _, c := range candidates {
		if c.bound > now*(1-noticeable) {
			break
		}
		s, err := r.changed(focus, c.measure, c.load)
		if err != nil {
			return err
		}
		if s.cycles > now*(1-noticeable) {
			continue
		}
		if whole := r.regions[0]; c.load != r.load && focus != whole {
			// Waves that only repeat the focus can lack work that the rest of the kernel would give them.
			all, err := r.changed(whole, whole.measure, c.load)
			if err != nil {
				return err
			}
			if whole.steady.cycles-all.cycles < reachesKernel*min(focus.Passes*(now-s.cycles), noticeable*whole.steady.cycles) {
				continue
			}
		}
		c.Gain, c.After, c.Method = round(now-s.cycles), round(s.cycles), s.method
		r.Advice = append(r.Advice, c.Advice)
	}
	slices.SortStableFunc(r.Advice, func(a, b Advice) int { return cmp.Compare(b.Gain, a.Gain) })
	r.Advice = r.Advice[:min(len(r.Advice), mostAdvice)]
	return nil
}

// changed gives a region's throughput with other code or another load.
func (r *report) changed(reg *region, m *measure, load sched.Load) (steady, error) {
	s, err := m.throughput(load, &r.side, false)
	if s.method == Bounded {
		// The waves are taken to fall as far short of the bound as they do now.
		s.cycles *= max(1, reg.steady.cycles/reg.measure.bounds(r.load).cycles)
	}
	return s, err
}

// mayGain reports whether less work on a port could help the focus: no other port is nearly full.
func (r *report) mayGain(port model.Port) bool {
	focus := r.focus()
	for other, busy := range focus.measure.pressure.Ports() {
		if model.Port(other) != port && busy > focus.steady.cycles*(1-noticeable) {
			return false
		}
	}
	return true
}

func (r *report) occupancyCandidates() []candidate {
	step := r.Occupancy.Next
	if step == nil || r.opts.Waves > 0 {
		return nil
	}
	usage := r.resources.Usage
	load := r.loadOf(step.WavesPerSIMD)
	for _, change := range step.Changes {
		if change.Resource == occupancy.Groups {
			usage.GroupSize = change.To
			if next, err := occupancy.Of(r.machine, usage); err == nil {
				load.GroupWaves = next.WavesPerGroup
			}
		}
	}
	return []candidate{{Advice: Advice{Kind: "occupancy", Message: step.Text}, measure: r.focus().measure, load: load}}
}

// editCandidate makes a candidate of one edit to those instructions of the focus that it suits.
func (r *report) editCandidate(kind string, suits func(index int) bool, edit func(*isa.Inst, *model.Access), message func(lines []int) string) []candidate {
	var indices []int
	for s := range r.focus().measure.stretches() {
		for i := s.first; i < s.end && s.runs > 0; i++ {
			if suits(i) {
				indices = append(indices, i)
			}
		}
	}
	if len(indices) == 0 {
		return nil
	}
	slices.Sort(indices)
	lines, chosen := make([]int, len(indices)), make([]bool, len(r.kernel.Code))
	for at, i := range indices {
		lines[at], chosen[i] = r.line(i), true
	}
	m := r.under(&variant{level: r.base.level, edited: r.unit, edit: func(i int, in *isa.Inst, access *model.Access) {
		if chosen[i] {
			edit(in, access)
		}
	}})
	return []candidate{{Advice: Advice{Kind: kind, Message: message(lines), Lines: lines}, measure: m, load: r.load}}
}

func (r *report) conflictCandidates() []candidate {
	if !r.mayGain(model.LDS) {
		return nil
	}
	conflicts, atomics := map[int]bool{}, false
	for at := range r.accesses {
		if a := &r.accesses[at]; r.conflictCycles(a) > 0 {
			conflicts[a.index], atomics = true, atomics || r.kernel.Code[a.index].Op.Has(isa.Atomic)
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	return r.editCandidate("bank-conflict",
		func(i int) bool { return conflicts[i] },
		func(_ *isa.Inst, access *model.Access) { access.Pattern = model.Pattern{} },
		func(lines []int) string {
			return "Remove the LDS bank conflicts on " + onLines(lines) + ": " + conflictCure(atomics)
		})
}
