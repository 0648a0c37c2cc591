	.text
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272326
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	read_float              ; -- Begin function read_float
	.globl	read_float
	.p2align	8
	.type	read_float,@function
	.amdgpu_hsa_kernel read_float
read_float:                             ; @read_float
.Lfunc_begin0:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 1
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 6
		granulated_wavefront_sgpr_count = 2
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 18
		workitem_vgpr_count = 27
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	.file	1 "read.cl"
	.loc	1 19 1 prologue_end
	s_load_dword s0, s[4:5], 0x1
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_load_dword s4, s[6:7], 0x5
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s5, s0, 0xffff
	s_mul_i32 s6, s8, s5
	s_lshl_b32 s0, s6, 4
	v_add_i32_e32 v1, vcc, s0, v0
	v_add_i32_e32 v4, vcc, s5, v1
	v_add_i32_e32 v7, vcc, s5, v4
	v_add_i32_e32 v10, vcc, s5, v7
	v_add_i32_e32 v13, vcc, s5, v10
	v_add_i32_e32 v16, vcc, s5, v13
	v_add_i32_e32 v19, vcc, s5, v16
	v_ashrrev_i32_e32 v2, 31, v1
	v_add_i32_e32 v22, vcc, s5, v19
	v_lshl_b64 v[2:3], v[1:2], 2
	v_ashrrev_i32_e32 v5, 31, v4
	v_ashrrev_i32_e32 v14, 31, v13
	v_ashrrev_i32_e32 v17, 31, v16
	v_ashrrev_i32_e32 v20, 31, v19
	v_add_i32_e32 v1, vcc, s5, v22
	s_mov_b64 s[0:1], s[12:13]
	v_lshl_b64 v[5:6], v[4:5], 2
	v_ashrrev_i32_e32 v8, 31, v7
	v_ashrrev_i32_e32 v11, 31, v10
	v_lshl_b64 v[14:15], v[13:14], 2
	v_lshl_b64 v[17:18], v[16:17], 2
	v_lshl_b64 v[20:21], v[19:20], 2
	v_ashrrev_i32_e32 v23, 31, v22
	v_add_i32_e32 v4, vcc, s5, v1
	v_lshl_b64 v[8:9], v[7:8], 2
	v_lshl_b64 v[11:12], v[10:11], 2
	v_lshl_b64 v[23:24], v[22:23], 2
	buffer_load_dword v16, v[2:3], s[0:3], 0 addr64
	buffer_load_dword v19, v[5:6], s[0:3], 0 addr64
	buffer_load_dword v25, v[8:9], s[0:3], 0 addr64
	buffer_load_dword v26, v[11:12], s[0:3], 0 addr64
	buffer_load_dword v15, v[14:15], s[0:3], 0 addr64
	buffer_load_dword v17, v[17:18], s[0:3], 0 addr64
	buffer_load_dword v18, v[20:21], s[0:3], 0 addr64
	buffer_load_dword v20, v[23:24], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v2, 31, v1
	v_add_i32_e32 v7, vcc, s5, v4
	v_lshl_b64 v[2:3], v[1:2], 2
	v_add_i32_e32 v10, vcc, s5, v7
	v_ashrrev_i32_e32 v5, 31, v4
	v_ashrrev_i32_e32 v11, 31, v10
	v_lshl_b64 v[5:6], v[4:5], 2
	v_ashrrev_i32_e32 v8, 31, v7
	v_lshl_b64 v[11:12], v[10:11], 2
	v_add_i32_e32 v13, vcc, s5, v10
	buffer_load_dword v10, v[2:3], s[0:3], 0 addr64
	v_lshl_b64 v[8:9], v[7:8], 2
	v_ashrrev_i32_e32 v14, 31, v13
	v_lshl_b64 v[1:2], v[13:14], 2
	v_add_i32_e32 v3, vcc, s5, v13
	buffer_load_dword v13, v[5:6], s[0:3], 0 addr64
	buffer_load_dword v8, v[8:9], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v4, 31, v3
	v_add_i32_e32 v6, vcc, s5, v3
	v_lshl_b64 v[4:5], v[3:4], 2
	v_ashrrev_i32_e32 v7, 31, v6
	buffer_load_dword v3, v[11:12], s[0:3], 0 addr64
	buffer_load_dword v9, v[1:2], s[0:3], 0 addr64
	v_lshl_b64 v[1:2], v[6:7], 2
	v_add_i32_e32 v6, vcc, s5, v6
	buffer_load_dword v4, v[4:5], s[0:3], 0 addr64
	buffer_load_dword v5, v[1:2], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v7, 31, v6
	v_lshl_b64 v[1:2], v[6:7], 2
	v_lshlrev_b32_e32 v0, 2, v0
	buffer_load_dword v1, v[1:2], s[0:3], 0 addr64
	s_waitcnt vmcnt(14)
	v_add_f32_e32 v2, 0, v16
	v_add_f32_e32 v2, v2, v19
	s_waitcnt vmcnt(13)
	v_add_f32_e32 v2, v2, v25
	s_waitcnt vmcnt(12)
	v_add_f32_e32 v2, v2, v26
	s_waitcnt vmcnt(11)
	v_add_f32_e32 v2, v2, v15
	s_waitcnt vmcnt(10)
	v_add_f32_e32 v2, v2, v17
	s_waitcnt vmcnt(9)
	v_add_f32_e32 v2, v2, v18
	s_waitcnt vmcnt(8)
	v_add_f32_e32 v2, v2, v20
	s_waitcnt vmcnt(7)
	v_add_f32_e32 v2, v2, v10
	s_waitcnt vmcnt(6)
	v_add_f32_e32 v2, v2, v13
	s_waitcnt vmcnt(5)
	v_add_f32_e32 v2, v2, v8
	s_waitcnt vmcnt(4)
	v_add_f32_e32 v2, v2, v3
	s_waitcnt vmcnt(3)
	v_add_f32_e32 v2, v2, v9
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v2, v2, v4
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v3, v2, v5
	v_mov_b32_e32 v2, s8
	v_mul_hi_u32 v2, s5, v2
	s_mov_b32 s5, s2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v3, v3, v1
	v_mov_b32_e32 v1, s6
	v_lshl_b64 v[1:2], v[1:2], 2
	v_mov_b32_e32 v4, s15
	v_add_i32_e32 v1, vcc, s14, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	s_lshl_b64 s[0:1], s[4:5], 2
	v_mov_b32_e32 v4, s1
	v_add_i32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	v_add_i32_e32 v0, vcc, v1, v0
	s_mov_b64 s[0:1], 0
	v_addc_u32_e32 v1, vcc, 0, v2, vcc
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Ltmp0:
.Lfunc_end0:
	.size	read_float, .Lfunc_end0-read_float
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 640
; NumSgprs: 18
; NumVgprs: 27
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 6
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 27
; Occupancy: 9
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272324
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	read_float2             ; -- Begin function read_float2
	.globl	read_float2
	.p2align	8
	.type	read_float2,@function
	.amdgpu_hsa_kernel read_float2
