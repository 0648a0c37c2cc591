// A private array is indexed by data. Advised: it lies in LDS.
__kernel __attribute__((reqd_work_group_size(64,1,1))) void count(__global uint *o, __global const uint *a) {
#ifndef ADVISED
  uint t[40];
#define T(k) t[k]
#else
  __local uint t[40][64];
#define T(k) t[k][get_local_id(0)]
#endif
  uint i = get_global_id(0), x = a[i];
  for (int k = 0; k < 40; k++) T(k) = x + k;
  for (int k = 0; k < 64; k++) { T(x & 31) += k; x = x * 5 + 1; }
  o[i] = T(x & 31) + T(a[i] & 7);
}
