package crosscheck

import (
	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/emu"
)

// record gives the cache model a vector access's addresses.
func (p *Profiler) record(s *emu.Step) {
	in, memory := &s.Kernel.Code[s.Index].Inst, &s.Memory
	wave := p.tallies[s.Wave.InGroup]
	if s.Taken || s.Barrier || s.Waits && s.Wait.VM != emu.NoWait {
		wave.paused = wave.accesses
	}
	if memory.Space == emu.NoSpace || !in.Space().IsVectorMemory() {
		return
	}
	wave.accesses++
	profile := p.profileOf(s.Kernel)
	site, ok := profile.Sites[s.Index]
	if !ok {
		site = p.touches.AddSite(in)
		profile.Sites[s.Index] = site
	}
	e := cache.Execution{
		Site: site, Group: p.groups, At: wave.paused, Made: wave.accesses, Lanes: memory.Lanes &^ memory.LDSLanes, Address: &memory.Address, Bytes: memory.Bytes,
		Private: memory.Swizzled || memory.Space == emu.ScratchSpace,
	}
	if memory.Space == emu.ImageSpace {
		e.Texel, e.Image = &memory.Texel, s.Value(in.Memory().Base.Reg, 0)
	}
	p.touches.Add(&e)
}
