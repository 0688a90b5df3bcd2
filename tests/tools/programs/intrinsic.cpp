// A kernel that reaches an x86 intrinsic.
#ifdef __x86_64__
#include <emmintrin.h>

#include <sycl/sycl.hpp>

int takes_sign_mask(int x) { return _mm_movemask_epi8(_mm_set1_epi32(x)); }

void launch(sycl::queue& q, int* x) {
  q.single_task([=] { *x = takes_sign_mask(*x); });
}
#endif
