	.text
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272257
	.long	47180
	.long	262288
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	minmax                  ; -- Begin function minmax
	.globl	minmax
	.p2align	8
	.type	minmax,@function
	.amdgpu_hsa_kernel minmax
minmax:                                 ; @minmax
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
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 8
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
		workgroup_group_segment_byte_size = 2048
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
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
	.file	1 "minmax.cl"
	.loc	1 8 30 prologue_end
	s_load_dword s4, s[4:5], 0x1
	.loc	1 7 15
	s_load_dwordx4 s[0:3], s[6:7], 0x0
	.loc	1 8 30
	s_load_dword s10, s[6:7], 0x5
	v_mov_b32_e32 v1, s8
	s_mov_b32 s11, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s4, s4, 0xffff
	v_mul_hi_u32 v2, s4, v1
	s_mul_i32 s4, s4, s8
	v_mov_b32_e32 v1, s4
	.loc	1 8 28 is_stmt 0
	v_mov_b32_e32 v3, s3
	v_lshl_b64 v[1:2], v[1:2], 2
	s_mov_b32 s7, 0xf000
	v_add_i32_e32 v4, vcc, s2, v1
	v_addc_u32_e32 v2, vcc, v3, v2, vcc
	s_lshl_b64 s[2:3], s[10:11], 2
	v_mov_b32_e32 v3, s3
	v_add_i32_e32 v4, vcc, s2, v4
	v_lshlrev_b32_e32 v1, 2, v0
	v_addc_u32_e32 v3, vcc, v3, v2, vcc
	v_add_i32_e32 v2, vcc, v4, v1
	s_mov_b64 s[4:5], 0
	s_mov_b32 s6, s11
	v_addc_u32_e32 v3, vcc, 0, v3, vcc
	buffer_load_dword v3, v[2:3], s[4:7], 0 addr64
	.loc	1 8 30
	s_mov_b32 s9, s11
	.loc	1 8 17
	v_or_b32_e32 v2, 0x400, v1
	.loc	1 8 26
	s_mov_b32 m0, -1
	s_movk_i32 s4, 0x80
	s_waitcnt vmcnt(0)
	ds_write2st64_b32 v1, v3, v3 offset1:4
	.loc	1 9 5 is_stmt 1
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_branch .LBB0_2
.LBB0_1:                                ;   in Loop: Header=BB0_2 Depth=1
	.loc	1 0 5 is_stmt 0
	s_or_b64 exec, exec, s[2:3]
	.loc	1 12 42 is_stmt 1
	s_lshr_b32 s2, s4, 1
	.loc	1 12 32 is_stmt 0
	s_cmp_lt_u32 s4, 2
	s_mov_b32 s4, s2
	.loc	1 17 9 is_stmt 1
	s_waitcnt lgkmcnt(0)
	s_barrier
	.loc	1 12 5
	s_cbranch_scc1 .LBB0_4
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	.loc	1 13 16
	v_cmp_gt_u32_e32 vcc, s4, v0
	.loc	1 13 13 is_stmt 0
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_1
; %bb.3:                                ;   in Loop: Header=BB0_2 Depth=1
	.loc	1 14 40 is_stmt 1
	s_lshl_b32 s5, s4, 2
	v_add_i32_e32 v3, vcc, s5, v1
	ds_read_b32 v3, v3
	.loc	1 15 38
	v_add_i32_e32 v4, vcc, s5, v2
	.loc	1 14 29
	ds_read_b32 v5, v1
	.loc	1 15 38
	ds_read_b32 v4, v4
	.loc	1 15 28 is_stmt 0
	ds_read_b32 v6, v2
	.loc	1 14 25 is_stmt 1
	s_waitcnt lgkmcnt(2)
	v_min_i32_e32 v3, v3, v5
	.loc	1 14 23 is_stmt 0
	ds_write_b32 v1, v3
	.loc	1 15 24 is_stmt 1
	s_waitcnt lgkmcnt(1)
	v_max_i32_e32 v3, v6, v4
	.loc	1 15 22 is_stmt 0
	ds_write_b32 v2, v3
	s_branch .LBB0_1
.LBB0_4:
	.loc	1 0 22
	s_mov_b32 s2, 0
	.loc	1 19 12 is_stmt 1
	v_cmp_eq_u32_e32 vcc, 0, v0
	.loc	1 19 9 is_stmt 0
	s_and_saveexec_b64 s[4:5], vcc
	s_cbranch_execz .LBB0_6
; %bb.5:
	.loc	1 0 9
	v_mov_b32_e32 v2, 0
	.loc	1 20 41 is_stmt 1
	ds_read_b64 v[0:1], v2
	.loc	1 20 51 is_stmt 0
	s_waitcnt lgkmcnt(0)
	ds_read_b32 v1, v2 offset:1024
	.loc	1 20 9
	s_lshl_b64 s[4:5], s[8:9], 3
	v_mov_b32_e32 v2, s4
	s_mov_b32 s3, 0xf000
	v_mov_b32_e32 v3, s5
	.loc	1 20 32
	s_waitcnt lgkmcnt(0)
	buffer_store_dwordx2 v[0:1], v[2:3], s[0:3], 0 addr64
.LBB0_6:
	.loc	1 21 1 is_stmt 1
	s_endpgm
.Ltmp0:
.Lfunc_end0:
	.size	minmax, .Lfunc_end0-minmax
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; GroupShape: 256,1,1
; codeLenInByte = 360
; NumSgprs: 14
; NumVgprs: 7
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 2048 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 14
; NumVGPRsForWavesPerEU: 7
; Occupancy: 10
; WaveLimiterHint : 0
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

	.amdgpu_lds llvm.amdgcn.kernel.minmax.lds, 2048, 16
	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx601"
; Compiled by gcnca with clang 19.1.7
; Chip: pitcairn
