// LDS leaves few waves, and each trip waits for its one load. Advised: the loop is unrolled.
__kernel __attribute__((reqd_work_group_size(64,1,1))) void sum(__global float *o, __global const float *a, int n) {
  __local float partial[4096];
  int i = get_local_id(0); float s = 0;
#ifdef ADVISED
#pragma unroll 4
#endif
  for (int k = 0; k < n; k++) s += a[k * 64 + i];
  partial[i * n] = s;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[get_global_id(0)] = partial[(63 - i) * n];
}