read_float2:                            ; @read_float2
.Lfunc_begin1:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 1
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 4
		granulated_wavefront_sgpr_count = 2
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 18
		workitem_vgpr_count = 20
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	.loc	1 20 1 prologue_end
	s_load_dword s0, s[4:5], 0x1
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_load_dword s4, s[6:7], 0x5
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s5, s0, 0xffff
	s_mul_i32 s6, s8, s5
	s_lshl_b32 s0, s6, 4
	v_add_i32_e32 v1, vcc, s0, v0
	v_ashrrev_i32_e32 v2, 31, v1
	v_add_i32_e32 v4, vcc, s5, v1
	v_lshl_b64 v[2:3], v[1:2], 3
	v_ashrrev_i32_e32 v5, 31, v4
	s_mov_b64 s[0:1], s[12:13]
	v_lshl_b64 v[5:6], v[4:5], 3
	buffer_load_dwordx2 v[1:2], v[2:3], s[0:3], 0 addr64
	buffer_load_dwordx2 v[5:6], v[5:6], s[0:3], 0 addr64
	v_add_i32_e32 v3, vcc, s5, v4
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[7:8], v[3:4], 3
	v_add_i32_e32 v3, vcc, s5, v3
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[9:10], v[3:4], 3
	v_add_i32_e32 v3, vcc, s5, v3
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[11:12], v[3:4], 3
	v_add_i32_e32 v3, vcc, s5, v3
	v_ashrrev_i32_e32 v4, 31, v3
	buffer_load_dwordx2 v[7:8], v[7:8], s[0:3], 0 addr64
	buffer_load_dwordx2 v[9:10], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx2 v[11:12], v[11:12], s[0:3], 0 addr64
	v_lshl_b64 v[13:14], v[3:4], 3
	v_add_i32_e32 v3, vcc, s5, v3
	buffer_load_dwordx2 v[13:14], v[13:14], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[15:16], v[3:4], 3
	v_add_i32_e32 v3, vcc, s5, v3
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[17:18], v[3:4], 3
	buffer_load_dwordx2 v[15:16], v[15:16], s[0:3], 0 addr64
	buffer_load_dwordx2 v[17:18], v[17:18], s[0:3], 0 addr64
	v_add_i32_e32 v3, vcc, s5, v3
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt vmcnt(7)
	v_add_f32_e32 v1, 0, v1
	v_add_f32_e32 v2, 0, v2
	s_waitcnt vmcnt(6)
	v_add_f32_e32 v5, v1, v5
	v_add_i32_e32 v1, vcc, s5, v3
	v_add_f32_e32 v6, v2, v6
	v_lshl_b64 v[3:4], v[3:4], 3
	v_ashrrev_i32_e32 v2, 31, v1
	s_waitcnt vmcnt(5)
	v_add_f32_e32 v7, v5, v7
	v_add_i32_e32 v5, vcc, s5, v1
	v_add_f32_e32 v8, v6, v8
	s_waitcnt vmcnt(4)
	v_add_f32_e32 v9, v7, v9
	v_add_i32_e32 v7, vcc, s5, v5
	v_add_f32_e32 v10, v8, v10
	s_waitcnt vmcnt(3)
	v_add_f32_e32 v11, v9, v11
	v_add_i32_e32 v9, vcc, s5, v7
	v_ashrrev_i32_e32 v6, 31, v5
	v_ashrrev_i32_e32 v8, 31, v7
	v_add_f32_e32 v12, v10, v12
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v13, v11, v13
	v_add_i32_e32 v11, vcc, s5, v9
	v_lshl_b64 v[1:2], v[1:2], 3
	v_lshl_b64 v[5:6], v[5:6], 3
	v_lshl_b64 v[7:8], v[7:8], 3
	v_add_f32_e32 v14, v12, v14
	v_lshl_b64 v[9:10], v[9:10], 3
	v_ashrrev_i32_e32 v12, 31, v11
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v15, v13, v15
	v_add_f32_e32 v16, v14, v16
	v_add_i32_e32 v13, vcc, s5, v11
	buffer_load_dwordx2 v[3:4], v[3:4], s[0:3], 0 addr64
	buffer_load_dwordx2 v[1:2], v[1:2], s[0:3], 0 addr64
	buffer_load_dwordx2 v[5:6], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx2 v[7:8], v[7:8], s[0:3], 0 addr64
	v_lshl_b64 v[11:12], v[11:12], 3
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(4)
	v_add_f32_e32 v18, v16, v18
	v_add_i32_e32 v16, vcc, s5, v13
	buffer_load_dwordx2 v[9:10], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx2 v[11:12], v[11:12], s[0:3], 0 addr64
	v_add_f32_e32 v19, v15, v17
	v_lshl_b64 v[14:15], v[13:14], 3
	v_ashrrev_i32_e32 v17, 31, v16
	v_lshl_b64 v[16:17], v[16:17], 3
	buffer_load_dwordx2 v[13:14], v[14:15], s[0:3], 0 addr64
	buffer_load_dwordx2 v[15:16], v[16:17], s[0:3], 0 addr64
	s_waitcnt vmcnt(7)
	v_add_f32_e32 v4, v18, v4
	s_waitcnt vmcnt(6)
	v_add_f32_e32 v2, v4, v2
	s_waitcnt vmcnt(5)
	v_add_f32_e32 v2, v2, v6
	v_add_f32_e32 v3, v19, v3
	s_waitcnt vmcnt(4)
	v_add_f32_e32 v2, v2, v8
	v_add_f32_e32 v1, v3, v1
	v_add_f32_e32 v1, v1, v5
	v_add_f32_e32 v1, v1, v7
	v_mov_b32_e32 v4, s15
	s_waitcnt vmcnt(3)
	v_add_f32_e32 v2, v2, v10
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v2, v2, v12
	v_add_f32_e32 v1, v1, v9
	v_add_f32_e32 v1, v1, v11
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v2, v2, v14
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v3, v2, v16
	v_mov_b32_e32 v2, s8
	v_mul_hi_u32 v2, s5, v2
	v_add_f32_e32 v1, v1, v13
	v_add_f32_e32 v1, v1, v15
