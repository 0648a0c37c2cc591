// The kernels that are held against a plain cache simulation. Matrices are N by N.
#define LX __builtin_amdgcn_workitem_id_x()
#define LY __builtin_amdgcn_workitem_id_y()
#define GX __builtin_amdgcn_workgroup_id_x()
#define GY __builtin_amdgcn_workgroup_id_y()
#define ROW __kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
#define TILE __kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
#define ARGS (global float *restrict c, global const float *restrict a, global const float *restrict b)
#define I (GX * 256 + LX)
#define X (GX * 16 + LX)
#define Y (GY * 16 + LY)
#define N 128
#define WIDE 512

ROW stream ARGS { c[I] += 2 * a[I]; }

ROW strided ARGS { c[I] = a[I * 40]; }

ROW fields ARGS {
  global const float4 *record = (global const float4 *)a + 4 * I;
  float4 sum = record[0] * record[1] + record[2] * record[3];
  c[I] = sum.x + sum.y + sum.z + sum.w;
}

ROW table ARGS { c[I] = b[as_uint(a[I]) >> 4 & 1023]; }

ROW large_table ARGS { c[I] = b[as_uint(a[I]) >> 4 & 32767]; }

ROW wrapped ARGS {
  float sum = 0;
#pragma unroll 1
  for (uint k = 0; k < 64; k++) sum += a[GX * 2048 + ((k * 256 + LX) & 2047)];
  c[I] = sum;
}

ROW two_passes ARGS {
  float sum = 0;
#pragma unroll 1
  for (uint k = 0; k < 8; k++) sum += a[GX * 2048 + k * 256 + LX];
#pragma unroll 1
  for (uint k = 0; k < 8; k++) c[GX * 2048 + k * 256 + LX] = a[GX * 2048 + k * 256 + LX] * sum;
}

ROW counters ARGS { __atomic_fetch_add((global int *)c + I / 2, 1, __ATOMIC_RELAXED); }

TILE stencil ARGS {
  uint at = (Y + 1) * WIDE + X + 1;
  c[Y * WIDE + X] = a[at - WIDE] + a[at - 1] + a[at] + a[at + 1] + a[at + WIDE];
}

TILE blur ARGS {
  float sum = 0;
#pragma unroll 1
  for (int j = -2; j <= 2; j++)
    for (int i = -2; i <= 2; i++) sum += a[clamp((int)Y + j, 0, 255) * WIDE + clamp((int)X + i, 0, WIDE - 1)];
  c[Y * WIDE + X] = sum;
}

TILE transpose ARGS { c[X * 256 + Y] = a[Y * WIDE + X]; }

TILE naive ARGS {
  float sum = 0;
#pragma unroll 2
  for (uint k = 0; k < N; k++) sum += a[Y * N + k] * b[k * N + X];
  c[Y * N + X] = sum;
}

// The products of the tiles do not matter to the caches, so each work-item makes just one.
#define TILED(n, gx, gy)                                                         \
  local float left[16][16], right[16][16];                                       \
  float sum = 0;                                                                 \
  _Pragma("unroll 1") for (uint k = 0; k < n; k += 16) {                         \
    left[LY][LX] = a[(gy * 16 + LY) * n + k + LX];                               \
    right[LY][LX] = b[(k + LY) * n + gx * 16 + LX];                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                \
    sum += left[LX][LY] * right[LX][LY];                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                \
  }                                                                              \
  c[(gy * 16 + LY) * n + gx * 16 + LX] = sum;

TILE tiled ARGS { TILED(256, GX, GY) }

// Its groups take the tiles in bands of three rows, as those of tuned products do.
TILE banded ARGS {
  uint first = GX / 48 * 3, rows = min(16 - first, 3u), x = GX % 48 / rows, y = first + GX % 48 % rows;
  TILED(256, x, y)
}
