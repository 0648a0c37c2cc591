package compile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/amber"
	"github.com/gcnca/gcnca/internal/diag"
)

// amber compiles each shader of a script once, as the first pipeline that holds
// it would. A pipeline that runs comes before one that does not.
func (j *job) amber(src Source) error {
	text := decode(src.Data)
	script, err := amber.Parse(text)
	if err != nil {
		return err
	}
	j.virtualFiles, j.scriptFolder = script.Files, filepath.Dir(src.Path)
	pipelines := slices.Clone(script.Pipelines)
	slices.SortStableFunc(pipelines, func(a, b *amber.Pipeline) int { return min(len(b.Runs), 1) - min(len(a.Runs), 1) })
	for _, s := range script.Shaders {
		pipelines = append(pipelines, &amber.Pipeline{Attached: []amber.Attachment{{Shader: s, Stage: s.Stage}}})
	}
	first := map[*amber.Shader]*amber.Pipeline{}
	for _, p := range pipelines {
		var due []*amber.Shader
		for _, a := range p.Attached {
			s := a.Shader
			if s.Format == "PASSTHROUGH" || src.Entry != "" && src.Entry != s.Name || src.Stage != "" && src.Stage != stageOfWord(a.Stage) {
				continue
			}
			if first[s] == nil {
				first[s], due = p, append(due, s)
			}
			differs := func(groups [3]int) bool { return groups != first[s].Runs[0] }
			if len(p.Runs) > 0 && (p != first[s] || slices.ContainsFunc(p.Runs, differs)) {
				j.note(diag.SeveralRuns, "the shader %q runs in more than one way; its first pipeline and first RUN are used", s.Name)
			}
		}
		if err := j.amberPipeline(src.Path, p, due); err != nil {
			return err
		}
	}
	if j.listing.Len() == 0 {
		var names []string
		for _, s := range script.Shaders {
			names = append(names, fmt.Sprintf("%q (%s)", s.Name, printable(s.Stage)))
		}
		return fmt.Errorf("no shader that these chips run is selected; the script has %s", strings.Join(names, ", "))
	}
	return nil
}

// amberPipeline compiles a pipeline, and adds to the listing only the shaders in due,
// which no earlier pipeline had.
func (j *job) amberPipeline(path string, p *amber.Pipeline, due []*amber.Shader) error {
	var groups [3]int
	if p.Runs != nil {
		groups = p.Runs[0]
	}
	var stages []shader
	for _, a := range p.Attached {
		listed := slices.Contains(due, a.Shader)
		unsupported := stageOfWord(a.Stage) == ""
		openCL := a.Shader.Format == "OPENCL-C"
		switch {
		case due == nil || a.Shader.Format == "PASSTHROUGH" || !listed && (unsupported || openCL):
			continue
		case j.listing.fromLLVM || openCL && j.listing.Len() > 0: // the labels of two compilations would clash
			j.warn(diag.SkippedShader, "the shader %q is left out, since OpenCL C needs a listing of its own: select it with --entry", a.Shader.Name)
			continue
		case unsupported && !openCL:
			j.warn(diag.SkippedShader, "the shader %q is left out: its stage, %s, is not one that these chips run", a.Shader.Name, printable(a.Stage))
			continue
		}
		src, err := amberSource(path, a)
		var s shader
		switch {
		case err != nil:
		case openCL:
			err = j.openCL(src, j.buildOptions(a.Options)...)
			j.out.Shaders = append(j.out.Shaders, Shader{Name: cmp.Or(a.Entry, a.Shader.Name), Groups: groups})
		default:
			if s, err = j.amberShader(src, a.Constants); listed {
				s.title, s.groups = a.Shader.Name, groups
			}
			stages = append(stages, s)
		}
		if err != nil {
			return fmt.Errorf("shader %q: %w", a.Shader.Name, err)
		}
	}
	if formPipeline(stages) && len(p.Attached) == len(stages) {
		return j.pipeline(stages...)
	}
	for _, s := range stages {
		if s.title != "" {
			if err := j.pipeline(s); err != nil {
				return fmt.Errorf("shader %q: %w", s.title, err)
			}
		}
	}
	return nil
}

