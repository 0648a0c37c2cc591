// Package meta reads what compilers declare about a kernel: the two resource
// registers, kernel descriptors, code object metadata and target names. Listings
// and object files state the same things, so both readers use it.
package meta

import (
	"encoding/binary"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// SetRSRC1 records a kernel's PGM_RSRC1 and the registers that it allocates.
func SetRSRC1(k *kernel.Kernel, value uint32) {
	k.ABI.RSRC1, k.ABI.HasRSRC1 = value, true
	k.Declared.AllocatedVGPRs = (rsrc.VGPRBlocks.Get(value) + 1) * VGPRBlock(k.Arch)
	k.Declared.AllocatedSGPRs = (rsrc.SGPRBlocks.Get(value) + 1) * rsrc.SGPRBlock
	if k.Declared.From == "" {
		k.Declared.From = "PGM_RSRC1"
	}
}

// SetRSRC2 records a kernel's PGM_RSRC2 and, for a compute kernel that states
// its LDS nowhere else, the LDS that it allocates. Set k.Stage first.
func SetRSRC2(k *kernel.Kernel, value uint32) {
	k.ABI.RSRC2, k.ABI.HasRSRC2 = value, true
	if k.Stage == kernel.Compute && k.Declared.LDSBytes == 0 {
		k.Declared.LDSBytes = rsrc.LDSBlocks.Get(value) * rsrc.LDSBlockBytes(k.Arch.Major())
	}
}

// Register addresses in an .AMDGPU.config section. Each RSRC2 follows its RSRC1.
const (
	pixelRSRC1      = 0xb028
	vertexRSRC1     = 0xb128
	geometryRSRC1   = 0xb228
	exportRSRC1     = 0xb328
	hullRSRC1       = 0xb428
	localRSRC1      = 0xb528
	computeRSRC1    = 0xb848
	computeScratch  = 0xb860
	graphicsScratch = 0x286e8
	spilledSGPRs    = 4 // not registers: LLVM's own entries
	spilledVGPRs    = 8
)

// scratchBlocks is the field of computeScratch and graphicsScratch that sizes a wave's share.
var scratchBlocks = rsrc.Field{Shift: 12, Bits: 13}

// StageOfConfig returns the stage whose RSRC1 is at a register address, or "".
// In an .AMDGPU.config section, such a register opens the next kernel's pairs.
func StageOfConfig(register uint32) kernel.Stage {
	switch register {
	case computeRSRC1:
		return kernel.Compute
	case pixelRSRC1:
		return kernel.Pixel
	case vertexRSRC1, exportRSRC1, localRSRC1:
		return kernel.Vertex
	case geometryRSRC1:
		return kernel.Geometry
	case hullRSRC1:
		return kernel.Hull
	}
	return ""
}

// ApplyConfig records a kernel's part of an .AMDGPU.config section.
func ApplyConfig(k *kernel.Kernel, pairs []byte) {
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		SetConfig(k, binary.LittleEndian.Uint32(pairs), binary.LittleEndian.Uint32(pairs[4:]))
	}
}

// SetConfig records one register and value pair of an .AMDGPU.config section.
// Apply the pairs in their order, and before anything that is more exact.
func SetConfig(k *kernel.Kernel, register, value uint32) {
	switch {
	case StageOfConfig(register) != "":
		k.Stage = StageOfConfig(register)
		SetRSRC1(k, value)
	case StageOfConfig(register-4) != "":
		SetRSRC2(k, value)
	case register == computeScratch, register == graphicsScratch:
		if k.Declared.ScratchBytes == 0 {
			k.Declared.ScratchBytes = scratchBlocks.Get(value) * rsrc.ScratchBlockBytes / isa.Lanes
		}
	case register == spilledSGPRs:
		k.Declared.SpilledSGPRs = int(value)
	case register == spilledVGPRs:
		k.Declared.SpilledVGPRs = int(value)
	}
}
