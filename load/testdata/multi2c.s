.global scale
.args
	float* x 0 uav10
.text
	s_buffer_load_dword s0, s[4:7], 0x4
again:
	s_waitcnt lgkmcnt(0)
	v_mul_f32 v1, s4, v1
	s_cbranch_scc0 again
	s_endpgm
.metadata
	// NumVgprs = 3
	// NumSgprs = 10
	COMPUTE_PGM_RSRC2:LDS_SIZE = 2
