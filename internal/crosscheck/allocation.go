package crosscheck

import (
	"cmp"
	"fmt"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/occupancy"
)

// A highest is how much of a resource a run needed, and where it first did.
type highest struct {
	amount uint64
	at     place
}

func (h *highest) raise(amount uint64, at place) {
	if amount > h.amount {
		*h = highest{amount, at}
	}
}

// usage is what a run touched, callees included.
type usage struct {
	vgprs, agprs, sgprs, lds highest
	vcc                      bool
}

// use counts what a step touched. Without a launch, an index or an LDS address
// that the code alone does not fix may come from made-up data, and counts apart.
func (c *checker) use(at place, s *emu.Step) {
	u := &c.used
	if c.hasMadeUpIndex(at) {
		u = &c.usedWithMadeUpData
	}
	u.addRegisters(at, s)
	if s.Memory.LDSEnd > c.used.lds.amount {
		u = &c.used
		if c.opts.Run.Launch == nil && !at.hasExactAddress() {
			u = &c.usedWithMadeUpData
		}
		u.lds.raise(s.Memory.LDSEnd, at)
	}
}

// hasExactAddress reports whether the code alone fixes an access's addresses.
func (p place) hasExactAddress() bool {
	claim := p.fn.facts.Access(p.index)
	return claim != nil && claim.Known() && claim.Align == lanes.Exact
}

func (c *checker) hasMadeUpIndex(at place) bool {
	return c.opts.Run.Launch == nil && at.op().Has(isa.Relative)
}

// isStrayIndex reports whether a made-up index led past the registers that the code uses.
func (c *checker) isStrayIndex(at place, r isa.Reg) bool {
	if !c.hasMadeUpIndex(at) {
		return false
	}
	resources := &at.fn.resources
	return r.IsVGPR() && int(r-isa.V0) >= resources.VGPRs || r.IsSGPR() && int(r) >= resources.SGPRs
}

func (u *usage) addRegisters(at place, s *emu.Step) {
	for _, accesses := range [...][]emu.Access{s.Reads, s.Writes} {
		for _, access := range accesses {
			switch r := access.Reg; {
			case access.Lanes == 0:
			case r.IsVGPR():
				u.vgprs.raise(uint64(r-isa.V0)+1, at)
			case r.IsAGPR():
				u.agprs.raise(uint64(r-isa.A0)+1, at)
			case at.fn.Arch.IsSGPR(r):
				u.sgprs.raise(uint64(r)+1, at)
			case r&^1 == isa.VCCLo:
				u.vcc = true
			}
		}
	}
}

// checkAllocation compares with what the file asks the hardware for. The
// report's own allocation grows to fit what the code names, so it serves only
// where the file declares nothing.
func (c *checker) checkAllocation(resources *occupancy.Resources) string {
	declared, file := &c.root.Declared, &c.machine.Registers
	roundUp := func(n, granule int) int { return (n + granule - 1) / granule * granule }
	vgprs := cmp.Or(declared.AllocatedVGPRs, roundUp(declared.VGPRs, file.VGPRGranule), resources.AllocatedVGPRs)
	sgprs := cmp.Or(declared.AllocatedSGPRs, roundUp(declared.SGPRs, file.SGPRGranule), resources.AllocatedSGPRs)
	used, madeUp := c.used, c.usedWithMadeUpData
	agprs := cmp.Or(declared.AllocatedVGPRs, resources.AllocatedVGPRs)
	usesAGPRs := used.agprs.amount+madeUp.agprs.amount > 0
	if usesAGPRs && declared.AccumOffset > 0 { // in one file, the AGPRs start where the VGPRs have to end
		vgprs, agprs = declared.AccumOffset, agprs-declared.AccumOffset
	}
	for _, h := range [...]*highest{&used.sgprs, &madeUp.sgprs} {
		if used.vcc && h.amount > 0 {
			h.amount += uint64(file.VCCSGPRs)
		}
	}
	within := func(sure, madeUp highest, limit int, what, doubt string) string {
		most := sure
		most.raise(madeUp.amount, madeUp.at)
		switch {
		case most.amount <= uint64(limit):
		case doubt != "":
			c.note(allocationCheck, most.at, "%s needs %d %s, but %s", most.at.mnemonic(), most.amount, what, doubt)
		case sure.amount > uint64(limit):
			c.fail(allocationCheck, sure.at, sure.at, "%s needs %d %s, and %d are allocated", sure.at.mnemonic(), sure.amount, what, limit)
		default:
			c.note(allocationCheck, most.at, "%s needs %d %s, and %d are allocated; the made-up data may be the cause, so try a launch",
				most.at.mnemonic(), most.amount, what, limit)
		}
		return fmt.Sprintf("%d of %d %s", most.amount, limit, what)
	}
	vectors := within(used.vgprs, madeUp.vgprs, vgprs, "VGPRs", "")
	if usesAGPRs {
		vectors += ", " + within(used.agprs, madeUp.agprs, agprs, "AGPRs", "")
	}
	return vectors + ", " + within(used.sgprs, madeUp.sgprs, sgprs, "SGPRs", "") + ", " +
		within(used.lds, madeUp.lds, resources.LDSBytes, "bytes of LDS", c.ldsDoubt(resources))
}

// ldsDoubt says what was only assumed about the LDS or its addresses, if anything.
func (c *checker) ldsDoubt(resources *occupancy.Resources) string {
	launched := c.opts.Run.Launch != nil
	declared := resources.LDSFrom == occupancy.FromFile || launched && (c.root.ABI.HasRSRC2 || c.root.Declared.LDSBytes > 0)
	switch {
	case resources.LDSFrom == occupancy.FromUser:
	case !declared || !c.root.IsCompute(): // the graphics pipeline sizes a shader's LDS, and a function uses its caller's
		return "the file does not say how many there are; give the size with --lds"
	case !launched && resources.GroupShape == [3]int{} && resources.GroupSizeFrom != occupancy.FromUser:
		return fmt.Sprintf("only if the group is the assumed row of %d work-items; %d bytes are allocated, so give the shape with --group-size",
			resources.GroupSize, resources.LDSBytes)
	}
	return ""
}
