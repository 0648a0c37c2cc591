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
	p := d.propose(spills, "")
	cure := fmt.Sprintf("Keep %d fewer live at once, with a smaller tile or less unrolling", values)
	if load, fits := s.loadWith(values, 0); fits && s.Resources.VGPRs+values <= isa.NumVGPRs {
		need := s.Resources.VGPRs + values
		p.load, cure = load, s.say(phrase{
			anySource: fmt.Sprintf("Let it use %d VGPRs", need),
			openCL:    fmt.Sprintf("Let it use about %d VGPRs: lift the kernel's amdgpu_num_vgpr or amdgpu_waves_per_eu, or declare a smaller group", need),
			hip:       fmt.Sprintf("Let it use about %d VGPRs: declare __launch_bounds__(%d), and no other limit", need, s.Resources.GroupSize),
			glsl:      fmt.Sprintf("Let it use about %d VGPRs, with a smaller local size", need),
			hlsl:      fmt.Sprintf("Let it use about %d VGPRs, with a smaller numthreads", need),
		})
	}
	p.message = fmt.Sprintf("The kernel spills %s to scratch memory, on %s. %s", words.Count(values, "value"), s.place(spills), cure)
	p.ofMemory = true
	return offerOf(p)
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
	p := d.propose(indexed, fmt.Sprintf("A private array lies in scratch memory, because %s indexes it by a variable. "+
		"Keep it in %s memory, as `t[%d][%d]` with the %s's local id as the last index",
		s.place(indexed), s.say(ldsMemory), s.Resources.ScratchBytes/4, size, s.say(workItem)))
	p.load, p.ofMemory, p.least = load, true, worthRestructuring
	return offerOf(p)
}
