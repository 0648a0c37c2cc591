kernel void gather(global float *out, global const float *table, global const int *index) {
  out[get_global_id(0)] = table[index[get_global_id(0)]];
}
