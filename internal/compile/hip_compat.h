/* What the headers of HIP 5 expect of clang, and later releases no longer give. */

#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif

typedef _Float16 __gcnca_half2 __attribute__((ext_vector_type(2)));

static inline __attribute__((device)) _Float16 __gcnca_rcp(_Float16 x) { return __builtin_amdgcn_rcph(x); }

static inline __attribute__((device)) __gcnca_half2 __gcnca_rcp2(__gcnca_half2 x) {
  return __gcnca_half2{__gcnca_rcp(x.x), __gcnca_rcp(x.y)};
}

#define __llvm_amdgcn_rcp_f16 __gcnca_rcp
#define __llvm_amdgcn_rcp_2f16 __gcnca_rcp2
