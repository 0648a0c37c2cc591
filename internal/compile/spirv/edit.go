package spirv

import (
	"errors"
	"slices"
)

// The extended instruction set of AMD_shader_ballot, and two of its instructions.
const (
	amdBallot        = "SPV_AMD_shader_ballot"
	amdSwizzle       = 1
	amdSwizzleMasked = 2
)

// SwizzleTag marks a lane index as the 15-bit pattern of a masked ds_swizzle_b32.
// HLSL has no such operation, so our AGS header asks for a shuffle from the lane
// SwizzleTag ^ pattern, and LowerSwizzles makes that the real instruction.
const SwizzleTag = 0x5a170000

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

// LowerSwizzles replaces each shuffle that carries SwizzleTag.
func (m *Module) LowerSwizzles() error {
	tagged := func(id uint32) bool {
		value, ok := m.constant(id)
		return ok && value&^0x7fff == SwizzleTag
	}
	bound := m.words[3]
	newID := func() uint32 { bound++; return bound - 1 }
	set := newID()
	var uint3 uint32
	var declarations []uint32
	replacements := map[uint32][]uint32{}
	for in := range m.instructions() {
		if in.op() != opShuffle {
			continue
		}
		lane := m.definitions[in.word(5)]
		if lane.op() == opBitwiseXor && (tagged(lane.word(3)) || tagged(lane.word(4))) {
			return errors.New("the operation of an AGS swizzle must be a constant")
		}
		if !tagged(in.word(5)) {
			continue
		}
		uint1 := lane.word(1)
		if uint3 == 0 {
			if uint3 = m.vectorOf(uint1, 3); uint3 == 0 {
				uint3 = newID()
				declarations = append(declarations, encode(opTypeVector, uint3, uint1, 3)...)
			}
		}
		var masks [3]uint32 // and, or, xor
		for i := range masks {
			masks[i] = newID()
			declarations = append(declarations, encode(opConstant, uint1, masks[i], lane.word(3)>>(5*i)&31)...)
		}
		pattern := newID()
		declarations = append(declarations, encode(opConstantComposite, uint3, pattern, masks[0], masks[1], masks[2])...)
		replacements[in.word(2)] = encode(opExtInst, in.word(1), in.word(2), set, amdSwizzleMasked, in.word(4), pattern)
	}
	if len(replacements) == 0 {
		return nil
	}

	imports := slices.Concat(encode(opExtension, encodeText(amdBallot)...),
		encode(opExtInstImport, append([]uint32{set}, encodeText(amdBallot)...)...))
	words := slices.Clone(m.words[:headerWords])
	words[3] = bound
	for in := range m.instructions() {
		switch op := in.op(); {
		case op == opExtInstImport || op == opMemoryModel:
			words, imports = append(words, imports...), nil
		case op == opFunction:
			words, declarations = append(words, declarations...), nil
		case op == opShuffle && replacements[in.word(2)] != nil:
			in = replacements[in.word(2)]
		}
		words = append(words, in...)
	}
	m.words = words
	m.index()
	return nil
}

func (m *Module) vectorOf(scalar, count uint32) uint32 {
	for in := range m.instructions() {
		if in.op() == opTypeVector && in.word(2) == scalar && in.word(3) == count {
			return in.word(1)
		}
	}
	return 0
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
