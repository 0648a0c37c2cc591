package compile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/kernel"
)

// toolsFor returns what it takes to compile a shader.
func (j *job) toolsFor(src Source) []Tool {
	switch {
	case src.Kind == HLSL && j.usesDXC():
		return []Tool{DXC, SPIRVVal, RADV}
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
		m, err = j.translate(src)
	}
	if err != nil {
		return nil, err
	}
	if err := m.CheckFeatures(); err != nil {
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

// glslangStages are glslang's words for the stages.
var glslangStages = map[kernel.Stage]string{
	kernel.Compute: "comp", kernel.Vertex: "vert", kernel.Hull: "tesc", kernel.Domain: "tese", kernel.Geometry: "geom", kernel.Pixel: "frag",
}

// A unit is HLSL or GLSL that is ready for its compiler, with its stage and entry point settled.
type unit struct {
	Source
	files  []stagedFile
	macros []string
}

// translate compiles HLSL or GLSL.
func (j *job) translate(src Source) (m *spirv.Module, err error) {
	if ext := filepath.Ext(src.Path); src.Stage == "" && slices.Contains(laterStages, ext) {
		return nil, fmt.Errorf("a %s file is a ray tracing or mesh shader, which these chips cannot run", ext)
	}
	text := decode(src.Data)
	if src.Kind == GLSL {
		if src.entry() != "main" {
			return nil, fmt.Errorf("--entry %s: a GLSL shader always starts at main", src.Entry)
		}
		// Vulkan's oldest dialect of OpenGL ES takes all that 3.00 does.
		text = strings.Replace(text, "#version 300 es", "#version 310 es", 1)
	}
	u := &unit{Source: src}
	if u.files, err = j.stageWithIncludes(src, text); err != nil {
		return nil, err
	}
	if u.macros, err = j.preprocessorArgs(src.Path); err != nil {
		return nil, err
	}
	if err := j.findEntry(u); err != nil {
		return nil, err
	}
	if j.Optimize != "" {
		j.note(diag.UnusedFlag, "-O does not apply to shaders: the driver always optimizes")
	}
	if src.Kind == HLSL && j.usesDXC() {
		m, err = j.dxc(u)
	} else {
		m, err = j.glslang(u)
	}
	if err != nil || src.Kind != HLSL {
		return m, err
	}
	return m, m.LowerAGS()
}

// findEntry settles the entry point and the stage. The file's own text mostly tells them. Where
// includes or conditions have a say, the text that the compiler will see decides.
func (j *job) findEntry(u *unit) error {
	settle := func(text string) {
		if u.Kind == HLSL && u.Entry == "" {
			u.Entry = soleKernel(text)
		}
		u.Stage = cmp.Or(u.Stage, inferStage(u.Source, text))
	}
	own := sourceline.Blank(u.files[0].text)
	at := findWord(own, u.entry())
	if len(u.files) == 1 && at < 0 || at >= 0 && findWord(own[at+1:], u.entry()) < 0 || u.Kind == GLSL {
		if settle(own); u.Stage != "" {
			return nil
		}
	}
	text, err := j.preprocess(u)
	if err != nil {
		return err
	}
	if settle(cmp.Or(text, own)); u.Stage == "" {
		return errors.New("cannot tell the shader's stage: give --stage, such as compute, vertex or fragment, and --entry if the function is not main")
	}
	return nil
}

func (j *job) glslang(u *unit) (*spirv.Module, error) {
	src, files, entry := u.Source, u.files, u.entry()
	// Below Vulkan 1.1, wave intrinsics give invalid SPIR-V and no error.
	args := []string{"-V", "-g", "--target-env", "vulkan1.1", "-S", glslangStages[src.Stage], "--auto-map-bindings", "--auto-map-locations"}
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
		args = append(args, laterIntrinsics(files)...)
	}
	output := files[0].name + ".spv"
	args = slices.Concat(args, u.macros, j.Flags, []string{"-o", output, files[0].name})
	r, err := j.run(Glslang, args...)
	if _, refused := errors.AsType[*ToolError](err); refused && src.Kind == GLSL && writtenForOpenGL(r.bothStreams()) {
		j.note(diag.OpenGLSource, "the shader is written for OpenGL, and is compiled under Vulkan's relaxed rules, with loose uniforms in one block")
		r, err = j.run(Glslang, append([]string{"-R"}, args...)...)
	}
	if lacksOnlyEntryPoint(r.bothStreams()) {
		return nil, fmt.Errorf("it has no function %s: name the entry point with --entry", entry)
	}
	if failure, ok := errors.AsType[*ToolError](err); ok {
		failure.Messages = withoutLines(withoutLines(failure.Messages, noEntryPoint), idleWarnings...)
		if src.Kind == HLSL && !strings.Contains(failure.Messages, "'#") {
			failure.Messages += "\nglslang lacks parts of HLSL; gcnca uses DXC where it is installed."
		}
	}
	if err != nil {
		return nil, err
	}
	j.passWarnings(Glslang, withoutLines(r.bothStreams(), idleWarnings...))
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
	return m, m.MendHLSL()
}

// noEntryPoint is glslang's warning that HLSL lacks its function. It also follows
// any error that ends the reading before that function.
const noEntryPoint = "Entry point not found"

func lacksOnlyEntryPoint(log string) bool {
	return strings.Contains(log, noEntryPoint) && !strings.Contains(withoutLines(log, "Linking "), "ERROR: ")
}

func withoutLines(text string, containing ...string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return slices.ContainsFunc(containing, func(part string) bool { return strings.Contains(line, part) })
	}), "\n")
}

// preprocess returns a unit's text without its directives, or "" if that fails for no fault of the source.
func (j *job) preprocess(u *unit) (string, error) {
	if u.Kind == HLSL && j.usesDXC() {
		return j.preprocessWithDXC(u)
	}
	args := slices.Concat([]string{"-E", "-S", "comp"}, u.macros, []string{u.files[0].name})
	if u.Kind == HLSL {
		args = append(args, "-D")
	}
	r, err := j.execute(string(Glslang), j.command(j.tools[Glslang], args...))
	failure, refused := errors.AsType[*ToolError](err)
	if !refused {
		return r.stdout, err
	}
	// Other errors may come from the made-up stage.
	if failure.Messages = j.messages(r.stderr); strings.Contains(r.stderr, "'#include'") || strings.Contains(r.stderr, "'#error'") {
		return "", failure
	}
	return r.stdout, nil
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
