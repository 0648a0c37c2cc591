// The x id picks the row. Advised: it picks the column.
__kernel __attribute__((reqd_work_group_size(64,4,1))) void twice(__global float *a) {
#ifndef ADVISED
  a[get_global_id(0) * 1024 + get_global_id(1)] *= 2;
#else
  a[get_global_id(1) * 1024 + get_global_id(0)] *= 2;
#endif
}
