	.text
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272410
	.long	47180
	.long	2099596
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	sgemm                   ; -- Begin function sgemm
	.globl	sgemm
	.p2align	8
	.type	sgemm,@function
	.amdgpu_hsa_kernel sgemm
sgemm:                                  ; @sgemm
.Lfunc_begin0:
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 0
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 26
		granulated_wavefront_sgpr_count = 3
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
		enable_sgpr_workgroup_id_y = 1
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 1
		enable_exception_msb = 0
		granulated_lds_size = 64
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
		workgroup_group_segment_byte_size = 16384
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 48
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 26
		workitem_vgpr_count = 106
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
	.file	1 "sgemm.cl"
	.loc	1 12 13 prologue_end
	s_load_dwordx4 s[0:3], s[4:5], 0x0
	s_load_dword s20, s[4:5], 0x4
	.loc	1 13 18
	s_lshl_b32 s8, s6, 7
	.loc	1 13 66 is_stmt 0
	s_lshl_b32 s9, s7, 7
	.loc	1 13 77
	v_lshlrev_b32_e32 v2, 3, v1
	s_mov_b32 s10, 0
	.loc	1 16 31 is_stmt 1
	s_waitcnt lgkmcnt(0)
	s_cmp_gt_i32 s2, 0
	v_lshlrev_b32_e32 v67, 1, v0
	.loc	1 16 5 is_stmt 0
	s_cbranch_scc1 .LBB0_2
; %bb.1:
	.loc	1 0 5
	s_ashr_i32 s6, s0, 31
	s_lshr_b32 s6, s6, 30
	s_add_i32 s6, s0, s6
	s_ashr_i32 s21, s6, 2
	s_ashr_i32 s22, s8, 2
	v_lshlrev_b32_e32 v64, 1, v0
	s_mov_b64 s[6:7], 0
	s_branch .LBB0_3
.LBB0_2:
	s_mov_b64 s[6:7], -1
                                        ; implicit-def: $sgpr10
                                        ; implicit-def: $sgpr21
                                        ; implicit-def: $sgpr22
                                        ; implicit-def: $vgpr64
.LBB0_3:
	.loc	1 16 5
	s_andn2_b64 vcc, exec, s[6:7]
	.loc	1 0 0
	v_or_b32_e32 v66, s9, v2
	.loc	1 16 5
	s_cbranch_vccnz .LBB0_9
