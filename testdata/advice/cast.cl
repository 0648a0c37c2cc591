// A cast and a literal make a double, and no flag ends that. Advised: floats.
__kernel void ratio(__global float *o, __global const float *a) {
  float x = a[get_global_id(0)];
#ifndef ADVISED
  o[get_global_id(0)] = (double)x * x / ((double)x + 0.3);
#else
  o[get_global_id(0)] = x * x / (x + 0.3f);
#endif
}
