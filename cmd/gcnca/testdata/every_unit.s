; One of each kind of work, so that every machine figure has a use. It computes nothing.
every_unit:
  s_load_dwordx4 s[4:7], s[0:1], 0
  s_load_dwordx8 s[8:15], s[0:1], 4
  s_load_dwordx16 s[16:31], s[0:1], 12
  s_mov_b32 m0, -1
  v_lshlrev_b32 v1, 2, v0
  v_lshlrev_b32 v2, 7, v0
  s_waitcnt lgkmcnt(0)
outer:
  buffer_load_dword v3, v1, s[4:7], 0 offen
  buffer_load_dwordx2 v[4:5], v2, s[4:7], 0 offen
  buffer_load_dwordx4 v[4:7], v3, s[4:7], 0 offen
  buffer_load_format_xyz v[8:10], v0, s[4:7], 0 idxen
  image_load v[12:15], v[0:3], s[8:15] dmask:0xf unorm
  image_sample v[16:19], v[0:3], s[8:15], s[16:19] dmask:0xf
  image_sample_d v16, v[0:7], s[8:15], s[16:19] dmask:0x1
  image_gather4 v[20:23], v[0:3], s[8:15], s[16:19] dmask:0x1
  s_waitcnt vmcnt(0)
inner:
  ds_write_b32 v2, v3
  ds_write2_b32 v1, v3, v4 offset1:1
  ds_write_b64 v1, v[4:5]
  ds_write2_b64 v2, v[4:5], v[6:7] offset1:1
  s_waitcnt lgkmcnt(0)
  s_barrier
  ds_read_b32 v3, v2
  ds_read_b64 v[4:5], v1
  ds_read2_b64 v[8:11], v2 offset1:1
  ds_wrxchg2_rtn_b64 v[12:15], v1, v[4:5], v[6:7] offset1:1
  ds_add_src2_u32 v1
  ds_add_src2_u64 v1
  ds_add_u32 v1, v3 gds
  s_waitcnt lgkmcnt(0)
  v_cvt_f32_u32 v3, v3
  v_rcp_f32 v3, v3
  v_mul_lo_u32 v3, v3, v3
  v_fma_f32 v3, v3, v3, v3
  v_div_fixup_f32 v3, v3, v3, v3
  v_add_f64 v[4:5], v[4:5], v[6:7]
  v_mul_f64 v[4:5], v[4:5], v[6:7]
  v_rcp_f64 v[4:5], v[4:5]
  v_cvt_f64_f32 v[6:7], v3
  v_lshl_b64 v[6:7], v[6:7], 1
  v_interp_p1_f32 v8, v0, attr0.x
  s_cmp_eq_u32 s20, s21
  s_cbranch_scc1 inner
  s_mov_b64 s[34:35], exec
waterfall:
  v_readfirstlane_b32 s2, v3
  v_cmp_eq_u32 vcc, s2, v3
  s_and_saveexec_b64 s[32:33], vcc
  buffer_atomic_add v9, v1, s[4:7], s2 offen glc
  s_xor_b64 exec, exec, s[32:33]
  s_cbranch_execnz waterfall
  s_mov_b64 exec, s[34:35]
  s_cbranch_vccz skip
  buffer_atomic_cmpswap v[10:11], v1, s[4:7], 0 offen
  buffer_store_dword v3, v1, s[4:7], 0 offen
  image_store v[12:15], v[0:3], s[8:15] dmask:0xf unorm
  buffer_wbinvl1
  s_nop 3
  s_sleep 1
skip:
  s_cmp_eq_u32 s22, s23
  s_cbranch_scc1 outer
  exp mrt0 v3, v4, v5, v6 done
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_endpgm
