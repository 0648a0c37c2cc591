// C = alpha * A * B + beta * C, with A stored as [k][m], B as [k][n] and C as [n][m].
// A group of 16x16 makes a tile of 128x128, and each work-item 8x8 adjacent results.
// A goes through LDS, 32 steps of k at a time; B comes straight from memory.
#define TILE 128
#define DEPTH 32

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void sgemm(int m, int n, int k, float alpha, float beta,
           global const float4 *restrict a, global const float2 *restrict b, global float4 *c)
{
    local float4 staged[DEPTH][TILE / 4];
    int x = get_local_id(0), y = get_local_id(1), item = 16 * y + x;
    int tile_m = get_group_id(0) * TILE, own_n = get_group_id(1) * TILE + 8 * y;
    float4 sum[8][2] = {0};

    for (int first = 0; first < k; first += DEPTH) {
        // Eight work-items copy one row of the tile, each four adjacent vectors.
        int row = item / 8, column = item % 8 * 4;
#pragma unroll
        for (int i = 0; i < 4; i++)
            staged[row][column + i] = a[(first + row) * (m / 4) + tile_m / 4 + column + i];
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma nounroll
        for (int pair = 0; pair < DEPTH; pair += 2) {
#pragma unroll
            for (int step = pair; step < pair + 2; step++) {
                float4 low = staged[step][2 * x], high = staged[step][2 * x + 1];
#pragma unroll
                for (int j = 0; j < 4; j++) {
                    float2 factor = b[(first + step) * (n / 2) + own_n / 2 + j];
                    sum[2 * j][0] += low * factor.x;
                    sum[2 * j][1] += high * factor.x;
                    sum[2 * j + 1][0] += low * factor.y;
                    sum[2 * j + 1][1] += high * factor.y;
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int j = 0; j < 8; j++) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
            int at = (own_n + j) * (m / 4) + tile_m / 4 + 2 * x + i;
            c[at] = alpha * sum[j][i] + beta * c[at];
        }
    }
}
