package isa

import (
	"math"
	"strconv"

	"github.com/x448/float16"
)

// The codes of constants in a source field.
const (
	inlineZero     Reg = 128 // up to 64
	inlineMinusOne Reg = 193 // down to -16
	inlineLast     Reg = 208
	inlineHalf     Reg = 240 // and the rest of inlineFloats
	literalCode    Reg = 255
)

// inlineFloats are the constants from inlineHalf on. A generation has the first so many.
var inlineFloats = [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, inverseTwoPi}

// inverseTwoPi is 1/(2 pi) as the hardware has it: the last bit is below the nearest f64's.
const inverseTwoPi = 0x1.45f306dc9c882p-3

// isInline reports whether a source field's code is one of the generation's constants.
func (g *generation) isInline(code Reg) bool {
	return code >= inlineZero && code <= inlineLast || code >= inlineHalf && code < inlineHalf+g.numInlineFloats
}

// inlineFloat returns NaN for a code that is no constant in any generation.
func inlineFloat(code Reg) float64 {
	if int(code-inlineHalf) >= len(inlineFloats) {
		return math.NaN()
	}
	return inlineFloats[code-inlineHalf]
}

// Constant returns the bits of Src[i] if it is a constant, before Neg and Abs.
// The upper half is zero for a 32-bit operand. A literal is the upper half of
// an F64, is sign-extended to an I64, and is zero-extended to other types.
//
// From gfx8 on, an inline float is an f16 in the low half for an F16 or PackedF16
// source, a bf16 for those of bf16, and an f32 for a 16-bit integer. An inline integer always fills 32 bits.
func (in *Inst) Constant(i int) (bits uint64, ok bool) {
	typ := in.Op.row().constantType(i)
	switch src := in.Src[i]; {
	case src.Kind == Inline:
		if in.Op.Has(Mixed) && in.Mods.OpSelHi>>i&1 != 0 {
			typ = F16
		}
		if typ.isHalf() && src.Reg >= inlineHalf && in.Arch.generation().halfConstants {
			return typ.halfBits(inlineFloat(src.Reg)), true
		}
		return inlineBits(src.Reg, typ), true
	case src.Kind != Literal:
		return 0, false
	case typ == F64:
		return uint64(in.Literal) << 32, true
	case typ == I64:
		return uint64(int32(in.Literal)), true
	}
	return uint64(in.Literal), true
}

// constantType returns the type that a constant has as Src[i]. In a matrix it is each element.
func (r *row) constantType(i int) Type {
	switch {
	case i >= len(r.src):
		return NoType
	case r.class != ClassMatrix:
		return r.src[i].ofConstant()
	case r.product.a == ElementF64:
		return F64
	}
	return F32
}

func (t Type) ofConstant() Type {
	if t == PackedF32 {
		return F32
	}
	return t
}

func (t Type) isHalf() bool { return t == F16 || t == PackedF16 || t.isBF16() }

func (t Type) isBF16() bool { return t == BF16 || t == PackedBF16 }

func (t Type) isShortInteger() bool { return t == I16 || t == U16 }

// halfBits returns a float in the 16 bits of a type. A bf16 is cut short, as the chip's 1/(2 pi) is.
func (t Type) halfBits(f float64) uint64 {
	if t.isBF16() {
		return uint64(math.Float32bits(float32(f)) >> 16)
	}
	return uint64(float16.Fromfloat32(float32(f)).Bits())
}

func inlineInteger(code Reg) int64 {
	if code >= inlineMinusOne {
		return int64(inlineMinusOne) - 1 - int64(code)
	}
	return int64(code) - int64(inlineZero)
}

func inlineBits(code Reg, typ Type) uint64 {
	wide := typ.Dwords() >= 2
	if code < inlineHalf {
		if wide {
			return uint64(inlineInteger(code))
		}
		return uint64(uint32(inlineInteger(code)))
	}
	f := inlineFloat(code)
	if wide {
		return math.Float64bits(f)
	}
	return uint64(math.Float32bits(float32(f)))
}

func appendInline(text []byte, code Reg, wide bool) []byte {
	switch {
	case inlineFloat(code) == inverseTwoPi && wide:
		return append(text, "0.15915494309189532"...)
	case inlineFloat(code) == inverseTwoPi:
		return append(text, "0.15915494"...)
	case code >= inlineHalf:
		return strconv.AppendFloat(text, inlineFloat(code), 'f', 1, 64)
	}
	return strconv.AppendInt(text, inlineInteger(code), 10)
}

// inlineCode returns the code of the constant that has these bits as a value of the type.
func (g *generation) inlineCode(bits uint64, typ Type) (Reg, bool) {
	unused := max(64-typ.bits(), 0)
	switch n := int64(bits) << unused >> unused; {
	case n >= 0 && n <= 64:
		return inlineZero + Reg(n), true
	case n < 0 && n >= -16:
		return inlineMinusOne + Reg(-n-1), true
	}
	for code := inlineHalf; code < inlineHalf+g.numInlineFloats; code++ {
		want := inlineBits(code, typ)
		if typ.isHalf() {
			want = typ.halfBits(inlineFloat(code))
		}
		if bits == want {
			return code, true
		}
	}
	return 0, false
}
