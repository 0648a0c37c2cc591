// The width is an argument. Advised: a constant.
__kernel void place(__global int *o, int width) {
#ifdef ADVISED
  width = 100;
#endif
  int i = get_global_id(0);
  o[i] = (i / width) ^ (i % width);
}
