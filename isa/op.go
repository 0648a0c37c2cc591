package isa

import (
	"iter"
	"slices"
)

// A Trait is a fact about an opcode. Traits combine with |.
type Trait uint64

// The traits.
const (
	Branch       Trait = 1 << iota // has a target relative to itself
	Conditional                    // a branch or fork that may fall through
	Fork                           // s_cbranch_i_fork, s_cbranch_g_fork and s_cbranch_join
	Call                           // s_swappc_b64, and s_call_b64, which is a Branch too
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
	NotOnChip // llvm-mc assembles it for the generation, but none of its chips has it

	WritesM0       // besides any operand that names it
	WritesSrc      // v_swap_b32: Src[0] is written too
	StartsIndexing // s_set_gpr_idx_on
	EndsIndexing   // s_set_gpr_idx_off
	Mixed          // v_mad_mix* and v_fma_mix*: each source is an f32 or an f16
	HalfData       // a memory operation whose data, or each channel of it, takes half a register
	HighHalf       // that half, or a 16-bit result, is the high one
	KeepsHalf      // the rest of Dst keeps its value; see Inst.KeptBits
	LaneAddressed  // ds_*_addtid_b32: the address is M0[15:0] + offset + 4 * lane
	ScalarScratch  // s_scratch_*: its SGPR offset counts 64 bytes
	Dot            // a dot product that adds to Src[2]
	Transposes     // an LDS read that deals its items to other lanes
	WritesBack     // buffer_wbl2: an Invalidate that vmcnt counts

	// Relative is either kind of relative addressing.
	Relative = RelativeSrc | RelativeDst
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
	LaneMask    // a bit for each lane, in a pair of scalar registers
	I16         // in the low half of a dword
	U16         // in the low half of a dword
	PackedInt16 // two 16-bit integers that a VOP3P opcode picks from
	PackedF16   // two f16 that a VOP3P opcode picks from
	B96
	B128
	B192
	B256
	B512
	B1024
	BF16 // in the low half of a dword
	PackedBF16
	PackedF32 // two f32 that a VOP3P opcode picks from; a constant gives the first
)

// typeFacts are the name and the width of a Type.
type typeFacts struct {
	name    string
	bits    int
	isFloat bool
}

var types = [...]typeFacts{
	NoType: {name: "none"},
	B32:    {"b32", 32, false}, I32: {"i32", 32, false}, U32: {"u32", 32, false}, F32: {"f32", 32, true},
	F16: {"f16", 16, true},
	B64: {"b64", 64, false}, I64: {"i64", 64, false}, U64: {"u64", 64, false}, F64: {"f64", 64, true},
	LaneMask: {"mask", 64, false},
	I16:      {"i16", 16, false}, U16: {"u16", 16, false},
	PackedInt16: {"2xi16", 32, false}, PackedF16: {"2xf16", 32, true},
	B96: {"b96", 96, false}, B128: {"b128", 128, false},
	B192: {"b192", 192, false}, B256: {"b256", 256, false}, B512: {"b512", 512, false}, B1024: {"b1024", 1024, false},
	BF16: {"bf16", 16, true}, PackedBF16: {"2xbf16", 32, true}, PackedF32: {"2xf32", 64, true},
}

func (t Type) facts() *typeFacts {
	if int(t) >= len(types) {
		t = NoType
	}
	return &types[t]
}

func (t Type) bits() int { return t.facts().bits }

// Dwords returns the number of registers that a value of the type takes.
func (t Type) Dwords() int { return (t.bits() + 31) >> 5 }

// IsFloat reports whether t is a float, or a pair of them.
func (t Type) IsFloat() bool { return t.facts().isFloat }

func (t Type) String() string { return t.facts().name }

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

// row returns the opcode as the first generation that has it knows it.
func (op Op) row() *row {
	if int(op) >= len(allOps.rows) {
		op = 0
	}
	return &allOps.rows[op]
}

// since returns the first instruction set that has the opcode.
func (op Op) since() Arch {
	a, _ := slices.BinarySearch(allOps.ends, int(op)+1)
	return Arch(a)
}

// Lookup is GFX6.Lookup.
func Lookup(name string) (Op, bool) { return GFX6.Lookup(name) }

// Ops is GFX6.Ops. It yields every opcode from 1 to below NumOps.
func Ops() iter.Seq[Op] { return GFX6.Ops() }

// NumOps returns one more than the highest Op of gfx6.
func NumOps() int { return allOps.ends[GFX6] }

// NumAllOps returns one more than the highest Op of any generation: the length
// of a table by opcode.
func NumAllOps() int { return len(allOps.rows) }

// MustOp returns the opcode whose Op.String is name, whichever generations have
// it. It is for tables in a program's own text, and panics if there is none.
func MustOp(name string) Op {
	op, ok := allOps.byName[name]
	if !ok {
		panic("isa: no opcode is named " + name)
	}
	return op
}

// String returns the opcode's name, which no other opcode has. For an opcode of
// gfx6 it is LLVM's mnemonic there, without _e32 or _e64. Show users Inst.Mnemonic.
func (op Op) String() string { return op.row().name }

// Encoding returns the opcode's shortest format in the first generation that has it.
func (op Op) Encoding() Encoding { return op.row().enc }

// Class returns the opcode's cost class.
func (op Op) Class() Class { return op.row().class }

// Has reports whether the opcode has any of the traits in the first generation
// that has it. Inst.HasTrait answers for an instruction's own.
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
// count. It is 0 for an image, whose dmask decides. For a d16 format it
// counts the channels, of which two may share a register.
func (op Op) Dwords() int { return int(op.row().dwords) }

// AddressWidth returns the fewest and the most address VGPRs that an image
// operation reads. The image's descriptor decides between them.
func (op Op) AddressWidth() (least, most int) {
	r := op.row()
	return int(r.minAddress), int(r.maxAddress)
}
