; Each work-item sums a row of an LDS tile whose rows are 128 bytes apart.
	s_mov_b32 m0, -1
	v_mul_u32_u24 v1, 128, v0
	v_mov_b32 v2, 0
	s_mov_b32 s8, 0
sum:
	ds_read_b32 v3, v1
	v_add_i32 v1, vcc, 4, v1
	s_add_u32 s8, s8, 1
	s_cmp_lt_u32 s8, 32
	s_waitcnt lgkmcnt(0)
	v_add_f32 v2, v2, v3
	s_cbranch_scc1 sum
	v_lshlrev_b32 v0, 2, v0
	buffer_store_dword v2, v0, s[0:3], 0 offen
	s_endpgm
