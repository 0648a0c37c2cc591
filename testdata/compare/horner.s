; A polynomial in f64 for each work-item.
	v_lshlrev_b32 v1, 3, v0
	buffer_load_dwordx2 v[2:3], v1, s[0:3], 0 offen
	v_mov_b32 v4, 0
	v_mov_b32 v5, 0
	s_mov_b32 s8, 0
	s_waitcnt vmcnt(0)
term:
	v_fma_f64 v[4:5], v[4:5], v[2:3], 1.0
	s_add_u32 s8, s8, 1
	s_cmp_lt_u32 s8, 16
	s_cbranch_scc1 term
	buffer_store_dwordx2 v[4:5], v1, s[0:3], 0 offen
	s_endpgm
