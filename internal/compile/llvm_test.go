package compile

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func codeOf(m *kernel.Module) (code []string) {
	for _, k := range m.Kernels {
		for i := range k.Code {
			in := k.Code[i].Inst
			if in.Op == isa.MustOp("s_add_u32") || in.Op == isa.MustOp("s_addc_u32") {
				in.Literal = 0 // may be an address
			}
			code = append(code, in.String())
		}
	}
	return code
}

func TestSharedKernelsCompileAndRun(t *testing.T) {
	needs(t, Clang, Libclc)
	paths := testenv.SharedGlob(t, "kernels/*/kernel.cl")
	if testing.Short() {
		paths = paths[:3]
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			src := sourceAt(t, path)
			_, module := build(t, src, Options{})
			at := slices.IndexFunc(module.Kernels, func(k *kernel.Kernel) bool { return k.Stage == kernel.Compute })
			if at < 0 {
				t.Fatal("no kernel")
			}
			k := module.Kernels[at]
			if k.Declared.VGPRs == 0 || !slices.ContainsFunc(k.Sources, func(s kernel.Source) bool { return s.File == path && s.Line > 0 }) {
				t.Errorf("declares %+v, from the lines %v", k.Declared, k.Sources)
			}
			if required := bytes.Contains(src.Data, []byte("reqd_work_group_size")); required != (k.Declared.GroupShape[0] > 0) {
				t.Errorf("group shape %v", k.Declared.GroupShape)
			}
			for _, call := range k.Calls {
				if call.Callee == nil {
					t.Errorf("%q is not linked in", call.Symbol)
				}
			}
			l, err := launch.Load(filepath.Join(filepath.Dir(path), "launch.toml"))
			if err != nil {
				t.Fatal(err)
			}
			outputs := slices.DeleteFunc(runLaunch(t, module, l), func(out emu.Output) bool { return out.Expect == nil })
			if len(outputs) == 0 {
				t.Error("the launch expects nothing")
			}
			for _, out := range outputs {
				if wrong, first := out.Compare(out.Got, out.Expect, 1); wrong > 0 {
					t.Errorf("%d elements of %s are wrong, first %+v", wrong, out.Name, first)
				}
			}
		})
	}
}

func TestLineTablesLeaveTheCodeAlone(t *testing.T) {
	needs(t, Clang, Libclc)
	src := sourceAt(t, filepath.Join(testenv.Root(t), "testdata", "examples", "minmax.cl"))
	_, with := build(t, src, Options{})
	_, without := build(t, src, Options{Flags: []string{"-g0"}})
	if len(with.Kernels[0].Sources) == 0 || len(without.Kernels[0].Sources) > 0 || !slices.Equal(codeOf(with), codeOf(without)) {
		t.Errorf("with lines:\n%v\nwithout:\n%v", codeOf(with), codeOf(without))
	}
	if got := with.Kernels[0].Declared; got.GroupShape != [3]int{256, 1, 1} || got.LDSBytes != 2048 {
		t.Errorf("declares %+v", got)
	}
}

// Windows editors save UTF-16 and CRLF; a name or a macro may look like a flag.
func TestAwkwardFiles(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
	const head = "#include \"sub\\beside.h\"\n#include <far.h>\n"
	for name, c := range map[string]struct {
		text  string
		tools []Tool
	}{
		"-o $(x) é.cl": {head + "kernel void k(global int *p) { *p = SUM; }\n", []Tool{Clang, Libclc}},
		"@a;b.hlsl":    {head + "RWBuffer<int> p; [numthreads(1,1,1)] void main() { p[0] = SUM; }\n", []Tool{Glslang, SPIRVVal, RADV}},
	} {
		t.Run(filepath.Ext(name), func(t *testing.T) {
			needs(t, c.tools...)
			t.Chdir(t.TempDir())
			writeFile(t, "sub/beside.h", utf16("#include \"next.h\"\n"))
			writeFile(t, "sub/next.h", "\xef\xbb\xbf#define A 0x1000")
			writeFile(t, "-far/far.h", "#define B 0x200\r\n#define SUM (A + B + C + D)\r\n")
			opts := Options{Defines: []string{"C=-3 + 0x36", "D"}, Includes: []string{"-far"}}
			out, _ := build(t, sourceOf(name, utf16(c.text)), opts)
			if !bytes.Contains(out.Listing, []byte("0x1234")) || bytes.Contains(out.Listing, []byte("gcnca-")) {
				t.Errorf("want the sum, and no name of ours, in\n%s", out.Listing)
			}

			writeFile(t, "sub/next.h", "\n\nnonsense here\n")
			_, err := Compile(t.Context(), sourceOf(name, utf16(c.text)), opts)
			wantError(t, err, filepath.Join("sub", "next.h")+":3")
		})
	}
}

