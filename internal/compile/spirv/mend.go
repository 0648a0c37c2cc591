package spirv

import "slices"

const (
	opAtomicIAdd = 234
	opBitcast    = 124
)

// MendHLSL corrects the invalid code that glslang makes of a buffer's counter: it adds
// a signed constant to the unsigned counter, and declares a shared type twice.
func (m *Module) MendHLSL() {
	words, mended := slices.Clone(m.words[:headerWords]), false
	for in := range m.instructions() {
		if value := m.definitions[in.word(6)]; in.op() == opAtomicIAdd && value.op() == opConstant && value.word(1) != in.word(1) {
			words = append(words, encode(opBitcast, in.word(1), words[3], in.word(6))...)
			in[6], mended = words[3], true
			words[3]++
		}
		words = append(words, in...)
	}
	if mended {
		m.words = words
		m.index()
	}
}
