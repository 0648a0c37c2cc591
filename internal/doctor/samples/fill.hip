// The launch has two groups of 32. The barrier and the sizes come from the device libraries.
extern "C" __global__ void fill(unsigned *out) {
  __shared__ unsigned mirrored[32];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  mirrored[31 - threadIdx.x] = i ^ 31;
  __syncthreads();
  out[i] = mirrored[threadIdx.x] * (gridDim.x + 1) + 1;
}