.Ltmp1:
	.loc	1 3 45
	v_add_f32_e32 v3, v1, v3
.Ltmp2:
	.loc	1 20 1
	v_mov_b32_e32 v1, s6
	v_lshl_b64 v[1:2], v[1:2], 2
	s_mov_b32 s5, s2
	v_add_i32_e32 v1, vcc, s14, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	s_lshl_b64 s[0:1], s[4:5], 2
	v_mov_b32_e32 v4, s1
	v_add_i32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	v_add_i32_e32 v0, vcc, v1, v0
	s_mov_b64 s[0:1], 0
	v_addc_u32_e32 v1, vcc, 0, v2, vcc
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Ltmp3:
.Lfunc_end1:
	.size	read_float2, .Lfunc_end1-read_float2
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 712
; NumSgprs: 18
; NumVgprs: 20
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 4
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 20
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272325
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	read_float4             ; -- Begin function read_float4
	.globl	read_float4
	.p2align	8
	.type	read_float4,@function
	.amdgpu_hsa_kernel read_float4
read_float4:                            ; @read_float4
.Lfunc_begin2:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 1
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 5
		granulated_wavefront_sgpr_count = 2
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 18
		workitem_vgpr_count = 21
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	.loc	1 21 1 prologue_end
	s_load_dword s0, s[4:5], 0x1
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_load_dword s4, s[6:7], 0x5
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s5, s0, 0xffff
	s_mul_i32 s6, s8, s5
	s_lshl_b32 s0, s6, 4
	v_add_i32_e32 v5, vcc, s0, v0
	v_ashrrev_i32_e32 v6, 31, v5
	v_lshl_b64 v[1:2], v[5:6], 4
	s_mov_b64 s[0:1], s[12:13]
	buffer_load_dwordx4 v[1:4], v[1:2], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v5
	v_ashrrev_i32_e32 v10, 31, v9
	v_lshl_b64 v[5:6], v[9:10], 4
	v_add_i32_e32 v13, vcc, s5, v9
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v14, 31, v13
	v_lshl_b64 v[9:10], v[13:14], 4
	v_add_i32_e32 v13, vcc, s5, v13
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v14, 31, v13
	v_lshl_b64 v[14:15], v[13:14], 4
	v_add_i32_e32 v13, vcc, s5, v13
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v16, 0, v2
	v_add_f32_e32 v17, 0, v4
	v_add_f32_e32 v18, 0, v1
	v_add_f32_e32 v19, 0, v3
	buffer_load_dwordx4 v[1:4], v[14:15], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v18, v18, v5
	v_add_f32_e32 v16, v16, v6
	v_lshl_b64 v[5:6], v[13:14], 4
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	v_add_f32_e32 v15, v19, v7
	v_add_f32_e32 v17, v17, v8
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v16, v16, v10
	v_add_f32_e32 v18, v18, v9
	v_lshl_b64 v[9:10], v[13:14], 4
	v_add_f32_e32 v17, v17, v12
	v_add_f32_e32 v15, v15, v11
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v16, v16, v2
	v_lshl_b64 v[1:2], v[13:14], 4
	v_add_f32_e32 v15, v15, v3
	v_add_f32_e32 v17, v17, v4
	buffer_load_dwordx4 v[1:4], v[1:2], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v20, v15, v7
	v_add_i32_e32 v15, vcc, s5, v13
	v_add_f32_e32 v19, v16, v6
	v_add_f32_e32 v18, v18, v5
	v_lshl_b64 v[5:6], v[13:14], 4
	v_ashrrev_i32_e32 v16, 31, v15
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v19, v19, v10
	v_lshl_b64 v[9:10], v[15:16], 4
	v_add_f32_e32 v17, v17, v8
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64
	v_add_f32_e32 v20, v20, v11
	v_add_f32_e32 v17, v17, v12
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v15
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v19, v2
	v_add_f32_e32 v16, v17, v4
	v_add_f32_e32 v17, v18, v1
	v_lshl_b64 v[1:2], v[13:14], 4
	v_add_f32_e32 v18, v20, v3
	buffer_load_dwordx4 v[1:4], v[1:2], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v5, v17, v5
	v_add_f32_e32 v6, v15, v6
	v_add_f32_e32 v7, v18, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v15, v6, v10
	v_add_f32_e32 v17, v5, v9
	v_lshl_b64 v[5:6], v[13:14], 4
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	v_lshl_b64 v[9:10], v[13:14], 4
	v_add_i32_e32 v13, vcc, s5, v13
	v_add_f32_e32 v8, v16, v8
	v_ashrrev_i32_e32 v14, 31, v13
	v_add_f32_e32 v16, v8, v12
	v_add_f32_e32 v11, v7, v11
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v15, v15, v2
	v_lshl_b64 v[1:2], v[13:14], 4
	v_add_f32_e32 v18, v11, v3
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v16, v16, v4
	buffer_load_dwordx4 v[1:4], v[1:2], s[0:3], 0 addr64
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v14, v15, v6
	v_add_f32_e32 v6, v16, v8
	v_add_f32_e32 v5, v17, v5
	v_add_f32_e32 v7, v18, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v15, v7, v11
	v_add_f32_e32 v9, v5, v9
	v_add_f32_e32 v16, v6, v12
	v_add_i32_e32 v11, vcc, s5, v13
	v_add_f32_e32 v10, v14, v10
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v14, v16, v4
	v_add_f32_e32 v16, v9, v1
	v_add_i32_e32 v1, vcc, s5, v11
	v_ashrrev_i32_e32 v12, 31, v11
	v_add_f32_e32 v13, v10, v2
	v_ashrrev_i32_e32 v2, 31, v1
	v_lshl_b64 v[5:6], v[11:12], 4
	v_lshl_b64 v[9:10], v[1:2], 4
	v_add_i32_e32 v1, vcc, s5, v1
	v_ashrrev_i32_e32 v2, 31, v1
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64
	v_lshl_b64 v[1:2], v[1:2], 4
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[1:2], s[0:3], 0 addr64
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v8, v14, v8
	v_add_f32_e32 v6, v13, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v6, v6, v10
	v_add_f32_e32 v8, v8, v12
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v4, v8, v4
	v_add_f32_e32 v2, v6, v2
	v_add_f32_e32 v7, v15, v7
	v_add_f32_e32 v5, v16, v5
