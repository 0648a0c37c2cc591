BB0:
	s_mov_b32 s0, s3                                            ; be800003
	s_mov_b32 s3, 0                                             ; be830080
	s_load_dwordx4 s[8:11], s[2:3], 0x10                        ; c00a0201 00000010
	s_waitcnt lgkmcnt(0)                                        ; bf8cc07f
	s_buffer_load_dword s1, s[8:11], 0x4                        ; c0220044 00000004
	s_lshl_b32 s4, s4, 6                                        ; 8e048604
	v_mov_b32_e32 v1, 0                                         ; 7e020280
	v_add_u32_e32 v0, vcc, s4, v0                               ; 32000004
	s_mov_b32 s4, 0                                             ; be840080
	s_branch BB1                                                ; bf82000f
	s_nop 0                                                     ; bf800000
	(then repeated 3 times)
BB3:
	s_load_dwordx4 s[8:11], s[2:3], 0x0                         ; c00a0201 00000000
	s_lshl_b32 s5, s4, 6                                        ; 8e058604
	v_add_u32_e32 v2, vcc, s5, v0                               ; 32040005
	v_lshlrev_b32_e32 v2, 2, v2                                 ; 24040482
	s_waitcnt lgkmcnt(0)                                        ; bf8cc07f
	buffer_load_dword v2, v2, s[8:11], 0 offen                  ; e0501000 80020202
	s_add_u32 s4, s4, 1                                         ; 80048104
	s_waitcnt vmcnt(0)                                          ; bf8c3f70
	v_add_f32_e32 v1, v1, v2                                    ; 02020501
BB1:
	s_waitcnt lgkmcnt(0)                                        ; bf8cc07f
	s_cmp_ge_i32 s4, s1                                         ; bf030104
	s_cbranch_scc0 BB3                                          ; bf84fff2
BB4:
	s_mov_b32 s1, 0                                             ; be810080
	s_branch BB5                                                ; bf820004
BB7:
	s_add_u32 s1, s1, 1                                         ; 80018101
	v_mul_f32_e32 v1, 0.15915494, v1                            ; 0a0202f8
	v_fract_f32_e32 v1, v1                                      ; 7e023701
	v_sin_f32_e32 v1, v1                                        ; 7e025301
BB5:
	s_cmp_ge_i32 s1, s0                                         ; bf030001
	s_cbranch_scc0 BB7                                          ; bf84fffa
BB8:
	s_load_dwordx4 s[0:3], s[2:3], 0x0                          ; c00a0001 00000000
	v_mul_lo_u32 v2, 28, v0                                     ; d2850002 0002009c
	s_waitcnt lgkmcnt(0)                                        ; bf8cc07f
	buffer_load_dword v2, v2, s[0:3], 0 offen                   ; e0501000 80000202
	v_cmpx_lt_f32_e32 vcc, 0x40400000, v1                       ; 7ca202ff 40400000
	s_cbranch_execz BB14                                        ; bf880004
BB9:
	v_lshlrev_b32_e32 v3, 2, v0                                 ; 24060082
	v_sqrt_f32_e32 v4, v1                                       ; 7e084f01
	buffer_store_dword v4, v3, s[0:3], 0 offen offset:4         ; e0701004 80000403
BB14:
	s_mov_b64 exec, -1                                          ; befe01c1
	v_lshlrev_b32_e32 v0, 2, v0                                 ; 24000082
	s_waitcnt vmcnt(0)                                          ; bf8c3f70
	v_mul_f32_e32 v1, v1, v2                                    ; 0a020501
	buffer_store_dword v1, v0, s[0:3], 0 offen                  ; e0701000 80000100
	s_endpgm                                                    ; bf810000
