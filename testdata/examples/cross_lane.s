	.text
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272257
	.long	47180
	.long	140
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	cross_lane              ; -- Begin function cross_lane
	.globl	cross_lane
	.p2align	8
	.type	cross_lane,@function
	.amdgpu_hsa_kernel cross_lane
cross_lane:                             ; @cross_lane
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
		granulated_workitem_vgpr_count = 1
		granulated_wavefront_sgpr_count = 1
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
		user_sgpr_count = 6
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
		enable_sgpr_dispatch_ptr = 0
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
		kernarg_segment_byte_size = 20
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 14
		workitem_vgpr_count = 7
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
	.file	1 "cross_lane.cl"
	.loc	1 83 17 prologue_end
	s_load_dwordx4 s[0:3], s[4:5], 0x0
	s_mov_b32 s10, 0
	v_mov_b32_e32 v1, 0
	.loc	1 84 13
	s_mov_b32 s11, 0xf000
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	s_mov_b64 s[8:9], s[2:3]
	buffer_load_dword v2, v[0:1], s[8:11], 0 addr64
	.loc	1 86 11
	s_waitcnt vmcnt(0)
	v_cmp_ne_u32_e32 vcc, 0, v2
	.loc	1 86 9 is_stmt 0
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_2
; %bb.1:
	.loc	1 83 17 is_stmt 1
	s_load_dword s6, s[4:5], 0x4
	.loc	1 89 5
	s_mov_b64 s[2:3], s[10:11]
	s_waitcnt lgkmcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN read_first
	v_readfirstlane_b32 s7, v2
	v_mov_b32 v3, s7
	; GCNCA-END read_first
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	.loc	1 90 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN read_invocation
	v_readlane_b32 s7, v2, s6
	v_mov_b32 v3, s7
	; GCNCA-END read_invocation
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:256
	.loc	1 91 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN write_invocation
	v_mov_b32 v3, v2
	v_writelane_b32 v3, s6, 7
	; GCNCA-END write_invocation
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:512
	.loc	1 92 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN swizzle_quad
	ds_swizzle_b32 v3, v2 offset:0x801b
	s_waitcnt lgkmcnt(0)
	; GCNCA-END swizzle_quad
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:768
	.loc	1 93 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN swizzle_masked
	ds_swizzle_b32 v3, v2 offset:0x401f
	s_waitcnt lgkmcnt(0)
	; GCNCA-END swizzle_masked
	;;#ASMEND
	.loc	1 85 15
	v_cvt_f32_i32_e32 v5, v2
	.loc	1 93 5
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:1024
	.loc	1 95 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_fadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_readlane_b32 s7, v4, 0
	v_add_f32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_fadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:1280
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_fadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_add_f32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_fadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:1536
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_fadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	v_mov_b32 v3, 0
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_add_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_add_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_add_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_add_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_f32 v4, v6, v4
	v_add_f32 v3, v6, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_add_f32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_fadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:1792
	.loc	1 96 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_iadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_readlane_b32 s7, v4, 0
	v_add_i32 v4, vcc, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_iadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:2048
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_iadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_add_i32 v4, vcc, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_iadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:2304
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_iadd
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	v_mov_b32 v3, 0
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_add_i32 v3, vcc, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_add_i32 v3, vcc, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_add_i32 v3, vcc, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_add_i32 v3, vcc, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_add_i32 v4, vcc, v6, v4
	v_add_i32 v3, vcc, v6, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_add_i32 v3, vcc, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_iadd
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:2560
	.loc	1 97 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_fmin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x7f800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_readlane_b32 s7, v4, 0
	v_min_f32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_fmin
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:2816
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_fmin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x7f800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_min_f32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_fmin
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:3072
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_fmin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x7f800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	v_mov_b32 v3, 0x7f800000
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_min_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_min_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_min_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_min_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_f32 v4, v6, v4
	v_min_f32 v3, v6, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_min_f32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_fmin
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:3328
	.loc	1 98 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_imin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x7fffffff
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	v_readlane_b32 s7, v4, 0
	v_min_i32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_imin
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:3584
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_imin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x7fffffff
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v4, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_min_i32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_imin
	;;#ASMEND
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64 offset:3840
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_imin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v3, 0x7fffffff
	v_cndmask_b32_e64 v3, v3, v2, s[4:5]
	v_mov_b32 v6, 0x7fffffff
	ds_swizzle_b32 v4, v3 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v3, v4, v3
	v_min_i32 v6, v4, v6
	s_mov_b64 exec, -1
	ds_swizzle_b32 v4, v3 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v3, v4, v3
	v_min_i32 v6, v4, v6
	s_mov_b64 exec, -1
	ds_swizzle_b32 v4, v3 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v3, v4, v3
	v_min_i32 v6, v4, v6
	s_mov_b64 exec, -1
	ds_swizzle_b32 v4, v3 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v3, v4, v3
	v_min_i32 v6, v4, v6
	s_mov_b64 exec, -1
	ds_swizzle_b32 v4, v3 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_i32 v3, v4, v3
	v_min_i32 v6, v4, v6
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v3, 31
	s_bfm_b64 exec, 32, 32
	v_min_i32 v6, s7, v6
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_imin
	;;#ASMEND
	v_or_b32_e32 v3, 0x1000, v0
	v_mov_b32_e32 v4, v1
	buffer_store_dword v6, v[3:4], s[0:3], 0 addr64
	.loc	1 99 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_umin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, -1
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_readlane_b32 s7, v4, 0
	v_min_u32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_umin
	;;#ASMEND
	s_movk_i32 s4, 0x1100
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_umin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, -1
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_min_u32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_umin
	;;#ASMEND
	s_movk_i32 s4, 0x1200
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_umin
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, -1
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	v_mov_b32 v3, -1
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_min_u32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_min_u32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_min_u32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_min_u32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_min_u32 v4, v6, v4
	v_min_u32 v3, v6, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_min_u32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_umin
	;;#ASMEND
	s_movk_i32 s4, 0x1300
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	.loc	1 100 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_fmax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0xff800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	ds_swizzle_b32 v6, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_readlane_b32 s7, v4, 0
	v_max_f32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_fmax
	;;#ASMEND
	s_movk_i32 s4, 0x1400
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_fmax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0xff800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_f32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_fmax
	;;#ASMEND
	s_movk_i32 s4, 0x1500
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_fmax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0xff800000
	v_cndmask_b32_e64 v4, v4, v5, s[4:5]
	v_mov_b32 v3, 0xff800000
	ds_swizzle_b32 v6, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_max_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_max_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_max_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_max_f32 v3, v6, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v6, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_f32 v4, v6, v4
	v_max_f32 v3, v6, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_f32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_fmax
	;;#ASMEND
	s_movk_i32 s4, 0x1600
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	.loc	1 101 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_imax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x80000000
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v5, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_readlane_b32 s7, v4, 0
	v_max_i32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_imax
	;;#ASMEND
	s_movk_i32 s4, 0x1700
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_imax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x80000000
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v5, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_i32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_imax
	;;#ASMEND
	s_movk_i32 s4, 0x1800
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_imax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0x80000000
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	v_mov_b32 v3, 0x80000000
	ds_swizzle_b32 v5, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_max_i32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_max_i32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_max_i32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_max_i32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_i32 v4, v5, v4
	v_max_i32 v3, v5, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_i32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_imax
	;;#ASMEND
	s_movk_i32 s4, 0x1900
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	.loc	1 102 5
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN reduce_umax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v5, v4 offset:0x041f
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x081f
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x101f
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x201f
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	ds_swizzle_b32 v5, v4 offset:0x401f
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_readlane_b32 s7, v4, 0
	v_max_u32 v4, s7, v4
	v_readlane_b32 s7, v4, 63
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, s7
	; GCNCA-END reduce_umax
	;;#ASMEND
	s_movk_i32 s4, 0x1a00
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN inclusive_umax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	ds_swizzle_b32 v5, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_u32 v4, s7, v4
	s_mov_b64 exec, s[4:5]
	v_mov_b32 v3, v4
	; GCNCA-END inclusive_umax
	;;#ASMEND
	s_movk_i32 s4, 0x1b00
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
	s_waitcnt expcnt(0)
	;;#ASMSTART
	; GCNCA-BEGIN exclusive_umax
	s_or_saveexec_b64 s[4:5], -1
	v_mov_b32 v4, 0
	v_cndmask_b32_e64 v4, v4, v2, s[4:5]
	v_mov_b32 v3, 0
	ds_swizzle_b32 v5, v4 offset:0x001e
	s_mov_b32 exec_lo, 0xaaaaaaaa
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_max_u32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x003c
	s_mov_b32 exec_lo, 0xcccccccc
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_max_u32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x0078
	s_mov_b32 exec_lo, 0xf0f0f0f0
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_max_u32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x00f0
	s_mov_b32 exec_lo, 0xff00ff00
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_max_u32 v3, v5, v3
	s_mov_b64 exec, -1
	ds_swizzle_b32 v5, v4 offset:0x01e0
	s_mov_b32 exec_lo, 0xffff0000
	s_mov_b32 exec_hi, exec_lo
	s_waitcnt lgkmcnt(0)
	v_max_u32 v4, v5, v4
	v_max_u32 v3, v5, v3
	s_mov_b64 exec, -1
	v_readlane_b32 s7, v4, 31
	s_bfm_b64 exec, 32, 32
	v_max_u32 v3, s7, v3
	s_mov_b64 exec, s[4:5]
	; GCNCA-END exclusive_umax
	;;#ASMEND
	s_movk_i32 s4, 0x1c00
	buffer_store_dword v3, v[0:1], s[0:3], s4 addr64
.LBB0_2:
	.loc	1 103 1
	s_endpgm
.Ltmp0:
.Lfunc_end0:
	.size	cross_lane, .Lfunc_end0-cross_lane
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; GroupShape: 64,1,1
; codeLenInByte = 7216
; NumSgprs: 14
; NumVgprs: 7
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 14
; NumVGPRsForWavesPerEU: 7
; Occupancy: 10
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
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
; Chip: pitcairn