.Ltmp4:
	.loc	1 4 52
	v_add_f32_e32 v4, v2, v4
.Ltmp5:
	.loc	1 21 1
	v_mov_b32_e32 v2, s8
	v_add_f32_e32 v5, v5, v9
	v_add_f32_e32 v7, v7, v11
	v_mul_hi_u32 v2, s5, v2
	v_add_f32_e32 v3, v7, v3
	v_add_f32_e32 v1, v5, v1
.Ltmp6:
	.loc	1 4 52
	v_add_f32_e32 v1, v1, v3
.Ltmp7:
	.loc	1 3 45
	v_add_f32_e32 v3, v1, v4
.Ltmp8:
	.loc	1 21 1
	v_mov_b32_e32 v1, s6
	v_lshl_b64 v[1:2], v[1:2], 2
	s_mov_b32 s5, s2
	v_mov_b32_e32 v4, s15
	v_add_i32_e32 v1, vcc, s14, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	s_lshl_b64 s[0:1], s[4:5], 2
	v_mov_b32_e32 v4, s1
	v_add_i32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	v_add_i32_e32 v0, vcc, v1, v0
	s_mov_b64 s[0:1], 0
	v_addc_u32_e32 v1, vcc, 0, v2, vcc
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Ltmp9:
.Lfunc_end2:
	.size	read_float4, .Lfunc_end2-read_float4
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 848
; NumSgprs: 18
; NumVgprs: 21
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 5
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 21
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272324
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	read_float8             ; -- Begin function read_float8
	.globl	read_float8
	.p2align	8
	.type	read_float8,@function
	.amdgpu_hsa_kernel read_float8
