// Each trip waits for its tile before it works on it. Advised: it loads the next one first.
__kernel __attribute__((reqd_work_group_size(64,1,1))) void smooth(__global float *o, __global const float *a, int n) {
  __local float tile[2048];
  int l = get_local_id(0); float s = 0;
  a += get_group_id(0) * 64 * n + l;
#ifdef ADVISED
  float next = a[0];
#endif
  for (int k = 0; k < n; k++) {
#ifndef ADVISED
    tile[l + 64 * (k & 31)] = a[64 * k];
#else
    tile[l + 64 * (k & 31)] = next;
    next = a[64 * min(k + 1, n - 1)];
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    float x = tile[63 - l + 64 * (k & 31)];
    #pragma unroll
    for (int j = 0; j < 100; j++) s = s * 0.5f + x;
  }
  o[get_global_id(0)] = s;
}
