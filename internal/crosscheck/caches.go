package crosscheck

import (
	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/emu"
)

// record gives the cache model a vector access's addresses.
func (p *Profiler) record(s *emu.Step) {
	in, memory := &s.Kernel.Code[s.Index].Inst, &s.Memory
	if !in.Space().IsVectorMemory() {
		return
	}
	profile, wave := p.profileOf(s.Kernel), p.tallies[s.Wave.InGroup]
	site, ok := profile.Sites[s.Index]
	if !ok {
		site = p.touches.AddSite(in)
		profile.Sites[s.Index] = site
	}
	e := cache.Execution{
		Site: site, Group: p.groups, At: wave.accesses, Lanes: memory.Lanes &^ memory.LDSLanes, Address: &memory.Address, Bytes: memory.Bytes,
		Private: memory.Swizzled || memory.Space == emu.ScratchSpace,
	}
	if wave.accesses++; memory.Space == emu.ImageSpace {
		e.Texel, e.Image = &memory.Texel, s.Value(in.Memory().Base.Reg, 0)
	}
	p.touches.Add(&e)
}
