package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

const (
	opMemberName   = 6
	decArrayStride = 6
	decOffset      = 35
	classUniform   = 2

	maxNamedElements = 16 // of an array
	maxMemberDepth   = 4
	maxMemberSteps   = 1 << 12
)

// A Block is the push constants, or a uniform buffer.
type Block struct {
	Name         string // of its type
	Push         bool
	Set, Binding uint32
	// Members are its scalars and vectors, those of structures and short arrays too, with OpenCL's names of types.
	Members []kernel.Arg

	steps int
}

// Blocks returns the module's blocks by set and binding. An array of blocks has no members.
func (m *Module) Blocks() (blocks []Block) {
	names := m.names()
	for _, v := range m.variables {
		b := Block{Name: names[decorationKey{id: m.pointee(v), member: whole}], Push: v.word(3) == classPushConstant}
		if binding, err := m.describe(v); !b.Push && (err != nil || v.word(3) != classUniform || binding.Type != UniformBuffer) {
			continue
		}
		b.Set, _ = m.decoration(v.word(2), whole, decDescriptorSet)
		b.Binding, _ = m.decoration(v.word(2), whole, decBinding)
		if m.definitions[m.pointee(v)].op() == opTypeStruct {
			m.addMembers(&b, names, kernel.Arg{Name: names[decorationKey{id: v.word(2), member: whole}]}, m.pointee(v), 0)
		}
		blocks = append(blocks, b)
	}
	slices.SortFunc(blocks, func(a, b Block) int { return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding)) })
	return blocks
}

// addMembers adds the numbers within a value of a type, of which at gives the name and the offset.
func (m *Module) addMembers(b *Block, names map[decorationKey]string, at kernel.Arg, id uint32, depth int) {
	t, count := m.definitions[id], ""
	if b.steps++; depth > maxMemberDepth || b.steps > maxMemberSteps {
		return
	}
	switch t.op() {
	case opTypeStruct:
		for i, member := range t.from(2) {
			offset, _ := m.decoration(id, i, decOffset)
			name := cmp.Or(names[decorationKey{id: id, member: i}], fmt.Sprint("member", i))
			if at.Name != "" {
				name = at.Name + "." + name
			}
			m.addMembers(b, names, kernel.Arg{Name: name, Offset: at.Offset + int(offset)}, member, depth+1)
		}
		return
	case opTypeArray:
		length, _ := m.constant(t.word(3))
		stride, _ := m.decoration(id, whole, decArrayStride)
		for i := 0; length <= maxNamedElements && i < int(length); i++ {
			m.addMembers(b, names, kernel.Arg{Name: fmt.Sprintf("%s[%d]", at.Name, i), Offset: at.Offset + i*int(stride)}, t.word(2), depth+1)
		}
		return
	case opTypeVector:
		at.Size, count, t = int(t.word(3)), fmt.Sprint(t.word(3)), m.definitions[t.word(2)]
	}
	switch width := t.word(2); t.op() {
	case opTypeFloat:
		at.Type = map[uint32]string{16: "half", 32: "float", 64: "double"}[width]
	case opTypeInt:
		if at.Type = map[uint32]string{8: "char", 16: "short", 32: "int", 64: "long"}[width]; t.word(3) == 0 {
			at.Type = "u" + at.Type
		}
	default:
		return
	}
	at.Type, at.Size = at.Type+count, max(at.Size, 1)*int(t.word(2)/8)
	b.Members = append(b.Members, at)
}