; %bb.4:
	.loc	1 12 61 is_stmt 1
	v_lshlrev_b32_e32 v1, 4, v1
	.loc	1 12 65 is_stmt 0
	v_or_b32_e32 v1, v1, v0
	v_lshrrev_b32_e32 v68, 3, v1
	v_lshlrev_b32_e32 v1, 2, v0
	s_ashr_i32 s6, s0, 31
	s_load_dwordx4 s[16:19], s[4:5], 0x6
	v_and_b32_e32 v1, 28, v1
	s_lshr_b32 s6, s6, 30
	s_ashr_i32 s22, s8, 2
	s_add_i32 s0, s0, s6
	v_or_b32_e32 v69, s22, v1
	v_lshlrev_b32_e32 v1, 4, v1
	v_lshlrev_b32_e32 v2, 9, v68
	s_mov_b32 s8, 0
	s_ashr_i32 s21, s0, 2
	s_lshr_b32 s0, s1, 31
	v_or_b32_e32 v71, v2, v1
	.loc	1 16 5 is_stmt 1
	v_lshlrev_b32_e32 v72, 5, v0
	s_mov_b32 s9, s8
	s_mov_b32 s10, s8
	s_mov_b32 s11, s8
	.loc	1 0 0 is_stmt 0
	v_mov_b32_e32 v0, s8
	s_add_i32 s6, s1, s0
	v_mov_b32_e32 v3, s11
	s_ashr_i32 s0, s6, 1
	v_mov_b32_e32 v1, s9
	v_mov_b32_e32 v2, s10
	s_mov_b32 s9, 0xf000
	v_mov_b32_e32 v7, v3
	v_mov_b32_e32 v11, v3
	v_mov_b32_e32 v15, v3
	v_mov_b32_e32 v19, v3
	v_mov_b32_e32 v23, v3
	v_mov_b32_e32 v27, v3
	v_mov_b32_e32 v31, v3
	v_mov_b32_e32 v35, v3
	v_mov_b32_e32 v39, v3
	v_mov_b32_e32 v43, v3
	v_mov_b32_e32 v47, v3
	v_mov_b32_e32 v51, v3
	v_mov_b32_e32 v55, v3
	v_mov_b32_e32 v59, v3
	v_mov_b32_e32 v63, v3
	v_ashrrev_i32_e32 v70, 1, v66
	.loc	1 16 5
	s_lshl_b32 s1, s0, 5
	s_and_b32 s6, s6, -2
	s_waitcnt lgkmcnt(0)
	s_mov_b64 s[12:13], s[16:17]
	s_mov_b64 s[14:15], s[8:9]
	s_mov_b64 s[16:17], s[18:19]
	s_mov_b64 s[18:19], s[8:9]
	s_movk_i32 s7, 0x200
	s_movk_i32 s9, 0x208
	s_movk_i32 s10, 0x210
	s_movk_i32 s11, 0x218
	v_mov_b32_e32 v6, v2
	v_mov_b32_e32 v5, v1
	v_mov_b32_e32 v4, v0
	v_mov_b32_e32 v10, v2
	v_mov_b32_e32 v9, v1
	v_mov_b32_e32 v8, v0
	v_mov_b32_e32 v14, v2
	v_mov_b32_e32 v13, v1
	v_mov_b32_e32 v12, v0
	v_mov_b32_e32 v18, v2
	v_mov_b32_e32 v17, v1
	v_mov_b32_e32 v16, v0
	v_mov_b32_e32 v22, v2
	v_mov_b32_e32 v21, v1
	v_mov_b32_e32 v20, v0
	v_mov_b32_e32 v26, v2
	v_mov_b32_e32 v25, v1
	v_mov_b32_e32 v24, v0
	v_mov_b32_e32 v30, v2
	v_mov_b32_e32 v29, v1
	v_mov_b32_e32 v28, v0
	v_mov_b32_e32 v34, v2
	v_mov_b32_e32 v33, v1
	v_mov_b32_e32 v32, v0
	v_mov_b32_e32 v38, v2
	v_mov_b32_e32 v37, v1
	v_mov_b32_e32 v36, v0
	v_mov_b32_e32 v42, v2
	v_mov_b32_e32 v41, v1
	v_mov_b32_e32 v40, v0
	v_mov_b32_e32 v46, v2
	v_mov_b32_e32 v45, v1
	v_mov_b32_e32 v44, v0
	v_mov_b32_e32 v50, v2
	v_mov_b32_e32 v49, v1
	v_mov_b32_e32 v48, v0
	v_mov_b32_e32 v54, v2
	v_mov_b32_e32 v53, v1
	v_mov_b32_e32 v52, v0
	v_mov_b32_e32 v58, v2
	v_mov_b32_e32 v57, v1
	v_mov_b32_e32 v56, v0
	v_mov_b32_e32 v62, v2
	v_mov_b32_e32 v61, v1
	v_mov_b32_e32 v60, v0
	s_mov_b32 m0, -1
.LBB0_5:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_6 Depth 2
	.loc	1 0 5
	v_add_i32_e32 v64, vcc, s8, v68
	v_mul_lo_u32 v64, v64, s21
	s_mov_b32 s23, -2
	v_mov_b32_e32 v73, v72
	v_add_i32_e32 v64, vcc, v69, v64
	.loc	1 21 39 is_stmt 1
	v_ashrrev_i32_e32 v65, 31, v64
	v_lshl_b64 v[64:65], v[64:65], 4
	buffer_load_dwordx4 v[74:77], v[64:65], s[12:15], 0 addr64
	buffer_load_dwordx4 v[78:81], v[64:65], s[12:15], 0 addr64 offset:16
	buffer_load_dwordx4 v[82:85], v[64:65], s[12:15], 0 addr64 offset:32
	buffer_load_dwordx4 v[86:89], v[64:65], s[12:15], 0 addr64 offset:48
	v_mov_b32_e32 v64, v70
	.loc	1 21 37 is_stmt 0
	s_waitcnt vmcnt(3)
	ds_write2_b64 v71, v[74:75], v[76:77] offset1:1
	s_waitcnt vmcnt(2)
	ds_write2_b64 v71, v[78:79], v[80:81] offset0:2 offset1:3
	s_waitcnt vmcnt(1)
	ds_write2_b64 v71, v[82:83], v[84:85] offset0:4 offset1:5
	s_waitcnt vmcnt(0)
	ds_write2_b64 v71, v[86:87], v[88:89] offset0:6 offset1:7
	.loc	1 22 9 is_stmt 1
	s_waitcnt lgkmcnt(0)
	s_barrier
