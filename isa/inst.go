// Package isa is the Southern Islands (gfx6) instruction set: one opcode table,
// and the parser, printer, encoder and decoder that read it.
package isa

// An Op is a row of the opcode table. The zero Op is no instruction.
type Op uint16

// An Encoding is an instruction format.
type Encoding uint8

// The instruction formats of gfx6.
const (
	SOP1 Encoding = iota + 1
	SOP2
	SOPK
	SOPC
	SOPP
	SMRD
	VOP1
	VOP2
	VOPC
	VOP3
	VINTRP
	DS
	MUBUF
	MTBUF
	MIMG
	EXP
)

// An OperandKind says where an operand's value is.
type OperandKind uint8

// The kinds of operand.
const (
	NoOperand OperandKind = iota // absent, or "off"
	Register                     // Count registers from Reg
	Inline                       // a constant that the operand field holds; Reg is its code
	Literal                      // the dword after the instruction, Inst.Literal
)

// An Operand is a source or a destination.
type Operand struct {
	Kind  OperandKind
	Count uint8 // true width in dwords
	Neg   bool
	Abs   bool
	Reg   Reg
}

// Flags are an instruction's one-bit modifiers.
type Flags uint16

// The one-bit modifiers, named as in a listing.
const (
	Clamp Flags = 1 << iota
	GLC
	SLC
	TFE
	LWE
	OffEn
	IdxEn
	Addr64
	ToLDS // "lds" on a buffer load
	GDS
	Unorm
	DA
	R128
	Compr
	Done
	VM
)

// An Inst is one instruction, whatever syntax or bytes it came from. Operands
// stand by role. Those that the short encodings imply are filled in, so a VOP2
// v_addc_u32 and its VOP3 form differ only in Enc.
//
//	format        Dst     SDst          Src[0]  Src[1]   Src[2]    Src[3]   Imm
//	SOP1/2/C      sdst                  ssrc0   ssrc1
//	SOPK          sdst                  the register read, if any           simm16
//	SOPP                                                                    simm16
//	SMRD          sdst                  sbase   soffset                     dword offset
//	VOP1/2/3      vdst    carry out     src0    src1     src2 (1)
//	VOPC                  the mask      src0    src1
//	VINTRP        vdst                  vsrc                                (2)
//	DS            vdst                  addr    data0    data1              offset (3)
//	MUBUF, MTBUF  loaded                vaddr   stored   resource  soffset  offset
//	MIMG          loaded                vaddr   stored   resource  sampler
//	EXP                                 vsrc0   vsrc1    vsrc2     vsrc3    target
//
// (1) Also the carry in, v_cndmask's mask and v_mac's accumulator. The constant
// of v_madmk and v_madak is a Literal source, in the order a*b+c. The SGPR that
// v_readlane and v_readfirstlane write is Dst.
// (2) Attribute<<2 | channel; v_interp_mov's parameter is in Mask.
// (3) offset1<<8 | offset0 in the two-address forms.
//
// Imm is sign-extended for branches and for SOPK opcodes of type i32, and is
// not negative otherwise. The constant of s_setreg_imm32_b32 is a Literal in
// Src[0]. A vector atomic has its data in Src[1], and a Dst only with GLC. A
// buffer load with ToLDS has no Dst. A compressed export has its two registers
// in Src[0] and Src[1].
type Inst struct {
	Op      Op
	Enc     Encoding // VOP3 for the long form of a VOP1, VOP2 or VOPC opcode
	OMod    uint8    // 0 none, 1 times 2, 2 times 4, 3 halved
	Flags   Flags
	Mask    uint8 // an image's dmask; an export's enabled channels
	Format  uint8 // MTBUF: number format<<4 | data format
	Imm     int32
	Literal uint32
	Dst     Operand
	SDst    Operand
	Src     [4]Operand
	Arch    Arch // the generation that gives the fields their meaning
}

// Has reports whether any of the flags is set.
func (in *Inst) Has(flags Flags) bool { return in.Flags&flags != 0 }
