package compile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/kernel"
)

// stageOfWord knows the stages by their names in HLSL, GLSL and Amber.
func stageOfWord(word string) kernel.Stage {
	switch strings.ToLower(word) {
	case "compute", "comp", "cs":
		return kernel.Compute
	case "vertex", "vert", "vs":
		return kernel.Vertex
	case "fragment", "frag", "fs", "pixel", "ps":
		return kernel.Pixel
	case "geometry", "geom", "gs":
		return kernel.Geometry
	case "hull", "hs", "tesc", "tessellation_control":
		return kernel.Hull
	case "domain", "ds", "tese", "tessellation_evaluation":
		return kernel.Domain
	}
	return ""
}

// ParseStage reads the values of --stage and --profile, either of which may be empty.
func ParseStage(word, profile string) (kernel.Stage, error) {
	stage := stageOfWord(word)
	if word != "" && stage == "" {
		return "", fmt.Errorf("--stage %q: the stages are compute, vertex, hull (tesc), domain (tese), geometry and fragment", word)
	}
	if profile == "" {
		return stage, nil
	}
	prefix, model, _ := strings.Cut(profile, "_")
	switch implied := stageOfWord(prefix); {
	case implied == "" || model == "":
		return "", fmt.Errorf("--profile %q: write one such as cs_5_0, vs_5_0 or ps_5_0", profile)
	case stage != "" && stage != implied:
		return "", fmt.Errorf("--stage %s and --profile %s disagree", word, profile)
	default:
		return implied, nil
	}
}

// stageOfName reads names such as blur.comp, blur.frag.glsl and blur_ps.hlsl.
func stageOfName(path string) kernel.Stage {
	parts := strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	for i := len(parts) - 1; i > 0 && i >= len(parts)-2; i-- {
		if stage := stageOfWord(parts[i]); stage != "" {
			return stage
		}
	}
	return ""
}

// inferStage finds the stage of HLSL or GLSL from what the code declares and
// from the file's name. It returns "" rather than guess.
func inferStage(src Source, text string) kernel.Stage {
	code := strings.ToLower(sourceline.Blank(text))
	has := func(s string) bool { return strings.Contains(code, s) }
	named := stageOfName(src.Path)
	byExtension := stageOfWord(strings.TrimPrefix(filepath.Ext(src.Path), "."))
	if src.Kind == GLSL {
		switch {
		case byExtension != "":
			return byExtension
		case has("local_size_"):
			return kernel.Compute
		case named != "":
			return named
		case has("max_vertices"):
			return kernel.Geometry
		case has("gl_tesscoord"):
			return kernel.Domain
		case has("gl_tesslevel"):
			return kernel.Hull
		case has("gl_position") && !has("gl_frag") && !has("gl_in["):
			return kernel.Vertex
		case has("gl_frag") && !has("gl_position"):
			return kernel.Pixel
		}
		return ""
	}
	if at := findWord(code, strings.ToLower(src.entry())); at >= 0 {
		attributes := code[strings.LastIndexAny(code[:at], ";}")+1 : at]
		signature, _, _ := strings.Cut(code[at:], "{")
		result := signature[strings.LastIndex(signature, ")")+1:] + structBody(code, attributes)
		switch {
		case strings.Contains(attributes, "numthreads"):
			return kernel.Compute
		case strings.Contains(attributes, "maxvertexcount"):
			return kernel.Geometry
		case strings.Contains(attributes, "patchconstantfunc"):
			return kernel.Hull
		case strings.Contains(signature, "sv_domainlocation"), strings.Contains(signature, "outputpatch"):
			return kernel.Domain
		case byExtension != "" && src.Entry == "":
			return byExtension
		case strings.Contains(signature+result, "sv_target"), strings.Contains(signature+result, "sv_depth"):
			return kernel.Pixel
		case strings.Contains(result, "sv_position"):
			return kernel.Vertex
		}
	}
	switch compute, pixel, position := has("numthreads"), has("sv_target"), has("sv_position"); {
	case named != "":
		return named
	case compute && !pixel && !position:
		return kernel.Compute
	case pixel && !compute && !position:
		return kernel.Pixel
	case position && !compute && !pixel:
		return kernel.Vertex
	}
	return ""
}

// structBody returns the members of the structure that the last word of text names, or "".
func structBody(code, text string) string {
	words := strings.Fields(text)
	if len(words) == 0 {
		return ""
	}
	at := findWord(code, "struct "+words[len(words)-1])
	if at < 0 {
		return ""
	}
	body, _, _ := strings.Cut(code[at:], "}")
	return body
}

func (s *Source) entry() string { return cmp.Or(s.Entry, "main") }

// laterStages are the extensions of ray tracing and mesh shaders.
var laterStages = []string{".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall", ".mesh", ".task"}

// soleKernel returns the name of the one compute shader in HLSL that has no main, or "".
func soleKernel(text string) string {
	code := sourceline.Blank(text)
	if findWord(code, "main") >= 0 || strings.Count(code, "numthreads") != 1 {
		return ""
	}
	_, rest, _ := strings.Cut(code, "numthreads")
	at := findWord(rest, "void")
	if at < 0 {
		return ""
	}
	name, _, _ := strings.Cut(rest[at+len("void"):], "(")
	if name = strings.TrimSpace(name); !isIdentifier(name) {
		return ""
	}
	return name
}
