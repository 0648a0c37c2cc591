	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5
	.text
	.p2align	2                               ; -- Begin function scramble
	.type	scramble,@function
scramble:                               ; @scramble
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0x2545f491
	v_mul_lo_u32 v1, v0, s4
	v_bcnt_u32_b32 v2, v0, 0
	v_ffbh_u32_e32 v0, v0
	v_min_u32_e32 v0, 32, v0
	v_alignbit_b32 v1, v1, v1, 19
	v_xor_b32_e32 v0, v0, v2
	v_xor_b32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	scramble, .Lfunc_end0-scramble
                                        ; -- End function
	.set .Lscramble.num_vgpr, 3
	.set .Lscramble.num_agpr, 0
	.set .Lscramble.numbered_sgpr, 32
	.set .Lscramble.num_named_barrier, 0
	.set .Lscramble.private_seg_size, 0
	.set .Lscramble.uses_vcc, 0
	.set .Lscramble.uses_flat_scratch, 0
	.set .Lscramble.has_dyn_sized_stack, 0
	.set .Lscramble.has_recursion, 0
	.set .Lscramble.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 56
; TotalNumSgprs: 36
; NumVgprs: 3
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2align	2                               ; -- Begin function twice
	.type	twice,@function
twice:                                  ; @twice
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s5, s33
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[6:7], -1
	buffer_store_dword v5, off, s[0:3], s33 ; 4-byte Folded Spill
	s_mov_b64 exec, s[6:7]
	s_addk_i32 s32, 0x400
	v_writelane_b32 v5, s30, 0
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, scramble@rel32@lo+4
	s_addc_u32 s7, s7, scramble@rel32@hi+12
	v_writelane_b32 v5, s31, 1
	v_mov_b32_e32 v3, v0
	s_swappc_b64 s[30:31], s[6:7]
	v_mov_b32_e32 v4, v0
	v_not_b32_e32 v0, v3
	s_swappc_b64 s[30:31], s[6:7]
	v_add_u32_e32 v0, v0, v4
	v_readlane_b32 s31, v5, 1
	v_readlane_b32 s30, v5, 0
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[6:7], -1
	buffer_load_dword v5, off, s[0:3], s33  ; 4-byte Folded Reload
	s_mov_b64 exec, s[6:7]
	s_mov_b32 s33, s5
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	twice, .Lfunc_end1-twice
                                        ; -- End function
	.set .Ltwice.num_vgpr, max(6, .Lscramble.num_vgpr)
	.set .Ltwice.num_agpr, max(0, .Lscramble.num_agpr)
	.set .Ltwice.numbered_sgpr, max(34, .Lscramble.numbered_sgpr)
	.set .Ltwice.num_named_barrier, max(0, .Lscramble.num_named_barrier)
	.set .Ltwice.private_seg_size, 16+max(.Lscramble.private_seg_size)
	.set .Ltwice.uses_vcc, or(0, .Lscramble.uses_vcc)
	.set .Ltwice.uses_flat_scratch, or(0, .Lscramble.uses_flat_scratch)
	.set .Ltwice.has_dyn_sized_stack, or(0, .Lscramble.has_dyn_sized_stack)
	.set .Ltwice.has_recursion, or(0, .Lscramble.has_recursion)
	.set .Ltwice.has_indirect_call, or(0, .Lscramble.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 140
; TotalNumSgprs: 38
; NumVgprs: 6
; ScratchSize: 16
; MemoryBound: 0
	.text
	.protected	calls                   ; -- Begin function calls
	.globl	calls
	.p2align	8
	.type	calls,@function
calls:                                  ; @calls
; %bb.0:
	s_add_u32 s0, s0, s7
	s_load_dwordx4 s[8:11], s[4:5], 0x0
	s_mov_b32 s7, 0
	s_addc_u32 s1, s1, 0
	s_lshl_b64 s[4:5], s[6:7], 6
	v_or_b32_e32 v0, s4, v0
	v_mov_b32_e32 v1, s5
	v_lshlrev_b64 v[6:7], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v1, s11
	v_add_co_u32_e32 v0, vcc, s10, v6
	v_addc_co_u32_e32 v1, vcc, v1, v7, vcc
	global_load_dword v1, v[0:1], off
	s_mov_b32 s32, 0
	s_waitcnt vmcnt(0)
	v_and_b32_e32 v0, 1, v1
	v_cmp_eq_u32_e32 vcc, 1, v0
                                        ; implicit-def: $vgpr0
	s_and_saveexec_b64 s[4:5], vcc
	s_xor_b64 s[10:11], exec, s[4:5]
	s_cbranch_execz .LBB2_2
; %bb.1:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, twice@rel32@lo+4
	s_addc_u32 s5, s5, twice@rel32@hi+12
	v_mov_b32_e32 v0, v1
	s_swappc_b64 s[30:31], s[4:5]
                                        ; implicit-def: $vgpr1
.LBB2_2:
	s_andn2_saveexec_b64 s[6:7], s[10:11]
	s_cbranch_execz .LBB2_4
; %bb.3:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, scramble@rel32@lo+4
	s_addc_u32 s5, s5, scramble@rel32@hi+12
	v_mov_b32_e32 v0, v1
	s_swappc_b64 s[30:31], s[4:5]
.LBB2_4:
	s_or_b64 exec, exec, s[6:7]
	v_mov_b32_e32 v2, s9
	v_add_co_u32_e32 v1, vcc, s8, v6
	v_addc_co_u32_e32 v2, vcc, v2, v7, vcc
	global_store_dword v[1:2], v0, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel calls
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 16
		.amdhsa_kernarg_size 16
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 8
		.amdhsa_next_free_sgpr 34
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_reserve_xnack_mask 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end2:
	.size	calls, .Lfunc_end2-calls
                                        ; -- End function
	.set calls.num_vgpr, max(8, .Ltwice.num_vgpr, .Lscramble.num_vgpr)
	.set calls.num_agpr, max(0, .Ltwice.num_agpr, .Lscramble.num_agpr)
	.set calls.numbered_sgpr, max(33, .Ltwice.numbered_sgpr, .Lscramble.numbered_sgpr)
	.set calls.num_named_barrier, max(0, .Ltwice.num_named_barrier, .Lscramble.num_named_barrier)
	.set calls.private_seg_size, 0+max(.Ltwice.private_seg_size, .Lscramble.private_seg_size)
	.set calls.uses_vcc, or(1, .Ltwice.uses_vcc, .Lscramble.uses_vcc)
	.set calls.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch, .Lscramble.uses_flat_scratch)
	.set calls.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack, .Lscramble.has_dyn_sized_stack)
	.set calls.has_recursion, or(0, .Ltwice.has_recursion, .Lscramble.has_recursion)
	.set calls.has_indirect_call, or(0, .Ltwice.has_indirect_call, .Lscramble.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 184
; TotalNumSgprs: 38
; NumVgprs: 8
; ScratchSize: 16
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 4
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 38
; NumVGPRsForWavesPerEU: 8
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.protected	__clang_ocl_kern_imp_calls ; -- Begin function __clang_ocl_kern_imp_calls
	.globl	__clang_ocl_kern_imp_calls
	.p2align	2
	.type	__clang_ocl_kern_imp_calls,@function
__clang_ocl_kern_imp_calls:             ; @__clang_ocl_kern_imp_calls
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s10, s33
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[4:5], -1
	buffer_store_dword v10, off, s[0:3], s33 ; 4-byte Folded Spill
	s_mov_b64 exec, s[4:5]
	s_mov_b32 s13, 0
	v_mov_b32_e32 v7, v0
	s_lshl_b64 s[4:5], s[12:13], 6
	v_and_b32_e32 v0, 0x3ff, v31
	v_mov_b32_e32 v6, v1
	v_or_b32_e32 v0, s4, v0
	v_mov_b32_e32 v1, s5
	v_lshlrev_b64 v[8:9], 2, v[0:1]
	v_writelane_b32 v10, s30, 0
	v_add_co_u32_e32 v0, vcc, v2, v8
	v_addc_co_u32_e32 v1, vcc, v3, v9, vcc
	global_load_dword v1, v[0:1], off
	s_addk_i32 s32, 0x400
	v_writelane_b32 v10, s31, 1
	s_waitcnt vmcnt(0)
	v_and_b32_e32 v0, 1, v1
	v_cmp_eq_u32_e32 vcc, 1, v0
                                        ; implicit-def: $vgpr0
	s_and_saveexec_b64 s[4:5], vcc
	s_xor_b64 s[8:9], exec, s[4:5]
	s_cbranch_execz .LBB3_2
; %bb.1:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, twice@rel32@lo+4
	s_addc_u32 s5, s5, twice@rel32@hi+12
	v_mov_b32_e32 v0, v1
	s_swappc_b64 s[30:31], s[4:5]
                                        ; implicit-def: $vgpr1
.LBB3_2:
	s_andn2_saveexec_b64 s[6:7], s[8:9]
	s_cbranch_execz .LBB3_4
; %bb.3:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, scramble@rel32@lo+4
	s_addc_u32 s5, s5, scramble@rel32@hi+12
	v_mov_b32_e32 v0, v1
	s_swappc_b64 s[30:31], s[4:5]
.LBB3_4:
	s_or_b64 exec, exec, s[6:7]
	v_add_co_u32_e32 v1, vcc, v7, v8
	v_addc_co_u32_e32 v2, vcc, v6, v9, vcc
	global_store_dword v[1:2], v0, off
	v_readlane_b32 s31, v10, 1
	v_readlane_b32 s30, v10, 0
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[4:5], -1
	buffer_load_dword v10, off, s[0:3], s33 ; 4-byte Folded Reload
	s_mov_b64 exec, s[4:5]
	s_mov_b32 s33, s10
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end3:
	.size	__clang_ocl_kern_imp_calls, .Lfunc_end3-__clang_ocl_kern_imp_calls
                                        ; -- End function
	.set __clang_ocl_kern_imp_calls.num_vgpr, max(32, .Ltwice.num_vgpr, .Lscramble.num_vgpr)
	.set __clang_ocl_kern_imp_calls.num_agpr, max(0, .Ltwice.num_agpr, .Lscramble.num_agpr)
	.set __clang_ocl_kern_imp_calls.numbered_sgpr, max(34, .Ltwice.numbered_sgpr, .Lscramble.numbered_sgpr)
	.set __clang_ocl_kern_imp_calls.num_named_barrier, max(0, .Ltwice.num_named_barrier, .Lscramble.num_named_barrier)
	.set __clang_ocl_kern_imp_calls.private_seg_size, 16+max(.Ltwice.private_seg_size, .Lscramble.private_seg_size)
	.set __clang_ocl_kern_imp_calls.uses_vcc, or(1, .Ltwice.uses_vcc, .Lscramble.uses_vcc)
	.set __clang_ocl_kern_imp_calls.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch, .Lscramble.uses_flat_scratch)
	.set __clang_ocl_kern_imp_calls.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack, .Lscramble.has_dyn_sized_stack)
	.set __clang_ocl_kern_imp_calls.has_recursion, or(0, .Ltwice.has_recursion, .Lscramble.has_recursion)
	.set __clang_ocl_kern_imp_calls.has_indirect_call, or(0, .Ltwice.has_indirect_call, .Lscramble.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 260
; TotalNumSgprs: 38
; NumVgprs: 32
; ScratchSize: 32
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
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
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .offset:         8
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 1
      - 2
    .max_flat_workgroup_size: 64
    .name:           calls
    .private_segment_fixed_size: 16
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     38
    .sgpr_spill_count: 0
    .symbol:         calls.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
