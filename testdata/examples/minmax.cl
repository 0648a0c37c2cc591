// The least and the greatest of each 256 values, by a tree in LDS. The group has
// four waves, so each of the eight steps needs a barrier.
__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void minmax(global int2 *range, global const int *x)
{
    local int least[256], most[256];
    uint me = get_local_id(0);
    least[me] = most[me] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma nounroll
    for (uint step = 128; step > 0; step /= 2) {
        if (me < step) {
            least[me] = min(least[me], least[me + step]);
            most[me] = max(most[me], most[me + step]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        range[get_group_id(0)] = (int2)(least[0], most[0]);
}
