package isa

import "iter"

// A Trait is a fact about an opcode. Traits combine with |.
type Trait uint64

// The traits.
const (
	Branch       Trait = 1 << iota // has a target relative to itself
	Conditional                    // a branch or fork that may fall through
	Fork                           // s_cbranch_i_fork, s_cbranch_g_fork and s_cbranch_join
	Call                           // s_swappc_b64
	IndirectJump                   // s_setpc_b64 and s_rfe_b64: a return, or a jump through registers
	ReadsPC                        // s_getpc_b64 and s_swappc_b64
	EndsProgram                    // s_endpgm
	Trap                           // s_trap
	Barrier                        // s_barrier
	Wait                           // s_waitcnt
	Nop                            // s_nop
	Sleep                          // s_sleep
	SetsPriority                   // s_setprio
	Message                        // s_sendmsg and s_sendmsghalt
	GetsHWReg                      // s_getreg_b32
	SetsHWReg                      // s_setreg_b32 and s_setreg_imm32_b32
	SetsVSkip                      // s_setvskip

	Load         // reads memory into registers; samples and gathers too
	Store        // writes memory
	Atomic       // reads and writes memory; it is neither Load nor Store
	CompareSwap  // an atomic with a comparand
	Returns      // a memory operation that has a Dst; a vector atomic has one only with GLC
	SignExtends  // a load of a signed byte or short
	ScalarBuffer // s_buffer_load: its base is a descriptor
	TwoAddress   // an LDS operation with offset0 and offset1
	Stride64     // those offsets count 64 elements
	LDSSource    // ds_*_src2_*: the second source is in LDS too
	Formatted    // converts through a data format: buffer_*_format_*, tbuffer_* and images
	Sample       // image_sample*
	Gather       // image_gather4*
	Gradient     // takes explicit derivatives
	Query        // image_get_resinfo and image_get_lod, which read no texel
	Invalidate   // invalidates a cache

	RelativeSrc  // M0 is added to the number of Src[0]
	RelativeDst  // M0 is added to the number of Dst
	CrossLane    // moves a value between lanes, or between one lane and an SGPR
	LaneSelect   // v_readlane and v_writelane: Src[1] names a lane, and EXEC is ignored
	PartialWrite // Dst may keep some or all of its old value
	ReadsDst     // the old value of Dst is a source
	ReadsExec
	WritesExec // besides any operand that names it
	ReadsSCC
	WritesSCC
	ReadsVCC // besides any operand that names it: v_div_fmas and branches on VCCZ
	ReadsM0
	NotOnChip // llvm-mc assembles it for gfx6, but no gfx6 chip has it

	// Relative is either kind of relative addressing.
	Relative = RelativeSrc | RelativeDst
)

// Traits that only the syntax needs.
const (
	onlyShort    Trait = 1 << (63 - iota) // a VOP1 or VOP2 opcode with no VOP3 form
	scalarDst                             // a vector opcode whose Dst is an SGPR
	literalSrc1                           // v_madmk
	literalSrc2                           // v_madak
	accumulates                           // Src[2] is Dst
	takesImm                              // a SOPP opcode with an operand
	takesSampler                          // an image opcode with a sampler
	unsignedImm                           // a SOPK opcode that does not extend the sign
	registerOnly                          // Src[0] cannot be a constant
	notInLLVM                             // the chip has it, and llvm-mc does not
)

// A Type is the way in which an opcode reads or writes an operand.
type Type uint8

// The operand types. A narrower value, such as a 24-bit factor or packed
// halves, has the type of the register that holds it.
const (
	NoType Type = iota
	B32
	I32
	U32
	F32
	F16 // in the low half of a dword
	B64
	I64
	U64
	F64
	LaneMask // a bit for each lane, in a pair of scalar registers
)

// Dwords returns the number of registers that a value of the type takes.
func (t Type) Dwords() int {
	switch {
	case t == NoType:
		return 0
	case t >= B64:
		return 2
	}
	return 1
}

// IsFloat reports whether t is F16, F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 || t == F16 }

func (t Type) String() string {
	return [...]string{"none", "b32", "i32", "u32", "f32", "f16", "b64", "i64", "u64", "f64", "mask"}[t]
}

// A Condition is the set of outcomes for which a compare is true: "le" is
// Less|Equal, and "nlt" is Equal|Greater|Unordered.
type Condition uint8

