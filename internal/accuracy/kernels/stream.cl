// STREAM's four loops on doubles, one element for each work-item.
#define I get_global_id(0)

kernel void copy(global const double *a, global double *c) { c[I] = a[I]; }
kernel void mul(global double *b, global const double *c) { b[I] = 3 * c[I]; }
kernel void add(global const double *a, global const double *b, global double *c) { c[I] = a[I] + b[I]; }
kernel void triad(global double *a, global const double *b, global const double *c) { a[I] = b[I] + 3 * c[I]; }
