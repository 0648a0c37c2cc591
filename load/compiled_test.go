package load_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func runTool(t *testing.T, tool, input, flags string, more ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, tool), append(strings.Fields(flags), more...)...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", tool, flags, err, &stderr)
	}
	return string(out)
}

func assembledByLLVM(t *testing.T, text string) []byte {
	t.Helper()
	f, err := elf.NewFile(strings.NewReader(runTool(t, "llvm-mc-19", text, "-triple=amdgcn -mcpu=pitcairn -filetype=obj")))
	if err != nil {
		t.Fatal(err)
	}
	code, _ := f.Section(".text").Data()
	return code
}

// outline prints what occupancy and paths rest on. Objects state LDS in blocks.
func outline(m *kernel.Module) string {
	var b strings.Builder
	for _, k := range m.Kernels {
		d := &k.Declared
		fmt.Fprintln(&b, k.Name, k.Stage, len(k.Code), len(k.Loops), d.AllocatedVGPRs, d.AllocatedSGPRs, (d.LDSBytes+255)/256, d.GroupShape)
		for _, call := range k.Calls {
			fmt.Fprintln(&b, " calls", call.Callee != nil)
		}
	}
	return b.String()
}

const programSource = `
constant int table[4] = {1, 5, 9, 33};
kernel void never() { __builtin_unreachable(); }
__attribute__((noinline)) static int pick(int x) { return table[x & 3]; }
kernel void shared(global int *p) {
	local int a[64], b[128];
	uint i = __builtin_amdgcn_workitem_id_x();
	a[i] = p[i]; b[2 * i] = 1;
	__builtin_amdgcn_s_barrier();
	p[i] = a[63 - i] + b[i];
}
kernel void last() { __builtin_unreachable(); }
kernel void looped(global int *p, int n) {
	for (int i = 0; i < n; i++) p[i] = p[i] / pick(p[i + 7]);
}`

func TestCompiledFormsAgree(t *testing.T) {
	for _, flags := range []string{
		"-target amdgcn-amd-amdhsa -O2 -mcode-object-version=4 -fPIC",
		"-target amdgcn-amd-amdhsa -O1 -g -mcode-object-version=6 -ffunction-sections",
		"-target amdgcn-amd-amdhsa -O1 -mllvm -amdgpu-s-branch-bits=5",
		"-target amdgcn-mesa-mesa3d -O2",
		"-target amdgcn-- -O1",
	} {
		flags += " -x cl -mcpu=pitcairn -nogpulib -o - -"
		listing := mustLoadText(t, runTool(t, "clang-19", programSource, flags, "-S"))
		object := runTool(t, "clang-19", programSource, flags, "-c")
		want := outline(listing)
		expect(t, flags+" loops", len(listing.Kernels[len(listing.Kernels)-1].Loops)+len(listing.Kernels[1].Loops) > 0, true)
		expect(t, flags, outline(mustLoadText(t, object)), want)

		var again bytes.Buffer
		if err := load.Disassemble(&again, "o", []byte(object), load.Options{}); err != nil {
			t.Fatal(err)
		}
		expect(t, flags+" disassembled", outline(mustLoadText(t, again.String())), want)
		if got, err := load.Assemble("s", again.Bytes()); !bytes.Equal(got, assembledByLLVM(t, again.String())) {
			t.Errorf("%s: the disassembly gives other bytes than with llvm-mc (%v)", flags, err)
		}
		if strings.Contains(flags, "-fPIC") {
			path := filepath.Join(t.TempDir(), "k.o")
			if err := os.WriteFile(path, []byte(object), 0o600); err != nil {
				t.Fatal(err)
			}
			runTool(t, "ld.lld-19", "", "-shared -o", path+".so", path)
			expect(t, "linked", outline(mustLoad(t, path+".so")), want)
		}
	}
}

const stagesSource = `
@a = addrspace(3) global [64 x i32] undef
@b = addrspace(3) global [128 x i32] undef
define amdgpu_ps void @ps(float %x) {
	call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 1, i1 1)
	ret void
}
define amdgpu_gs void @gs() { ret void }
define amdgpu_cs void @cs(i32 %i) {
	%own = alloca [40 x i32], addrspace(5)
	%o = getelementptr i32, ptr addrspace(5) %own, i32 %i
	store volatile i32 1, ptr addrspace(5) %o
	%p = getelementptr i32, ptr addrspace(3) @a, i32 %i
	%q = getelementptr i32, ptr addrspace(3) @b, i32 %i
	store volatile i32 %i, ptr addrspace(3) %p
	store volatile i32 %i, ptr addrspace(3) %q
	ret void
}`

