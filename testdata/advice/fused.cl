// Fused multiply-adds, on a chip where they are slow. Advised: mad.
#ifndef ADVISED
#define MAD fma
#else
#define MAD mad
#endif
__kernel void horner(__global float *o, float a, float b) {
  float x = o[get_global_id(0)], y = a;
  #pragma unroll
  for (int k = 0; k < 64; k++) y = MAD(y, x, b);
  o[get_global_id(0)] = y;
}
