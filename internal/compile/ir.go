package compile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A retargeted module is LLVM IR that llc can compile for any chip.
type retargeted struct {
	text       string
	triple     string
	foreign    bool   // it was made for another target, or for none
	droppedCPU string // the processor of its triple or of a "target-cpu" attribute, which would have overruled -mcpu
}

// readFirst is AMDGPU's intrinsic. Like those that HLSL front ends emit, it is
// overloaded on the value's type, so a name's type suffix carries over.
const readFirst = "@llvm.amdgcn.readfirstlane"

// mapLaneIntrinsics renames the call or the declaration in a line. It adds the
// functions that the call needs to readers, since IR need not declare an intrinsic.
func mapLaneIntrinsics(line string, readers map[string]string) string {
	for _, foreign := range []string{"@llvm.spv.wave.readlane.first", "@llvm.dx.wave.readlane.first"} {
		name := symbolAt(line, foreign)
		if name == "" {
			continue
		}
		own := "@first_lane" + name[len("@llvm"):]
		definition := widenedReader(own, strings.TrimPrefix(name, foreign+"."))
		switch {
		case definition == "":
			return strings.ReplaceAll(line, foreign, readFirst)
		case strings.HasPrefix(strings.TrimSpace(line), "declare"):
			return ""
		}
		readers[own] = definition
		return strings.Replace(line, name, own, 1)
	}
	return line
}

// widenedReader serves the narrow types on which llc crashes for gfx6. It defines,
// on one line, a function that reads each element as 32 bits. For a suffix such as
// "f32" or "v4i32", which need none, it returns "".
func widenedReader(name, suffix string) string {
	at := strings.IndexAny(suffix, "if")
	if at < 0 || suffix == "i1" {
		return ""
	}
	vector, element := suffix[:at], suffix[at:]
	scalar := map[string]string{"i1": "i1", "i8": "i8", "i16": "i16", "f16": "half"}[element]
	if scalar == "" {
		return ""
	}
	typeOf := func(scalar string) string {
		if vector == "" {
			return scalar
		}
		return "<" + vector[1:] + " x " + scalar + ">"
	}
	// LLVM declares an intrinsic at its first use.
	return fmt.Sprintf("define internal %[1]s %[4]s(%[1]s %%v) alwaysinline convergent { "+
		"%%n = bitcast %[1]s %%v to %[2]s %%w = zext %[2]s %%n to %[3]s %%r = call %[3]s %[5]s(%[3]s %%w) "+
		"%%t = trunc %[3]s %%r to %[2]s %%b = bitcast %[2]s %%t to %[1]s ret %[1]s %%b }",
		typeOf(scalar), typeOf("i"+element[1:]), typeOf("i32"), name, readFirst+"."+vector+"i32")
}

// retarget rewrites LLVM IR line by line, so that llc's messages keep their line
// numbers. It blanks a title above the IR and what ties the IR to another
// target, maps the lane intrinsics, and exports each function of foreign IR,
// since llc would delete an internal one that nothing calls.
func retarget(text string) (retargeted, error) {
	ir := retargeted{triple: mesaTriple}
	lines := strings.Split(text, "\n")
	arch, rest, _ := strings.Cut(statedTriple(text), "-")
	subarch, renamed := strings.CutPrefix(arch, "amdgpu")
	native := renamed || arch == "amdgcn"
	if native {
		// From LLVM 23 on the first word may be "amdgpu" and a processor's version, as in
		// amdgpu6.01. That would overrule -mcpu, and every release takes "amdgcn" for it.
		ir.triple = strings.TrimSuffix("amdgcn-"+rest, "-")
	}
	if renamed && subarch != "" {
		ir.droppedCPU = arch
	}

	started, defines := false, false
	declared, readers := map[string]bool{}, map[string]string{}
	for n, line := range lines {
		code := strings.TrimSpace(line)
		if code == "" || code[0] == ';' {
			continue
		}
		if started = started || opensEntity(code); !started || !native && strings.HasPrefix(code, "target ") {
			lines[n] = ""
			continue
		}
		line = mapLaneIntrinsics(line, readers)
		switch word, _, _ := strings.Cut(code, " "); word {
		case "declare":
			name := symbolAt(line, "@")
			if declared[name] && strings.HasPrefix(name, readFirst) {
				line = ""
			}
			declared[name] = true
		case "define":
			defines = true
			if !native {
				line = strings.NewReplacer("define internal ", "define ", "define private ", "define ").Replace(line)
			}
		default:
			if name := foreignIntrinsic(line); name != "" {
				return ir, fmt.Errorf("line %d calls %s, which has no mapping to AMDGPU code", n+1, printable(name[1:]))
			}
		}
		if !native {
			line = strings.NewReplacer(" spir_func ", " ", " spir_kernel ", " amdgpu_kernel ").Replace(line)
		}
		// A renamed attribute is ignored, and leaves no attribute group empty.
		if _, rest, ok := strings.Cut(line, `"target-cpu"="`); ok {
			ir.droppedCPU, _, _ = strings.Cut(rest, `"`)
			line = strings.Replace(line, `"target-cpu"=`, `"former-cpu"=`, 1)
		}
		lines[n] = strings.Replace(line, `"target-features"=`, `"former-features"=`, 1)
	}
	if !defines {
		return ir, errors.New("the IR defines no function")
	}
	lines = append(lines, slices.Sorted(maps.Values(readers))...)
	ir.foreign = !native
	ir.text = strings.Join(lines, "\n") + "\n"
	return ir, nil
}

// statedTriple returns the target triple of IR, or "".
func statedTriple(ir string) string {
	for line := range strings.Lines(ir) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "target triple"); ok {
			if parts := strings.Split(rest, `"`); len(parts) > 2 {
				return parts[1]
			}
		}
	}
	return ""
}

// opensEntity reports whether a line can be the first of an LLVM module.
func opensEntity(code string) bool {
	for _, prefix := range []string{"define ", "declare ", "target triple", "target datalayout", "source_filename", "attributes #", "module asm"} {
		if strings.HasPrefix(code, prefix) {
			return true
		}
	}
	return strings.ContainsAny(code[:1], "@%!$") && strings.Contains(code, "=")
}

func foreignIntrinsic(line string) string {
	code, _, _ := strings.Cut(line, ";")
	if name := symbolAt(code, "@llvm.spv."); name != "" {
		return name
	}
	return symbolAt(code, "@llvm.dx.")
}

// symbolAt returns the first name in a line that begins with prefix.
func symbolAt(line, prefix string) string {
	at := strings.Index(line, prefix)
	if at < 0 {
		return ""
	}
	name, _, _ := strings.Cut(line[at:], "(")
	return name
}

// groupShapes returns the reqd_work_group_size of each kernel that has one.
func groupShapes(ir string) map[string][3]int {
	nodeOf, nodes := map[string]string{}, map[string][3]int{}
	for line := range strings.Lines(ir) {
		var node string
		var shape [3]int
		if _, rest, ok := strings.Cut(line, " !reqd_work_group_size "); ok && strings.HasPrefix(line, "define ") {
			node, _, _ = strings.Cut(rest, " ")
			nodeOf[strings.TrimPrefix(symbolAt(line, "@"), "@")] = node
		} else if line[0] == '!' {
			if _, err := fmt.Sscanf(line, "%s = !{i32 %d, i32 %d, i32 %d}", &node, &shape[0], &shape[1], &shape[2]); err == nil {
				nodes[node] = shape
			}
		}
	}
	shapes := map[string][3]int{}
	for name, node := range nodeOf {
		shapes[name] = nodes[node]
	}
	return shapes
}
