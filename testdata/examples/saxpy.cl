// y = a * x + y, one element for each work-item.
__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void saxpy(global float *y, global const float *x, float a)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
