// A byte for each work-item. Advised: four.
#ifndef ADVISED
typedef uchar T;
#else
typedef uchar4 T;
#endif
__kernel void invert(__global T *o, __global const T *a) {
  int i = get_global_id(0);
  o[i] = max(a[i], (T)16) - (T)16;
}
