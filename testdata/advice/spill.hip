// With no bounds, the compiler allows for blocks of 1,024, and so for 64 VGPRs. Advised: bounds.
#include <hip/hip_runtime.h>
extern "C" __global__ void
#ifdef ADVISED
__launch_bounds__(256)
#endif
mix(float *o, int n) {
  float t[90];
  for (int k = 0; k < 90; k++) t[k] = o[threadIdx.x] + k;
  for (int trip = 0; trip < n; trip++)
    for (int k = 0; k < 90; k++) t[k] = t[k] * 0.5f + t[(k + 37) % 90] * 0.25f;
  float sum = 0;
  for (int k = 0; k < 90; k++) sum += t[k];
  o[threadIdx.x] = sum;
}