// buildOptions keeps the macros and OpenCL's own options. A script may come from
// anyone, and clang has flags that load code and write files.
func (j *job) buildOptions(words []string) (kept []string) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "-D" && i+1 < len(words) {
			i++
			word += words[i]
		}
		if len(word) > 2 && strings.HasPrefix(word, "-D") || slices.Contains(openCLOptions, word) {
			kept = append(kept, word)
		} else {
			j.warn(diag.UnusedFlag, "the script's compile option %q is not passed on; --compiler-flag can pass it", word)
		}
	}
	return kept
}

var openCLOptions = []string{
	"-cl-std=CL1.1", "-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-opt-disable", "-cl-mad-enable", "-cl-denorms-are-zero",
	"-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-no-signed-zeros",
	"-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
}

func (j *job) amberShader(src Source, constants []amber.Constant) (shader, error) {
	if err := j.need(j.toolsFor(src)...); err != nil {
		return shader{}, err
	}
	list, err := j.entryPoints(src)
	if err != nil {
		return shader{}, err
	}
	s := list[0]
	for _, c := range constants {
		if err := s.module.Specialize(c.ID, c.Bits); err != nil {
			return shader{}, err
		}
	}
	for _, e := range s.module.EntryPoints() { // a constant may have set the group's shape
		if e.Name == s.Name && e.Stage == s.Stage {
			s.EntryPoint, s.title = e, ""
			return s, nil
		}
	}
	return shader{}, errors.New("its entry point is gone")
}

// spirvVersions gives n for each TARGET_ENV that means SPIR-V 1.n, above our default.
var spirvVersions = map[string]int{"spv1.4": 4, "vulkan1.1spv1.4": 4, "spv1.5": 5, "vulkan1.2": 5, "spv1.6": 6, "vulkan1.3": 6}

func amberSource(script string, a amber.Attachment) (src Source, err error) {
	s := a.Shader
	src = Source{Path: script, Data: []byte(atScriptLine(s.Text)), Entry: a.Entry, Stage: stageOfWord(a.Stage), spirvMinor: spirvVersions[s.Target]}
	if s.File == "" {
		src.virtualFolder = filepath.Dir(s.Virtual) // "." for a shader in the script's own text
	} else {
		src.Path = filepath.Join(filepath.Dir(script), s.File)
		if src.Data, err = ReadSource(src.Path); err != nil {
			return src, err
		}
	}
	switch s.Format {
	case "GLSL":
		src.Kind = GLSL
	case "HLSL":
		src.Kind = HLSL
	case "OPENCL-C":
		src.Kind = OpenCL
	case "SPIRV-ASM", "SPIRV-BIN":
		src.Kind = SPIRV
	case "SPIRV-HEX":
		src.Kind = SPIRV
		src.Data, err = hexBytes(string(src.Data))
	default:
		err = fmt.Errorf("its format, %q, is not known", s.Format)
	}
	if err == nil {
		err = src.check(&Options{})
	}
	return src, err
}

// atScriptLine puts blank lines before a block, so that a compiler's messages count
// the script's lines. A #version line stays on top, where GLSL ES needs it.
func atScriptLine(t amber.Text) string {
	padding := strings.Repeat("\n", max(t.Line-1, 0))
	if line, rest, _ := strings.Cut(t.Body, "\n"); strings.HasPrefix(strings.TrimSpace(line), "#version") {
		return line + padding + "\n" + rest
	}
	return padding + t.Body
}

func hexBytes(text string) ([]byte, error) {
	var data []byte
	for field := range strings.FieldsSeq(text) {
		b, err := strconv.ParseUint(strings.TrimPrefix(field, "0x"), 16, 8)
		if err != nil {
			return nil, fmt.Errorf("%q is not a byte in hex", field)
		}
		data = append(data, byte(b))
	}
	return data, nil
}
