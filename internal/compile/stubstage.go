package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// completePipeline orders graphics stages, and generates those that they need. The driver
// optimizes the stages together: it deletes an output that is not read, and folds an input
// that is constant or equal to another. So a stub reads every output of the stage before
// it, and writes a value of its own to every component of every input of the next.
func (j *job) completePipeline(given []shader) (stages []shader, err error) {
	tessellates := ofStage(given, kernel.Hull) != nil || ofStage(given, kernel.Domain) != nil
	var generated []string
	for _, stage := range graphicsStages {
		if s := ofStage(given, stage); s != nil {
			stages = append(stages, *s)
		} else if stage == kernel.Vertex || stage == kernel.Pixel || tessellates && stage != kernel.Geometry {
			stages, generated = append(stages, shader{EntryPoint: spirv.EntryPoint{Stage: stage}}), append(generated, stageWord(stage))
		}
	}
	j.noteStubs(given, generated)
	complete := slices.Clone(stages)
	for i, s := range stages {
		if s.module != nil {
			continue
		}
		ins, outs := carried, carried
		if i > 0 && stages[i-1].module != nil {
			ins, err = stages[i-1].module.Outputs(stages[i-1].EntryPoint)
		}
		if err == nil && i+1 < len(stages) && stages[i+1].module != nil {
			outs, err = stages[i+1].module.Inputs(stages[i+1].EntryPoint)
		}
		if err == nil {
			complete[i], err = j.compileStub(s.Stage, stubText(s.Stage, ins, outs, stages))
		}
		if err != nil {
			return nil, err
		}
	}
	return complete, nil
}

// carried passes from one stub to the next, and keeps what the first reads alive.
var carried = []spirv.Slot{{Number: spirv.Float, Bits: 32, Count: 1}}

func stageWord(stage kernel.Stage) string {
	if stage == kernel.Pixel {
		return "fragment"
	}
	return string(stage)
}

func (j *job) noteStubs(given []shader, generated []string) {
	switch {
	case generated == nil:
	case len(generated) == 1 && len(given) == 1 && given[0].Stage == kernel.Pixel:
		j.note(diag.GeneratedPartner, "the fragment shader is compiled behind a generated vertex shader that writes every input, "+
			"for RGBA8 targets with no blending; --link gives the real one")
	case len(generated) == 1 && len(given) == 1:
		j.note(diag.GeneratedPartner, "the vertex shader is compiled ahead of a generated fragment shader that reads every output, "+
			"with each attribute stored as its own type; --link gives the real one")
	default:
		j.note(diag.GeneratedPartner, "the pipeline's other stages (%s) are generated, and write every input and read every output", words.And(generated))
	}
	if ofStage(given, kernel.Geometry) != nil {
		j.note(diag.GeneratedPartner, "the driver adds a shader that copies the geometry shader's vertices from memory, which the figures leave out")
	}
}

func (j *job) compileStub(stage kernel.Stage, text string) (shader, error) {
	name := j.stage("(generated partner)", "")
	if err := j.write(name, []byte(text)); err != nil {
		return shader{}, err
	}
	if _, err := j.run(Glslang, "-V", "--target-env", "vulkan1.1", "-S", glslangStages[stage], "-o", name+".spv", name); err != nil {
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

// stubText writes a stage of a pipeline in GLSL.
func stubText(stage kernel.Stage, ins, outs []spirv.Slot, pipeline []shader) string {
	b := new(strings.Builder)
	b.WriteString("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n#extension GL_EXT_shader_16bit_storage : require\n")
	seed, perInput, perOutput := "sum", "", ""
	switch stage {
	case kernel.Vertex:
		seed, ins = "gl_VertexIndex", nil
	case kernel.Pixel:
		outs = nil
		b.WriteString("layout(location = 0) out vec4 sum;\n")
	case kernel.Hull:
		domain := ofStage(pipeline, kernel.Domain)
		perInput, perOutput = "[gl_InvocationID]", "[gl_InvocationID]"
		fmt.Fprintf(b, "layout(vertices = %d) out;\n", cmp.Or(domain.module.PatchVertices(domain.EntryPoint), domain.InputVertices, 3))
	default:
		perInput = "[gl_PrimitiveID & 1]"
		fmt.Fprintf(b, "layout(%s) in;\n", domainOf(ofStage(pipeline, kernel.Hull)))
	}
	declareVaryings(b, ins, "in", perInput != "")
	declareVaryings(b, outs, "out", perOutput != "")
	b.WriteString("void main() {\n")
	switch stage {
	case kernel.Vertex:
		b.WriteString("\tgl_Position = vec4(gl_VertexIndex);\n")
	case kernel.Pixel:
		b.WriteString("\tsum = gl_FragCoord;\n")
	case kernel.Hull:
		b.WriteString("\tfloat sum = gl_InvocationID;\n\tgl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;\n" +
			"\tfor (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = gl_PrimitiveID + i;\n")
	default:
		fmt.Fprintf(b, "\tfloat sum = gl_TessCoord.x;\n\tgl_Position = gl_in%s.gl_Position;\n", perInput)
	}
	element := func(v spirv.Slot, index string) string {
		if v.Patch {
			return ""
		}
		return index
	}
	for i, v := range ins {
		for _, c := range "xyzw"[:v.Count] {
			// The driver would move a plain sum of inputs into the stage that writes them.
			fmt.Fprintf(b, "\tsum = sin(sum + float(in%d%s.%c + %s(sum.x)));\n", i, element(v, perInput), c, glslType(spirv.Slot{Number: v.Number, Bits: v.Bits, Count: 1}))
		}
	}
	for i, v := range outs {
		var values []string
		for c := range v.Count {
			values = append(values, fmt.Sprintf("%s + %d", seed, 4*i+c+1))
		}
		fmt.Fprintf(b, "\tout%d%s = %s(%s);\n", i, element(v, perOutput), glslType(v), strings.Join(values, ", "))
	}
	return b.String() + "}\n"
}

// domainOf gives GLSL's word for what a hull shader's patches are cut into. In GLSL only the
// domain shader says so, and a second inner level then shows a quad.
func domainOf(hull *shader) string {
	for _, f := range hull.files {
		if hull.InputVertices == 0 && strings.Contains(sourceline.Blank(f.text), "gl_TessLevelInner[1]") {
			return "quads"
		}
	}
	return cmp.Or(map[int]string{2: "isolines", 4: "quads"}[hull.InputVertices], "triangles")
}

func declareVaryings(b *strings.Builder, varyings []spirv.Slot, direction string, perVertex bool) {
	for i, v := range varyings {
		component, qualifier, array := "", "", ""
		if v.Component != 0 {
			component = fmt.Sprintf(", component = %d", v.Component)
		}
		switch {
		case v.Patch:
			qualifier = "patch "
		case perVertex:
			array = "[]"
		case v.Flat || v.Number != spirv.Float || v.Bits == 64:
			qualifier = "flat "
		case v.NoPerspective:
			qualifier = "noperspective "
		}
		fmt.Fprintf(b, "layout(location = %d%s) %s%s %s %[4]s%[6]d%s;\n", v.Location, component, qualifier, direction, glslType(v), i, array)
	}
}

func glslType(v spirv.Slot) string {
	scalar := [...]string{spirv.Uint: "uint", spirv.Int: "int", spirv.Float: "float"}[v.Number]
	if v.Count == 1 {
		return fmt.Sprintf("%s%d_t", scalar, v.Bits)
	}
	return fmt.Sprintf("%c%dvec%d", scalar[0], v.Bits, v.Count)
}