const laneIR = `A title
define internal <2 x i32> @pair(<2 x i32> %v) {
  %r = call <2 x i32> @llvm.spv.wave.readlane.first.v2i32(<2 x i32> %v)
  ret <2 x i32> %r
}
define internal spir_func <3 x i1> @flags(<3 x i1> %v) {
  %r = call <3 x i1> @llvm.spv.wave.readlane.first.v3i1(<3 x i1> %v)
  ret <3 x i1> %r
}
define double @wide(double %v) #0 {
  %r = call double @llvm.spv.wave.readlane.first.f64(double %v)
  ret double %r
}
define half @narrow(half %v) {
  %r = call half @llvm.spv.wave.readlane.first.f16(half %v)
  ret half %r
}
declare half @llvm.spv.wave.readlane.first.f16(half)
declare <2 x i32> @llvm.spv.wave.readlane.first.v2i32(<2 x i32>)
declare <3 x i1> @llvm.spv.wave.readlane.first.v3i1(<3 x i1>)
declare double @llvm.spv.wave.readlane.first.f64(double)
attributes #0 = { "target-cpu"="gfx900" }
target triple = "spirv1.6-unknown-vulkan1.3-compute"
`

func wantReads(t *testing.T, m *kernel.Module, want map[string]int) {
	t.Helper()
	for _, k := range m.Kernels {
		if got := count(k, "v_readfirstlane_b32"); got != want[k.Name] {
			t.Errorf("%s reads the first lane %d times, want %d", k.Name, got, want[k.Name])
		}
		delete(want, k.Name)
	}
	if len(want) > 0 {
		t.Errorf("functions missing: %v", want)
	}
}

func TestLaneIntrinsics(t *testing.T) {
	needs(t, LLC)
	out, module := build(t, sourceOf("a.ll", laneIR), Options{Chip: "pitcairn"})
	wantReads(t, module, map[string]int{"pair": 2, "flags": 3, "wide": 2, "narrow": 1})
	if !strings.Contains(remarks(out, "retargeted"), "gfx900") {
		t.Errorf("no word of the IR's own target: %v", out.Diagnostics)
	}
	_, err := Compile(t.Context(), sourceOf("a.ll", strings.Replace(laneIR, "ret double %r", "ret double %x", 1)), Options{})
	wantError(t, err, "a.ll:12:")
}

func TestSharedIR(t *testing.T) {
	needs(t, LLC)
	_, module := build(t, sourceAt(t, testenv.Shared(t, "examples", "read-lane-first.ll")), Options{})
	wantReads(t, module, map[string]int{"test_float": 1, "test_int": 1, "test_bool": 1, "test_vfloat": 4})
}

func TestBitcode(t *testing.T) {
	needs(t, LLC, LLVMDis)
	assemble := exec.Command(testenv.Tool(t, "llvm-as-19"), "-o", "-")
	assemble.Stdin = strings.NewReader(`define amdgpu_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
		store i32 1, ptr addrspace(1) %p
		ret void }
		!0 = !{i32 8, i32 4, i32 2}`)
	bitcode, err := assemble.Output()
	if err != nil {
		t.Fatal(err)
	}
	_, module := build(t, sourceOf("unnamed", string(bitcode)), Options{Chip: "oland"})
	if k := module.Kernels[0]; k.Name != "k" || k.Declared.GroupShape != [3]int{8, 4, 2} || module.Target != "oland" {
		t.Errorf("got %s for %q with %+v", k.Name, module.Target, k.Declared)
	}
}

func TestRetargetRefuses(t *testing.T) {
	_, err := retarget("define i32 @f() {\n %x = call i32 @llvm.spv.thread.id(i32 0)\n")
	wantError(t, err, "line 2", "llvm.spv.thread.id")
	_, err = retarget("only a title\n")
	wantError(t, err, "no function")
}

