// Two of a particle's eight fields are used. Advised: each field has an array.
__kernel void speed(__global float *o, __global const float *a) {
  int i = get_global_id(0);
#ifndef ADVISED
  o[i] = a[8 * i] * a[8 * i + 5];
#else
  o[i] = a[i] * a[5 * (int)get_global_size(0) + i];
#endif
}
