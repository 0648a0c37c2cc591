; 3-prefetched.s, with the edits of its matrix-overlap advice.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set PAIR, 144 ; the bytes of LDS for two rows of a tile, which have 64 each
.text
.globl gemm
.p2align 8
.type gemm,@function
gemm:
  s_load_dwordx8 s[4:11], s[0:1], 0 ; a, b, c, width, depth
  v_lshrrev_b32 v8, 2, v0 ; four lanes copy a row
  v_and_b32 v9, 3, v0
  v_lshlrev_b32 v9, 4, v9
  v_lshlrev_b32 v5, 4, v0 ; where the lane writes LDS
  v_and_b32 v10, 31, v0
  v_lshrrev_b32 v11, 7, v0
  v_bfe_u32 v12, v0, 6, 1
  v_bfe_u32 v13, v0, 5, 1
  v_lshl_add_u32 v6, v11, 7, v10
  v_lshlrev_b32 v6, 6, v6
  v_lshl_add_u32 v6, v13, 4, v6 ; where it reads A's tile
  v_lshl_add_u32 v12, v12, 7, v10
  v_lshlrev_b32 v7, 6, v12
  v_lshl_add_u32 v7, v13, 4, v7 ; and B's
.irp address, v5, v6, v7
  v_lshrrev_b32 v14, 7, \address
  v_mad_u32_u24 \address, v14, PAIR - 128, \address
.endr
.set i, 0
.rept 256
  v_accvgpr_write_b32 a[i], 0
.set i, i + 1
.endr
  s_waitcnt lgkmcnt(0)
  s_lshl_b32 s12, s11, 9
  s_mul_i32 s13, s12, s3
  s_add_u32 s4, s4, s13
  s_addc_u32 s5, s5, 0
  s_mul_i32 s13, s12, s2
  s_add_u32 s6, s6, s13
  s_addc_u32 s7, s7, 0
  v_mul_u32_u24 v1, s11, v8
  v_lshl_add_u32 v1, v1, 1, v9 ; v1 to v4: the lane's four rows in memory
  v_lshl_add_u32 v2, s11, 7, v1
  v_lshl_add_u32 v3, s11, 7, v2
  v_lshl_add_u32 v4, s11, 7, v3
  global_load_dwordx4 v[16:19], v1, s[4:5]
  global_load_dwordx4 v[20:23], v2, s[4:5]
  global_load_dwordx4 v[24:27], v3, s[4:5]
  global_load_dwordx4 v[28:31], v4, s[4:5]
  global_load_dwordx4 v[32:35], v1, s[6:7]
  global_load_dwordx4 v[36:39], v2, s[6:7]
  global_load_dwordx4 v[40:43], v3, s[6:7]
  global_load_dwordx4 v[44:47], v4, s[6:7]
  s_waitcnt vmcnt(7)
  ds_write_b128 v5, v[16:19] offset:0*PAIR
  s_waitcnt vmcnt(6)
  ds_write_b128 v5, v[20:23] offset:32*PAIR
  s_waitcnt vmcnt(5)
  ds_write_b128 v5, v[24:27] offset:64*PAIR
  s_waitcnt vmcnt(4)
  ds_write_b128 v5, v[28:31] offset:96*PAIR
  s_waitcnt vmcnt(3)
  ds_write_b128 v5, v[32:35] offset:128*PAIR
  s_waitcnt vmcnt(2)
  ds_write_b128 v5, v[36:39] offset:160*PAIR
  s_waitcnt vmcnt(1)
  ds_write_b128 v5, v[40:43] offset:192*PAIR
  s_waitcnt vmcnt(0)
  ds_write_b128 v5, v[44:47] offset:224*PAIR
  s_waitcnt lgkmcnt(0)
  s_barrier