.LBB0_6:                                ;   Parent Loop BB0_5 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	.loc	1 28 30
	v_add_i32_e32 v75, vcc, 8, v73
	.loc	1 31 37
	v_ashrrev_i32_e32 v65, 31, v64
	v_add_i32_e32 v74, vcc, s0, v64
	.loc	1 28 30
	ds_read_b64 v[90:91], v73
	.loc	1 28 58 is_stmt 0
	v_add_i32_e32 v76, vcc, 16, v73
	v_add_i32_e32 v77, vcc, 24, v73
	.loc	1 28 30
	ds_read_b64 v[92:93], v75
	.loc	1 28 58
	ds_read_b64 v[94:95], v77
	ds_read_b64 v[96:97], v76
	.loc	1 31 37 is_stmt 1
	v_lshl_b64 v[78:79], v[64:65], 3
	v_ashrrev_i32_e32 v75, 31, v74
	.loc	1 28 30
	v_add_i32_e32 v80, vcc, s7, v73
	v_add_i32_e32 v81, vcc, s9, v73
	.loc	1 28 58 is_stmt 0
	v_add_i32_e32 v82, vcc, s10, v73
	v_add_i32_e32 v83, vcc, s11, v73
	.loc	1 31 37 is_stmt 1
	v_lshl_b64 v[86:87], v[74:75], 3
	.loc	1 28 30
	ds_read_b64 v[98:99], v80
	ds_read_b64 v[100:101], v81
	.loc	1 28 58 is_stmt 0
	ds_read_b64 v[102:103], v82
	ds_read_b64 v[104:105], v83
	.loc	1 31 37 is_stmt 1
	buffer_load_dwordx4 v[74:77], v[78:79], s[16:19], 0 addr64
	buffer_load_dwordx4 v[78:81], v[78:79], s[16:19], 0 addr64 offset:16
	buffer_load_dwordx4 v[82:85], v[86:87], s[16:19], 0 addr64
	buffer_load_dwordx4 v[86:89], v[86:87], s[16:19], 0 addr64 offset:16
	.loc	1 25 33
	s_add_i32 s23, s23, 2
	v_add_i32_e32 v73, vcc, 0x400, v73
	v_add_i32_e32 v64, vcc, s6, v64
	s_cmp_lt_u32 s23, 30
	.loc	1 32 35
	s_waitcnt vmcnt(3) lgkmcnt(7)
	v_mad_f32 v60, v90, v74, v60
	v_mad_f32 v61, v91, v74, v61
	s_waitcnt lgkmcnt(6)
	v_mad_f32 v62, v92, v74, v62
	v_mac_f32_e32 v63, v93, v74
	.loc	1 33 35
	s_waitcnt lgkmcnt(4)
	v_mad_f32 v56, v96, v74, v56
	v_mad_f32 v57, v97, v74, v57
	v_mad_f32 v58, v94, v74, v58
	v_mac_f32_e32 v59, v95, v74
	.loc	1 34 39
	v_mad_f32 v52, v90, v75, v52
	v_mad_f32 v53, v91, v75, v53
	v_mad_f32 v54, v92, v75, v54
	v_mac_f32_e32 v55, v93, v75
	.loc	1 35 39
	v_mad_f32 v48, v96, v75, v48
	v_mad_f32 v49, v97, v75, v49
	v_mad_f32 v50, v94, v75, v50
	v_mac_f32_e32 v51, v95, v75
	.loc	1 32 35
	v_mad_f32 v44, v90, v76, v44
	v_mad_f32 v45, v91, v76, v45
	v_mad_f32 v46, v92, v76, v46
	v_mac_f32_e32 v47, v93, v76
	.loc	1 33 35
	v_mad_f32 v40, v96, v76, v40
	v_mad_f32 v41, v97, v76, v41
	v_mad_f32 v42, v94, v76, v42
	v_mac_f32_e32 v43, v95, v76
	.loc	1 34 39
	v_mad_f32 v36, v90, v77, v36
	v_mad_f32 v37, v91, v77, v37
	v_mad_f32 v38, v92, v77, v38
	v_mac_f32_e32 v39, v93, v77
	.loc	1 35 39
	v_mad_f32 v32, v96, v77, v32
	v_mad_f32 v33, v97, v77, v33
	v_mad_f32 v34, v94, v77, v34
	v_mac_f32_e32 v35, v95, v77
	.loc	1 32 35
	s_waitcnt vmcnt(2)
	v_mad_f32 v28, v90, v78, v28
	v_mad_f32 v29, v91, v78, v29
	v_mad_f32 v30, v92, v78, v30
	v_mac_f32_e32 v31, v93, v78
	.loc	1 33 35
	v_mad_f32 v24, v96, v78, v24
	v_mad_f32 v25, v97, v78, v25
	v_mad_f32 v26, v94, v78, v26
	v_mac_f32_e32 v27, v95, v78
	.loc	1 34 39
	v_mad_f32 v20, v90, v79, v20
	v_mad_f32 v21, v91, v79, v21
	v_mad_f32 v22, v92, v79, v22
	v_mac_f32_e32 v23, v93, v79
	.loc	1 35 39
	v_mad_f32 v16, v96, v79, v16
	v_mad_f32 v17, v97, v79, v17
	v_mad_f32 v18, v94, v79, v18
	v_mac_f32_e32 v19, v95, v79
	.loc	1 32 35
	v_mad_f32 v12, v90, v80, v12
	v_mad_f32 v13, v91, v80, v13
	v_mad_f32 v14, v92, v80, v14
	v_mac_f32_e32 v15, v93, v80
	.loc	1 33 35
	v_mad_f32 v8, v96, v80, v8
	v_mad_f32 v9, v97, v80, v9
	v_mad_f32 v10, v94, v80, v10
	v_mac_f32_e32 v11, v95, v80
	.loc	1 34 39
	v_mad_f32 v4, v90, v81, v4
	v_mad_f32 v5, v91, v81, v5
	v_mad_f32 v6, v92, v81, v6
	v_mac_f32_e32 v7, v93, v81
	.loc	1 35 39
	v_mad_f32 v0, v96, v81, v0
	v_mad_f32 v1, v97, v81, v1
	v_mad_f32 v2, v94, v81, v2
	v_mac_f32_e32 v3, v95, v81
	.loc	1 32 35
	s_waitcnt vmcnt(1) lgkmcnt(2)
	v_mac_f32_e32 v63, v101, v82
	v_mac_f32_e32 v62, v100, v82
	v_mac_f32_e32 v61, v99, v82
	v_mac_f32_e32 v60, v98, v82
	.loc	1 33 35
	s_waitcnt lgkmcnt(0)
	v_mac_f32_e32 v59, v105, v82
	v_mac_f32_e32 v58, v104, v82
	v_mac_f32_e32 v57, v103, v82
	v_mac_f32_e32 v56, v102, v82
	.loc	1 34 39
	v_mac_f32_e32 v55, v101, v83
	v_mac_f32_e32 v54, v100, v83
	v_mac_f32_e32 v53, v99, v83
	v_mac_f32_e32 v52, v98, v83
	.loc	1 35 39
	v_mac_f32_e32 v51, v105, v83
	v_mac_f32_e32 v50, v104, v83
	v_mac_f32_e32 v49, v103, v83
	v_mac_f32_e32 v48, v102, v83
	.loc	1 32 35
	v_mac_f32_e32 v47, v101, v84
	v_mac_f32_e32 v46, v100, v84
	v_mac_f32_e32 v45, v99, v84
	v_mac_f32_e32 v44, v98, v84
	.loc	1 33 35
	v_mac_f32_e32 v43, v105, v84
	v_mac_f32_e32 v42, v104, v84
	v_mac_f32_e32 v41, v103, v84
	v_mac_f32_e32 v40, v102, v84
	.loc	1 34 39
	v_mac_f32_e32 v39, v101, v85
	v_mac_f32_e32 v38, v100, v85
	v_mac_f32_e32 v37, v99, v85
	v_mac_f32_e32 v36, v98, v85
	.loc	1 35 39
	v_mac_f32_e32 v35, v105, v85
	v_mac_f32_e32 v34, v104, v85
	v_mac_f32_e32 v33, v103, v85
	v_mac_f32_e32 v32, v102, v85
	.loc	1 32 35
	s_waitcnt vmcnt(0)
	v_mac_f32_e32 v31, v101, v86
	v_mac_f32_e32 v30, v100, v86
	v_mac_f32_e32 v29, v99, v86
	v_mac_f32_e32 v28, v98, v86
	.loc	1 33 35
	v_mac_f32_e32 v27, v105, v86
	v_mac_f32_e32 v26, v104, v86
	v_mac_f32_e32 v25, v103, v86
	v_mac_f32_e32 v24, v102, v86
	.loc	1 34 39
	v_mac_f32_e32 v23, v101, v87
	v_mac_f32_e32 v22, v100, v87
	v_mac_f32_e32 v21, v99, v87
	v_mac_f32_e32 v20, v98, v87
	.loc	1 35 39
	v_mac_f32_e32 v19, v105, v87
	v_mac_f32_e32 v18, v104, v87
	v_mac_f32_e32 v17, v103, v87
	v_mac_f32_e32 v16, v102, v87
	.loc	1 32 35
	v_mac_f32_e32 v15, v101, v88
	v_mac_f32_e32 v14, v100, v88
	v_mac_f32_e32 v13, v99, v88
	v_mac_f32_e32 v12, v98, v88
	.loc	1 33 35
	v_mac_f32_e32 v11, v105, v88
	v_mac_f32_e32 v10, v104, v88
	v_mac_f32_e32 v9, v103, v88
	v_mac_f32_e32 v8, v102, v88
	.loc	1 34 39
	v_mac_f32_e32 v7, v101, v89
	v_mac_f32_e32 v6, v100, v89
	v_mac_f32_e32 v5, v99, v89
	v_mac_f32_e32 v4, v98, v89
	.loc	1 35 39
	v_mac_f32_e32 v3, v105, v89
	v_mac_f32_e32 v2, v104, v89
	v_mac_f32_e32 v1, v103, v89
	v_mac_f32_e32 v0, v102, v89
	.loc	1 25 9
	s_cbranch_scc1 .LBB0_6
