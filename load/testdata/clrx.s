.amd
.gpu Pitcairn
.kernel scale
    .config
        .sgprsnum 8
        .vgprsnum 3
        .hwlocal 512
    .text
/*000000000000: c2000504         */ s_buffer_load_dword s0, s[4:7], 0x4
.L4_0:
/*000000000004: bf8cc07f         */ s_waitcnt       lgkmcnt(0) :0xc07f
/*000000000008: 10020204         */ v_mul_f32       v1, s4, v1
/*00000000000c: bf84fffd         */ s_cbranch_scc0  .L4_0
/*000000000010: bf810000         */ s_endpgm
