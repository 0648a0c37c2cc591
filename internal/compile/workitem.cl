/* OpenCL's work-item functions, linked ahead of libclc. Those of libclc 21 and 22
 * for Mesa read the kernel's own arguments as sizes, with no error.
 *
 * Sizes come from the HSA dispatch packet, whose word 1 holds the group's width
 * and height, word 2 its depth, and words 3 to 5 the size of the grid. */

#define BUILTIN __attribute__((overloadable, always_inline))
#define PACKET ((constant uint *)__builtin_amdgcn_dispatch_ptr())
#define HIDDEN_ARGUMENTS ((constant uint *)__builtin_amdgcn_implicitarg_ptr())

BUILTIN size_t get_local_id(uint axis) {
  switch (axis) {
  case 0: return __builtin_amdgcn_workitem_id_x();
  case 1: return __builtin_amdgcn_workitem_id_y();
  case 2: return __builtin_amdgcn_workitem_id_z();
  }
  return 0;
}

BUILTIN size_t get_group_id(uint axis) {
  switch (axis) {
  case 0: return __builtin_amdgcn_workgroup_id_x();
  case 1: return __builtin_amdgcn_workgroup_id_y();
  case 2: return __builtin_amdgcn_workgroup_id_z();
  }
  return 0;
}

BUILTIN size_t get_local_size(uint axis) {
  constant uint *packet = PACKET;
  switch (axis) {
  case 0: return packet[1] & 0xffff;
  case 1: return packet[1] >> 16;
  case 2: return packet[2] & 0xffff;
  }
  return 1;
}

BUILTIN size_t get_global_size(uint axis) { return axis < 3 ? (PACKET + axis)[3] : 1; }

BUILTIN size_t get_num_groups(uint axis) {
  size_t grid = get_global_size(axis), group = get_local_size(axis);
  size_t whole = grid / group;
  return whole + (grid != whole * group);
}

#if __is_target_os(amdhsa)
/* The hidden arguments hold three 64-bit offsets: at byte 40 from code object 5 on. */
#ifdef CODE_OBJECT_4
#define GLOBAL_OFFSETS ((constant ulong *)HIDDEN_ARGUMENTS)
#else
#define GLOBAL_OFFSETS ((constant ulong *)HIDDEN_ARGUMENTS + 5)
#endif
BUILTIN uint get_work_dim(void) { return PACKET[0] >> 16 & 3; }
BUILTIN size_t get_global_offset(uint axis) { return axis < 3 ? GLOBAL_OFFSETS[axis] : 0; }
#else
/* Mesa's hidden arguments are the number of dimensions and three 32-bit offsets. */
BUILTIN uint get_work_dim(void) { return HIDDEN_ARGUMENTS[0]; }
BUILTIN size_t get_global_offset(uint axis) { return axis < 3 ? (HIDDEN_ARGUMENTS + axis)[1] : 0; }
#endif

BUILTIN size_t get_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis) + get_global_offset(axis);
}

BUILTIN size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }

BUILTIN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

static size_t place_in_grid(uint axis) { return get_global_id(axis) - get_global_offset(axis); }

BUILTIN size_t get_global_linear_id(void) {
  return (place_in_grid(2) * get_global_size(1) + place_in_grid(1)) * get_global_size(0) + place_in_grid(0);
}

/* libclc's copies by a whole group have its work-item functions inlined, so they
 * are replaced too. They are many and slow to compile, so they come on request. */
#ifdef GROUP_COPIES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static size_t group_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

static size_t place_in_group(void) {
  return get_local_size(2) * get_local_size(1) * get_local_id(0) + get_local_size(2) * get_local_id(1) + get_local_id(2);
}

#define COPY_IN_TURNS(to_stride, from_stride)                                                            \
  size_t items = group_items(), i = place_in_group();                                                    \
  for (; i < count; i += items) to[i * to_stride] = from[i * from_stride];                               \
  return event;

#define COPIES_BETWEEN(To, From, to_stride, from_stride)                                                 \
  BUILTIN event_t async_work_group_copy(To *to, const From *from, size_t count, event_t event) {         \
    COPY_IN_TURNS(1, 1)                                                                                  \
  }                                                                                                      \
  BUILTIN event_t async_work_group_strided_copy(To *to, const From *from, size_t count, size_t stride,   \
                                                event_t event) {                                         \
    COPY_IN_TURNS(to_stride, from_stride)                                                                \
  }

#define COPIES(T) COPIES_BETWEEN(local T, global T, 1, stride) COPIES_BETWEEN(global T, local T, stride, 1)
#define ALL_WIDTHS(T) COPIES(T) COPIES(T##2) COPIES(T##3) COPIES(T##4) COPIES(T##8) COPIES(T##16)

ALL_WIDTHS(char) ALL_WIDTHS(uchar) ALL_WIDTHS(short) ALL_WIDTHS(ushort) ALL_WIDTHS(int) ALL_WIDTHS(uint)
ALL_WIDTHS(long) ALL_WIDTHS(ulong) ALL_WIDTHS(half) ALL_WIDTHS(float) ALL_WIDTHS(double)
#endif