; %bb.7:                                ;   in Loop: Header=BB0_5 Depth=1
	.loc	1 16 42
	s_add_i32 s8, s8, 32
	.loc	1 16 31 is_stmt 0
	s_cmp_ge_i32 s8, s2
	.loc	1 16 5
	v_add_i32_e32 v70, vcc, s1, v70
	.loc	1 39 9 is_stmt 1
	s_waitcnt lgkmcnt(0)
	s_barrier
	.loc	1 16 5
	s_cbranch_scc0 .LBB0_5
; %bb.8:
	.loc	1 0 5 is_stmt 0
	v_mov_b32_e32 v64, v67
	s_branch .LBB0_10
.LBB0_9:
	v_mov_b32_e32 v63, s10
	v_mov_b32_e32 v62, s10
	v_mov_b32_e32 v61, s10
	v_mov_b32_e32 v60, s10
	v_mov_b32_e32 v59, s10
	v_mov_b32_e32 v58, s10
	v_mov_b32_e32 v57, s10
	v_mov_b32_e32 v56, s10
	v_mov_b32_e32 v55, s10
	v_mov_b32_e32 v54, s10
	v_mov_b32_e32 v53, s10
	v_mov_b32_e32 v52, s10
	v_mov_b32_e32 v51, s10
	v_mov_b32_e32 v50, s10
	v_mov_b32_e32 v49, s10
	v_mov_b32_e32 v48, s10
	v_mov_b32_e32 v47, s10
	v_mov_b32_e32 v46, s10
	v_mov_b32_e32 v45, s10
	v_mov_b32_e32 v44, s10
	v_mov_b32_e32 v43, s10
	v_mov_b32_e32 v42, s10
	v_mov_b32_e32 v41, s10
	v_mov_b32_e32 v40, s10
	v_mov_b32_e32 v39, s10
	v_mov_b32_e32 v38, s10
	v_mov_b32_e32 v37, s10
	v_mov_b32_e32 v36, s10
	v_mov_b32_e32 v35, s10
	v_mov_b32_e32 v34, s10
	v_mov_b32_e32 v33, s10
	v_mov_b32_e32 v32, s10
	v_mov_b32_e32 v31, s10
	v_mov_b32_e32 v30, s10
	v_mov_b32_e32 v29, s10
	v_mov_b32_e32 v28, s10
	v_mov_b32_e32 v27, s10
	v_mov_b32_e32 v26, s10
	v_mov_b32_e32 v25, s10
	v_mov_b32_e32 v24, s10
	v_mov_b32_e32 v23, s10
	v_mov_b32_e32 v22, s10
	v_mov_b32_e32 v21, s10
	v_mov_b32_e32 v20, s10
	v_mov_b32_e32 v19, s10
	v_mov_b32_e32 v18, s10
	v_mov_b32_e32 v17, s10
	v_mov_b32_e32 v16, s10
	v_mov_b32_e32 v15, s10
	v_mov_b32_e32 v14, s10
	v_mov_b32_e32 v13, s10
	v_mov_b32_e32 v12, s10
	v_mov_b32_e32 v11, s10
	v_mov_b32_e32 v10, s10
	v_mov_b32_e32 v9, s10
	v_mov_b32_e32 v8, s10
	v_mov_b32_e32 v7, s10
	v_mov_b32_e32 v6, s10
	v_mov_b32_e32 v5, s10
	v_mov_b32_e32 v4, s10
	v_mov_b32_e32 v3, s10
	v_mov_b32_e32 v2, s10
	v_mov_b32_e32 v1, s10
	v_mov_b32_e32 v0, s10
