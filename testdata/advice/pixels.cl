// The four bytes of a pixel are loaded one by one. Advised: at once.
__kernel void grey(__global uint *o, __global const uchar *rgba) {
  int i = get_global_id(0) & 4095;
#ifndef ADVISED
  uint r = rgba[4 * i], g = rgba[4 * i + 1], b = rgba[4 * i + 2], a = rgba[4 * i + 3];
#else
  uchar4 p = ((__global const uchar4 *)rgba)[i];
  uint r = p.x, g = p.y, b = p.z, a = p.w;
#endif
  o[i] = r + g + b + a;
}
