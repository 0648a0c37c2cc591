v_add_u16 v1, v2, v3
flat_load_dword v1, v[2:3]
s_endpgm
