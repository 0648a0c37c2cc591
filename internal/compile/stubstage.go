package compile

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
)

// stubStage makes the missing half of a graphics pipeline. The driver optimizes
// the two stages together: it deletes an output that is not read, and folds an
// input that is constant or equal to another. So the stub reads every output,
// or writes a value of its own to every component of every input.
func (j *job) stubStage(s shader) (shader, error) {
	slots, stage, generate := s.module.Outputs, kernel.Pixel, fragmentStub
	if s.Stage == kernel.Pixel {
		slots, stage, generate = s.module.Inputs, kernel.Vertex, vertexStub
		j.note(diag.GeneratedPartner, "the fragment shader is compiled behind a generated vertex shader that writes every input, "+
			"for RGBA8 targets with no blending; --link gives the real one")
	} else {
		j.note(diag.GeneratedPartner, "the vertex shader is compiled ahead of a generated fragment shader that reads every output, "+
			"with each attribute stored as its own type; --link gives the real one")
	}
	varyings, err := slots(s.EntryPoint)
	if err != nil {
		return shader{}, err
	}
	name := j.stage("(generated partner)", "")
	if err := j.write(name, []byte(generate(varyings))); err != nil {
		return shader{}, err
	}
	word, _ := glslangStage(stage)
	if _, err := j.run(Glslang, "-V", "--target-env", "vulkan1.1", "-S", word, "-o", name+".spv", name); err != nil {
		return shader{}, err
	}
	m, err := j.readModule(Glslang, name+".spv")
	if err != nil {
		return shader{}, err
	}
	for _, e := range m.EntryPoints() {
		if e.Stage == stage {
			return shader{EntryPoint: e, module: m}, nil
		}
	}
	return shader{}, fmt.Errorf("glslang made no %s shader of the generated partner", stage)
}

func vertexStub(varyings []spirv.Slot) string {
	b := declareVaryings(varyings, "out")
	b.WriteString("void main() {\n\tgl_Position = vec4(gl_VertexIndex);\n")
	for i, v := range varyings {
		var values []string
		for c := range v.Count {
			values = append(values, fmt.Sprintf("gl_VertexIndex + %d", 4*i+c+1))
		}
		fmt.Fprintf(b, "\tv%d = %s(%s);\n", i, glslType(v), strings.Join(values, ", "))
	}
	return b.String() + "}\n"
}

func fragmentStub(varyings []spirv.Slot) string {
	b := declareVaryings(varyings, "in")
	b.WriteString("layout(location = 0) out vec4 sum;\nvoid main() {\n\tsum = vec4(1);\n")
	for i, v := range varyings {
		for _, c := range "xyzw"[:v.Count] {
			fmt.Fprintf(b, "\tsum += float(v%d.%c);\n", i, c)
		}
	}
	return b.String() + "}\n"
}

func declareVaryings(varyings []spirv.Slot, direction string) *strings.Builder {
	b := new(strings.Builder)
	b.WriteString("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n#extension GL_EXT_shader_16bit_storage : require\n")
	for i, v := range varyings {
		component, interpolation := "", ""
		if v.Component != 0 {
			component = fmt.Sprintf(", component = %d", v.Component)
		}
		switch {
		case v.Flat || v.Number != spirv.Float || v.Bits == 64:
			interpolation = "flat "
		case v.NoPerspective:
			interpolation = "noperspective "
		}
		fmt.Fprintf(b, "layout(location = %d%s) %s%s %s v%d;\n", v.Location, component, interpolation, direction, glslType(v), i)
	}
	return b
}

func glslType(v spirv.Slot) string {
	scalar := [...]string{spirv.Uint: "uint", spirv.Int: "int", spirv.Float: "float"}[v.Number]
	if v.Count == 1 {
		return fmt.Sprintf("%s%d_t", scalar, v.Bits)
	}
	return fmt.Sprintf("%c%dvec%d", scalar[0], v.Bits, v.Count)
}
