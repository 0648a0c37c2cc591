package isa

import (
	"encoding/binary"
	"errors"
)

// Encode appends the instruction's bytes to code. It expects an Inst as Parse
// or Decode makes them, and refuses one that ParseLenient let through with
// registers that no encoding holds.
func Encode(code []byte, in *Inst) ([]byte, error) {
	if in.Op == 0 || in.Op >= gfx6.count {
		return code, errors.New("no instruction to encode")
	}
	if err := in.checkOperands(); err != nil {
		return code, err
	}
	w := in.opcodeBits() | in.operandBits()
	for _, f := range flagBits[in.Enc] {
		if in.Has(f.flag) {
			w |= 1 << f.bit
		}
	}
	if in.HasLiteral() {
		w |= word(in.Literal) << 32
	}
	if in.Size() == 4 {
		return binary.LittleEndian.AppendUint32(code, uint32(w)), nil
	}
	return binary.LittleEndian.AppendUint64(code, uint64(w)), nil
}

func (in *Inst) opcodeBits() word {
	r := in.Op.row()
	number := word(r.code)
	switch {
	case in.Enc == VOP3 && r.enc == VOP2:
		number += longVOP2
	case in.Enc == VOP3 && r.enc == VOP1:
		number += longVOP1
	}
	for _, f := range formats {
		if f.enc == in.Enc {
			return word(f.top)<<(32-f.topBits) | number<<f.opAt
		}
	}
	return 0
}

// code returns the operand as a nine-bit source field.
func (o Operand) code() word {
	if o.Kind == Literal {
		return word(literalCode)
	}
	return word(o.Reg)
}

// low returns the operand as an eight-bit field.
func (o Operand) low() word { return o.code() & 0xff }

func (in *Inst) operandBits() word {
	r, src, imm := in.Op.row(), &in.Src, word(uint16(in.Imm))
	switch in.Enc {
	case SOP1, SOP2, SOPC:
		return src[0].low() | src[1].low()<<8 | in.Dst.low()<<16
	case SOPK:
		if src[0].Kind == Register {
			return imm | src[0].low()<<16
		}
		return imm | in.Dst.low()<<16
	case SOPP:
		return imm
	case SMRD:
		w := src[1].low() | src[0].low()/2<<9 | in.Dst.low()<<15
		if r.has(Load) && src[1].Kind == NoOperand {
			w |= 1<<8 | imm&0xff
		}
		return w
	case VOP1, VOP2, VOPC:
		second := src[1]
		if r.has(literalSrc1) {
			second = src[2]
		}
		return src[0].code() | second.low()<<9 | in.Dst.low()<<17
	case VOP3:
		return in.longBits()
	case VINTRP:
		return src[0].low() | word(in.Mask) | imm&0xff<<8 | in.Dst.low()<<18
	case DS:
		return imm | src[0].low()<<32 | src[1].low()<<40 | src[2].low()<<48 | in.Dst.low()<<56
	case MUBUF, MTBUF:
		return imm&0xfff | word(in.Format)<<19 | src[0].low()<<32 | in.data().low()<<40 | src[2].low()/4<<48 | src[3].low()<<56
	case MIMG:
		return word(in.Mask)<<8 | src[0].low()<<32 | in.data().low()<<40 | src[2].low()/4<<48 | src[3].low()/4<<53
	}
	return word(in.Mask) | imm&63<<4 | src[0].low()<<32 | src[1].low()<<40 | src[2].low()<<48 | src[3].low()<<56
}

func (in *Inst) longBits() word {
	r := in.Op.row()
	w := in.Dst.low() | word(in.OMod)<<59
	if r.carries() {
		w |= in.SDst.low() << 8
	} else {
		w |= in.SDst.low()
	}
	if in.Has(Clamp) {
		w |= 1 << 11
	}
	for i, src := range in.Src[:3] {
		if i == 2 && r.has(accumulates) {
			break
		}
		w |= src.code() << (32 + 9*i)
		if src.Abs {
			w |= 1 << (8 + i)
		}
		if src.Neg {
			w |= 1 << (61 + i)
		}
	}
	return w
}

// Equivalent reports whether an instruction's text and its hex mean the same.
// It overlooks what listings are known not to show: the choice of the short or
// the long form, a branch's offset, a dmask of 1, the width of an image's
// address, and the way in which a constant or "no wait" is encoded.
func Equivalent(text, hex *Inst) bool {
	if text.Op != hex.Op {
		return false
	}
	for i := range text.Src {
		a, aConstant := text.Constant(i)
		b, bConstant := hex.Constant(i)
		if a != b || aConstant != bConstant {
			return false
		}
	}
	return text.essence() == hex.essence()
}

func (in *Inst) essence() Inst {
	e := *in
	e.Enc, e.Literal = 0, 0
	for i := range e.Src {
		if src := &e.Src[i]; src.Kind == Inline || src.Kind == Literal {
			src.Kind, src.Reg = Literal, 0
		}
	}
	switch r := in.Op.row(); {
	case r.has(Branch):
		e.Imm = 0
	case r.has(Wait):
		e.Imm = in.Waits().Imm()
	case r.enc == MIMG:
		e.Mask, e.Src[0].Count = max(e.Mask, 1), 0
	case r.enc == EXP:
		e.Mask = 0
	}
	return e
}
