package load_test

import (
	"testing"

	"github.com/gcnca/gcnca/load"
)

// From version 20 on, LLVM leaves the resources of a kernel that calls to the assembler.
func TestResourcesAsExpressions(t *testing.T) {
	m, err := load.Bytes("a.s", []byte(`
	.section .AMDGPU.config,"",@progbits
	.long 47176
	.long (((alignto(max(totalnumvgprs(k.num_agpr, k.num_vgpr), 1), 4)/4)-1)&63)|((((alignto(k.numbered_sgpr+extrasgprs(k.uses_vcc, 0, 0), 8)/8)-1)&15)<<6)
	.text
	.type k,@function
k:
	s_endpgm
.Lfunc_end0:
	.set k.num_vgpr, max(3, amdgpu.max_num_vgpr)
	.set k.num_agpr, 0
	.set k.numbered_sgpr, 39
	.set k.uses_vcc, or(0, 1)
; Kernel info:
; TotalNumSgprs: k.numbered_sgpr+2
; NumVgprs: k.num_vgpr
	.set amdgpu.max_num_vgpr, 41
`), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if d := m.Kernels[0].Declared; d.VGPRs != 41 || d.AllocatedVGPRs != 44 || d.SGPRs != 41 || d.AllocatedSGPRs != 48 {
		t.Errorf("declares %+v", d)
	}
}
