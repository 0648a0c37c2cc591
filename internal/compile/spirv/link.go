package spirv

import "github.com/gcnca/gcnca/kernel"

// A Varying is a variable that passes from the vertex to the fragment shader.
type Varying struct {
	Name     string // the variable's, or its block's; "" if the module was stripped
	Semantic string // HLSL's, if the compiler recorded it
	First    int    // its location
	End      int    // the first location past it
	location []uint32
}

// Move gives the variable another location, in its module.
func (v Varying) Move(location int) { v.location[0] = uint32(location) }

// Varyings returns a vertex shader's outputs, or else a fragment shader's
// inputs. It leaves out the variables that have no location as a whole.
func (m *Module) Varyings(e EntryPoint) ([]Varying, error) {
	class := uint32(classInput)
	if e.Stage == kernel.Vertex {
		class = classOutput
	}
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
		if err := f.add(m.pointee(variable), f.qualify(Slot{}, id, whole), 0); err != nil {
			return nil, err
		}
		v := Varying{Name: names[id], First: int(location[0]), End: f.location, location: location}
		if _, block := m.decoration(m.pointee(variable), whole, decBlock); block {
			v.Name = names[m.pointee(variable)]
		}
		v.Semantic, _ = instruction(m.decorations[decorationKey{id, whole, decSemantic}]).text(0)
		list = append(list, v)
	}
	return list, nil
}
