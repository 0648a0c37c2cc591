package occupancy

// What the instructions show of a kernel's resources, whatever its file declares.

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// highest is a count of registers, and the first line that needs so many.
type highest struct{ count, line int }

func (h *highest) raise(count, line int) {
	if count > h.count {
		*h = highest{count, line}
	}
}

// codeUse is what a kernel's instructions, and those of its callees, show.
type codeUse struct {
	vgprs, agprs, sgprs highest
	reservedSGPRs       int // those of sgprs that have no number
	// The pairs of registers that take SGPRs beyond the numbered ones.
	vcc, flatScratch, xnackMask bool
	barrier                     bool
	ldsLine                     int // of the first LDS access, or 0
}

func survey(m *machines.Machine, k *kernel.Kernel) codeUse {
	var use codeUse
	seen := map[*kernel.Kernel]bool{k: true}
	for queue := []*kernel.Kernel{k}; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].Code {
			use.add(&queue[0].Code[i])
		}
		for _, call := range queue[0].Calls {
			if call.Callee != nil && !seen[call.Callee] {
				seen[call.Callee] = true
				queue = append(queue, call.Callee)
			}
		}
	}
	// Replay writes xnack_mask unasked. A file with a count has settled whether it is on.
	use.xnackMask = use.xnackMask || m.Chip.XNACK && k.Declared.SGPRs == 0 && k.Declared.AllocatedSGPRs == 0
	use.reservedSGPRs = use.extraSGPRs(&m.Registers)
	use.sgprs.count += use.reservedSGPRs
	return use
}

// extraSGPRs counts the SGPRs that a wave reserves. The pairs have fixed places
// at the top of its allocation, so the lowest in use reserves those above it.
func (use *codeUse) extraSGPRs(file *machines.Registers) (extra int) {
	if use.vcc {
		extra = file.VCCSGPRs
	}
	if use.xnackMask {
		extra = max(extra, file.XNACKSGPRs)
	}
	if use.flatScratch || file.AlwaysFlatScratch {
		extra = max(extra, file.FlatScratchSGPRs)
	}
	return extra
}

func (use *codeUse) add(in *kernel.Instruction) {
	space := in.Space()
	use.name(in, in.Dst)
	use.name(in, in.SDst)
	for i, src := range in.Src {
		if i == 0 && space == isa.SpaceImage { // listings print more of an image address than is read
			least, _ := in.Op.AddressWidth()
			src.Count = min(src.Count, uint8(least))
		}
		use.name(in, src)
	}
	if in.Op.Class() == isa.ClassMatrix {
		x, _ := in.Matrix()
		use.name(in, x.Scale[0])
		use.name(in, x.Scale[1])
	}
	use.vcc = use.vcc || in.Op.Has(isa.ReadsVCC)
	use.flatScratch = use.flatScratch || space == isa.SpaceScratch
	use.barrier = use.barrier || in.Op.Has(isa.Barrier)
	touchesLDS := in.Has(isa.ToLDS) || space == isa.SpaceLDS && in.Op.Has(isa.Load|isa.Store|isa.Atomic)
	if touchesLDS && use.ldsLine == 0 {
		use.ldsLine = max(int(in.Line), 1)
	}
}

// name counts the registers that an operand of an instruction names.
func (use *codeUse) name(in *kernel.Instruction, o isa.Operand) {
	switch {
	case o.Kind != isa.Register:
	case o.Reg.IsVGPR():
		use.vgprs.raise(int(o.Reg-isa.V0)+int(o.Count), int(in.Line))
	case o.Reg.IsAGPR():
		use.agprs.raise(int(o.Reg-isa.A0)+int(o.Count), int(in.Line))
	case int(o.Reg) < in.Arch.SGPRs():
		use.sgprs.raise(int(o.Reg)+int(o.Count), int(in.Line))
	case o.Reg == isa.VCCLo || o.Reg == isa.VCCHi || o.Reg == isa.VCCZ:
		use.vcc = true
	default:
		flatScratch, hasFlatScratch := in.Arch.FlatScratch()
		xnackMask, hasXNACKMask := in.Arch.XNACKMask()
		use.flatScratch = use.flatScratch || hasFlatScratch && o.Reg&^1 == flatScratch
		use.xnackMask = use.xnackMask || hasXNACKMask && o.Reg&^1 == xnackMask
	}
}
