package isa

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrTruncated is Decode's error for code that ends inside an instruction.
var ErrTruncated = errors.New("the code ends inside an instruction")

// A flagBit is the place of a one-bit modifier in an instruction's 64 bits.
type flagBit struct {
	flag Flags
	bit  uint8
	name string
}

// flagBits lists each format's modifiers in the order in which they are printed.
var flagBits = [EXP + 1][]flagBit{
	DS: {{GDS, 17, "gds"}},
	MUBUF: {{IdxEn, 13, "idxen"}, {OffEn, 12, "offen"}, {Addr64, 15, "addr64"},
		{GLC, 14, "glc"}, {SLC, 54, "slc"}, {ToLDS, 16, "lds"}, {TFE, 55, "tfe"}},
	MTBUF: {{IdxEn, 13, "idxen"}, {OffEn, 12, "offen"}, {Addr64, 15, "addr64"},
		{GLC, 14, "glc"}, {SLC, 54, "slc"}, {TFE, 55, "tfe"}},
	MIMG: {{Unorm, 12, "unorm"}, {GLC, 13, "glc"}, {SLC, 25, "slc"}, {R128, 15, "r128"},
		{TFE, 16, "tfe"}, {LWE, 17, "lwe"}, {DA, 14, "da"}},
	EXP: {{Done, 11, "done"}, {Compr, 10, "compr"}, {VM, 12, "vm"}},
}

// formats gives the fixed top bits of each format, longest match first, and its opcode field.
var formats = [...]struct {
	enc            Encoding
	top            uint32
	topBits        uint8
	opAt, opLength uint8
}{
	{VOP1, 0x3f, 7, 9, 8}, {VOPC, 0x3e, 7, 17, 8}, {VOP2, 0, 1, 25, 6},
	{SOP1, 0x17d, 9, 8, 8}, {SOPC, 0x17e, 9, 16, 7}, {SOPP, 0x17f, 9, 16, 7}, {SOPK, 0xb, 4, 23, 5}, {SOP2, 2, 2, 23, 7},
	{SMRD, 0x18, 5, 22, 5}, {VOP3, 0x34, 6, 17, 9}, {VINTRP, 0x32, 6, 16, 2}, {DS, 0x36, 6, 18, 8},
	{MUBUF, 0x38, 6, 18, 7}, {MTBUF, 0x3a, 6, 16, 3}, {MIMG, 0x3c, 6, 18, 7}, {EXP, 0x3e, 6, 0, 0},
}

// The VOP3 numbers of the short formats' first opcodes.
const (
	longVOP2 = 256
	onlyVOP3 = 320
	longVOP1 = 384
)

// A word is an instruction's one or two dwords.
type word uint64

func (w word) field(at, length uint8) uint32 { return uint32(w>>at) & (1<<length - 1) }
func (w word) reg(at, length uint8) Reg      { return Reg(w.field(at, length)) }
func (w word) vgpr(at uint8, count int) Operand {
	if count == 0 {
		return Operand{}
	}
	return register(V0+w.reg(at, 8), count)
}

// fromField gives the operand of a type that a source or destination field names.
func fromField(code Reg, typ Type) Operand {
	o := register(code, typ.Dwords())
	switch {
	case typ == NoType:
		return Operand{}
	case code == literalCode:
		o.Kind = Literal
	case code >= inlineZero && code <= inlineLast, code >= inlineHalf && code < inlineHalf+Reg(len(inlineFloats)):
		o.Kind = Inline
	case code.isFlag():
		o.Count = 1
	}
	return o
}

