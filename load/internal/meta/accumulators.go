package meta

import (
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// VGPRBlock returns the unit in which PGM_RSRC1 counts vector registers.
func VGPRBlock(arch isa.Arch) int {
	if arch.UnifiesRegisters() {
		return rsrc.UnifiedVGPRBlock
	}
	return rsrc.VGPRBlock
}

// ownVGPRs takes the AGPRs out of the metadata's .vgpr_count. LLVM's is the total, which
// rounds the VGPRs up or hides them behind more AGPRs, so a comment or the code tells
// the exact number. Tensile's leaves the AGPRs out, and then fits below the first of them.
func ownVGPRs(k *kernel.Kernel, count, agprs int) int {
	if agprs == 0 || count < agprs || count <= k.Declared.AccumOffset {
		return count
	}
	if stated := k.Declared.VGPRs; stated > 0 && k.Arch.TotalVGPRs(stated, agprs) == count {
		return stated
	}
	if named := namedVGPRs(k); len(k.Calls) == 0 && k.Arch.TotalVGPRs(named, agprs) == count {
		return named
	}
	if k.Arch.UnifiesRegisters() {
		return count - agprs
	}
	return count
}

func namedVGPRs(k *kernel.Kernel) (count int) {
	var all isa.Regs
	var uses isa.Uses
	for i := range k.Code {
		k.Code[i].Uses(&uses)
		all.Include(&uses.Reads)
		all.Include(&uses.Writes)
	}
	for reg := range all.All() {
		if reg.IsVGPR() {
			count = int(reg-isa.V0) + 1
		}
	}
	return count
}