func TestGraphicsTargetsAgree(t *testing.T) {
	for _, triple := range []string{"amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d", "amdgcn--"} {
		flags := "-mcpu=tahiti -mtriple=" + triple
		listing := mustLoadText(t, runTool(t, "llc-19", stagesSource, flags))
		object := mustLoadText(t, runTool(t, "llc-19", stagesSource, flags, "-filetype=obj"))
		expect(t, triple, outline(object), outline(listing))
		expect(t, triple, code(object), code(listing))
		cs := object.Kernels[2].Declared
		expect(t, triple, fmt.Sprint(object.Kernels[1].Stage, cs.LDSBytes, cs.AllocatedVGPRs > 0, cs.ScratchBytes >= 160), "geometry768 true true")
	}
}

func TestBinaryMarksSurviveCompilation(t *testing.T) {
	object := runTool(t, "clang-19", `#include "gcnca_marks.h"
kernel void k(global float *p) {
	float x = p[0];
	GCNCA_BINARY_BEGIN(7); GCNCA_KEEP(x); x += 1; GCNCA_KEEP(x); GCNCA_BINARY_END(7);
	p[0] = x;
}`, "-x cl -target amdgcn-amd-amdhsa -mcpu=pitcairn -nogpulib -O2 -c -o - - -I", filepath.Join(testenv.Root(t), "include"))
	k := mustLoadText(t, object).Kernels[0]
	expect(t, "region", k.Marks[0].Name+" "+k.Code[k.Marks[0].End-1].Op.String(), "mark7 v_add_f32")
	for _, in := range k.Code {
		expect(t, "a mark's instruction is left", in.Op.Has(isa.Nop), false)
	}
}

const codeObject2YAML = `Kernels:
  - Name: k
    Attrs: {ReqdWorkGroupSize: [8, 8, 1]}
    Args:
      - {Name: n, Size: 4, Align: 4, ValueKind: ByValue}
      - {Name: p, Size: 8, Align: 8, ValueKind: GlobalBuffer}
`

func TestCodeObject2(t *testing.T) {
	const program = `.amdgpu_hsa_kernel k
k:
.amd_kernel_code_t
	granulated_workitem_vgpr_count = 8
	workitem_vgpr_count = 33
	wavefront_sgpr_count = 10
	workgroup_group_segment_byte_size = 1000
.end_amd_kernel_code_t
s_endpgm
`
	note := fmt.Sprintf(".section .note,\"a\",@note\n.long 4, %d, 10\n.asciz \"AMD\"\n.ascii %q\n.p2align 2\n", len(codeObject2YAML), codeObject2YAML)
	for form, text := range map[string]string{
		"listing": ".hsa_code_object_version 2,1\n.hsa_code_object_isa 6,0,1,\"AMD\",\"AMDGPU\"\n" + program +
			".amd_amdgpu_hsa_metadata\n---\n" + codeObject2YAML + "...\n.end_amd_amdgpu_hsa_metadata\n",
		"object": runTool(t, "llvm-mc-19", program+note, "-triple=amdgcn-mesa-mesa3d -mcpu=pitcairn -filetype=obj"),
	} {
		m := mustLoadText(t, text)
		expect(t, form, outline(m)+fmt.Sprint(m.Kernels[0].Declared.VGPRs, m.Kernels[0].ABI.Args),
			"k compute 1 0 36 8 4 [8 8 1]\n33 [{n  by_value 0 4} {p  global_buffer 8 8}]")
	}
}

func TestHandWrittenLayoutAgainstLLVM(t *testing.T) {
	for _, text := range []string{
		"f: s_nop 1|s_endpgm|g: s_nop 2|s_endpgm",
		"k: s_getpc_b64 s[0:1]|h: s_add_u32 s0, s0, b-h|s_endpgm|a: .byte 1, 2, 3, 4|.p2align 5|b: .long 1, 2, 3",
		"k: s_getpc_b64 s[0:1]|h: s_add_u32 s0, s0, t-h|s_branch on|t: .long 1, -1|on: s_endpgm",
		".fill 2, 4, 0xbf800002|s_endpgm",
		"s_nop 1|.p2alignl 4, 0xbf800001|s_endpgm",
		"s_nop 1|.p2align 4,,4|s_endpgm",
		"loop :|s_nop 1|s_cbranch_scc0 loop",
		"s_movk_i32 s0, max(1, 7, 3) + or(1, 8)|s_movk_i32 s0, alignto(5, 4) + totalnumvgprs(0, 9)|s_nop extrasgprs(1, 0, 0)|s_nop extrasgprs(1, 1, 0)",
		".amd_amdgpu_isa \"amdgcn----gfx601\"|v_add_co_u32 v0, vcc, v1, v2|v_subrev_co_u32_e64 v0, s[0:1], v1, v2",
	} {
		text = strings.ReplaceAll(text, "|", "\n") + "\n"
		want := assembledByLLVM(t, text[strings.LastIndex(text, "\"")+1:])
		if got, err := load.Assemble("t.s", []byte(text)); !bytes.Equal(got, want) {
			t.Errorf("%q: got %x (%v), want %x", text, got, err, want)
		}
	}
}
