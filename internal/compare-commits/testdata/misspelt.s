v_mov_b32 v0, 0
v_mull_f32 v1, v0, v0
v_add_f32 v1, v0
s_endpgm
