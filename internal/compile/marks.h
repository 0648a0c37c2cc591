/* Marks regions of an OpenCL C kernel for gcnca.
 *
 *     GCNCA_BEGIN(inner);  ...  GCNCA_END(inner);
 *
 * leaves comments in the compiler's listing, and no code.
 *
 *     GCNCA_BINARY_BEGIN(3);  ...  GCNCA_BINARY_END(3);
 *
 * leaves two s_nop instructions each, which survive in an object file. The
 * number is from 1 to 4095, and this region is named mark3.
 *
 * A compiler may move arithmetic across a mark. GCNCA_KEEP(x) holds the
 * computing of x before it, and the uses of x after it.
 *
 * On other targets the marks are empty.
 */
#ifndef GCNCA_MARKS_H
#define GCNCA_MARKS_H

#ifdef __AMDGCN__
#define GCNCA_BEGIN(name) __asm volatile("; GCNCA-BEGIN " #name ::: "memory")
#define GCNCA_END(name) __asm volatile("; GCNCA-END " #name ::: "memory")
#define GCNCA_BINARY_BEGIN(number) __asm volatile("s_nop 0x4d40\n\ts_nop %0" ::"i"((number) * 16) : "memory")
#define GCNCA_BINARY_END(number) __asm volatile("s_nop 0x4d50\n\ts_nop %0" ::"i"((number) * 16) : "memory")
#define GCNCA_KEEP(x) __asm volatile("" : "+v"(x))
#else
#define GCNCA_BEGIN(name) ((void)0)
#define GCNCA_END(name) ((void)0)
#define GCNCA_BINARY_BEGIN(number) ((void)0)
#define GCNCA_BINARY_END(number) ((void)0)
#define GCNCA_KEEP(x) ((void)0)
#endif

#endif
