package compile

import (
	"errors"
	"fmt"
	"strings"
)

// A retargeted module is LLVM IR that llc can compile for any gfx6 chip.
type retargeted struct {
	text       string
	triple     string
	droppedCPU string // a "target-cpu" attribute, which would have overruled -mcpu
}

// laneIntrinsics maps the calls that HLSL front ends emit to AMDGPU's. Both sides
// are overloaded on the value's type, so the type suffix carries over. A longer
// name stands before any that it begins with.
var laneIntrinsics = [][2]string{
	{"@llvm.spv.wave.readlane.first", "@llvm.amdgcn.readfirstlane"},
	{"@llvm.dx.wave.readlane.first", "@llvm.amdgcn.readfirstlane"},
}

// retarget rewrites LLVM IR line by line, so that llc's messages keep their line
// numbers. It blanks a title above the IR and what ties the IR to another
// target, maps the lane intrinsics, and exports each function of foreign IR,
// since llc would delete an internal one that nothing calls.
func retarget(text string) (retargeted, error) {
	ir := retargeted{triple: mesaTriple}
	lines := strings.Split(text, "\n")
	native := false
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "target triple"); ok {
			if parts := strings.Split(rest, `"`); len(parts) > 2 && strings.HasPrefix(parts[1], "amdgcn") {
				ir.triple, native = parts[1], true
			}
		}
	}

	started, defines := false, false
	declared := map[string]bool{}
	for n, line := range lines {
		code := strings.TrimSpace(line)
		if code == "" || code[0] == ';' {
			continue
		}
		if started = started || opensEntity(code); !started || !native && strings.HasPrefix(code, "target ") {
			lines[n] = ""
			continue
		}
		for _, pair := range laneIntrinsics {
			line = strings.ReplaceAll(line, pair[0], pair[1])
		}
		switch word, _, _ := strings.Cut(code, " "); word {
		case "declare":
			name := symbolAt(line, "@")
			if declared[name] && strings.HasPrefix(name, "@llvm.amdgcn.readfirstlane") {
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
	ir.text = strings.Join(lines, "\n") + "\n"
	return ir, nil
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
