package spirv

import (
	"errors"
	"slices"
)

// HLSL has no swizzle, and glslang no exclusive scan. So our AGS header asks for
// a shuffle from a lane that does not exist: a tag in the upper half of the
// index names the kind of operation, and the lower half says which one.
const (
	swizzleTag = 0x5a17 // with the offset field of ds_swizzle_b32
	scanTag    = 0x5a18 // with SPIR-V's group operation << 8 | the AGS operator
)

// The extended instruction set of AMD_shader_ballot, and two of its instructions.
const (
	amdBallot        = "SPV_AMD_shader_ballot"
	amdSwizzle       = 1
	amdSwizzleMasked = 2
)

// scanOpcodes gives the OpGroupNonUniform opcode of each AGS operator, from 1: add,
// multiply, minimum and maximum for float, int and uint, then and, or and xor.
var scanOpcodes = [...]uint32{350, 349, 349, 352, 351, 351, 355, 353, 354, 358, 356, 357, 359, 360, 361}

// A lowering gathers what the new instructions need declared.
type lowering struct {
	*Module
	bound        uint32
	capabilities []uint32
	ballotSet    uint32 // the id of the import, or 0
	vectors      map[uint32]uint32
	declarations []uint32
}

// LowerAGS replaces each tagged shuffle with the operation that it stands for.
func (m *Module) LowerAGS() (err error) {
	l := lowering{Module: m, bound: m.words[3], vectors: map[uint32]uint32{}}
	tag := func(id uint32) uint32 {
		if value, ok := m.constant(id); ok && (value>>16 == swizzleTag || value>>16 == scanTag) {
			return value >> 16
		}
		return 0
	}
	replacements := map[uint32][]uint32{}
	for in := range m.instructions() {
		if in.op() != opShuffle && in.op() != opBroadcast {
			continue
		}
		switch lane := m.definitions[in.word(5)]; {
		case lane.op() == opBitwiseXor && tag(lane.word(3))+tag(lane.word(4)) != 0:
			return errors.New("the operation of an AGS swizzle, reduction or scan must be a constant")
		case tag(in.word(5)) == swizzleTag:
			replacements[in.word(2)] = l.swizzle(in, lane.word(1), lane.word(3))
		case tag(in.word(5)) == scanTag:
			if replacements[in.word(2)], err = l.scan(in, lane.word(3)); err != nil {
				return err
			}
		}
	}
	if len(replacements) > 0 {
		l.rewrite(replacements)
	}
	return nil
}

func (l *lowering) newID() uint32 {
	l.bound++
	return l.bound - 1
}

func (l *lowering) swizzle(shuffle instruction, uintType, offset uint32) []uint32 {
	const quadMode = 0x8000
	function, count, bits := uint32(amdSwizzleMasked), uint32(3), uint32(5) // and, or and xor masks
	if offset&quadMode != 0 {
		function, count, bits = amdSwizzle, 4, 2 // a lane for each of the four
	}
	pattern := []uint32{l.vectorOf(uintType, count), l.newID()}
	for i := range count {
		field := l.newID()
		l.declarations = append(l.declarations, encode(opConstant, uintType, field, offset>>(bits*i)&(1<<bits-1))...)
		pattern = append(pattern, field)
	}
	l.declarations = append(l.declarations, encode(opConstantComposite, pattern...)...)
	if l.ballotSet == 0 {
		l.ballotSet = l.newID()
	}
	return encode(opExtInst, shuffle.word(1), shuffle.word(2), l.ballotSet, function, shuffle.word(4), pattern[1])
}

func (l *lowering) scan(shuffle instruction, fields uint32) ([]uint32, error) {
	const byType, exclusiveScan, firstBitwise = 0x80, 2, 13
	scalar := l.definitions[shuffle.word(1)]
	if scalar.op() == opTypeVector {
		scalar = l.definitions[scalar.word(2)]
	}
	operator, group := fields&0x7f, fields>>8&0xff
	if fields&byType != 0 && scalar.op() == opTypeInt {
		operator += 2 - scalar.word(3)&1
	}
	onFloats := operator < firstBitwise && operator%3 == 1
	if operator < 1 || int(operator) > len(scanOpcodes) || group > exclusiveScan || onFloats != (scalar.op() == opTypeFloat) {
		return nil, errors.New("the operation of an AGS reduction or scan is unknown, or does not suit the value's type")
	}
	l.capabilities = encode(opCapability, capabilityGroupArithmetic)
	return encode(scanOpcodes[operator-1], shuffle.word(1), shuffle.word(2), shuffle.word(3), group, shuffle.word(4)), nil
}

// vectorOf finds or declares a vector type, of which a module may have only one.
func (l *lowering) vectorOf(scalar, count uint32) uint32 {
	if l.vectors[count] != 0 {
		return l.vectors[count]
	}
	for in := range l.instructions() {
		if in.op() == opTypeVector && in.word(2) == scalar && in.word(3) == count {
			l.vectors[count] = in.word(1)
			return in.word(1)
		}
	}
	l.vectors[count] = l.newID()
	l.declarations = append(l.declarations, encode(opTypeVector, l.vectors[count], scalar, count)...)
	return l.vectors[count]
}

func (l *lowering) rewrite(replacements map[uint32][]uint32) {
	var imports []uint32
	if l.ballotSet != 0 {
		imports = slices.Concat(encode(opExtension, encodeText(amdBallot)...),
			encode(opExtInstImport, append([]uint32{l.ballotSet}, encodeText(amdBallot)...)...))
	}
	words := slices.Concat(l.words[:headerWords], l.capabilities)
	words[3] = l.bound
	for in := range l.instructions() {
		switch op := in.op(); {
		case op == opExtInstImport || op == opMemoryModel:
			words, imports = append(words, imports...), nil
		case op == opFunction:
			words, l.declarations = append(words, l.declarations...), nil
		case (op == opShuffle || op == opBroadcast) && replacements[in.word(2)] != nil:
			in = replacements[in.word(2)]
		}
		words = append(words, in...)
	}
	l.words = words
	l.index()
}
