package analysis

// Advice.
//
// No advice comes from a rule of thumb. Each candidate is a change that the model
// can make: its bounds say the most that it could gain, the best candidates are
// scheduled, and only a gain that is noticeable is reported.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

const mostAdvice = 5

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
		s, err := c.measure.throughput(c.load, &r.side, false)
		if err != nil {
			return err
		}
		if s.method == Bounded {
			// The waves are taken to fall as far short of the bound as they do now.
			s.cycles *= max(1, now/focus.measure.bounds(r.load).cycles)
		}
		if s.cycles <= now*(1-noticeable) {
			c.Gain, c.After, c.Method = round(now-s.cycles), round(s.cycles), s.method
			r.Advice = append(r.Advice, c.Advice)
		}
	}
	slices.SortStableFunc(r.Advice, func(a, b Advice) int { return cmp.Compare(b.Gain, a.Gain) })
	r.Advice = r.Advice[:min(len(r.Advice), mostAdvice)]
	return nil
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
	conflicts := map[int]bool{}
	for at := range r.accesses {
		if a := &r.accesses[at]; a.worstWays() > 1 {
			conflicts[a.index] = true
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	return r.editCandidate("bank-conflict",
		func(i int) bool { return r.kernel.Code[i].Enc == isa.DS && conflicts[i] },
		func(_ *isa.Inst, access *model.Access) { access.Pattern = model.Pattern{} },
		func(lines []int) string {
			return "Remove the LDS bank conflicts on " + onLines(lines) + ": pad the rows, or give neighbouring lanes neighbouring dwords"
		})
}

func (r *report) classCandidates() (candidates []candidate) {
	code, focus := r.kernel.Code, r.focus()
	// A class whose whole time is not noticeable has nothing to give.
	worthwhile := func(class isa.Class, cycles int) bool {
		return cycles > r.machine.Cycles.VALU && focus.measure.classes[class].cycles > noticeable*focus.steady.cycles
	}
	swap := func(op isa.Op, message string, suits func(int) bool) {
		candidates = append(candidates, r.editCandidate("slow-class", suits,
			func(in *isa.Inst, _ *model.Access) { in.Op = op },
			func(lines []int) string { return fmt.Sprintf(message, onLines(lines)) })...)
	}
	if worthwhile(isa.ClassFMA32, r.machine.Cycles.FMA32) {
		swap(r.ops.mad, "Use v_mad_f32 for v_fma_f32 on %s, if two roundings and flushed denormals will do",
			func(i int) bool { return code[i].Op == r.ops.fma })
	}
	if worthwhile(isa.ClassMul32, r.machine.Cycles.Mul32) {
		fits := map[int]lanes.Fit{}
		proved, open := 0, 0
		for _, m := range r.facts.Multiplies {
			switch fits[m.Inst] = m.Fit; m.Fit {
			case lanes.FitUnknown:
				open++
			case lanes.FitsUnsigned, lanes.FitsSigned:
				proved++
			}
		}
		among := func(wanted ...lanes.Fit) func(int) bool {
			return func(i int) bool {
				if code[i].Op.Class() != isa.ClassMul32 {
					return false
				}
				fit, ok := fits[i]
				return ok && slices.Contains(wanted, fit)
			}
		}
		if proved > 0 {
			swap(r.ops.mul24, "Use v_mul_u32_u24 or v_mul_i32_i24 for the 32-bit multiply on %s: the operands fit 24 bits",
				among(lanes.FitsUnsigned, lanes.FitsSigned))
		}
		if open > 0 {
			swap(r.ops.mul24, "Use v_mul_u32_u24 for the 32-bit multiply on %s, if you know that the operands fit 24 bits",
				among(lanes.FitUnknown))
		}
	}
	return candidates
}
