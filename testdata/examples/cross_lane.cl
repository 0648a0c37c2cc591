// Each cross-lane operation of AMD_shader_ballot, as a marked region.
//
// Southern Islands has no DPP and no general permute. Lanes meet through
// v_readlane_b32 and v_writelane_b32, or through ds_swizzle_b32, which reaches
// only within 32 lanes and takes the LDS's latency. So a reduction or a scan is
// five swizzles and a read of one lane. It runs with every lane switched on,
// and the lanes that were off hold the operation's identity.
//
// The regions are inline assembly, so that the compiler moves nothing in or out.

#define REGION(name, code) "; GCNCA-BEGIN " name "\n\t" code "; GCNCA-END " name
#define I(text) text "\n\t"
#define WAIT I("s_waitcnt lgkmcnt(0)")

#define ALL_LANES(identity) \
    I("s_or_saveexec_b64 %[active], -1") \
    I("v_mov_b32 %[sum], " identity) \
    I("v_cndmask_b32_e64 %[sum], %[sum], %[x], %[active]")
#define RESTORE_LANES I("s_mov_b64 exec, %[active]")

// A swizzle's offset is xor << 10 | or << 5 | and, applied to the lane's number.
#define FETCH(offset) I("ds_swizzle_b32 %[other], %[sum] offset:" offset)

#define EXCHANGE(op, offset) FETCH(offset) WAIT op("%[sum]", "%[other]")
#define REDUCE(op, identity) \
    ALL_LANES(identity) \
    EXCHANGE(op, "0x041f") EXCHANGE(op, "0x081f") EXCHANGE(op, "0x101f") \
    EXCHANGE(op, "0x201f") EXCHANGE(op, "0x401f") \
    I("v_readlane_b32 %[lane], %[sum], 0") \
    op("%[sum]", "%[lane]") \
    I("v_readlane_b32 %[lane], %[sum], 63") \
    RESTORE_LANES \
    I("v_mov_b32 %[result], %[lane]")

// In each block of 2, 4, ... 64 lanes, the upper half takes in the lower half's
// total. An exclusive scan gathers those totals a second time, without the lane's own value.
#define TAKE_INCLUSIVE(op, value) op("%[sum]", value)
#define TAKE_EXCLUSIVE(op, value) op("%[sum]", value) op("%[result]", value)
#define STEP(take, op, offset, upper) \
    FETCH(offset) \
    I("s_mov_b32 exec_lo, " upper) I("s_mov_b32 exec_hi, exec_lo") \
    WAIT take(op, "%[other]") \
    I("s_mov_b64 exec, -1")
#define FIVE_STEPS(take, op) \
    STEP(take, op, "0x001e", "0xaaaaaaaa") STEP(take, op, "0x003c", "0xcccccccc") \
    STEP(take, op, "0x0078", "0xf0f0f0f0") STEP(take, op, "0x00f0", "0xff00ff00") \
    STEP(take, op, "0x01e0", "0xffff0000") \
    I("v_readlane_b32 %[lane], %[sum], 31") \
    I("s_bfm_b64 exec, 32, 32")
#define INCLUSIVE(op, identity) \
    ALL_LANES(identity) FIVE_STEPS(TAKE_INCLUSIVE, op) op("%[sum]", "%[lane]") \
    RESTORE_LANES I("v_mov_b32 %[result], %[sum]")
#define EXCLUSIVE(op, identity) \
    ALL_LANES(identity) I("v_mov_b32 %[result], " identity) \
    FIVE_STEPS(TAKE_EXCLUSIVE, op) op("%[result]", "%[lane]") RESTORE_LANES

#define FADD(to, value) I("v_add_f32 " to ", " value ", " to)
#define IADD(to, value) I("v_add_i32 " to ", vcc, " value ", " to)
#define FMIN(to, value) I("v_min_f32 " to ", " value ", " to)
#define IMIN(to, value) I("v_min_i32 " to ", " value ", " to)
#define UMIN(to, value) I("v_min_u32 " to ", " value ", " to)
#define FMAX(to, value) I("v_max_f32 " to ", " value ", " to)
#define IMAX(to, value) I("v_max_i32 " to ", " value ", " to)
#define UMAX(to, value) I("v_max_u32 " to ", " value ", " to)

// RUN stores a region's result in the next row of 64.
#define RUN(name, input, code) { \
    uint result, sum, other, lane; \
    ulong active; \
    __asm volatile(REGION(name, code) \
        : [result] "=&v"(result), [sum] "=&v"(sum), [other] "=&v"(other), [lane] "=&s"(lane), [active] "=&s"(active) \
        : [x] "v"(input), [chosen] "s"(chosen) : "vcc", "scc"); \
    results[row++ * 64 + me] = result; }
#define GROUP_OPERATION(name, input, op, identity) \
    RUN("reduce_" name, input, REDUCE(op, identity)) \
    RUN("inclusive_" name, input, INCLUSIVE(op, identity)) \
    RUN("exclusive_" name, input, EXCLUSIVE(op, identity))

// A lane whose value is 0 takes no part.
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void cross_lane(global uint *results, global const int *values, uint chosen)
{
    size_t me = get_local_id(0), row = 0;
    int i = values[me];
    float f = i;
    if (i == 0)
        return;

    RUN("read_first", i, I("v_readfirstlane_b32 %[lane], %[x]") I("v_mov_b32 %[result], %[lane]"))
    RUN("read_invocation", i, I("v_readlane_b32 %[lane], %[x], %[chosen]") I("v_mov_b32 %[result], %[lane]"))
    RUN("write_invocation", i, I("v_mov_b32 %[result], %[x]") I("v_writelane_b32 %[result], %[chosen], 7"))
    RUN("swizzle_quad", i, I("ds_swizzle_b32 %[result], %[x] offset:0x801b") WAIT)   // each quad reversed
    RUN("swizzle_masked", i, I("ds_swizzle_b32 %[result], %[x] offset:0x401f") WAIT) // lane ^ 16

    GROUP_OPERATION("fadd", f, FADD, "0")
    GROUP_OPERATION("iadd", i, IADD, "0")
    GROUP_OPERATION("fmin", f, FMIN, "0x7f800000")
    GROUP_OPERATION("imin", i, IMIN, "0x7fffffff")
    GROUP_OPERATION("umin", i, UMIN, "-1")
    GROUP_OPERATION("fmax", f, FMAX, "0xff800000")
    GROUP_OPERATION("imax", i, IMAX, "0x80000000")
    GROUP_OPERATION("umax", i, UMAX, "0")
}