read_float8:                            ; @read_float8
.Lfunc_begin3:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 1
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 4
		granulated_wavefront_sgpr_count = 2
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 18
		workitem_vgpr_count = 20
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	.loc	1 22 1 prologue_end
	s_load_dword s0, s[4:5], 0x1
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_load_dword s4, s[6:7], 0x5
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s5, s0, 0xffff
	s_mul_i32 s6, s8, s5
	s_lshl_b32 s0, s6, 4
	v_add_i32_e32 v5, vcc, s0, v0
	v_ashrrev_i32_e32 v6, 31, v5
	v_lshl_b64 v[9:10], v[5:6], 5
	s_mov_b64 s[0:1], s[12:13]
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v13, vcc, s5, v5
	v_ashrrev_i32_e32 v14, 31, v13
	v_lshl_b64 v[14:15], v[13:14], 5
	buffer_load_dwordx4 v[5:8], v[14:15], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v13
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v16, 0, v3
	v_add_f32_e32 v17, 0, v1
	v_add_f32_e32 v18, 0, v4
	v_add_f32_e32 v19, 0, v2
	buffer_load_dwordx4 v[1:4], v[14:15], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v19, v6
	v_add_f32_e32 v17, v17, v5
	v_lshl_b64 v[5:6], v[13:14], 5
	v_add_f32_e32 v18, v18, v8
	v_add_f32_e32 v16, v16, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v7, 0, v11
	v_add_f32_e32 v8, 0, v9
	v_add_f32_e32 v9, 0, v12
	v_add_f32_e32 v10, 0, v10
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v11, v10, v2
	v_add_f32_e32 v12, v9, v4
	v_add_f32_e32 v14, v8, v1
	v_add_f32_e32 v19, v7, v3
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v9, vcc, s5, v13
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v19, v3
	v_add_f32_e32 v19, v11, v2
	v_lshl_b64 v[10:11], v[9:10], 5
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v12, v12, v4
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v18, v18, v8
	v_add_f32_e32 v15, v15, v6
	buffer_load_dwordx4 v[1:4], v[10:11], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[10:11], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v9
	v_ashrrev_i32_e32 v10, 31, v9
	v_lshl_b64 v[10:11], v[9:10], 5
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v15, v15, v2
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v19, v19, v6
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v14, v14, v5
	v_add_f32_e32 v13, v13, v7
	buffer_load_dwordx4 v[1:4], v[10:11], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[10:11], s[0:3], 0 addr64 offset:16
	v_ashrrev_i32_e32 v10, 31, v9
	v_lshl_b64 v[10:11], v[9:10], 5
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v13, v3
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v19, v19, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v18, v18, v8
	v_add_f32_e32 v15, v15, v6
	buffer_load_dwordx4 v[1:4], v[10:11], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[10:11], s[0:3], 0 addr64
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v11, v15, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v15, v19, v6
	v_add_f32_e32 v14, v14, v5
	v_lshl_b64 v[5:6], v[9:10], 5
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	v_add_f32_e32 v10, v13, v7
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v10, v3
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v18, v18, v8
	v_lshl_b64 v[7:8], v[9:10], 5
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v15, v15, v2
	v_add_f32_e32 v10, v11, v6
	buffer_load_dwordx4 v[1:4], v[7:8], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[7:8], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v11, v10, v2
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v15, v15, v6
	v_add_f32_e32 v14, v14, v5
	v_lshl_b64 v[5:6], v[9:10], 5
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	v_add_f32_e32 v10, v13, v7
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v10, v3
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v18, v18, v8
	v_lshl_b64 v[7:8], v[9:10], 5
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v15, v15, v2
	v_add_f32_e32 v10, v11, v6
	buffer_load_dwordx4 v[1:4], v[7:8], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[7:8], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v11, v10, v2
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v15, v15, v6
	v_add_f32_e32 v14, v14, v5
	v_lshl_b64 v[5:6], v[9:10], 5
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	v_add_f32_e32 v10, v13, v7
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v10, v3
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v18, v18, v8
	v_lshl_b64 v[7:8], v[9:10], 5
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v15, v15, v2
	v_add_f32_e32 v10, v11, v6
	buffer_load_dwordx4 v[1:4], v[7:8], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[7:8], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v11, v10, v2
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v15, v15, v6
	v_add_f32_e32 v14, v14, v5
	v_lshl_b64 v[5:6], v[9:10], 5
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	v_add_f32_e32 v10, v13, v7
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v10, v3
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v16, v16, v7
	v_add_f32_e32 v18, v18, v8
	v_lshl_b64 v[7:8], v[9:10], 5
	v_add_f32_e32 v14, v14, v1
	v_add_f32_e32 v17, v17, v5
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v15, v15, v2
	v_add_f32_e32 v10, v11, v6
	buffer_load_dwordx4 v[1:4], v[7:8], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[7:8], s[0:3], 0 addr64
	v_add_i32_e32 v9, vcc, s5, v9
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v11, v10, v2
	v_ashrrev_i32_e32 v10, 31, v9
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v15, v15, v6
	v_add_f32_e32 v14, v14, v5
	v_lshl_b64 v[5:6], v[9:10], 5
	v_add_f32_e32 v18, v18, v4
	v_add_f32_e32 v12, v12, v8
	v_add_f32_e32 v17, v17, v1
	v_add_f32_e32 v16, v16, v3
	v_add_f32_e32 v10, v13, v7
	buffer_load_dwordx4 v[1:4], v[5:6], s[0:3], 0 addr64
	buffer_load_dwordx4 v[5:8], v[5:6], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v14, v14, v1
	v_add_i32_e32 v1, vcc, s5, v9
	v_add_f32_e32 v15, v15, v2
	v_ashrrev_i32_e32 v2, 31, v1
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v13, v16, v7
	v_add_f32_e32 v16, v17, v5
	v_add_f32_e32 v17, v18, v8
	v_lshl_b64 v[7:8], v[1:2], 5
	v_add_f32_e32 v10, v10, v3
	v_add_f32_e32 v12, v12, v4
	v_add_f32_e32 v9, v11, v6
	buffer_load_dwordx4 v[1:4], v[7:8], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[7:8], s[0:3], 0 addr64
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v2, v9, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v6, v15, v6
	v_add_f32_e32 v4, v17, v4
	v_add_f32_e32 v8, v12, v8
