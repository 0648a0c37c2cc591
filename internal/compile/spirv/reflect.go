package spirv

import (
	"errors"
	"fmt"
	"slices"
)

// A DescriptorType has the value of Vulkan's VkDescriptorType.
type DescriptorType uint32

// The descriptor types.
const (
	Sampler              DescriptorType = 0
	CombinedImageSampler DescriptorType = 1
	SampledImage         DescriptorType = 2
	StorageImage         DescriptorType = 3
	UniformTexelBuffer   DescriptorType = 4
	StorageTexelBuffer   DescriptorType = 5
	UniformBuffer        DescriptorType = 6
	StorageBuffer        DescriptorType = 7
	InputAttachment      DescriptorType = 10
)

// A Binding is one entry of a descriptor set's layout.
type Binding struct {
	Set, Binding uint32
	Type         DescriptorType
	Count        uint32
}

// A Layout is what a pipeline's shaders expect to be bound.
type Layout struct {
	Bindings      []Binding
	PushConstants bool
}

const (
	maxSets        = 32      // RADV's limit
	maxBinding     = 1 << 12 // the driver makes a table up to the highest number
	maxDescriptors = 1 << 20
	unsizedCount   = 1024 // descriptors in an array of no stated length
	maxLocations   = 32
	maxTypeDepth   = 16
)

// Bind returns a layout that serves the modules of one pipeline. It renumbers,
// in the module, each resource that Vulkan could not bind where it is: OpenGL
// lets a buffer and a texture share a number, and HLSL has spaces past the last set.
func Bind(modules ...*Module) (Layout, error) {
	type slot struct{ set, binding uint32 }
	type misfit struct {
		Binding
		set, binding []uint32 // the decorations' operands
	}
	var layout Layout
	var misfits []misfit
	taken := map[slot]int{}
	for _, m := range modules {
		for _, v := range m.variables {
			layout.PushConstants = layout.PushConstants || v.word(3) == classPushConstant
			binding := m.decorations[decorationKey{v.word(2), whole, decBinding}]
			set := m.decorations[decorationKey{v.word(2), whole, decDescriptorSet}]
			if len(binding) == 0 || len(set) == 0 {
				continue
			}
			b, err := m.describe(v)
			if err != nil {
				return layout, err
			}
			b.Set, b.Binding = set[0], binding[0]
			i, shared := taken[slot{b.Set, b.Binding}]
			switch {
			case shared && layout.Bindings[i].Type == b.Type:
				layout.Bindings[i].Count = max(layout.Bindings[i].Count, b.Count)
			case shared || b.Set >= maxSets || b.Binding >= maxBinding:
				misfits = append(misfits, misfit{b, set, binding})
			default:
				taken[slot{b.Set, b.Binding}] = len(layout.Bindings)
				layout.Bindings = append(layout.Bindings, b)
			}
		}
	}
	var next [maxSets]uint32
	for _, b := range layout.Bindings {
		next[b.Set] = max(next[b.Set], b.Binding+1)
	}
	for _, f := range misfits {
		if f.Set >= maxSets {
			f.Set = 0
		}
		f.Binding.Binding = next[f.Set]
		next[f.Set]++
		f.set[0], f.binding[0] = f.Set, f.Binding.Binding
		layout.Bindings = append(layout.Bindings, f.Binding)
	}
	return layout, nil
}

// pointee returns the id of a variable's type.
func (m *Module) pointee(v instruction) uint32 { return m.definitions[v.word(1)].word(3) }

// describe gives a resource's descriptor type and count.
func (m *Module) describe(v instruction) (Binding, error) {
	const dimBuffer, dimSubpass, readWrite = 5, 6, 2
	id, count := m.pointee(v), uint64(1)
	for range maxTypeDepth {
		t := m.definitions[id]
		if t.op() != opTypeArray && t.op() != opTypeRuntimeArray {
			break
		}
		length, ok := m.constant(t.word(3))
		if !ok {
			length = unsizedCount
		}
		if id, count = t.word(2), count*uint64(length); count > maxDescriptors {
			return Binding{}, fmt.Errorf("an array has more than %d descriptors", maxDescriptors)
		}
	}
	t := m.definitions[id]
	combined := t.op() == opTypeSampledImage
	if combined {
		t = m.definitions[t.word(2)]
	}
	_, bufferBlock := m.decoration(id, whole, decBufferBlock)
	b := Binding{Count: uint32(count)}
	switch image := t.op() == opTypeImage; {
	case t.op() == opTypeSampler:
		b.Type = Sampler
	case image && t.word(3) == dimSubpass:
		b.Type = InputAttachment
	case image && t.word(3) == dimBuffer && t.word(7) == readWrite:
		b.Type = StorageTexelBuffer
	case image && t.word(3) == dimBuffer:
		b.Type = UniformTexelBuffer
	case combined:
		b.Type = CombinedImageSampler
	case image && t.word(7) == readWrite:
		b.Type = StorageImage
	case image:
		b.Type = SampledImage
	case bufferBlock || v.word(3) == classStorageBuffer:
		b.Type = StorageBuffer
	default:
		b.Type = UniformBuffer
	}
	return b, nil
}

