package load_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
)

// The objects beside the shared listings were made by LLVM from the same code.
func TestListingsMatchTheirObjects(t *testing.T) {
	for _, path := range testenv.SharedGlob(t, "kernels/*/*.o") {
		object, err := elf.NewFile(strings.NewReader(readFile(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		symbols, _ := object.Symbols()
		contents := map[string][]byte{}
		for _, s := range symbols {
			if s.Size > 0 && int(s.Section) < len(object.Sections) {
				data, _ := object.Sections[s.Section].Data()
				contents[s.Name] = data[s.Value : s.Value+s.Size]
			}
		}
		for _, k := range mustLoad(t, strings.TrimSuffix(path, ".o")+".s").Kernels {
			want := contents[k.Name]
			expect(t, k.Name+" bytes", codeBytes(k), len(want))
			for _, in := range k.Code {
				got, err := isa.Encode(nil, &in.Inst)
				if err != nil || !bytes.HasPrefix(want[in.Offset:], got) && !strings.Contains(in.Text, "@") {
					t.Fatalf("%s: line %d encodes to %x (%v)", path, in.Line, got, err)
				}
			}
			if descriptor := contents[k.Name+".kd"]; descriptor != nil {
				expect(t, k.Name+" RSRC1", k.ABI.RSRC1, binary.LittleEndian.Uint32(descriptor[48:]))
				expect(t, k.Name+" RSRC2", k.ABI.RSRC2, binary.LittleEndian.Uint32(descriptor[52:]))
				expect(t, k.Name+" has arguments", len(k.ABI.Args) > 0, true)
			}
		}
	}
}

func TestMarksHeader(t *testing.T) {
	clang := exec.Command(testenv.Tool(t, "clang-19"), "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=pitcairn", "-nogpulib", "-O2", "-g",
		"-I", filepath.Join(testenv.Root(t), "include"), "-S", "-o", "-", "-")
	clang.Stdin = strings.NewReader(`#include "gcnca_marks.h"
kernel void k(global float *p) {
	float x = p[0];
	GCNCA_BEGIN(square); GCNCA_KEEP(x); x *= x; GCNCA_KEEP(x); GCNCA_END(square);
	GCNCA_BINARY_BEGIN(4095); GCNCA_KEEP(x); x += 1; GCNCA_KEEP(x); GCNCA_BINARY_END(4095);
	p[0] = x;
}`)
	listing, err := clang.Output()
	if err != nil {
		t.Fatal(err)
	}
	k := mustLoadText(t, string(listing)).Kernels[0]
	var got []string
	for _, mark := range k.Marks {
		for _, in := range k.Code[mark.First:mark.End] {
			if in.Enc == isa.VOP2 || in.Op.Has(isa.Nop) {
				got = append(got, mark.Name, in.Op.String())
			}
		}
	}
	expect(t, "regions", fmt.Sprint(got), "[square v_mul_f32 mark4095 v_add_f32]")
	expect(t, "has source lines", len(k.Sources) > 2, true)
}

func TestEditedDescriptorWinsOverStaleSizes(t *testing.T) {
	const stale = "; Kernel info:\n; ScratchSize: 100\n; LDSByteSize: 1000 bytes/workgroup\n"
	const metadata = ".amdgpu_metadata\namdhsa.kernels:\n  - .name: k\n    .symbol: k.kd\n" +
		"    .group_segment_fixed_size: 1000\n    .private_segment_fixed_size: 100\n.end_amdgpu_metadata\n"
	for _, size := range []string{"16", "4096"} {
		for _, text := range []string{
			"k:\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_group_segment_fixed_size N\n.amdhsa_private_segment_fixed_size N\n.end_amdhsa_kernel\n" + stale + metadata,
			"k:\n.amd_kernel_code_t\nworkgroup_group_segment_byte_size = N\nworkitem_private_segment_byte_size = N\n.end_amd_kernel_code_t\ns_endpgm\n" + stale,
		} {
			d := mustLoadText(t, strings.ReplaceAll(text, " N\n", " "+size+"\n")).Kernels[0].Declared
			expect(t, "LDS", fmt.Sprint(d.LDSBytes), size)
			expect(t, "scratch", fmt.Sprint(d.ScratchBytes), size)
		}
	}
}

func TestCallInALoopWhoseLatchComesFirst(t *testing.T) {
	const text = `.type f,@function
f:	s_setpc_b64 s[30:31]
.type k,@function
k:	s_mov_b32 s36, f@abs32@lo
	s_branch header
latch:	LATCH
	s_cbranch_scc0 done
header:	s_swappc_b64 s[30:31], s[36:37]
	s_branch latch
done:	s_endpgm
`
	for latch, callee := range map[string]string{"s_nop 0": "f", "s_mov_b32 s36, s0": ""} {
		k := mustLoadText(t, strings.Replace(text, "LATCH", latch, 1)).Kernels[1]
		expect(t, "the callee after "+latch, k.Calls[0].Symbol, callee)
	}
}
