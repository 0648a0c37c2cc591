// Correctly rounded divisions. Advised: approximate ones.
#include <hip/hip_runtime.h>
#ifndef ADVISED
#define DIVIDE(a, b) ((a) / (b))
#else
#define DIVIDE(a, b) ((a) * __builtin_amdgcn_rcpf(b))
#endif
extern "C" __global__ void fraction(float *o) {
  int i = blockIdx.x * 64 + threadIdx.x;
  float x = o[i], y = 1;
  for (int k = 0; k < 16; k++) y = DIVIDE(x, 1 + y);
  o[i] = y;
}
