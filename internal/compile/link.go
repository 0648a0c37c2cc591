package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/sourceline"
)

// Vulkan joins two stages by location. HLSL joins them by semantic, and OpenGL by
// name, but glslang numbers each stage's variables on their own, in their order.
// Left so, the driver would delete the code of the wrong ones.

// joinStages moves each of a stage's inputs to the output that feeds
// it, and warns of one that nothing writes: the driver deletes the code that uses it.
func (j *job) joinStages(earlier, later shader) error {
	if earlier.kind == later.kind && later.kind != SPIRV && later.kind != "" {
		if err := matchVaryings(earlier, later); err != nil {
			return err
		}
	}
	written, err := earlier.module.Outputs(earlier.EntryPoint)
	if err != nil {
		return err
	}
	inputs, err := later.module.InputVaryings(later.EntryPoint)
	for _, in := range inputs {
		if !slices.ContainsFunc(written, func(out spirv.Slot) bool { return out.Location == in.First }) {
			j.warn(diag.UnwrittenInput, "the %s shader does not write %s, so the code that reads it in the %s shader is gone",
				stageWord(earlier.Stage), varyingName(in), stageWord(later.Stage))
		}
	}
	return err
}

func varyingName(v spirv.Varying) string {
	return printable(cmp.Or(v.Semantic, v.Name, fmt.Sprint("location ", v.First)))
}

func matchVaryings(earlier, later shader) error {
	outputs, err := earlier.module.OutputVaryings(earlier.EntryPoint)
	if err != nil {
		return err
	}
	inputs, err := later.module.InputVaryings(later.EntryPoint)
	free := 0
	for _, v := range slices.Concat(outputs, inputs) {
		free = max(free, v.End)
	}
	taken := make([]bool, len(outputs)) // the parts of an array may share a semantic, and keep their order
	for _, in := range inputs {
		key := later.inputKey(in)
		if key == "" {
			continue
		}
		at := -1
		for i, out := range outputs {
			if at < 0 && !taken[i] && matchKey(earlier.kind, out) == key {
				at = i
			}
		}
		if at >= 0 {
			in.Move(outputs[at].First)
			taken[at] = true
		} else {
			in.Move(free)
			free += in.End - in.First
		}
	}
	return err
}

// matchKey returns what a language matches a varying by.
func matchKey(kind Kind, v spirv.Varying) string {
	if kind == GLSL {
		return v.Name
	}
	semantic := strings.ToUpper(v.Semantic)
	if semantic != "" && semantic == strings.TrimRight(semantic, "0123456789") {
		semantic += "0"
	}
	return semantic
}

// inputKey is matchKey, but "" for a varying whose location the source states.
func (s shader) inputKey(v spirv.Varying) string {
	name := v.Name[strings.LastIndex(v.Name, ".")+1:] // HLSL's are "input.member"
	for _, f := range s.files {
		for statement := range strings.FieldsFuncSeq(sourceline.Blank(f.text), func(r rune) bool { return strings.ContainsRune(";{}", r) }) {
			if at := findWord(statement, name); at >= 0 && findWord(statement[:at], "location") >= 0 {
				return ""
			}
		}
	}
	return matchKey(s.kind, v)
}
