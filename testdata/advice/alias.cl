// LDS leaves few waves, and each load waits behind a store. Advised: the pointers are restrict.
#ifndef ADVISED
#define RESTRICT
#else
#define RESTRICT restrict
#endif
__kernel __attribute__((reqd_work_group_size(64,1,1))) void twice(__global float *RESTRICT o, __global const float *RESTRICT a, int n) {
  __local float scale[8192];
  int l = get_local_id(0), i = get_group_id(0) * 512 + l;
  scale[l * n] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  float s = scale[(63 - l) * n];
  for (int k = 0; k < 8; k++) o[i + 64 * k] = s * a[i + 64 * k];
}
