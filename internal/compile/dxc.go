package compile

// DXC's command lines follow its manual, docs/SPIR-V.rst.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
)

// dxcModel is the shader model. DXC has had it since 2019, and later ones add little that GCN runs.
const dxcModel = "6_5"

var dxcStages = map[kernel.Stage]string{
	kernel.Compute: "cs", kernel.Vertex: "vs", kernel.Hull: "hs", kernel.Domain: "ds", kernel.Geometry: "gs", kernel.Pixel: "ps",
}

// usesDXC reports whether HLSL goes to DXC: where that is installed, unless the user chose only glslang.
func (j *job) usesDXC() bool {
	if j.prefersDXC == nil {
		chosenDXC, _ := j.chosen(DXC)
		chosenGlslang, _ := j.chosen(Glslang)
		j.prefersDXC = new(chosenDXC != "" || chosenGlslang == "" && findPrograms(DXC.row().programs) != nil)
	}
	return *j.prefersDXC
}

func (j *job) dxc(u *unit) (*spirv.Module, error) {
	output := u.files[0].name + ".spv"
	args := []string{
		"-spirv", "-T", dxcStages[u.Stage] + "_" + dxcModel, "-E", u.entry(),
		"-fspv-target-env=" + strings.TrimSuffix(vulkanFor(u.spirvMinor), "spv1.4"), "-fspv-debug=line",
		"-fvk-s-shift", "16", "all", "-fvk-t-shift", "32", "all", "-fvk-u-shift", "160", "all",
	}
	if u.Stage != kernel.Compute {
		args = append(args, "-fspv-reflect") // records the semantics
	}
	args = slices.Concat(args, u.macros, j.Flags, []string{"-Fo", output, u.files[0].name})
	r, err := j.run(DXC, args...)
	if _, refused := errors.AsType[*ToolError](err); refused && strings.Contains(r.stderr, "short-circuiting") && !slices.Contains(j.Flags, "-HV") {
		j.note(diag.CompilerWarning, "the shader applies ?:, && or || to vectors, and is compiled as HLSL 2018")
		r, err = j.run(DXC, append([]string{"-HV", "2018"}, args...)...)
	}
	switch {
	case err != nil && strings.Contains(r.stderr, "missing entry point definition"):
		return nil, fmt.Errorf("it has no function %s: name the entry point with --entry", u.entry())
	case err != nil && strings.Contains(r.stderr, "SPIR-V CodeGen not available"):
		return nil, fmt.Errorf("%s was built without SPIR-V: give another with --tool dxc=PATH, or --tool glslang=glslangValidator", j.tools[DXC])
	case err != nil:
		return nil, err
	}
	j.passWarnings(DXC, r.stderr)
	return j.readModule(DXC, output)
}

func (j *job) preprocessWithDXC(u *unit) (string, error) {
	output := u.files[0].name + ".i"
	if _, err := j.execute(string(DXC), j.command(j.tools[DXC], slices.Concat([]string{"-P", "-Fi", output}, u.macros, []string{u.files[0].name})...)); err != nil {
		return "", err
	}
	text, err := j.read(DXC, output)
	return string(text), err
}