// The outcomes of comparing Src[0] with Src[1].
const (
	Less Condition = 1 << iota
	Equal
	Greater
	Unordered // either is NaN
)

// A Compare describes a v_cmp*, s_cmp or s_cmpk opcode.
type Compare struct {
	Type       Type
	Condition  Condition
	Class      bool // v_cmp_class: Src[1] is a set of float classes, and there is no Condition
	WritesExec bool
	Signals    bool // any NaN raises an exception
}

// A form gives the types of an opcode's operands, by role.
type form struct {
	dst  Type
	src  [3]Type
	sdst Type
}

// A row is all that is known of an opcode.
type row struct {
	name   string
	traits Trait
	code   uint16
	enc    Encoding
	class  Class
	form
	compare Compare
	// Of memory operations:
	element    uint8 // bytes
	dwords     uint8
	minAddress uint8 // of an image, in VGPRs
	maxAddress uint8
}

func (r *row) has(t Trait) bool { return r.traits&t != 0 }

func (op Op) row() *row { return &gfx6.rows[op%maxOps] }

// Lookup finds an opcode by its mnemonic or an older spelling of it, in either
// case and without _e32 or _e64.
func Lookup(name string) (Op, bool) {
	op := gfx6.find(name)
	return op, op != 0
}

// Ops yields every opcode, in rising order from 1.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := Op(1); op < gfx6.count; op++ {
			if !yield(op) {
				return
			}
		}
	}
}

// NumOps returns one more than the highest Op, the length of a table by opcode.
func NumOps() int { return int(gfx6.count) }

// String returns the mnemonic as LLVM spells it, without _e32 or _e64.
func (op Op) String() string { return op.row().name }

// Encoding returns the opcode's shortest format.
func (op Op) Encoding() Encoding { return op.row().enc }

// Class returns the opcode's cost class.
func (op Op) Class() Class { return op.row().class }

// Has reports whether the opcode has any of the traits.
func (op Op) Has(traits Trait) bool { return op.row().has(traits) }

// Compare describes the opcode if it is a compare. The second source of s_cmpk
// is Imm. s_bitcmp is not a compare.
func (op Op) Compare() (Compare, bool) {
	c := op.row().compare
	return c, c.Type != NoType
}

// DstType returns the type of Dst in an ALU or LDS operation.
func (op Op) DstType() Type { return op.row().dst }

// SrcType returns the type of Src[i] in an ALU or LDS operation.
func (op Op) SrcType(i int) Type {
	if r := op.row(); i < len(r.src) {
		return r.src[i]
	}
	return NoType
}

// ElementBytes returns the size of one element in memory: 1, 2, 4 or 8. A
// two-address operation touches two elements, and a load or store of several
// dwords has elements of 4. It is 0 where a data format decides, or no memory
// is touched.
func (op Op) ElementBytes() int { return int(op.row().element) }

// Dwords returns how many registers' worth of memory an operation loads, stores
// or updates for each lane, or in all if it is scalar. A comparand does not
// count. It is 0 for an image, whose dmask decides.
func (op Op) Dwords() int { return int(op.row().dwords) }

// AddressWidth returns the fewest and the most address VGPRs that an image
// operation reads. The image's descriptor decides between them.
func (op Op) AddressWidth() (least, most int) {
	r := op.row()
	return int(r.minAddress), int(r.maxAddress)
}

func (e Encoding) String() string {
	names := [...]string{"", "SOP1", "SOP2", "SOPK", "SOPC", "SOPP", "SMRD", "VOP1", "VOP2", "VOPC", "VOP3",
		"VINTRP", "DS", "MUBUF", "MTBUF", "MIMG", "EXP"}
	if int(e) >= len(names) {
		return ""
	}
	return names[e]
}

// IsSALU reports whether e is SOP1, SOP2, SOPK or SOPC.
func (e Encoding) IsSALU() bool { return e >= SOP1 && e <= SOPC }

// IsVALU reports whether e is VOP1, VOP2, VOPC, VOP3 or VINTRP.
func (e Encoding) IsVALU() bool { return e >= VOP1 && e <= VINTRP }

// IsVectorMemory reports whether e is MUBUF, MTBUF or MIMG.
func (e Encoding) IsVectorMemory() bool { return e >= MUBUF && e <= MIMG }
