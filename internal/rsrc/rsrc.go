// Package rsrc names the fields of PGM_RSRC1 and PGM_RSRC2, the two registers
// through which a driver tells the chip what a program needs. The loader fills
// them; everything after it asks kernel.Entry or kernel.Resources.
package rsrc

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

// The fields of a compute kernel's PGM_RSRC2. The first two are common to all stages.
var (
	ScratchEnable = Field{0, 1}
	UserSGPRCount = Field{1, 5}
	TrapHandler   = Field{6, 1}
	GroupIDX      = Field{7, 1}
	GroupIDY      = Field{8, 1}
	GroupIDZ      = Field{9, 1}
	GroupInfo     = Field{10, 1}
	LocalIDs      = Field{11, 2} // how many axes beyond x have a work-item id
	LDSBlocks     = Field{15, 9}
)

// The fields of PGM_RSRC3 where AGPRs share the file, and of a descriptor's word for preloaded arguments.
var (
	AccumBlocks   = Field{0, 6}
	GroupSplit    = Field{16, 1}
	PreloadDwords = Field{0, 7}
	PreloadOffset = Field{7, 9}
)

// The units in which the fields count, and the SGPRs that VCC takes.
const (
	VGPRBlock         = 4
	UnifiedVGPRBlock  = 8 // where AGPRs share the file
	AccumBlock        = 4
	SGPRBlock         = 8
	ScratchBlockBytes = 1024 // for a wave
	VCCRegisters      = 2
)

// LDSBlockBytes returns the unit of LDSBlocks on chips whose names begin with a major number.
func LDSBlockBytes(major int) int {
	if major >= 7 {
		return 512
	}
	return 256
}

// OpenCLFloatMode returns the mode that clang gives OpenCL kernels on such chips.
// It keeps single-precision denormals where they cost no time.
func OpenCLFloatMode(major int) uint8 {
	if major >= 9 {
		return 0xf0
	}
	return UsualFloatMode
}

// UsualFloatMode rounds to nearest, flushes single-precision denormals and keeps double ones.
const UsualFloatMode = 0xc0
