// Launched in groups of 16. Advised: of 64.
__kernel void copy(__global float *o, __global const float *a) { size_t i = get_global_id(0); o[i] = a[i]; }
