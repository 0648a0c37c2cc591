// A literal is a double. Advised: a float.
__kernel void norm(__global float *o, __global const float *a, int w) {
  int i = get_global_id(0);
#ifndef ADVISED
  o[i] = a[i] * 0.3 + (float)(i / w) / a[i];
#else
  o[i] = a[i] * 0.3f + (float)(i / w) / a[i];
#endif
}
