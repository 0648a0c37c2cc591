	.text
	.globl	branch
	.p2align	8
	.type	branch,@function
branch:
	v_mad_u32_u24 v0, s4, 64, v0
	v_mov_b32_e32 v1, v0
	s_mov_b32 s0, 1
.LBB0_1:
	s_cmpk_gt_u32 s0, 0x3e8
	s_cbranch_scc1 .LBB0_3
	v_xor_b32_e32 v1, s0, v1
	s_and_b32 s1, s0, s3
	s_cbranch_scc0 .LBB0_2
	v_lshlrev_b32_e32 v2, 7, v1
	v_xor_b32_e32 v1, v1, v2
	v_lshrrev_b32_e32 v2, 9, v1
	v_xor_b32_e32 v1, v1, v2
.LBB0_2:
	s_add_u32 s0, s0, 1
	s_branch .LBB0_1
.LBB0_3:
	s_mov_b32 s3, 0
	s_load_dwordx4 s[0:3], s[2:3], 0x0
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	buffer_store_dword v1, v0, s[0:3], 0 offen glc
	s_endpgm
.Lfunc_end0:
	.size	branch, .Lfunc_end0-branch
; Kernel info:
; Stage: compute
; Convention: radv
; GroupShape: 64,1,1
; NumSgprs: 11
; NumVgprs: 4
; SpilledSgprs: 0
; SpilledVgprs: 0
; ScratchSize: 0
; LDSByteSize: 0 bytes/workgroup
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx601"
; Compiled by gcnca with glslang 12.0.0 and radv 22.3.6
; Chip: pitcairn
