package advice

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// moreWaves proposes the next step of occupancy. The code is taken to stay the same.
type moreWaves struct{}

func (moreWaves) name() string { return "occupancy" }

func (moreWaves) propose(_ context.Context, s *Subject) (offer, error) {
	step := s.NextStep
	if step == nil || s.FixedWaves || s.cutsAccumulators(step) {
		return offer{}, nil
	}
	load := sched.LoadOf(step.WavesPerSIMD, s.Load.GroupWaves)
	for _, change := range step.Changes {
		if change.Resource == occupancy.Groups {
			if s.sharesWork() { // its size is part of its method
				return offer{}, nil
			}
			usage := s.Resources.Usage
			usage.GroupSize = change.To
			if next, err := occupancy.Of(s.Machine, usage); err == nil {
				load.GroupWaves = next.WavesPerGroup
			}
		}
	}
	measure := func(level model.Level) *timing.Measure {
		if level == s.Level {
			return s.Focus.Measure
		}
		return s.expectedMeasure()
	}
	p := proposal{message: step.Text + s.howToTake(step), measure: measure, load: load, rebuild: s.withFewerRegisters(step)}
	if s.Language != Assembly && (p.rebuild == nil || s.Recompile == nil) {
		p.least = worthRestructuring
	}
	return offerOf(p)
}

func isRegisters(c occupancy.Change) bool {
	return c.Resource != occupancy.LDS && c.Resource != occupancy.Groups
}

// cutsAccumulators reports whether a step would take over half of the vector registers that
// hold no matrix sums. That takes a smaller tile, which is other work.
func (s *Subject) cutsAccumulators(step *occupancy.Step) bool {
	if s.Whole.Measure.Work.Pressure.Busy(model.Matrix) == 0 {
		return false
	}
	var sums isa.Regs
	for i := range s.Kernel.Code {
		if in := s.inst(i); isMatrix(in) {
			sums.Add(in.Dst.Reg, int(in.Dst.Count))
		}
	}
	others := s.Resources.VGPRs + s.Resources.AGPRs
	for _, word := range sums {
		others -= bits.OnesCount64(word)
	}
	cut := 0
	for _, change := range step.Changes {
		if isRegisters(change) && change.Resource != occupancy.SGPRs {
			cut += change.From - change.To
		}
	}
	return 2*cut > max(others, 0)
}

// withFewerRegisters asks the compiler for a step's waves, if registers are all that it needs.
func (s *Subject) withFewerRegisters(step *occupancy.Step) *rebuild {
	if slices.ContainsFunc(step.Changes, func(c occupancy.Change) bool { return !isRegisters(c) }) {
		return nil
	}
	waves := int(math.Ceil(step.WavesPerSIMD))
	return &rebuild{BuildChange{Waves: waves}, "for " + words.Count(waves, "wave"), func(built *Recompiled) string {
		text := fmt.Sprintf("Registers limit the waves. Give the kernel `__attribute__((amdgpu_waves_per_eu(%d)))` as its only limit on them: it then runs %s on each SIMD, with %s",
			waves, words.CountPrecise(built.WavesPerSIMD, "wave", "waves"), words.Count(built.Resources.VGPRs+built.Resources.AGPRs, "VGPR"))
		if spills := (built.Resources.ScratchBytes - s.Resources.ScratchBytes) / 4; spills > 0 {
			text += " and " + words.Count(spills, "spilled value")
		}
		return text
	}}
}

// howToTake gives the edits of a step in source, as the end of a sentence.
func (s *Subject) howToTake(step *occupancy.Step) string {
	if s.Language == Assembly {
		return ""
	}
	var edits []string
	for _, change := range step.Changes {
		switch change.Resource {
		case occupancy.LDS:
			edits = append(edits, fmt.Sprintf("if the %s arrays have room to spare, shrink them to %d bytes in all", s.say(ldsMemory), change.To))
		case occupancy.Groups:
			edits = append(edits, s.groupsOf([3]int{change.To, 1, 1}))
		default:
			edits = append(edits, "keep fewer values live at once. The gain holds only if that takes no spill and no more work")
		}
	}
	return ": " + words.And(slices.Compact(edits))
}
