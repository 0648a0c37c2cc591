// Lanes walk down the columns of an LDS array. Advised: its rows are padded.
#ifndef ADVISED
#define ROW 32
#else
#define ROW 33
#endif
__kernel __attribute__((reqd_work_group_size(64,1,1))) void t(__global float *o) {
  __local float s[64][ROW]; int i = get_local_id(0);
  #pragma unroll
  for (int k = 0; k < 32; k++) s[i][k] = o[k * 64 + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  o[i] = s[63 - i][(int)o[0] & 0];
}
