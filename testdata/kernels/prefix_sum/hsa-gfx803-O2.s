	.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
	.amdhsa_code_object_version 5
	.text
	.protected	prefix_sum              ; -- Begin function prefix_sum
	.globl	prefix_sum
	.p2align	8
	.type	prefix_sum,@function
prefix_sum:                             ; @prefix_sum
; %bb.0:
	s_load_dword s2, s[4:5], 0x1c
	s_load_dwordx2 s[0:1], s[4:5], 0x0
	v_mov_b32_e32 v1, s6
	s_load_dword s3, s[4:5], 0x8
	s_mov_b32 m0, -1
	s_waitcnt lgkmcnt(0)
	s_and_b32 s2, s2, 0xffff
	v_mad_u64_u32 v[1:2], s[6:7], s2, v1, 0
	v_mov_b32_e32 v3, s1
	s_cmp_lt_u32 s2, 2
	v_lshlrev_b64 v[1:2], 2, v[1:2]
	v_add_u32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v3, v2, vcc
	v_lshlrev_b32_e32 v3, 2, v0
	v_add_u32_e32 v1, vcc, v1, v3
	v_addc_u32_e32 v2, vcc, 0, v2, vcc
	flat_load_dword v4, v[1:2]
	v_add_u32_e32 v3, vcc, s3, v3
	s_waitcnt vmcnt(0)
	ds_write_b32 v3, v4
	s_cbranch_scc1 .LBB0_5
; %bb.1:
	s_mov_b32 s4, 1
	s_branch .LBB0_3
.LBB0_2:                                ;   in Loop: Header=BB0_3 Depth=1
	s_or_b64 exec, exec, s[0:1]
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b32 v5, v3
	s_lshl_b32 s4, s4, 1
	s_cmp_lt_u32 s4, s2
	s_waitcnt lgkmcnt(0)
	v_add_u32_e32 v4, vcc, v5, v4
	ds_write_b32 v3, v4
	s_cbranch_scc0 .LBB0_5
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	v_cmp_le_u32_e32 vcc, s4, v0
	v_mov_b32_e32 v4, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB0_2
; %bb.4:                                ;   in Loop: Header=BB0_3 Depth=1
	v_subrev_u32_e32 v4, vcc, s4, v0
	v_lshlrev_b32_e32 v4, 2, v4
	v_add_u32_e32 v4, vcc, s3, v4
	ds_read_b32 v4, v4
	s_branch .LBB0_2
.LBB0_5:
	flat_store_dword v[1:2], v4
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel prefix_sum
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 272
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 6
		.amdhsa_next_free_sgpr 8
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 0
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	prefix_sum, .Lfunc_end0-prefix_sum
                                        ; -- End function
	.set prefix_sum.num_vgpr, 6
	.set prefix_sum.num_agpr, 0
	.set prefix_sum.numbered_sgpr, 8
	.set prefix_sum.num_named_barrier, 0
	.set prefix_sum.private_seg_size, 0
	.set prefix_sum.uses_vcc, 1
	.set prefix_sum.uses_flat_scratch, 0
	.set prefix_sum.has_dyn_sized_stack, 0
	.set prefix_sum.has_recursion, 0
	.set prefix_sum.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 232
; TotalNumSgprs: 10
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 10
; NumVGPRsForWavesPerEU: 6
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.protected	__clang_ocl_kern_imp_prefix_sum ; -- Begin function __clang_ocl_kern_imp_prefix_sum
	.globl	__clang_ocl_kern_imp_prefix_sum
	.p2align	2
	.type	__clang_ocl_kern_imp_prefix_sum,@function