func FuzzRetarget(f *testing.F) {
	f.Add(laneIR)
	f.Add("target triple = \"amdgcn--\"\ndefine void @k() !reqd_work_group_size !0 {\n}\n!0 = !{i32 1, i32 2, i32 3}")
	f.Fuzz(func(t *testing.T, text string) {
		groupShapes(text)
		if ir, err := retarget(text); err == nil && strings.Count(ir.text, "\n")-strings.Count(ir.text, " alwaysinline convergent { %n") != strings.Count(text, "\n")+1 {
			t.Errorf("the lines moved:\n%s", ir.text)
		}
	})
}

func FuzzSourceScanning(f *testing.F) {
	f.Add("#include \"a.h\" /* b */\n[numthreads(1,1,1)] void main() : SV_Target { // c")
	f.Fuzz(func(t *testing.T, text string) {
		Detect("", []byte(text))
		inferStage(Source{Kind: HLSL}, text)
		if blank := sourceline.Blank(text); len(blank) != len(text) || strings.Count(blank, "\n") != strings.Count(text, "\n") {
			t.Errorf("positions moved: %q", blank)
		}
		if before, header, after := cutInclude(text); header != "" && before+header+after != text {
			t.Errorf("cut into %q, %q and %q", before, header, after)
		}
	})
}

func TestMarksHeaderIsBuiltIn(t *testing.T) {
	if shipped := sourceAt(t, "../../include/gcnca_marks.h"); decode(shipped.Data) != decode([]byte(marksHeader)) {
		t.Error("marks.h differs from include/gcnca_marks.h: copy it again")
	}
	needs(t, Clang, Libclc)
	out, _ := build(t, sourceOf("a.cl", "#include <gcnca_marks.h>\nkernel void k(global int *a) { GCNCA_BEGIN(x); a[0] = 1; GCNCA_END(x); }"), Options{})
	if !strings.Contains(string(out.Listing), "GCNCA-BEGIN x") {
		t.Errorf("no mark in\n%s", out.Listing)
	}
}

func TestUndeclaredNarrowIntrinsic(t *testing.T) {
	needs(t, LLC)
	_, m := build(t, sourceOf("a.ll", "define half @f(half %x) {\n%r = call half @llvm.spv.wave.readlane.first.f16(half %x)\nret half %r\n}"), Options{})
	if count(m.Kernels[0], "v_readfirstlane_b32") != 1 {
		t.Error("want one v_readfirstlane_b32")
	}
}

func TestGenericPointersGetAHint(t *testing.T) {
	needs(t, LLC)
	_, err := Compile(t.Context(), sourceOf("a.ll", "define i32 @f(ptr %p) {\n%r = load i32, ptr %p\nret i32 %r\n}"), Options{})
	wantError(t, err, "no generic pointers")
}

func TestTriplesOfLLVM23KeepTheirSystem(t *testing.T) {
	needs(t, LLC)
	for triple, c := range map[string]struct {
		convention kernel.Convention
		madeFor    string
	}{
		"amdgpu6.00-amd-amdhsa":      {kernel.AMDHSA, ""},
		"amdgpu6-amd-amdhsa-unknown": {kernel.AMDHSA, ""},
		"amdgpu-mesa-mesa3d":         {kernel.Mesa3D, ""},
		"amdgpu6.01":                 {kernel.OldMesa, ""},
		"amdgpu9.0a-amd-amdhsa":      {kernel.AMDHSA, "amdgpu9.0a"},
	} {
		ir := "target triple = \"" + triple + "\"\ndefine amdgpu_kernel void @k() {\nret void\n}"
		out, module := build(t, sourceOf("a.ll", ir), Options{Chip: "oland"})
		if got := module.Kernels[0].ABI.Convention; got != c.convention || module.Target != "oland" {
			t.Errorf("%s: compiled for %q on %s", triple, got, module.Target)
		}
		if warning := remarks(out, "retargeted"); (warning == "") != (c.madeFor == "") || !strings.Contains(warning, c.madeFor) {
			t.Errorf("%s: the warning is %q", triple, warning)
		}
	}
}
