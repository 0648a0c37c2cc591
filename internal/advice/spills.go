package advice

// Scratch memory holds what does not fit in registers: values that the compiler spills, at
// fixed places, and private arrays that the code indexes by a variable.

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// fewerSpills proposes registers for spilled values, and LDS for indexed arrays.
type fewerSpills struct{}

func (fewerSpills) name() string { return "spill" }

func (fewerSpills) propose(_ context.Context, s *Subject) (offer, error) {
	// Where there are calls, scratch is also their stack.
	if s.Resources.ScratchBytes == 0 || s.Kernel.Stage == kernel.Function || len(s.Kernel.Calls) > 0 {
		return offer{}, nil
	}
	var all, indexed []int
	for a := range s.accesses() {
		if !s.isScratch(a.Index) {
			continue
		}
		all = append(all, a.Index)
		if m := s.inst(a.Index).Memory(); m.Address.Kind == isa.Register && !s.isConstantAddress(a.Index, m.Address) ||
			m.Space == isa.SpaceScratch && m.ScalarOffset.Kind == isa.Register && !s.isConstantAddress(a.Index, m.ScalarOffset) {
			indexed = append(indexed, a.Index)
		}
	}
	switch {
	case len(all) == 0:
		return offer{}, nil
	case len(indexed) > 0:
		return s.arrayInLDS(all, indexed)
	}
	return s.unspilled(all)
}

func (s *Subject) isConstantAddress(index int, o isa.Operand) bool {
	producers := s.dataFlow().producers(index, o)
	return len(producers) == 1 && s.isConstant(producers[0])
}

func (s *Subject) unspilled(spills []int) (offer, error) {
	d := s.newDraft()
	for _, i := range spills {
		d.drop(i)
	}
	d.mendWaits(slices.Clone(spills))
	values := s.Resources.ScratchBytes / 4
	if declared := s.Resources.SpilledVGPRs; declared > 0 {
		values = min(values, declared)
	}
	fault := fmt.Sprintf("The kernel spills %s to scratch memory, on %s. ", words.Count(values, "value"), s.place(spills))
	p := d.propose(spills, fault+fmt.Sprintf("Keep %d fewer live at once, with less unrolling or by computing them later", values))
	p.ofMemory = true
	need := s.Resources.VGPRs + values
	load, fits := s.loadWith(values, 0)
	if !fits || need > isa.NumVGPRs {
		return offerOf(p)
	}
	size, ifSo := s.Resources.GroupSize, ""
	if s.Resources.GroupSizeFrom == occupancy.FromDefault { // a bound below the real size would fail the launch
		size = max(size, s.Machine.Unit.SIMDs*isa.Lanes)
		ifSo = fmt.Sprintf(", if its blocks have at most %d threads", size)
	}
	cure := s.say(phrase{
		anySource: "raise its limit",
		openCL:    "take away its amdgpu_num_vgpr or amdgpu_waves_per_eu",
		hip:       fmt.Sprintf("declare __launch_bounds__(%d) and no other limit%s", size, ifSo),
		glsl:      "declare a smaller local size",
		hlsl:      "declare a smaller numthreads",
	})
	roomier := p
	roomier.load, roomier.message = load, fault+fmt.Sprintf("Let it use about %d VGPRs: %s", need, cure)
	roomier.rebuild = &rebuild{BuildChange{GroupSize: size}, "with no limit on registers", func(built *Recompiled) string {
		return fault + fmt.Sprintf("Let it use %d VGPRs: %s", built.Resources.VGPRs+built.Resources.AGPRs, cure)
	}}
	return offerOf(roomier)
}

func (s *Subject) arrayInLDS(all, indexed []int) (offer, error) {
	size := s.Resources.GroupSize
	load, fits := s.loadWith(0, s.Resources.ScratchBytes*size)
	if !fits || s.Kernel.Stage != kernel.Compute {
		return offer{}, nil
	}
	d, lds := s.newDraft(), noWaits
	lds.LGKM = 0
	for _, i := range all {
		in := s.inst(i)
		access := s.made("ds_write_b32")
		if in.Op.Has(isa.Load) {
			access = s.made("ds_read_b32")
		}
		d.replace(i, slices.Repeat([]piece{access}, max(in.Op.Dwords(), 1))...)
	}
	d.mendWaits(slices.Clone(all))
	for _, wait := range s.Waits.List {
		for _, p := range wait.Covered {
			if index := int(p.Op); s.isScratch(index) && s.inst(index).Op.Has(isa.Load) {
				lds.LGKM = min(max(int(p.Age), 0), s.Kernel.Arch.MaxWait(isa.LGKMCnt))
				d.replace(wait.Index, append(d.at(wait.Index), s.waitFor(lds))...)
				break
			}
		}
	}
	p := d.propose(indexed, fmt.Sprintf("A private array lies in scratch memory, because its index on %s is a variable. "+
		"Keep it in %s memory, as `t[...][%d]` with the %s's local id as the last index",
		s.place(indexed), s.say(ldsMemory), size, s.say(workItem)))
	p.load, p.ofMemory, p.least = load, true, worthRestructuring
	return offerOf(p)
}