slice:
  s_cmp_gt_u32 s11, 32
  s_cselect_b32 s12, 64, 0 ; the last trip loads its own slice again
  s_add_u32 s4, s4, s12
  s_addc_u32 s5, s5, 0
  s_add_u32 s6, s6, s12
  s_addc_u32 s7, s7, 0
  ds_read_b128 v[48:51], v6 offset:0*PAIR
  ds_read_b128 v[52:55], v6 offset:16*PAIR
  ds_read_b128 v[56:59], v6 offset:32*PAIR
  ds_read_b128 v[60:63], v6 offset:48*PAIR
  ds_read_b128 v[64:67], v7 offset:128*PAIR
  ds_read_b128 v[68:71], v7 offset:144*PAIR
  ds_read_b128 v[72:75], v7 offset:160*PAIR
  ds_read_b128 v[76:79], v7 offset:176*PAIR
  s_waitcnt lgkmcnt(0)
  v_mfma_f32_32x32x8_f16 a[0:15], v[48:49], v[64:65], a[0:15]
  ds_read_b128 v[80:83], v6 offset:0*PAIR+32
  global_load_dwordx4 v[16:19], v1, s[4:5]
  v_mfma_f32_32x32x8_f16 a[16:31], v[48:49], v[68:69], a[16:31]
  ds_read_b128 v[84:87], v6 offset:16*PAIR+32
  v_mfma_f32_32x32x8_f16 a[32:47], v[48:49], v[72:73], a[32:47]
  ds_read_b128 v[88:91], v6 offset:32*PAIR+32
  global_load_dwordx4 v[20:23], v2, s[4:5]
  v_mfma_f32_32x32x8_f16 a[48:63], v[48:49], v[76:77], a[48:63]
  ds_read_b128 v[92:95], v6 offset:48*PAIR+32
  v_mfma_f32_32x32x8_f16 a[64:79], v[52:53], v[64:65], a[64:79]
  ds_read_b128 v[96:99], v7 offset:128*PAIR+32
  global_load_dwordx4 v[24:27], v3, s[4:5]
  v_mfma_f32_32x32x8_f16 a[80:95], v[52:53], v[68:69], a[80:95]
  ds_read_b128 v[100:103], v7 offset:144*PAIR+32
  v_mfma_f32_32x32x8_f16 a[96:111], v[52:53], v[72:73], a[96:111]
  ds_read_b128 v[104:107], v7 offset:160*PAIR+32
  global_load_dwordx4 v[28:31], v4, s[4:5]
  v_mfma_f32_32x32x8_f16 a[112:127], v[52:53], v[76:77], a[112:127]
  ds_read_b128 v[108:111], v7 offset:176*PAIR+32
  v_mfma_f32_32x32x8_f16 a[128:143], v[56:57], v[64:65], a[128:143]
  global_load_dwordx4 v[32:35], v1, s[6:7]
  v_mfma_f32_32x32x8_f16 a[144:159], v[56:57], v[68:69], a[144:159]
  v_mfma_f32_32x32x8_f16 a[160:175], v[56:57], v[72:73], a[160:175]
  s_waitcnt lgkmcnt(0)
  global_load_dwordx4 v[36:39], v2, s[6:7]
  global_load_dwordx4 v[40:43], v3, s[6:7]
  global_load_dwordx4 v[44:47], v4, s[6:7]
  s_barrier
  v_mfma_f32_32x32x8_f16 a[176:191], v[56:57], v[76:77], a[176:191]
  v_mfma_f32_32x32x8_f16 a[192:207], v[60:61], v[64:65], a[192:207]
  v_mfma_f32_32x32x8_f16 a[208:223], v[60:61], v[68:69], a[208:223]
  v_mfma_f32_32x32x8_f16 a[224:239], v[60:61], v[72:73], a[224:239]
  v_mfma_f32_32x32x8_f16 a[240:255], v[60:61], v[76:77], a[240:255]
  v_mfma_f32_32x32x8_f16 a[0:15], v[50:51], v[66:67], a[0:15]
  v_mfma_f32_32x32x8_f16 a[16:31], v[50:51], v[70:71], a[16:31]
  v_mfma_f32_32x32x8_f16 a[32:47], v[50:51], v[74:75], a[32:47]
  v_mfma_f32_32x32x8_f16 a[48:63], v[50:51], v[78:79], a[48:63]
  v_mfma_f32_32x32x8_f16 a[64:79], v[54:55], v[66:67], a[64:79]
  v_mfma_f32_32x32x8_f16 a[80:95], v[54:55], v[70:71], a[80:95]
  v_mfma_f32_32x32x8_f16 a[96:111], v[54:55], v[74:75], a[96:111]
  v_mfma_f32_32x32x8_f16 a[112:127], v[54:55], v[78:79], a[112:127]
  v_mfma_f32_32x32x8_f16 a[128:143], v[58:59], v[66:67], a[128:143]
  v_mfma_f32_32x32x8_f16 a[144:159], v[58:59], v[70:71], a[144:159]
  v_mfma_f32_32x32x8_f16 a[160:175], v[58:59], v[74:75], a[160:175]
  v_mfma_f32_32x32x8_f16 a[176:191], v[58:59], v[78:79], a[176:191]
  v_mfma_f32_32x32x8_f16 a[192:207], v[62:63], v[66:67], a[192:207]
  v_mfma_f32_32x32x8_f16 a[208:223], v[62:63], v[70:71], a[208:223]
  v_mfma_f32_32x32x8_f16 a[224:239], v[62:63], v[74:75], a[224:239]
  v_mfma_f32_32x32x8_f16 a[240:255], v[62:63], v[78:79], a[240:255]
  v_mfma_f32_32x32x8_f16 a[0:15], v[80:81], v[96:97], a[0:15]
  v_mfma_f32_32x32x8_f16 a[16:31], v[80:81], v[100:101], a[16:31]
  v_mfma_f32_32x32x8_f16 a[32:47], v[80:81], v[104:105], a[32:47]
  v_mfma_f32_32x32x8_f16 a[48:63], v[80:81], v[108:109], a[48:63]
  v_mfma_f32_32x32x8_f16 a[64:79], v[84:85], v[96:97], a[64:79]
  v_mfma_f32_32x32x8_f16 a[80:95], v[84:85], v[100:101], a[80:95]
  v_mfma_f32_32x32x8_f16 a[96:111], v[84:85], v[104:105], a[96:111]
  v_mfma_f32_32x32x8_f16 a[112:127], v[84:85], v[108:109], a[112:127]
  v_mfma_f32_32x32x8_f16 a[128:143], v[88:89], v[96:97], a[128:143]
  v_mfma_f32_32x32x8_f16 a[144:159], v[88:89], v[100:101], a[144:159]
  v_mfma_f32_32x32x8_f16 a[160:175], v[88:89], v[104:105], a[160:175]
  v_mfma_f32_32x32x8_f16 a[176:191], v[88:89], v[108:109], a[176:191]
  v_mfma_f32_32x32x8_f16 a[192:207], v[92:93], v[96:97], a[192:207]
  v_mfma_f32_32x32x8_f16 a[208:223], v[92:93], v[100:101], a[208:223]
  s_waitcnt vmcnt(7)
  ds_write_b128 v5, v[16:19] offset:0*PAIR
  v_mfma_f32_32x32x8_f16 a[224:239], v[92:93], v[104:105], a[224:239]
  v_mfma_f32_32x32x8_f16 a[240:255], v[92:93], v[108:109], a[240:255]
  s_waitcnt vmcnt(6)
  ds_write_b128 v5, v[20:23] offset:32*PAIR
  v_mfma_f32_32x32x8_f16 a[0:15], v[82:83], v[98:99], a[0:15]
  v_mfma_f32_32x32x8_f16 a[16:31], v[82:83], v[102:103], a[16:31]
  s_waitcnt vmcnt(5)
  ds_write_b128 v5, v[24:27] offset:64*PAIR
  v_mfma_f32_32x32x8_f16 a[32:47], v[82:83], v[106:107], a[32:47]
  v_mfma_f32_32x32x8_f16 a[48:63], v[82:83], v[110:111], a[48:63]
  s_waitcnt vmcnt(4)
  ds_write_b128 v5, v[28:31] offset:96*PAIR
  v_mfma_f32_32x32x8_f16 a[64:79], v[86:87], v[98:99], a[64:79]
  v_mfma_f32_32x32x8_f16 a[80:95], v[86:87], v[102:103], a[80:95]
  s_waitcnt vmcnt(3)
  ds_write_b128 v5, v[32:35] offset:128*PAIR
  v_mfma_f32_32x32x8_f16 a[96:111], v[86:87], v[106:107], a[96:111]
  v_mfma_f32_32x32x8_f16 a[112:127], v[86:87], v[110:111], a[112:127]
  s_waitcnt vmcnt(2)
  ds_write_b128 v5, v[36:39] offset:160*PAIR
  v_mfma_f32_32x32x8_f16 a[128:143], v[90:91], v[98:99], a[128:143]
  v_mfma_f32_32x32x8_f16 a[144:159], v[90:91], v[102:103], a[144:159]
  s_waitcnt vmcnt(1)
  ds_write_b128 v5, v[40:43] offset:192*PAIR
  v_mfma_f32_32x32x8_f16 a[160:175], v[90:91], v[106:107], a[160:175]
  v_mfma_f32_32x32x8_f16 a[176:191], v[90:91], v[110:111], a[176:191]
  s_waitcnt vmcnt(0)
  ds_write_b128 v5, v[44:47] offset:224*PAIR
  v_mfma_f32_32x32x8_f16 a[192:207], v[94:95], v[98:99], a[192:207]
  v_mfma_f32_32x32x8_f16 a[208:223], v[94:95], v[102:103], a[208:223]
  v_mfma_f32_32x32x8_f16 a[224:239], v[94:95], v[106:107], a[224:239]
  s_waitcnt lgkmcnt(0)
  s_barrier
  v_mfma_f32_32x32x8_f16 a[240:255], v[94:95], v[110:111], a[240:255]
  s_sub_u32 s11, s11, 32
  s_cmp_gt_i32 s11, 0
  s_cbranch_scc1 slice
  v_lshlrev_b32 v11, 7, v11
  v_lshl_add_u32 v11, v13, 2, v11
  v_lshl_add_u32 v11, s3, 8, v11 ; the lane's first row of C
  v_lshl_add_u32 v12, s2, 8, v12 ; and column
  v_mad_u32_u24 v11, v11, s10, v12
  v_lshlrev_b32 v11, 2, v11