// A Number is the kind of a scalar.
type Number uint8

// The kinds, in the order of Vulkan's formats.
const (
	Uint Number = iota
	Int
	Float
)

// A Slot is a scalar or vector that passes into or out of a stage.
type Slot struct {
	Location, Component int
	Number              Number
	Bits, Count         int
	Flat, NoPerspective bool
	Patch               bool // it has one value for a whole patch
	SecondSource        bool // the output has index 1, for dual-source blending
}

// Inputs returns a stage's inputs other than built-ins, with arrays, matrices
// and structures taken apart.
func (m *Module) Inputs(e EntryPoint) ([]Slot, error) { return m.slots(e, classInput) }

// Outputs does for outputs what Inputs does for inputs.
func (m *Module) Outputs(e EntryPoint) ([]Slot, error) { return m.slots(e, classOutput) }

func (m *Module) slots(e EntryPoint, class uint32) ([]Slot, error) {
	f := flattener{Module: m}
	for _, id := range e.interfaces {
		v := m.definitions[id]
		if _, builtIn := m.decoration(id, whole, decBuiltIn); builtIn || v.op() != opVariable || v.word(3) != class {
			continue
		}
		if err := f.add(m.vertexType(e, v), f.qualify(Slot{}, id, whole), 0); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(f.slots, func(a, b Slot) int { return (a.Location-b.Location)*4 + a.Component - b.Component })
	return f.slots, nil
}

// A flattener hands out locations as Vulkan's interface rules do.
type flattener struct {
	*Module
	slots    []Slot
	location int
	steps    int
}

// qualify applies the decorations of a variable or a member.
func (f *flattener) qualify(s Slot, id uint32, member int) Slot {
	if location, ok := f.decoration(id, member, decLocation); ok {
		f.location = int(min(location, maxLocations))
	}
	component, _ := f.decoration(id, member, decComponent)
	_, flat := f.decoration(id, member, decFlat)
	_, linear := f.decoration(id, member, decNoPerspective)
	index, _ := f.decoration(id, member, decIndex)
	_, patch := f.decoration(id, member, decPatch)
	s.Patch = s.Patch || patch
	s.SecondSource = s.SecondSource || index == 1
	s.Component, s.Flat, s.NoPerspective = int(component%4), s.Flat || flat, s.NoPerspective || linear
	return s
}

func (f *flattener) add(id uint32, s Slot, depth int) error {
	if f.steps++; depth > maxTypeDepth || f.steps > 4*maxLocations*maxTypeDepth {
		return errors.New("the stage's inputs or outputs are too many, or nest too deeply")
	}
	t := f.definitions[id]
	switch t.op() {
	case opTypeStruct:
		for i, member := range t.from(2) {
			if _, builtIn := f.decoration(id, i, decBuiltIn); !builtIn {
				if err := f.add(member, f.qualify(s, id, i), depth+1); err != nil {
					return err
				}
			}
		}
		return nil
	case opTypeArray, opTypeMatrix:
		length, known := t.word(3), true
		if t.op() == opTypeArray {
			length, known = f.constant(length)
		}
		if !known {
			return errors.New("the length of an input or output array is not a plain constant")
		}
		for range length {
			if err := f.add(t.word(2), s, depth+1); err != nil {
				return err
			}
		}
		return nil
	case opTypeVector:
		s.Count, t = int(t.word(3)), f.definitions[t.word(2)]
	default:
		s.Count = 1
	}
	s.Location, s.Bits, s.Number = f.location, int(t.word(2)), Number(t.word(3)&1)
	if t.op() == opTypeFloat {
		s.Number = Float
	}
	switch {
	case t.op() != opTypeFloat && t.op() != opTypeInt, s.Count < 1, s.Count > 4, s.Bits != 16 && s.Bits != 32 && s.Bits != 64:
		return errors.New("an input or output has a type that cannot pass between stages")
	case s.Location >= maxLocations:
		return fmt.Errorf("an input or output lies past location %d", maxLocations-1)
	}
	f.location += (s.Count*s.Bits + 127) / 128
	f.slots = append(f.slots, s)
	return nil
}