.Ltmp10:
	.loc	1 5 52
	v_add_f32_e32 v4, v8, v4
	v_add_f32_e32 v2, v6, v2
.Ltmp11:
	.loc	1 4 52
	v_add_f32_e32 v4, v2, v4
.Ltmp12:
	.loc	1 22 1
	v_mov_b32_e32 v2, s8
	v_add_f32_e32 v1, v16, v1
	v_add_f32_e32 v5, v14, v5
	v_add_f32_e32 v3, v13, v3
	v_add_f32_e32 v7, v10, v7
	v_mul_hi_u32 v2, s5, v2
.Ltmp13:
	.loc	1 5 52
	v_add_f32_e32 v3, v7, v3
	v_add_f32_e32 v1, v5, v1
.Ltmp14:
	.loc	1 4 52
	v_add_f32_e32 v1, v1, v3
.Ltmp15:
	.loc	1 3 45
	v_add_f32_e32 v3, v1, v4
.Ltmp16:
	.loc	1 22 1
	v_mov_b32_e32 v1, s6
	v_lshl_b64 v[1:2], v[1:2], 2
	s_mov_b32 s5, s2
	v_mov_b32_e32 v4, s15
	v_add_i32_e32 v1, vcc, s14, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	s_lshl_b64 s[0:1], s[4:5], 2
	v_mov_b32_e32 v4, s1
	v_add_i32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	v_add_i32_e32 v0, vcc, v1, v0
	s_mov_b64 s[0:1], 0
	v_addc_u32_e32 v1, vcc, 0, v2, vcc
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Ltmp17:
.Lfunc_end3:
	.size	read_float8, .Lfunc_end3-read_float8
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 1312
; NumSgprs: 18
; NumVgprs: 20
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 4
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 20
; Occupancy: 10
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272328
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	read_float16            ; -- Begin function read_float16
	.globl	read_float16
	.p2align	8
	.type	read_float16,@function
	.amdgpu_hsa_kernel read_float16
