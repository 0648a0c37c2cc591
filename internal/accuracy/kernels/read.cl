// Each work-item adds up 16 elements, a group's width apart, and stores one float.
static float total1(float v) { return v; }
static float total2(float2 v) { return v.lo + v.hi; }
static float total4(float4 v) { return total2(v.lo + v.hi); }
static float total8(float8 v) { return total4(v.lo + v.hi); }
static float total16(float16 v) { return total8(v.lo + v.hi); }

#define READ(type, total)                                                    \
    kernel void read_##type(global const type *in, global float *out)        \
    {                                                                        \
        int size = get_local_size(0);                                        \
        int first = get_group_id(0) * 16 * size + get_local_id(0);           \
        type sum = 0;                                                        \
        _Pragma("unroll") for (int k = 0; k < 16; k++)                       \
            sum += in[first + k * size];                                     \
        out[get_global_id(0)] = total(sum);                                  \
    }

READ(float, total1)
READ(float2, total2)
READ(float4, total4)
READ(float8, total8)
READ(float16, total16)
