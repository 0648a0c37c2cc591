half = 2
.set OFFSET, half * 2
s_buffer_load_dword s0, s[4:7], OFFSET
1: s_waitcnt lgkmcnt(0)
.long 0x10020204
s_cbranch_scc0 1b
s_endpgm