// Decode reads the instruction at the start of code. Bits that the opcode does
// not use are ignored, since compilers leave junk in them. An image's address
// gets the most registers that the opcode can read.
func Decode(code []byte) (Inst, error) {
	if len(code) < 4 {
		return Inst{}, ErrTruncated
	}
	w := word(binary.LittleEndian.Uint32(code))
	in, err := w.opcode()
	if err != nil {
		return Inst{}, err
	}
	if len(code) >= 8 {
		w = word(binary.LittleEndian.Uint64(code))
	}
	for _, f := range flagBits[in.Enc] {
		if w.field(f.bit, 1) != 0 {
			in.Flags |= f.flag
		}
	}
	switch {
	case in.Enc <= SMRD:
		w.scalarOperands(&in)
	case in.Enc == VOP3:
		w.longOperands(&in)
	case in.Enc <= VINTRP:
		w.shortOperands(&in)
	default:
		w.memoryOperands(&in)
	}
	if in.HasLiteral() {
		in.Literal = uint32(w >> 32)
	}
	if len(code) < in.Size() {
		return Inst{}, ErrTruncated
	}
	if in.Op.Has(scalarDst) && !in.Dst.isScalar() {
		return Inst{}, fmt.Errorf("%s does not write a scalar register", in.Op)
	}
	if err := in.checkOperands(); err != nil {
		return Inst{}, err
	}
	return in, nil
}

func (w word) opcode() (Inst, error) {
	for _, f := range formats {
		if uint32(w)>>(32-f.topBits) != f.top {
			continue
		}
		number := w.field(f.opAt, f.opLength)
		op := gfx6.byCode[f.enc][number]
		switch {
		case f.enc != VOP3:
		case number < longVOP2:
			op = gfx6.byCode[VOPC][number]
		case number < onlyVOP3:
			op = gfx6.byCode[VOP2][number-longVOP2]
		case number >= longVOP1:
			op = gfx6.byCode[VOP1][number-longVOP1]
		}
		// The lane operations have a long form on the chip, though not in LLVM.
		if op == 0 || f.enc == VOP3 && op.Has(literalSrc1|literalSrc2) {
			return Inst{}, fmt.Errorf("%08X is %s opcode %d, which gfx6 does not have", uint32(w), f.enc, number)
		}
		return Inst{Op: op, Enc: f.enc}, nil
	}
	return Inst{}, fmt.Errorf("%08X is in no instruction format of gfx6", uint32(w))
}

func (w word) scalarOperands(in *Inst) {
	r := in.Op.row()
	switch in.Enc {
	case SOP1, SOP2, SOPC:
		in.Dst = fromField(w.reg(16, 7), r.dst)
		in.Src[0], in.Src[1] = fromField(w.reg(0, 8), r.src[0]), fromField(w.reg(8, 8), r.src[1])
	case SOPK:
		in.Dst, in.Src[0] = fromField(w.reg(16, 7), r.dst), fromField(w.reg(16, 7), r.src[0])
		if r.has(literalSrc1) {
			in.Src[0] = fromField(literalCode, B32)
		}
		in.setImm16(uint16(w))
	case SOPP:
		if r.has(takesImm | EndsProgram) {
			in.setImm16(uint16(w))
		}
	case SMRD:
		if r.has(Returns) {
			in.Dst = register(w.reg(15, 7), int(r.dwords))
		}
		if !r.has(Load) {
			return
		}
		in.Src[0] = register(w.reg(9, 6)*2, r.baseWidth())
		if w.field(8, 1) != 0 {
			in.Imm = int32(w.field(0, 8))
		} else {
			in.Src[1] = fromField(w.reg(0, 8), U32)
		}
	}
}

// vectorDst gives the destination that an eight-bit field names.
func (r *row) vectorDst(field Reg) Operand {
	if r.has(scalarDst) {
		return register(field, 1)
	}
	return fromField(V0+field, r.dst)
}

