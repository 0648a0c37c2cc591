// The launch has two groups of 32. mad24 comes from libclc.
kernel void fill(global uint *out) {
  uint i = get_global_id(0), groups = get_num_groups(0), items = get_local_size(0);
  out[i] = mad24(i, groups + 1, items / 32);
}