.LBB0_10:
	v_mul_lo_u32 v65, v66, s21
	.loc	1 12 13 is_stmt 1
	s_load_dwordx2 s[4:5], s[4:5], 0xa
	v_add_i32_e32 v64, vcc, s22, v64
	v_add_i32_e32 v72, vcc, v64, v65
	.loc	1 47 48
	v_ashrrev_i32_e32 v73, 31, v72
	v_lshl_b64 v[73:74], v[72:73], 4
	s_mov_b32 s7, 0xf000
	s_mov_b32 s6, 0
	s_waitcnt lgkmcnt(0)
	buffer_load_dwordx4 v[64:67], v[73:74], s[4:7], 0 addr64
	buffer_load_dwordx4 v[68:71], v[73:74], s[4:7], 0 addr64 offset:16
	v_add_i32_e32 v75, vcc, s21, v72
	v_ashrrev_i32_e32 v76, 31, v75
	v_lshl_b64 v[76:77], v[75:76], 4
	.loc	1 47 46 is_stmt 0
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v64, s20, v64
	v_mul_f32_e32 v65, s20, v65
	v_mul_f32_e32 v66, s20, v66
	v_mul_f32_e32 v67, s20, v67
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v68, s20, v68
	v_mul_f32_e32 v69, s20, v69
	v_mul_f32_e32 v70, s20, v70
	v_mul_f32_e32 v71, s20, v71
	.loc	1 47 39
	v_mac_f32_e32 v67, s3, v63
	v_mac_f32_e32 v66, s3, v62
	v_mac_f32_e32 v65, s3, v61
	v_mac_f32_e32 v64, s3, v60
	v_mac_f32_e32 v71, s3, v59
	v_mac_f32_e32 v70, s3, v58
	v_mac_f32_e32 v69, s3, v57
	v_mac_f32_e32 v68, s3, v56
	.loc	1 47 19
	buffer_store_dwordx4 v[64:67], v[73:74], s[4:7], 0 addr64
	buffer_store_dwordx4 v[68:71], v[73:74], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[56:59], v[76:77], s[4:7], 0 addr64
	buffer_load_dwordx4 v[60:63], v[76:77], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v64, vcc, s21, v75
	v_ashrrev_i32_e32 v65, 31, v64
	v_lshl_b64 v[65:66], v[64:65], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v56, s20, v56
	v_mul_f32_e32 v57, s20, v57
	v_mul_f32_e32 v58, s20, v58
	v_mul_f32_e32 v59, s20, v59
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v60, s20, v60
	v_mul_f32_e32 v61, s20, v61
	v_mul_f32_e32 v62, s20, v62
	v_mul_f32_e32 v63, s20, v63
	.loc	1 47 39
	v_mac_f32_e32 v59, s3, v55
	v_mac_f32_e32 v58, s3, v54
	v_mac_f32_e32 v57, s3, v53
	v_mac_f32_e32 v56, s3, v52
	v_mac_f32_e32 v63, s3, v51
	v_mac_f32_e32 v62, s3, v50
	v_mac_f32_e32 v61, s3, v49
	v_mac_f32_e32 v60, s3, v48
	.loc	1 47 19
	buffer_store_dwordx4 v[56:59], v[76:77], s[4:7], 0 addr64
	buffer_store_dwordx4 v[60:63], v[76:77], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[48:51], v[65:66], s[4:7], 0 addr64
	buffer_load_dwordx4 v[52:55], v[65:66], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v56, vcc, s21, v64
	v_ashrrev_i32_e32 v57, 31, v56
	v_lshl_b64 v[57:58], v[56:57], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v48, s20, v48
	v_mul_f32_e32 v49, s20, v49
	v_mul_f32_e32 v50, s20, v50
	v_mul_f32_e32 v51, s20, v51
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v52, s20, v52
	v_mul_f32_e32 v53, s20, v53
	v_mul_f32_e32 v54, s20, v54
	v_mul_f32_e32 v55, s20, v55
	.loc	1 47 39
	v_mac_f32_e32 v51, s3, v47
	v_mac_f32_e32 v50, s3, v46
	v_mac_f32_e32 v49, s3, v45
	v_mac_f32_e32 v48, s3, v44
	v_mac_f32_e32 v55, s3, v43
	v_mac_f32_e32 v54, s3, v42
	v_mac_f32_e32 v53, s3, v41
	v_mac_f32_e32 v52, s3, v40
	.loc	1 47 19
	buffer_store_dwordx4 v[48:51], v[65:66], s[4:7], 0 addr64
	buffer_store_dwordx4 v[52:55], v[65:66], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[40:43], v[57:58], s[4:7], 0 addr64
	buffer_load_dwordx4 v[44:47], v[57:58], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v48, vcc, s21, v56
	v_ashrrev_i32_e32 v49, 31, v48
	v_lshl_b64 v[49:50], v[48:49], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v40, s20, v40
	v_mul_f32_e32 v41, s20, v41
	v_mul_f32_e32 v42, s20, v42
	v_mul_f32_e32 v43, s20, v43
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v44, s20, v44
	v_mul_f32_e32 v45, s20, v45
	v_mul_f32_e32 v46, s20, v46
	v_mul_f32_e32 v47, s20, v47
	.loc	1 47 39
	v_mac_f32_e32 v43, s3, v39
	v_mac_f32_e32 v42, s3, v38
	v_mac_f32_e32 v41, s3, v37
	v_mac_f32_e32 v40, s3, v36
	v_mac_f32_e32 v47, s3, v35
	v_mac_f32_e32 v46, s3, v34
	v_mac_f32_e32 v45, s3, v33
	v_mac_f32_e32 v44, s3, v32
	.loc	1 47 19
	buffer_store_dwordx4 v[40:43], v[57:58], s[4:7], 0 addr64
	buffer_store_dwordx4 v[44:47], v[57:58], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[32:35], v[49:50], s[4:7], 0 addr64
	buffer_load_dwordx4 v[36:39], v[49:50], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v40, vcc, s21, v48
	v_ashrrev_i32_e32 v41, 31, v40
	v_lshl_b64 v[41:42], v[40:41], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v32, s20, v32
	v_mul_f32_e32 v33, s20, v33
	v_mul_f32_e32 v34, s20, v34
	v_mul_f32_e32 v35, s20, v35
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v36, s20, v36
	v_mul_f32_e32 v37, s20, v37
	v_mul_f32_e32 v38, s20, v38
	v_mul_f32_e32 v39, s20, v39
	.loc	1 47 39
	v_mac_f32_e32 v35, s3, v31
	v_mac_f32_e32 v34, s3, v30
	v_mac_f32_e32 v33, s3, v29
	v_mac_f32_e32 v32, s3, v28
	v_mac_f32_e32 v39, s3, v27
	v_mac_f32_e32 v38, s3, v26
	v_mac_f32_e32 v37, s3, v25
	v_mac_f32_e32 v36, s3, v24
	.loc	1 47 19
	buffer_store_dwordx4 v[32:35], v[49:50], s[4:7], 0 addr64
	buffer_store_dwordx4 v[36:39], v[49:50], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[24:27], v[41:42], s[4:7], 0 addr64
	buffer_load_dwordx4 v[28:31], v[41:42], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v32, vcc, s21, v40
	v_ashrrev_i32_e32 v33, 31, v32
	v_lshl_b64 v[33:34], v[32:33], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v24, s20, v24
	v_mul_f32_e32 v25, s20, v25
	v_mul_f32_e32 v26, s20, v26
	v_mul_f32_e32 v27, s20, v27
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v28, s20, v28
	v_mul_f32_e32 v29, s20, v29
	v_mul_f32_e32 v30, s20, v30
	v_mul_f32_e32 v31, s20, v31
	.loc	1 47 39
	v_mac_f32_e32 v27, s3, v23
	v_mac_f32_e32 v26, s3, v22
	v_mac_f32_e32 v25, s3, v21
	v_mac_f32_e32 v24, s3, v20
	v_mac_f32_e32 v31, s3, v19
	v_mac_f32_e32 v30, s3, v18
	v_mac_f32_e32 v29, s3, v17
	v_mac_f32_e32 v28, s3, v16
	.loc	1 47 19
	buffer_store_dwordx4 v[24:27], v[41:42], s[4:7], 0 addr64
	buffer_store_dwordx4 v[28:31], v[41:42], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[16:19], v[33:34], s[4:7], 0 addr64
	buffer_load_dwordx4 v[20:23], v[33:34], s[4:7], 0 addr64 offset:16
	s_waitcnt expcnt(1)
	v_add_i32_e32 v24, vcc, s21, v32
	v_ashrrev_i32_e32 v25, 31, v24
	v_lshl_b64 v[24:25], v[24:25], 4
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v16, s20, v16
	v_mul_f32_e32 v17, s20, v17
	v_mul_f32_e32 v18, s20, v18
	v_mul_f32_e32 v19, s20, v19
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v20, s20, v20
	v_mul_f32_e32 v21, s20, v21
	v_mul_f32_e32 v22, s20, v22
	v_mul_f32_e32 v23, s20, v23
	.loc	1 47 39
	v_mac_f32_e32 v19, s3, v15
	v_mac_f32_e32 v18, s3, v14
	v_mac_f32_e32 v17, s3, v13
	v_mac_f32_e32 v16, s3, v12
	v_mac_f32_e32 v23, s3, v11
	v_mac_f32_e32 v22, s3, v10
	v_mac_f32_e32 v21, s3, v9
	v_mac_f32_e32 v20, s3, v8
	.loc	1 47 19
	buffer_store_dwordx4 v[16:19], v[33:34], s[4:7], 0 addr64
	buffer_store_dwordx4 v[20:23], v[33:34], s[4:7], 0 addr64 offset:16
	.loc	1 47 48
	buffer_load_dwordx4 v[8:11], v[24:25], s[4:7], 0 addr64
	buffer_load_dwordx4 v[12:15], v[24:25], s[4:7], 0 addr64 offset:16
	.loc	1 47 46
	s_waitcnt vmcnt(1)
	v_mul_f32_e32 v8, s20, v8
	v_mul_f32_e32 v9, s20, v9
	v_mul_f32_e32 v10, s20, v10
	v_mul_f32_e32 v11, s20, v11
	s_waitcnt vmcnt(0)
	v_mul_f32_e32 v12, s20, v12
	v_mul_f32_e32 v13, s20, v13
	v_mul_f32_e32 v14, s20, v14
	v_mul_f32_e32 v15, s20, v15
	.loc	1 47 39
	v_mac_f32_e32 v11, s3, v7
	v_mac_f32_e32 v10, s3, v6
	v_mac_f32_e32 v9, s3, v5
	v_mac_f32_e32 v8, s3, v4
	v_mac_f32_e32 v15, s3, v3
	v_mac_f32_e32 v14, s3, v2
	v_mac_f32_e32 v13, s3, v1
	v_mac_f32_e32 v12, s3, v0
	.loc	1 47 19
	buffer_store_dwordx4 v[8:11], v[24:25], s[4:7], 0 addr64
	buffer_store_dwordx4 v[12:15], v[24:25], s[4:7], 0 addr64 offset:16
	.loc	1 50 1 is_stmt 1
	s_endpgm
.Ltmp0:
.Lfunc_end0:
	.size	sgemm, .Lfunc_end0-sgemm
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; GroupShape: 16,16,1
; codeLenInByte = 2840
; NumSgprs: 26
; NumVgprs: 106
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 16384 bytes/workgroup (compile time only)
; SGPRBlocks: 3
; VGPRBlocks: 26
; NumSGPRsForWavesPerEU: 26
; NumVGPRsForWavesPerEU: 106
; Occupancy: 2
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 1
	.hidden	__oclc_ABI_version              ; @__oclc_ABI_version
	.type	__oclc_ABI_version,@object
	.section	.rodata,"a",@progbits
	.weak	__oclc_ABI_version
	.p2align	2, 0x0
__oclc_ABI_version:
	.long	500                             ; 0x1f4
	.size	__oclc_ABI_version, 4

	.amdgpu_lds llvm.amdgcn.kernel.sgemm.lds, 16384, 16
	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx600"
; Compiled by gcnca with clang 19.1.7
; Chip: tahiti