read_float16:                           ; @read_float16
.Lfunc_begin4:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 1
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 8
		granulated_wavefront_sgpr_count = 2
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 18
		workitem_vgpr_count = 36
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	.loc	1 23 1 prologue_end
	s_load_dword s0, s[4:5], 0x1
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_load_dword s4, s[6:7], 0x5
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s5, s0, 0xffff
	s_mul_i32 s9, s8, s5
	s_lshl_b32 s0, s9, 4
	v_add_i32_e32 v3, vcc, s0, v0
	v_ashrrev_i32_e32 v4, 31, v3
	v_lshl_b64 v[1:2], v[3:4], 6
	v_add_i32_e32 v24, vcc, s5, v3
	s_mov_b64 s[0:1], s[12:13]
	v_ashrrev_i32_e32 v25, 31, v24
	buffer_load_dwordx4 v[4:7], v[1:2], s[0:3], 0 addr64 offset:32
	v_lshl_b64 v[20:21], v[24:25], 6
	buffer_load_dwordx4 v[8:11], v[20:21], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[12:15], v[1:2], s[0:3], 0 addr64 offset:48
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v16, 0, v5
	v_add_f32_e32 v7, 0, v7
	v_add_f32_e32 v17, 0, v4
	v_add_f32_e32 v18, 0, v6
	buffer_load_dwordx4 v[3:6], v[20:21], s[0:3], 0 addr64 offset:48
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v25, v18, v10
	v_add_f32_e32 v26, v17, v8
	v_add_f32_e32 v27, v7, v11
	v_add_f32_e32 v28, v16, v9
	buffer_load_dwordx4 v[7:10], v[1:2], s[0:3], 0 addr64
	buffer_load_dwordx4 v[16:19], v[1:2], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v1, 0, v8
	v_add_f32_e32 v2, 0, v10
	v_add_f32_e32 v11, 0, v7
	v_add_f32_e32 v29, 0, v9
	buffer_load_dwordx4 v[7:10], v[20:21], s[0:3], 0 addr64
	buffer_load_dwordx4 v[20:23], v[20:21], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v32, v1, v8
	v_add_f32_e32 v1, 0, v13
	v_add_i32_e32 v13, vcc, s5, v24
	v_add_f32_e32 v8, 0, v14
	v_ashrrev_i32_e32 v14, 31, v13
	v_add_f32_e32 v29, v29, v9
	v_add_f32_e32 v30, v11, v7
	v_add_f32_e32 v31, v2, v10
	v_add_f32_e32 v2, 0, v15
	v_add_f32_e32 v7, 0, v12
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v33, v7, v3
	v_add_f32_e32 v34, v2, v6
	v_add_f32_e32 v35, v1, v4
	v_add_f32_e32 v1, 0, v17
	v_add_f32_e32 v2, 0, v19
	v_add_f32_e32 v3, 0, v16
	v_add_f32_e32 v4, 0, v18
	v_add_f32_e32 v15, v8, v5
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v11, v4, v22
	v_add_f32_e32 v12, v3, v20
	v_add_f32_e32 v16, v2, v23
	v_add_f32_e32 v17, v1, v21
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v17, v17, v2
	v_add_f32_e32 v16, v16, v4
	v_add_f32_e32 v18, v12, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v32, v6
	v_add_f32_e32 v24, v31, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v35, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v34, v4
	v_add_f32_e32 v22, v33, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v12, v16, v12
	v_add_f32_e32 v16, v17, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v16, v16, v2
	v_add_f32_e32 v17, v12, v4
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v23, v6
	v_add_f32_e32 v24, v24, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v20, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v21, v4
	v_add_f32_e32 v22, v22, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v16, v16, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_f32_e32 v12, v17, v12
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v16, v16, v2
	v_add_f32_e32 v17, v12, v4
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v23, v6
	v_add_f32_e32 v24, v24, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v20, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v21, v4
	v_add_f32_e32 v22, v22, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v16, v16, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_f32_e32 v12, v17, v12
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v16, v16, v2
	v_add_f32_e32 v17, v12, v4
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v23, v6
	v_add_f32_e32 v24, v24, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v20, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v21, v4
	v_add_f32_e32 v22, v22, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v16, v16, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_f32_e32 v12, v17, v12
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v16, v16, v2
	v_add_f32_e32 v17, v12, v4
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v23, v6
	v_add_f32_e32 v24, v24, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v20, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v21, v4
	v_add_f32_e32 v22, v22, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v16, v16, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_f32_e32 v12, v17, v12
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v16, v16, v2
	v_add_f32_e32 v17, v12, v4
	v_add_f32_e32 v18, v18, v1
	v_add_f32_e32 v19, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v23, v23, v6
	v_add_f32_e32 v24, v24, v8
	v_add_f32_e32 v30, v30, v5
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v20, v20, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v21, v21, v4
	v_add_f32_e32 v22, v22, v1
	v_add_f32_e32 v15, v15, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	v_add_i32_e32 v13, vcc, s5, v13
	v_ashrrev_i32_e32 v14, 31, v13
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v25, v11, v3
	v_add_f32_e32 v26, v26, v1
	v_add_f32_e32 v27, v12, v4
	v_add_f32_e32 v28, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v15, v15, v7
	v_add_f32_e32 v22, v22, v5
	v_add_f32_e32 v21, v21, v8
	v_add_f32_e32 v20, v20, v6
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v29, v29, v3
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v18, v18, v9
	v_add_f32_e32 v16, v16, v10
	v_lshl_b64 v[9:10], v[13:14], 6
	v_add_f32_e32 v30, v30, v1
	v_add_f32_e32 v24, v24, v4
	v_add_f32_e32 v23, v23, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:16
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64
	v_add_f32_e32 v11, v19, v11
	v_add_f32_e32 v12, v17, v12
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v14, v16, v2
	v_add_f32_e32 v16, v12, v4
	v_add_f32_e32 v17, v18, v1
	v_add_f32_e32 v18, v11, v3
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:48
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:32
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v29, v29, v7
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v19, v20, v2
	v_add_f32_e32 v20, v21, v4
	v_add_f32_e32 v21, v22, v1
	v_add_i32_e32 v1, vcc, s5, v13
	v_ashrrev_i32_e32 v2, 31, v1
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v28, v28, v10
	v_add_f32_e32 v26, v26, v9
	v_lshl_b64 v[9:10], v[1:2], 6
	v_add_f32_e32 v15, v15, v3
	v_add_f32_e32 v22, v23, v6
	v_add_f32_e32 v23, v24, v8
	v_add_f32_e32 v24, v30, v5
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64 offset:32
	buffer_load_dwordx4 v[5:8], v[9:10], s[0:3], 0 addr64 offset:48
	v_add_f32_e32 v12, v27, v12
	v_add_f32_e32 v11, v25, v11
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v13, v11, v3
	v_add_f32_e32 v25, v26, v1
	v_add_f32_e32 v26, v12, v4
	v_add_f32_e32 v27, v28, v2
	buffer_load_dwordx4 v[1:4], v[9:10], s[0:3], 0 addr64
	buffer_load_dwordx4 v[9:12], v[9:10], s[0:3], 0 addr64 offset:16
	s_waitcnt vmcnt(2)
	v_add_f32_e32 v8, v20, v8
	v_add_f32_e32 v6, v19, v6
	v_add_f32_e32 v7, v15, v7
	v_add_f32_e32 v5, v21, v5
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v4, v23, v4
	v_add_f32_e32 v2, v22, v2
	s_waitcnt vmcnt(0)
	v_add_f32_e32 v12, v16, v12
	v_add_f32_e32 v10, v14, v10
