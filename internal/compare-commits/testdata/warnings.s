buffer_load_dword v1, v0, s[0:3], 0 offen
v_add_f32 v2, v1, v1
v_readfirstlane_b32 s4, v2
s_load_dword s6, s[4:5], 0
; GCNCA-BEGIN open
top:
s_branch top