__clang_ocl_kern_imp_prefix_sum:        ; @__clang_ocl_kern_imp_prefix_sum
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_load_dword s4, s[8:9], 0xc
	v_mov_b32_e32 v3, s12
	s_mov_b32 m0, -1
	s_waitcnt lgkmcnt(0)
	s_and_b32 s6, s4, 0xffff
	v_mad_u64_u32 v[4:5], s[4:5], s6, v3, 0
	v_and_b32_e32 v3, 0x3ff, v31
	s_cmp_lt_u32 s6, 2
	v_lshlrev_b64 v[4:5], 2, v[4:5]
	v_add_u32_e32 v0, vcc, v0, v4
	v_addc_u32_e32 v1, vcc, v1, v5, vcc
	v_lshlrev_b32_e32 v4, 2, v3
	v_add_u32_e32 v0, vcc, v0, v4
	v_addc_u32_e32 v1, vcc, 0, v1, vcc
	flat_load_dword v5, v[0:1]
	v_add_u32_e32 v4, vcc, v2, v4
	s_waitcnt vmcnt(0)
	ds_write_b32 v4, v5
	s_cbranch_scc1 .LBB1_5
; %bb.1:
	s_mov_b32 s7, 1
	s_branch .LBB1_3
.LBB1_2:                                ;   in Loop: Header=BB1_3 Depth=1
	s_or_b64 exec, exec, s[4:5]
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b32 v6, v4
	s_lshl_b32 s7, s7, 1
	s_cmp_ge_u32 s7, s6
	s_waitcnt lgkmcnt(0)
	v_add_u32_e32 v5, vcc, v6, v5
	ds_write_b32 v4, v5
	s_cbranch_scc1 .LBB1_5
.LBB1_3:                                ; =>This Inner Loop Header: Depth=1
	v_cmp_le_u32_e32 vcc, s7, v3
	v_mov_b32_e32 v5, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_and_saveexec_b64 s[4:5], vcc
	s_cbranch_execz .LBB1_2
; %bb.4:                                ;   in Loop: Header=BB1_3 Depth=1
	v_subrev_u32_e32 v5, vcc, s7, v3
	v_lshlrev_b32_e32 v5, 2, v5
	v_add_u32_e32 v5, vcc, v2, v5
	ds_read_b32 v5, v5
	s_branch .LBB1_2
.LBB1_5:
	flat_store_dword v[0:1], v5
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	__clang_ocl_kern_imp_prefix_sum, .Lfunc_end1-__clang_ocl_kern_imp_prefix_sum
                                        ; -- End function
	.set __clang_ocl_kern_imp_prefix_sum.num_vgpr, 32
	.set __clang_ocl_kern_imp_prefix_sum.num_agpr, 0
	.set __clang_ocl_kern_imp_prefix_sum.numbered_sgpr, 32
	.set __clang_ocl_kern_imp_prefix_sum.num_named_barrier, 0
	.set __clang_ocl_kern_imp_prefix_sum.private_seg_size, 0
	.set __clang_ocl_kern_imp_prefix_sum.uses_vcc, 1
	.set __clang_ocl_kern_imp_prefix_sum.uses_flat_scratch, 0
	.set __clang_ocl_kern_imp_prefix_sum.has_dyn_sized_stack, 0
	.set __clang_ocl_kern_imp_prefix_sum.has_recursion, 0
	.set __clang_ocl_kern_imp_prefix_sum.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 228
; TotalNumSgprs: 34
; NumVgprs: 32
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .type_name:      'int*'
        .value_kind:     global_buffer
      - .address_space:  local
        .offset:         8
        .pointee_align:  4
        .size:           4
        .type_name:      'int*'
        .value_kind:     dynamic_shared_pointer
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         20
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         28
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         30
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         32
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         34
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         36
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         38
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         80
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         136
        .size:           4
        .value_kind:     hidden_dynamic_lds_size
      - .offset:         208
        .size:           4
        .value_kind:     hidden_private_base
      - .offset:         212
        .size:           4
        .value_kind:     hidden_shared_base
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 272
    .language:       OpenCL C
    .language_version:
      - 1
      - 2
    .max_flat_workgroup_size: 256
    .name:           prefix_sum
    .private_segment_fixed_size: 0
    .sgpr_count:     10
    .sgpr_spill_count: 0
    .symbol:         prefix_sum.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     6
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx803
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
