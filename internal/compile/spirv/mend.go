package spirv

// What glslang's HLSL gets wrong or lacks is put right in its output.

import (
	"errors"
	"slices"
	"strings"
)

const (
	opLoad         = 61
	opStore        = 62
	opAccessChain  = 65
	opSampledImage = 86
	opBitcast      = 124
	opAtomicIAdd   = 234
)

// NonUniformTag marks an index that differs between lanes, when HLSL XORs it with the index.
const NonUniformTag = 0x5a190001

// MendHLSL makes glslang's output for HLSL valid, and gives it the meaning of the source.
func (m *Module) MendHLSL() error {
	m.mendCounters()
	m.markNonUniform()
	m.joinBuiltIns()
	if err := m.mendSystemValues(); err != nil {
		return err
	}
	for _, e := range m.EntryPoints() {
		if err := errors.Join(m.separateLocations(e, classInput), m.separateLocations(e, classOutput)); err != nil {
			return err
		}
	}
	return nil
}

// mendCounters casts the signed constant that glslang adds to a buffer's unsigned counter.
func (m *Module) mendCounters() {
	words := slices.Clone(m.words[:headerWords])
	for in := range m.instructions() {
		if value := m.definitions[in.word(6)]; in.op() == opAtomicIAdd && value.op() == opConstant && value.word(1) != in.word(1) {
			words = append(words, encode(opBitcast, in.word(1), words[3], in.word(6))...)
			in[6] = words[3]
			words[3]++
		}
		words = append(words, in...)
	}
	m.words = words
	m.index()
}

// markNonUniform decorates the descriptors that a tagged index selects, and clears the tag.
func (m *Module) markNonUniform() {
	const decNonUniform, capabilityNonUniform = 5300, 5301
	tagged := map[uint32]bool{}
	var decorations []uint32
	for in := range m.instructions() {
		switch op := in.op(); {
		case op == opConstant && len(in) == 4 && in[3] == NonUniformTag:
			in[3], tagged[in[2]] = 0, true
		case op == opStore && tagged[in.word(2)]:
			tagged[in.word(1)] = true
		case slices.Contains([]uint32{opBitwiseXor, opBitcast, opLoad, opAccessChain, opSampledImage}, op) &&
			slices.ContainsFunc(in.from(3), func(id uint32) bool { return tagged[id] }):
			tagged[in.word(2)], decorations = true, append(decorations, encode(opDecorate, in.word(2), decNonUniform)...)
		}
	}
	if decorations != nil {
		m.declare(capabilityNonUniform, "SPV_EXT_descriptor_indexing", decorations)
	}
}

// joinBuiltIns keeps one of the variables that later releases declare for each use of a built-in input.
func (m *Module) joinBuiltIns() {
	firsts, twins := map[uint32]uint32{}, map[uint32]uint32{}
	for _, v := range m.variables {
		if builtIn, ok := m.decoration(v.word(2), whole, decBuiltIn); ok && v.word(3) == classInput && m.definitions[firsts[builtIn]].word(1) == v.word(1) {
			twins[v.word(2)] = firsts[builtIn]
		} else if ok && v.word(3) == classInput {
			firsts[builtIn] = v.word(2)
		}
	}
	words := slices.Clone(m.words[:headerWords])
	for in := range m.instructions() {
		switch op := in.op(); {
		case op == opEntryPoint:
			_, end := in.text(3)
			in = encode(op, slices.Concat(in[1:end], slices.DeleteFunc(slices.Clone(in.from(end)), func(id uint32) bool { return twins[id] != 0 }))...)
		case (op == opLoad || op == opAccessChain) && twins[in.word(3)] != 0:
			in[3] = twins[in[3]]
		}
		words = append(words, in...)
	}
	m.words = words
	m.index()
}

// mendSystemValues deals with those that glslang takes for ordinary inputs.
func (m *Module) mendSystemValues() error {
	const capabilityMultiView, builtInViewIndex = 4439, 4440
	hasView := false
	for in := range m.instructions() {
		if in.op() != opDecorate || in.word(2) != decLocation || len(in) < 4 {
			continue
		}
		semantic, _ := instruction(m.decorations[decorationKey{in[1], whole, decSemantic}]).text(0)
		switch strings.ToUpper(semantic) {
		case "SV_VIEWID":
			in[2], in[3], hasView = decBuiltIn, builtInViewIndex, true
		case "SV_SHADINGRATE":
			return laterFeature(shadingRates)
		case "SV_BARYCENTRICS":
			return laterFeature(barycentrics)
		}
	}
	if hasView {
		m.declare(capabilityMultiView, "SPV_KHR_multiview", nil)
	}
	return nil
}

// declare adds a capability with its extension, and decorations.
func (m *Module) declare(capability uint32, extension string, decorations []uint32) {
	words, extensions := slices.Concat(m.words[:headerWords], encode(opCapability, capability)), encode(opExtension, encodeText(extension)...)
	for in := range m.instructions() {
		if in.op() != opCapability {
			words, extensions = append(words, extensions...), nil
		}
		if in.op() == opDecorate {
			words, decorations = append(words, decorations...), nil
		}
		words = append(words, in...)
	}
	m.words = words
	m.index()
}

// separateLocations moves a varying that lies on an earlier one to the next free place.
// glslang gives all the elements of an array the location that the source states for it.
func (m *Module) separateLocations(e EntryPoint, class uint32) error {
	list, err := m.varyings(e, class)
	var settled, clashing []Varying
	clashes := func(v Varying) bool {
		return slices.ContainsFunc(settled, func(other Varying) bool { return other.First < v.End && v.First < other.End })
	}
	for _, v := range list {
		if _, blends := m.decoration(v.id, whole, decIndex); clashes(v) && !blends {
			clashing = append(clashing, v)
		} else {
			settled = append(settled, v)
		}
	}
	for _, v := range clashing {
		for clashes(v) {
			v.First, v.End = v.First+1, v.End+1
		}
		v.Move(v.First)
		settled = append(settled, v)
	}
	return err
}
