v_mov_b32 v0, 0
; GCNCA-END inner
s_endpgm
