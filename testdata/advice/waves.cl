// Values that wait for the end of a long chase leave four waves. Advised: five, for some spills.
__kernel __attribute__((reqd_work_group_size(64,1,1)))
#ifdef ADVISED
__attribute__((amdgpu_waves_per_eu(5)))
#endif
void chase(__global uint *o, __global const volatile uint *a, __global const uint *next, int n) {
  uint t[60], at = get_group_id(0) & 63, l = get_local_id(0);
  #pragma unroll
  for (int k = 0; k < 60; k++) t[k] = a[l + 64 * (k & 15)];
  for (int trip = 0; trip < n; trip++) at = next[at & 63] + (l >> 6);
  #pragma unroll
  for (int k = 0; k < 60; k++) at = at * 3 ^ t[k];
  o[get_global_id(0)] = at;
}
