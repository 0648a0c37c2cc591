	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx601"
	.globl	scale
	.p2align	8
	.type	scale,@function
scale:                                  ; @scale
	s_buffer_load_dword s0, s[4:7], 0x4
.LBB0_1:
	s_waitcnt lgkmcnt(0)
	v_mul_f32_e32 v1, s4, v1
	s_cbranch_scc0 .LBB0_1
	s_endpgm
.Lfunc_end0:
	.size	scale, .Lfunc_end0-scale
; NumSgprs: 10
; NumVgprs: 3
; LDSByteSize: 512 bytes/workgroup (compile time only)
