package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
)

// toolsFor returns what it takes to compile a shader.
func toolsFor(src Source) []Tool {
	switch {
	case src.Kind != SPIRV:
		return []Tool{Glslang, SPIRVVal, RADV}
	case !spirv.IsBinary(src.Data):
		return []Tool{SPIRVAs, SPIRVVal, RADV}
	}
	return []Tool{SPIRVVal, RADV}
}

// toSPIRV takes a shader to valid SPIR-V.
func (j *job) toSPIRV(src Source) (*spirv.Module, error) {
	var m *spirv.Module
	var err error
	switch {
	case src.Kind == SPIRV && spirv.IsBinary(src.Data):
		m, err = spirv.Parse(src.Data)
	case src.Kind == SPIRV:
		m, err = j.assemble(src)
	default:
		m, err = j.glslang(src)
	}
	if err != nil {
		return nil, err
	}
	if m.SwizzlesVector() {
		j.warn(diag.CompilerFault, "%s: given a vector, swizzleInvocationsAMD moves only the first component in RADV's code for these chips; "+
			"swizzle one component at a time", j.placeOfOrPath(src.Path, "swizzleInvocationsAMD"))
	}
	// The driver checks nothing, and mostly crashes on an invalid module.
	name := j.stage(src.Path, "")
	if err := j.write(name, m.Bytes()); err != nil {
		return nil, err
	}
	_, err = j.run(SPIRVVal, "--target-env", vulkanFor(m.MinorVersion()), "--scalar-block-layout", name)
	return m, err
}

// vulkanFor returns the oldest environment, from Vulkan 1.1 on, that takes SPIR-V 1.minor.
func vulkanFor(minor int) string {
	return [...]string{"vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"}[min(max(minor, 3), 6)-3]
}

func (j *job) assemble(src Source) (*spirv.Module, error) {
	text := decode(src.Data)
	minor := src.spirvMinor
	if _, rest, ok := strings.Cut(text, "; Version: 1."); ok && rest != "" {
		minor = int(rest[0] - '0')
	}
	name := j.stage(src.Path, text)
	if err := j.write(name, []byte(text)); err != nil {
		return nil, err
	}
	if _, err := j.run(SPIRVAs, "--target-env", vulkanFor(minor), "-o", name+".spv", name); err != nil {
		return nil, err
	}
	return j.readModule(SPIRVAs, name+".spv")
}

func (j *job) readModule(t Tool, name string) (*spirv.Module, error) {
	data, err := j.read(t, name)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(data)
}

// glslangStage returns glslang's word for a stage that we can compile.
func glslangStage(stage kernel.Stage) (string, error) {
	switch stage {
	case kernel.Compute:
		return "comp", nil
	case kernel.Vertex:
		return "vert", nil
	case kernel.Pixel:
		return "frag", nil
	case "":
		return "", errors.New("cannot tell the shader's stage: give --stage compute, vertex or fragment, and --entry if the function is not main")
	}
	return "", fmt.Errorf("this is a %s shader; only compute, vertex and fragment shaders can be compiled", stage)
}