.Ltmp18:
	.loc	1 6 54
	v_add_f32_e32 v6, v10, v6
	v_add_f32_e32 v2, v2, v27
	v_add_f32_e32 v8, v12, v8
	v_add_f32_e32 v4, v4, v26
.Ltmp19:
	.loc	1 5 52
	v_add_f32_e32 v4, v4, v8
	v_add_f32_e32 v2, v2, v6
.Ltmp20:
	.loc	1 23 1
	v_add_f32_e32 v3, v29, v3
	v_add_f32_e32 v1, v24, v1
	v_add_f32_e32 v11, v18, v11
	v_add_f32_e32 v9, v17, v9
.Ltmp21:
	.loc	1 4 52
	v_add_f32_e32 v4, v2, v4
.Ltmp22:
	.loc	1 23 1
	v_mov_b32_e32 v2, s8
.Ltmp23:
	.loc	1 6 54
	v_add_f32_e32 v5, v9, v5
	v_add_f32_e32 v1, v1, v25
	v_add_f32_e32 v7, v11, v7
	v_add_f32_e32 v3, v3, v13
.Ltmp24:
	.loc	1 23 1
	v_mul_hi_u32 v2, s5, v2
.Ltmp25:
	.loc	1 5 52
	v_add_f32_e32 v3, v3, v7
	v_add_f32_e32 v1, v1, v5
.Ltmp26:
	.loc	1 4 52
	v_add_f32_e32 v1, v1, v3
.Ltmp27:
	.loc	1 3 45
	v_add_f32_e32 v3, v1, v4
.Ltmp28:
	.loc	1 23 1
	v_mov_b32_e32 v1, s9
	v_lshl_b64 v[1:2], v[1:2], 2
	s_mov_b32 s5, s2
	v_mov_b32_e32 v4, s15
	v_add_i32_e32 v1, vcc, s14, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	s_lshl_b64 s[0:1], s[4:5], 2
	v_mov_b32_e32 v4, s1
	v_add_i32_e32 v1, vcc, s0, v1
	v_addc_u32_e32 v2, vcc, v4, v2, vcc
	v_add_i32_e32 v0, vcc, v1, v0
	s_mov_b64 s[0:1], 0
	v_addc_u32_e32 v1, vcc, 0, v2, vcc
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Ltmp29:
.Lfunc_end4:
	.size	read_float16, .Lfunc_end4-read_float16
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2228
; NumSgprs: 18
; NumVgprs: 36
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 8
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 36
; Occupancy: 7
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.hidden	__oclc_ABI_version              ; @__oclc_ABI_version
	.type	__oclc_ABI_version,@object
	.section	.rodata,"a",@progbits
	.weak	__oclc_ABI_version
	.p2align	2, 0x0
__oclc_ABI_version:
	.long	500                             ; 0x1f4
	.size	__oclc_ABI_version, 4

	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx601"
; Compiled by gcnca with clang 19.1.7
; Chip: verde
