package crosscheck

import (
	"cmp"
	"fmt"

	"github.com/gcnca/gcnca/internal/emu"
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
	vgprs, sgprs, lds highest
	vcc               bool
}

func (u *usage) add(at place, s *emu.Step) {
	for _, accesses := range [...][]emu.Access{s.Reads, s.Writes} {
		for _, access := range accesses {
			switch r := access.Reg; {
			case access.Lanes == 0:
			case r.IsVGPR():
				u.vgprs.raise(uint64(r-isa.V0)+1, at)
			case r.IsSGPR():
				u.sgprs.raise(uint64(r)+1, at)
			case r&^1 == isa.VCCLo:
				u.vcc = true
			}
		}
	}
	u.lds.raise(s.Memory.LDSEnd, at)
}

// checkAllocation compares with what the file asks the hardware for. The
// report's own allocation grows to fit what the code names, so it serves only
// where the file declares nothing.
func (c *checker) checkAllocation(resources *occupancy.Resources) string {
	declared, file := &c.root.Declared, &c.machine.Registers
	roundUp := func(n, granule int) int { return (n + granule - 1) / granule * granule }
	vgprs := cmp.Or(declared.AllocatedVGPRs, roundUp(declared.VGPRs, file.VGPRGranule), resources.AllocatedVGPRs)
	sgprs := cmp.Or(declared.AllocatedSGPRs, roundUp(declared.SGPRs, file.SGPRGranule), resources.AllocatedSGPRs)
	used := c.used
	if used.vcc && used.sgprs.amount > 0 {
		used.sgprs.amount += uint64(file.VCCSGPRs)
	}
	within := func(h highest, limit int, what string) string {
		if h.amount > uint64(limit) {
			c.fail(allocationCheck, h.at, h.at, "%s needs %d %s, and %d are allocated", h.at.op(), h.amount, what, limit)
		}
		return fmt.Sprintf("%d of %d %s", h.amount, limit, what)
	}
	detail := within(used.vgprs, vgprs, "VGPRs") + ", " + within(used.sgprs, sgprs, "SGPRs") + ", "
	if doubt := c.ldsDoubt(resources); doubt != "" && used.lds.amount > uint64(resources.LDSBytes) {
		c.note(allocationCheck, used.lds.at, "%s needs %d bytes of LDS, but %s", used.lds.at.op(), used.lds.amount, doubt)
		return detail + fmt.Sprintf("%d bytes of LDS", used.lds.amount)
	}
	return detail + within(used.lds, resources.LDSBytes, "bytes of LDS")
}

// ldsDoubt says what was only assumed about the LDS or its addresses, if anything.
func (c *checker) ldsDoubt(resources *occupancy.Resources) string {
	launched := c.opts.Run.Launch != nil
	declared := resources.LDSFrom == occupancy.FromFile || launched && (c.root.ABI.HasRSRC2 || c.root.Declared.LDSBytes > 0)
	switch {
	case resources.LDSFrom == occupancy.FromUser:
	case !declared || !isCompute(c.root): // the graphics pipeline sizes a shader's LDS, and a function uses its caller's
		return "the file does not say how many there are; give the size with --lds"
	case !launched && resources.GroupShape == [3]int{} && resources.GroupSizeFrom != occupancy.FromUser:
		return fmt.Sprintf("only if the group is the assumed row of %d work-items; %d bytes are allocated, so give the shape with --group-size",
			resources.GroupSize, resources.LDSBytes)
	}
	return ""
}
