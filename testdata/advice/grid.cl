// Launched in too few groups. Advised: in more.
__kernel void square(__global float *o, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) o[i] *= o[i];
}
