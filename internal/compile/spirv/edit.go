package spirv

import "errors"

// Specialize sets a specialization constant of up to 32 bits.
func (m *Module) Specialize(specID, value uint32) error {
	for in := range m.instructions() {
		if in.op() < opSpecConstantTrue || in.op() > opSpecConstant {
			continue
		}
		if id, ok := m.decoration(in.word(2), whole, decSpecID); !ok || id != specID {
			continue
		}
		switch {
		case in.op() != opSpecConstant && value != 0:
			in[0] = in[0]&^0xffff | opSpecConstantTrue
		case in.op() != opSpecConstant:
			in[0] = in[0]&^0xffff | opSpecConstantFalse
		case len(in) == 4:
			in[3] = value
		default:
			return errors.New("only a constant of 32 bits can be specialized")
		}
	}
	return nil
}

func encode(op uint32, operands ...uint32) []uint32 {
	return append([]uint32{uint32(len(operands)+1)<<16 | op}, operands...)
}

func encodeText(s string) []uint32 {
	words := make([]uint32, len(s)/4+1)
	for i := range len(s) {
		words[i/4] |= uint32(s[i]) << (8 * (i % 4))
	}
	return words
}
