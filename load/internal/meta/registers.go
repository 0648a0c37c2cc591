// Package meta reads what compilers declare about a kernel: the two resource
// registers, kernel descriptors, code object metadata and target names. Listings
// and object files state the same things, so both readers use it.
package meta

import (
	"encoding/binary"

	"github.com/gcnca/gcnca/kernel"
)

// A Field is a run of bits in a register.
type Field struct{ Shift, Bits uint8 }

// Get returns the field's value in a register.
func (f Field) Get(register uint32) int { return int(register >> f.Shift & (1<<f.Bits - 1)) }

// Set stores a value in the field, and reports whether it fits.
func (f Field) Set(register *uint32, value int64) bool {
	mask := uint32(1)<<f.Bits - 1
	*register = *register&^(mask<<f.Shift) | uint32(value)&mask<<f.Shift
	return value >= 0 && value <= int64(mask)
}

// The fields of PGM_RSRC1.
var (
	VGPRBlocks = Field{0, 6}
	SGPRBlocks = Field{6, 4}
	FloatMode  = Field{12, 8}
	DX10Clamp  = Field{21, 1}
	IEEEMode   = Field{23, 1}
)

// The fields of PGM_RSRC2. The first two are common to all stages.
var (
	ScratchEnable = Field{0, 1}
	UserSGPRCount = Field{1, 5}
	TrapHandler   = Field{6, 1}
	GroupIDX      = Field{7, 1}
	GroupIDY      = Field{8, 1}
	GroupIDZ      = Field{9, 1}
	GroupInfo     = Field{10, 1}
	LocalIDs      = Field{11, 2}
	LDSBlocks     = Field{15, 9}
)

// The units in which the registers' encodings count, and the SGPRs that VCC takes.
const (
	VGPRBlock         = 4
	SGPRBlock         = 8
	LDSBlockBytes     = 256
	ScratchBlockBytes = 1024 // for a wave
	VCCRegisters      = 2
)

// SetRSRC1 records a kernel's PGM_RSRC1 and the registers that it allocates.
func SetRSRC1(k *kernel.Kernel, value uint32) {
	k.ABI.RSRC1, k.ABI.HasRSRC1 = value, true
	k.Declared.AllocatedVGPRs = (VGPRBlocks.Get(value) + 1) * VGPRBlock
	k.Declared.AllocatedSGPRs = (SGPRBlocks.Get(value) + 1) * SGPRBlock
	if k.Declared.From == "" {
		k.Declared.From = "PGM_RSRC1"
	}
}

// SetRSRC2 records a kernel's PGM_RSRC2 and, for a compute kernel that states
// its LDS nowhere else, the LDS that it allocates. Set k.Stage first.
func SetRSRC2(k *kernel.Kernel, value uint32) {
	k.ABI.RSRC2, k.ABI.HasRSRC2 = value, true
	if k.Stage == kernel.Compute && k.Declared.LDSBytes == 0 {
		k.Declared.LDSBytes = LDSBlocks.Get(value) * LDSBlockBytes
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
		const lanes = 64
		if k.Declared.ScratchBytes == 0 {
			k.Declared.ScratchBytes = Field{12, 13}.Get(value) * ScratchBlockBytes / lanes
		}
	case register == spilledSGPRs:
		k.Declared.SpilledSGPRs = int(value)
	case register == spilledVGPRs:
		k.Declared.SpilledVGPRs = int(value)
	}
}