func (j *job) glslang(src Source) (*spirv.Module, error) {
	text := decode(src.Data)
	if src.Kind == HLSL && src.Entry == "" {
		src.Entry = soleKernel(text)
	} else if src.Kind == GLSL {
		// Vulkan's oldest dialect of OpenGL ES takes all that 3.00 does.
		text = strings.Replace(text, "#version 300 es", "#version 310 es", 1)
	}
	entry := src.entryOr("main")
	if src.Kind == GLSL && entry != "main" {
		return nil, fmt.Errorf("--entry %s: a GLSL shader always starts at main", entry)
	}
	files, err := j.stageWithIncludes(src, text)
	if err != nil {
		return nil, err
	}
	macros, err := j.preprocessorArgs(src.Path)
	if err != nil {
		return nil, err
	}
	if src.Stage = cmp.Or(src.Stage, inferStage(src, text)); src.Stage == "" {
		// What would tell the stage may be in an include that is missing.
		if err := j.preprocess(src.Kind, files[0].name, macros); err != nil {
			return nil, err
		}
	}
	stage, err := glslangStage(src.Stage)
	if err != nil {
		return nil, err
	}
	// Below Vulkan 1.1, wave intrinsics give invalid SPIR-V and no error.
	args := []string{"-V", "--target-env", "vulkan1.1", "-S", stage, "--auto-map-bindings", "--auto-map-locations"}
	if src.spirvMinor > 0 {
		args = append(args, "--target-env", fmt.Sprint("spirv1.", src.spirvMinor))
	}
	if src.Kind == HLSL {
		// Each class of register (b, s, t, u) gets a range of bindings of its own.
		args = append(args, "-D", "-e", entry, "--hlsl-iomap", "--shift-cbuffer-binding", "0",
			"--shift-sampler-binding", "16", "--shift-texture-binding", "32", "--shift-UAV-binding", "160")
		if src.Stage != kernel.Compute {
			args = append(args, "-fhlsl_functionality1") // records the semantics
		}
	}
	if j.Optimize != "" {
		j.note(diag.UnusedFlag, "-O does not apply to shaders: the driver always optimizes")
	}
	output := files[0].name + ".spv"
	args = slices.Concat(args, macros, j.Flags, []string{"-o", output, files[0].name})
	r, err := j.run(Glslang, args...)
	if _, refused := errors.AsType[*ToolError](err); refused && src.Kind == GLSL && writtenForOpenGL(r.bothStreams()) {
		j.note(diag.OpenGLSource, "the shader is written for OpenGL, and is compiled under Vulkan's relaxed rules, with loose uniforms in one block")
		r, err = j.run(Glslang, append([]string{"-R"}, args...)...)
	}
	if lacksOnlyEntryPoint(r.bothStreams()) {
		return nil, fmt.Errorf("it has no function %s: name the entry point with --entry", entry)
	}
	if failure, ok := errors.AsType[*ToolError](err); ok {
		failure.Messages = withoutLines(failure.Messages, noEntryPoint)
	}
	if err != nil {
		return nil, err
	}
	j.passWarnings(Glslang, r.bothStreams())
	m, err := j.readModule(Glslang, output)
	if err != nil || src.Kind != HLSL {
		return m, err
	}
	if m.HasInclusiveScan() { // which HLSL cannot ask for
		for _, name := range []string{"WavePrefixSum", "WavePrefixProduct"} {
			if place := placeOf(files, name); place != "" {
				j.warn(diag.CompilerFault, "%s: glslang makes %s inclusive, where HLSL's leaves the lane's own value out; "+
					"this code gives other values, and its cost differs a little", place, name)
			}
		}
	}
	return m, m.LowerAGS()
}

// noEntryPoint is glslang's warning that HLSL lacks its function. It also follows
// any error that ends the reading before that function.
const noEntryPoint = "Entry point not found"

func lacksOnlyEntryPoint(log string) bool {
	return strings.Contains(log, noEntryPoint) && !strings.Contains(withoutLines(log, "Linking "), "ERROR: ")
}

func withoutLines(text, containing string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, containing) }), "\n")
}

// preprocess returns the error of a staged file's #include or #error lines, if any.
func (j *job) preprocess(kind Kind, name string, macros []string) error {
	args := slices.Concat([]string{"-E", "-S", "comp"}, macros, []string{name})
	if kind == HLSL {
		args = append(args, "-D")
	}
	r, err := j.execute(string(Glslang), j.command(j.tools[Glslang], args...))
	failure, refused := errors.AsType[*ToolError](err)
	if !refused {
		return err
	}
	// Other errors may come from the made-up stage.
	if failure.Messages = j.messages(r.stderr); strings.Contains(r.stderr, "'#include'") || strings.Contains(r.stderr, "'#error'") {
		return failure
	}
	return nil
}

func writtenForOpenGL(messages string) bool {
	return slices.ContainsFunc([]string{"not allowed when using GLSL for Vulkan", "'gl_VertexID'", "'gl_InstanceID'"},
		func(s string) bool { return strings.Contains(messages, s) })
}

// placeOfOrPath returns where the source first uses a word, or else the path.
func (j *job) placeOfOrPath(path, word string) string {
	if place := placeOf(j.staged, word); place != "" {
		return place
	}
	return path
}
