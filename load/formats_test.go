package load_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func TestDynamicStackIsNoted(t *testing.T) {
	for body, want := range map[string]bool{"i32 4": false, "i32 %n": true} {
		ir := "define amdgpu_kernel void @k(i32 %n) {\n%p = alloca i32, " + body + ", addrspace(5)\n" +
			"store volatile i32 1, ptr addrspace(5) %p\nret void\n}"
		for _, flags := range []string{"amdhsa", "amdhsa -filetype=obj", "mesa3d", "mesa3d -filetype=obj"} {
			// Only this selector of LLVM 19 takes an array of variable length.
			code := runTool(t, "llc-19", ir, "-global-isel -mcpu=pitcairn -mtriple=amdgcn-amd-"+flags)
			m, err := load.Bytes("k", []byte(code), load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			noted := slices.ContainsFunc(m.Kernels[0].Diagnostics, func(d kernel.Diagnostic) bool { return d.Code == "dynamic-stack" })
			if noted != want {
				t.Errorf("%s for %s: noted is %v", body, flags, noted)
			}
		}
	}
}

func TestOldPALMetadataSaysWhatTheNewDoes(t *testing.T) {
	const ir = `@lds = internal addrspace(3) global [256 x i32] undef
define amdgpu_cs void @k(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %i
  store volatile i32 1, ptr addrspace(3) %p
  call void asm sideeffect "", "~{v40},~{s30}"()
  ret void
}
`
	const oldForm = "!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 268435482, i32 1}"
	for _, format := range []string{"asm", "obj"} {
		var got [2]*kernel.Kernel
		for i, source := range []string{ir, ir + oldForm} {
			code := runTool(t, "llc-19", source, "-mtriple=amdgcn--amdpal -mcpu=tahiti -filetype="+format)
			m, err := load.Bytes("k", []byte(code), load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got[i] = m.Kernels[0]
		}
		if now, old := got[0], got[1]; old.Declared != now.Declared || old.ABI.RSRC2 != now.ABI.RSRC2 || old.Declared.LDSBytes != 1024 || old.Declared.VGPRs != 41 {
			t.Errorf("%s: the old form gives %+v, the new %+v", format, old.Declared, now.Declared)
		}
	}
}

func TestCommonSymbolIsNotAtTheCode(t *testing.T) {
	object := runTool(t, "llvm-mc-19", ".comm a,4\nk: s_mov_b32 s0, a@abs32@lo\ns_endpgm", "-triple=amdgcn -mcpu=pitcairn -filetype=obj")
	m, err := load.Bytes("k.o", []byte(object), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if k := m.Kernels[0]; uint64(k.Code[0].Literal) < k.Address+12 {
		t.Errorf("the variable is at %#x, in the code", k.Code[0].Literal)
	}
}

func TestBlankLinesKeepTheirNumbers(t *testing.T) {
	gap := strings.Repeat("\n\n\n \t\n", 250)
	m, err := load.Bytes("k.s", []byte(gap+"s_nop 0"+gap+"s_endpgm"+gap), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if code := m.Kernels[0].Code; len(code) != 2 || code[0].Line != 1001 || code[1].Line != 2001 {
		t.Errorf("got %+v", code)
	}
}

func BenchmarkBlankLines(b *testing.B) {
	data := []byte(strings.Repeat("\n", 1<<20) + "s_endpgm")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := load.Bytes("k.s", data, load.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestPALStatesTheGroup(t *testing.T) {
	version3 := readFile(t, "testdata/pal-group-size.ll")
	// COMPUTE_NUM_THREAD_X to Z, as keys and values.
	const registers = "define amdgpu_cs void @k() {\nret void\n}\n!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 11783, i32 8, i32 11784, i32 4, i32 11785, i32 2}"
	for ir, want := range map[string][3]int{version3: {128, 1, 1}, registers: {8, 4, 2}} {
		for _, format := range []string{"asm", "obj"} {
			m := mustLoadText(t, runTool(t, "llc-19", ir, "-mtriple=amdgcn-amd-amdpal -mcpu=pitcairn -filetype="+format))
			expect(t, format, m.Kernels[0].Declared.GroupShape, want)
		}
	}
}
