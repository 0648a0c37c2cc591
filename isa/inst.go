// Package isa is the GCN instruction set: the opcodes, and the parser, printer,
// encoder and decoder that read one record for each generation. It has gfx6
// (Southern Islands) to gfx9 (Vega), and CDNA 1 to 4.
//
// An Inst carries its generation, and answers what depends on it: see Memory,
// Uses, Waits, Plain and Mnemonic. The functions that take no Arch are gfx6's.
package isa

// An Op is what an instruction does, whichever generation encodes it and however
// that spells it. The zero Op is no instruction.
type Op uint16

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
//	SMRD          sdst                  sbase   soffset                     dword offset (4)
//	SMEM          loaded                sbase   soffset  stored             byte offset
//	VOP1/2/3      vdst    carry out     src0    src1     src2 (1)
//	VOPC                  the mask      src0    src1
//	MAI           D                     A       B        C         index    (5)
//	VINTRP        vdst                  vsrc                                (2)
//	DS            vdst                  addr    data0    data1              offset (3)
//	MUBUF, MTBUF  loaded                vaddr   stored   resource  soffset  offset
//	MIMG          loaded                vaddr   stored   resource  sampler
//	FLAT formats  loaded                vaddr   stored   saddr              offset
//	EXP                                 vsrc0   vsrc1    vsrc2     vsrc3    target
//
// (1) Also the carry in, v_cndmask's mask and v_mac's accumulator. The constant
// of v_madmk and v_madak is a Literal source, in the order a*b+c. The SGPR that
// v_readlane and v_readfirstlane write is Dst.
// (2) Attribute<<2 | channel; v_interp_mov's parameter is in Mask. The long
// and the 16-bit interpolations keep these roles, with a second source in Src[1].
// (3) offset1<<8 | offset0 in the two-address forms.
// (4) On gfx7 it may be a Literal in Src[1] instead.
// (5) The scales, which Matrix gives. A sparse product has D for C.
//
// Imm is sign-extended for branches, signed offsets and SOPK opcodes of type i32,
// and is not negative otherwise. The constant of s_setreg_imm32_b32 is a Literal in
// Src[0]. A vector atomic has its data in Src[1], and a Dst only with GLC. A
// buffer load with ToLDS has no Dst. A compressed export has its two registers
// in Src[0] and Src[1].
type Inst struct {
	Op      Op
	Enc     Encoding // VOP3, SDWA or DPP for those forms of a VOP1, VOP2 or VOPC opcode
	OMod    uint8    // 0 none, 1 times 2, 2 times 4, 3 halved
	Flags   Flags
	Mask    uint8 // an image's dmask; an export's enabled channels; v_bitop3's truth table
	Format  uint8 // MTBUF: number format<<4 | data format
	Imm     int32
	Literal uint32
	Dst     Operand
	SDst    Operand
	Src     [4]Operand
	Arch    Arch // the generation that gives the fields their meaning
	Mods    Mods
}

// Has reports whether any of the flags is set.
func (in *Inst) Has(flags Flags) bool { return in.Flags&flags != 0 }

func (in *Inst) row() *row { return in.Arch.generation().row(in.Op) }

// Mnemonic returns the opcode as the instruction's generation spells it,
// without _e32 or _e64.
func (in *Inst) Mnemonic() string { return in.row().name }

// HasTrait reports whether the opcode has any of the traits in the instruction's
// generation. Use it for those that vary: ReadsM0, KeepsHalf and NotOnChip.
func (in *Inst) HasTrait(traits Trait) bool {
	return in.row().has(traits) || traits&ReadsM0 != 0 && in.Has(GDS)
}

// Plain reports whether no modifier changes the values that the opcode computes
// or the lanes that it reads and writes. A rule keyed by opcode holds only for
// a plain instruction.
func (in *Inst) Plain() bool {
	s, plain := &in.Src, Mods{Flags: in.Mods.Flags & SC1}
	switch in.Enc {
	case SDWA, DPP, MAI, ScaledMAI:
		return false
	case VOP3P:
		plain.OpSelHi = in.row().defaultOpSelHi()
	case SMEM:
		return true
	}
	return in.Mods == plain && in.OMod == 0 && !in.Has(Clamp) && !s[0].Neg && !s[0].Abs && !s[1].Neg && !s[1].Abs && !s[2].Neg && !s[2].Abs
}

// HasLiteral reports whether a literal follows the instruction's first dword.
func (in *Inst) HasLiteral() bool {
	return in.Src[0].Kind == Literal || in.Src[1].Kind == Literal || in.Src[2].Kind == Literal
}

// Size returns the instruction's length in bytes.
func (in *Inst) Size() int { return in.Arch.generation().format(in.Enc).size(in) }

// BranchDelta returns the bytes from a direct branch's own start to its target.
func (in *Inst) BranchDelta() (int, bool) {
	if !in.Op.Has(Branch) {
		return 0, false
	}
	return 4 + 4*int(int16(in.Imm)), true
}

// SetBranchDelta aims a direct branch at delta bytes from its own start, and
// reports whether the encoding reaches that far.
func (in *Inst) SetBranchDelta(delta int) bool {
	dwords := delta/4 - 1
	in.Imm = int32(int16(dwords))
	return delta%4 == 0 && int(in.Imm) == dwords
}

// HWReg returns the hardware register and the bits of it that an s_getreg or
// s_setreg names. MODE is register 1.
func (in *Inst) HWReg() (id, first, bits int) {
	return int(in.Imm & 63), int(in.Imm >> 6 & 31), int(in.Imm>>11&31) + 1
}
