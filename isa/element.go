package isa

// An Element is the format of one number in a matrix or a conversion.
type Element uint8

// The elements. Arch.SmallFloats says what FP8 and BF8 mean on a chip.
const (
	NoElement Element = iota
	ElementF64
	ElementF32
	ElementXF32 // an f32 of which only 10 bits of the fraction count
	ElementF16
	ElementBF16
	ElementI32
	ElementI8
	ElementFP8 // 4 bits of exponent and 3 of fraction; it and the next four are in the order of cbsz and blgp
	ElementBF8 // 5 and 2
	ElementFP6 // 2 and 3
	ElementBF6 // 3 and 2
	ElementFP4 // 2 and 1
)

var elements = [...]struct {
	name string
	bits int
}{
	{"none", 0}, {"f64", 64}, {"f32", 32}, {"xf32", 32}, {"f16", 16}, {"bf16", 16}, {"i32", 32}, {"i8", 8},
	{"fp8", 8}, {"bf8", 8}, {"fp6", 6}, {"bf6", 6}, {"fp4", 4},
}

// Bits returns the room that the element takes in a register.
func (e Element) Bits() int { return elements[e].bits }

// String returns the element's name in a mnemonic, such as "bf16".
func (e Element) String() string { return elements[e].name }

// typeOf returns the type of an operand that holds count of the elements.
func (e Element) typeOf(count int) Type {
	if count <= 2 {
		switch e {
		case ElementF32:
			return [...]Type{F32, PackedF32}[count-1]
		case ElementF16:
			return [...]Type{F16, PackedF16}[count-1]
		case ElementBF16:
			return [...]Type{BF16, PackedBF16}[count-1]
		}
	}
	return typeOfWidth((count*e.Bits() + 31) / 32)
}

func typeOfWidth(dwords int) Type {
	return [...]Type{1: B32, 2: B64, 3: B96, 4: B128, 6: B192, 8: B256, 16: B512, 32: B1024}[dwords]
}

// SmallFloats is a definition of the 8-bit floats.
type SmallFloats uint8

// The definitions.
const (
	NoSmallFloats SmallFloats = iota
	// FNUZ has biases of 8 and 16, one NaN at 0x80, and no infinity or negative zero.
	FNUZ
	// OCP has biases of 7 and 15. An FP8 is NaN at 0x7f and 0xff, and a BF8 has infinities as an f16 does.
	OCP
)

// SmallFloats returns what the instruction set means by ElementFP8 and ElementBF8.
func (a Arch) SmallFloats() SmallFloats { return a.generation().smallFloats }
