// A transpose through a tile of LDS, whose rows have PAD floats more than they need.
__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void transpose(__global float *out, __global const float *in) {
  __local float tile[TILE][TILE + PAD];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  tile[y][x] = in[(top + y) * 1024 + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * 1024 + top + x] = tile[x][y];
}
