package spirv

import "github.com/gcnca/gcnca/kernel"

// A Varying is a variable that passes from one stage to the next.
type Varying struct {
	Name     string // the variable's, or its block's; "" if the module was stripped
	Semantic string // HLSL's, if the compiler recorded it
	First    int    // its location
	End      int    // the first location past it
	id       uint32
	location []uint32
}

// Move gives the variable another location, in its module.
func (v Varying) Move(location int) { v.location[0] = uint32(location) }

// InputVaryings returns a stage's inputs. It leaves out the variables that have no location as a whole.
func (m *Module) InputVaryings(e EntryPoint) ([]Varying, error) { return m.varyings(e, classInput) }

// OutputVaryings does for outputs what InputVaryings does for inputs.
func (m *Module) OutputVaryings(e EntryPoint) ([]Varying, error) { return m.varyings(e, classOutput) }

func (m *Module) varyings(e EntryPoint, class uint32) ([]Varying, error) {
	names := map[uint32]string{}
	for in := range m.instructions() {
		if in.op() == opName {
			names[in.word(1)], _ = in.text(2)
		}
	}
	var list []Varying
	for _, id := range e.interfaces {
		variable, location := m.definitions[id], m.decorations[decorationKey{id, whole, decLocation}]
		if variable.word(3) != class || len(location) == 0 {
			continue
		}
		f := flattener{Module: m}
		if err := f.add(m.vertexType(e, variable), f.qualify(Slot{}, id, whole), 0); err != nil {
			return nil, err
		}
		v := Varying{Name: names[id], First: int(location[0]), End: f.location, id: id, location: location}
		if _, block := m.decoration(m.vertexType(e, variable), whole, decBlock); block {
			v.Name = names[m.vertexType(e, variable)]
		}
		v.Semantic, _ = instruction(m.decorations[decorationKey{id, whole, decSemantic}]).text(0)
		list = append(list, v)
	}
	return list, nil
}

// isPerVertex reports whether a variable is an array with an element for each vertex of a patch or primitive.
func (m *Module) isPerVertex(e EntryPoint, v instruction) bool {
	t := m.definitions[m.pointee(v)]
	_, patch := m.decoration(v.word(2), whole, decPatch)
	_, patchBlock := m.decoration(t.word(2), 0, decPatch)
	takesMany := e.Stage == kernel.Hull || v.word(3) == classInput && (e.Stage == kernel.Domain || e.Stage == kernel.Geometry)
	return takesMany && t.op() == opTypeArray && !patch && !patchBlock
}

// vertexType returns the id of the type that an input or output has for one vertex.
func (m *Module) vertexType(e EntryPoint, v instruction) uint32 {
	if m.isPerVertex(e, v) {
		return m.definitions[m.pointee(v)].word(2)
	}
	return m.pointee(v)
}

// PatchVertices returns the vertices of the patch that a hull or domain shader takes, or 0 if it takes any.
func (m *Module) PatchVertices(e EntryPoint) int {
	const anyPatch = 32 // gl_MaxPatchVertices
	for _, id := range e.interfaces {
		if v := m.definitions[id]; v.word(3) == classInput && m.isPerVertex(e, v) {
			if length, ok := m.constant(m.definitions[m.pointee(v)].word(3)); ok && length < anyPatch {
				return int(length)
			}
		}
	}
	return 0
}
