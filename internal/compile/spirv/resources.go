package spirv

import (
	"cmp"
	"fmt"
)

// A Resource is a buffer, image or sampler that a module's code uses.
type Resource struct {
	Set, Binding uint32
	Name         string
	Format       string // a storage image's, such as "rgba32f", or ""
}

// imageFormats are in the order of SPIR-V's ImageFormat. Each is spelt as GCNCA-LOAD takes it,
// or else as another format of its size.
var imageFormats = [...]string{
	"", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f", "r16f", "rgba16", "rgb10a2", "rg16", "rg8", "r16", "r8",
	"rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm", "r8snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i",
	"rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10a2", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "rg32ui", "rg32i",
}

// pointerOperands gives, by opcode, the word that may name a variable: for a texel's
// pointer, a load, two access chains, an array's length and a copy.
var pointerOperands = map[uint32]int{60: 3, 61: 3, 65: 3, 66: 3, 68: 3, 83: 3}

// Resources returns those that the code names, in the module's order.
func (m *Module) Resources() (list []Resource) {
	const opFunctionCall = 57
	names, used := m.names(), map[uint32]bool{}
	for in := range m.instructions() {
		if at, ok := pointerOperands[in.op()]; ok {
			used[in.word(at)] = true
		} else if in.op() == opFunctionCall {
			for _, id := range in.from(4) {
				used[id] = true
			}
		}
	}
	for _, v := range m.variables {
		id, typeID := v.word(2), m.pointee(v)
		binding, bound := m.decoration(id, whole, decBinding)
		if !bound || !used[id] {
			continue
		}
		t := m.definitions[typeID]
		for i := 0; i < maxTypeDepth && (t.op() == opTypeArray || t.op() == opTypeRuntimeArray); i++ {
			typeID, t = t.word(2), m.definitions[t.word(2)]
		}
		r := Resource{Binding: binding, Name: names[decorationKey{id: id, member: whole}]}
		r.Set, _ = m.decoration(id, whole, decDescriptorSet)
		if r.Name == "" && t.op() == opTypeStruct && len(t) == 3 { // The code calls a nameless block by its one member.
			r.Name = names[decorationKey{id: typeID}]
		}
		r.Name = cmp.Or(r.Name, names[decorationKey{id: typeID, member: whole}], fmt.Sprintf("set%d.binding%d", r.Set, r.Binding))
		if t.op() == opTypeImage && t.word(8) < uint32(len(imageFormats)) {
			r.Format = imageFormats[t.word(8)]
		}
		list = append(list, r)
	}
	return list
}

// names returns the names of ids and of their members.
func (m *Module) names() map[decorationKey]string {
	names := map[decorationKey]string{}
	for in := range m.instructions() {
		switch in.op() {
		case opName:
			names[decorationKey{id: in.word(1), member: whole}], _ = in.text(2)
		case opMemberName:
			names[decorationKey{id: in.word(1), member: int(in.word(2))}], _ = in.text(3)
		}
	}
	return names
}
