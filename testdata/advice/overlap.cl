// A lone wave on each SIMD has its other work bunched among its products. Advised: it is spread evenly.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__kernel __attribute__((reqd_work_group_size(256,1,1))) void both(__global float16 *o, __global const half4 *a, int n) {
  __local float spare[10240];
  int i = get_global_id(0);
  half4 x = a[i], y = a[i + 1];
  float16 c = 0, d = 0;
  float s = x.x, t = y.x;
  for (int k = 0; k < n; k++) {
    #pragma unroll
    for (int j = 0; j < 8; j++) {
      c = __builtin_amdgcn_mfma_f32_32x32x8f16(x, y, c, 0, 0, 0);
      d = __builtin_amdgcn_mfma_f32_32x32x8f16(y, x, d, 0, 0, 0);
    }
    #pragma unroll
    for (int j = 0; j < 80; j++) s = s * 0.5f + t;
#ifdef ADVISED
    #pragma unroll
    for (int j = 0; j < 16; j++) {
      __builtin_amdgcn_sched_group_barrier(8, 1, 0);
      __builtin_amdgcn_sched_group_barrier(2, 5, 0);
    }
#endif
  }
  spare[get_local_id(0) * n] = s;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[i] = c + d + spare[(255 - get_local_id(0)) * n];
}