.set i, 0
.rept 64
  s_mul_i32 s12, s10, 4 * (i / 4 * 8 + i % 4)
  v_add_u32 v12, s12, v11
  global_store_dword v12, a[i / 16 * 64 + i % 16], s[8:9]
  global_store_dword v12, a[i / 16 * 64 + i % 16 + 16], s[8:9] offset:128
  global_store_dword v12, a[i / 16 * 64 + i % 16 + 32], s[8:9] offset:256
  global_store_dword v12, a[i / 16 * 64 + i % 16 + 48], s[8:9] offset:384
.set i, i + 1
.endr
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel gemm
  .amdhsa_group_segment_fixed_size 256 * PAIR
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_next_free_vgpr 368
  .amdhsa_next_free_sgpr 14
  .amdhsa_accum_offset 112
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: gemm, .symbol: gemm.kd, .kernarg_segment_size: 32, .kernarg_segment_align: 8, .wavefront_size: 64,
     .group_segment_fixed_size: 36864, .private_segment_fixed_size: 0, .sgpr_count: 20, .vgpr_count: 368, .agpr_count: 256,
     .max_flat_workgroup_size: 256, .reqd_workgroup_size: [256, 1, 1], .args: [
      {.name: a, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global},
      {.name: b, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global},
      {.name: c, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global},
      {.name: width, .offset: 24, .size: 4, .value_kind: by_value},
      {.name: depth, .offset: 28, .size: 4, .value_kind: by_value}]}
.end_amdgpu_metadata
