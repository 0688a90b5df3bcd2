// Swizzles by name, such as v.wzyx() and v.bgr(). There are hundreds, so SYCL_SIMPLE_SWIZZLES opts in.
#pragma once

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/bases.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail {

namespace bases {

template <class Self, int N>
struct simple_swizzles {};

}  // namespace bases

#ifdef SYCL_SIMPLE_SWIZZLES

#define COHORT_SWIZZLE(name, ...)                                           \
  COHORT_ANYWHERE constexpr auto name() {                                   \
    return static_cast<Self&>(*this).template swizzle<__VA_ARGS__>();       \
  }                                                                         \
  COHORT_ANYWHERE constexpr auto name() const {                             \
    return static_cast<const Self&>(*this).template swizzle<__VA_ARGS__>(); \
  }

// Each level defines its name, then appends each of the four letters A to D.
#define COHORT_SWIZZLE_4(p, q, r, s) COHORT_SWIZZLE(p##q##r##s, elem::p, elem::q, elem::r, elem::s)
// clang-format off
#define COHORT_SWIZZLE_3(p, q, r, A, B, C, D)                               \
  COHORT_SWIZZLE(p##q##r, elem::p, elem::q, elem::r)                        \
  COHORT_SWIZZLE_4(p, q, r, A) COHORT_SWIZZLE_4(p, q, r, B)                 \
  COHORT_SWIZZLE_4(p, q, r, C) COHORT_SWIZZLE_4(p, q, r, D)
#define COHORT_SWIZZLE_2(p, q, A, B, C, D)                                  \
  COHORT_SWIZZLE(p##q, elem::p, elem::q)                                    \
  COHORT_SWIZZLE_3(p, q, A, A, B, C, D) COHORT_SWIZZLE_3(p, q, B, A, B, C, D) \
  COHORT_SWIZZLE_3(p, q, C, A, B, C, D) COHORT_SWIZZLE_3(p, q, D, A, B, C, D)
#define COHORT_SWIZZLE_1(p, A, B, C, D)                                     \
  COHORT_SWIZZLE_2(p, A, A, B, C, D) COHORT_SWIZZLE_2(p, B, A, B, C, D)     \
  COHORT_SWIZZLE_2(p, C, A, B, C, D) COHORT_SWIZZLE_2(p, D, A, B, C, D)
#define COHORT_SWIZZLES(A, B, C, D)                                         \
  COHORT_SWIZZLE_1(A, A, B, C, D) COHORT_SWIZZLE_1(B, A, B, C, D)           \
  COHORT_SWIZZLE_1(C, A, B, C, D) COHORT_SWIZZLE_1(D, A, B, C, D)
// clang-format on

namespace bases {

// A letter beyond the last element fails swizzle()'s constraint when the function is called.
template <class Self, int N>
  requires(N < 4)
struct simple_swizzles<Self, N> {
  COHORT_SWIZZLES(x, y, z, w)
};

template <class Self>
struct simple_swizzles<Self, 4> : simple_swizzles<Self, 3> {
  COHORT_SWIZZLES(r, g, b, a)
};

}  // namespace bases

#undef COHORT_SWIZZLE
#undef COHORT_SWIZZLE_1
#undef COHORT_SWIZZLE_2
#undef COHORT_SWIZZLE_3
#undef COHORT_SWIZZLE_4
#undef COHORT_SWIZZLES

#endif

}  // namespace detail
}  // namespace sycl
