// The factors are small, which only the author knows. Advised: 24-bit multiplies.
#ifndef ADVISED
#define TIMES(a, b) ((a) * (b))
#else
#define TIMES mul24
#endif
__kernel void series(__global uint *o, __global const uint *a) {
  uint x = a[get_global_id(0)], sum = 0;
  #pragma unroll
  for (uint k = 0; k < 48; k++) sum ^= TIMES(x + k, x ^ k);
  o[get_global_id(0)] = sum;
}