func (w word) shortOperands(in *Inst) {
	r := in.Op.row()
	if in.Enc == VINTRP {
		in.Dst, in.Src[0] = w.vgpr(18, 1), w.vgpr(0, r.src[0].Dwords())
		in.Imm = int32(w.field(8, 8))
		if r.src[0] == NoType {
			in.Mask = uint8(w.field(0, 2))
		}
		return
	}
	in.Dst = r.vectorDst(w.reg(17, 8))
	in.SDst = fromField(VCCLo, r.sdst)
	in.Src[0], in.Src[1] = fromField(w.reg(0, 9), r.src[0]), fromField(V0+w.reg(9, 8), r.src[1])
	switch {
	case r.has(LaneSelect):
		in.Src[1] = fromField(w.reg(9, 8), r.src[1])
	case r.has(accumulates):
		in.Src[2] = in.Dst
	case r.has(literalSrc1):
		in.Src[1], in.Src[2] = fromField(literalCode, F32), in.Src[1]
	case r.has(literalSrc2):
		in.Src[2] = fromField(literalCode, F32)
	case r.src[2] == LaneMask:
		in.Src[2] = vcc
	}
}

// carries reports whether the long form keeps SDst where others have abs and clamp.
func (r *row) carries() bool { return r.sdst != NoType && r.enc != VOPC }

func (w word) longOperands(in *Inst) {
	r := in.Op.row()
	in.Dst = r.vectorDst(w.reg(0, 8))
	switch {
	case r.carries():
		in.SDst = register(w.reg(8, 7), 2)
	case r.enc == VOPC:
		in.SDst = register(w.reg(0, 8), 2)
	}
	if !r.carries() && w.field(11, 1) != 0 {
		in.Flags |= Clamp
	}
	in.OMod = uint8(w.field(59, 2))
	for i, typ := range r.src {
		src, n := &in.Src[i], uint8(i)
		*src = fromField(w.reg(32+9*n, 9), typ)
		switch {
		case i == 2 && r.has(accumulates):
			*src = in.Dst
		case typ != NoType && typ != LaneMask:
			src.Neg, src.Abs = w.field(61+n, 1) != 0, !r.carries() && w.field(8+n, 1) != 0
		}
	}
}

func (w word) memoryOperands(in *Inst) {
	r := in.Op.row()
	switch in.Enc {
	case DS:
		in.Imm = int32(w.field(0, 16))
		in.Dst = w.vgpr(56, r.ldsDstWidth())
		for i, typ := range r.src {
			in.Src[i] = w.vgpr(32+8*uint8(i), typ.Dwords())
		}
	case MUBUF, MTBUF:
		if r.has(Invalidate) {
			in.Flags = 0
			return
		}
		if !r.has(Load) {
			in.Flags &^= ToLDS
		}
		if in.Enc == MTBUF {
			in.Format = uint8(w.field(19, 7))
		}
		in.Imm = int32(w.field(0, 12))
		in.Src[0] = w.vgpr(32, in.addressWidth())
		in.setData(V0 + w.reg(40, 8))
		in.Src[2], in.Src[3] = register(w.reg(48, 5)*4, 4), fromField(w.reg(56, 8), U32)
	case MIMG:
		in.Mask = uint8(w.field(8, 4))
		room := NumVGPRs - int(w.field(32, 8))
		in.Src[0] = w.vgpr(32, max(int(r.minAddress), min(int(r.maxAddress), room)))
		in.setData(V0 + w.reg(40, 8))
		in.Src[2] = register(w.reg(48, 5)*4, in.resourceWidth())
		if r.has(takesSampler) {
			in.Src[3] = register(w.reg(53, 5)*4, 4)
		}
	case EXP:
		in.Mask, in.Imm = uint8(w.field(0, 4)), int32(w.field(4, 6))
		for i := range in.Src {
			if in.Mask&in.exportChannels(i) != 0 {
				in.Src[i] = w.vgpr(32+8*uint8(i), 1)
			}
		}
	}
}

// exportChannels returns the bits of Mask that enable Src[i] of an export.
func (in *Inst) exportChannels(i int) uint8 {
	if in.Has(Compr) {
		return 3 << (2 * i) & 15
	}
	return 1 << i
}
