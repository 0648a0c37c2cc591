	.text
	.globl	main
	.p2align	8
	.type	main,@function
main:
	s_mov_b32 s0, s3
	s_mov_b32 s3, 0
	s_load_dwordx8 s[8:15], s[2:3], 0x8
	v_mad_u32_u24 v2, s0, 8, v0
	v_mad_u32_u24 v3, s4, 8, v1
	s_waitcnt lgkmcnt(0)
	image_load v0, v[2:5], s[8:15] dmask:0x1 unorm
	s_mov_b64 s[0:1], exec
	s_mov_b64 s[4:5], 0
	s_mov_b64 s[6:7], 0
	s_mov_b64 s[8:9], 0
.LBB0_1:
	s_and_saveexec_b64 s[8:9], s[8:9]
	s_cbranch_execz .LBB0_2
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v4, s4
	v_mov_b32_e32 v5, s5
	v_mov_b32_e32 v6, s6
	v_mov_b32_e32 v7, s7
	s_andn2_b64 s[8:9], s[8:9], exec
	s_cbranch_scc0 .LBB0_3
.LBB0_2:
	s_mov_b64 exec, s[8:9]
	s_waitcnt lgkmcnt(0)
	s_load_dwordx4 s[4:7], s[2:3], 0x0
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s8, v0
	s_lshl_b32 s9, s8, 4
	v_cmp_eq_i32_e32 vcc, s8, v0
	s_waitcnt lgkmcnt(0)
	s_buffer_load_dwordx4 s[4:7], s[4:7], s9
	s_mov_b64 s[8:9], vcc
	s_branch .LBB0_1
.LBB0_3:
	s_mov_b64 exec, s[0:1]
	s_load_dwordx8 s[0:7], s[2:3], 0x18
	s_waitcnt lgkmcnt(0)
	image_store v[4:7], v[2:5], s[0:7] dmask:0xf unorm glc
	s_endpgm
.Lfunc_end0:
	.size	main, .Lfunc_end0-main
; Kernel info:
; Stage: compute
; Convention: radv
; GroupShape: 8,8,1
; NumSgprs: 24
; NumVgprs: 8
; SpilledSgprs: 0
; SpilledVgprs: 0
; ScratchSize: 0
; LDSByteSize: 0 bytes/workgroup
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx601"
; Compiled by gcnca with glslang 12.0.0 and radv 22.3.6
; Chip: pitcairn
