// The array fills half of LDS, so padding would cost a group. Advised: its columns are swizzled.
#ifndef ADVISED
#define AT(row, col) s[row][col]
#else
#define AT(row, col) s[row][(col) ^ ((row) % 32)]
#endif
__kernel __attribute__((reqd_work_group_size(256,1,1))) void t(__global float *o) {
  __local float s[256][32]; int i = get_local_id(0); float x = o[i], sum = 0;
  for (int k = 0; k < 32; k++) AT(i, k) = x + k;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < 32; k++) sum = sum * 0.5f + AT(255 - i, k);
  o[i] = sum;
}
