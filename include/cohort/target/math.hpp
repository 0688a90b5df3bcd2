// Optional part: the scalar math that has no C99 name, or that a target does better. Overloads take float or
// double. These forms are for a target with a C library.
#pragma once

#include <cmath>
#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>
#include <cohort/target/common/select.hpp>

#if COHORT_HAS_RUNTIME && __has_include(COHORT_TARGET_PART(math.hpp))
#include COHORT_TARGET_PART(math.hpp)
#else
#include <cohort/target/common/exp_log.hpp>

namespace cohort::target::math {

inline float rsqrt(float x) { return 1 / __builtin_sqrtf(x); }
inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }

inline float cbrt(float x) { return __builtin_cbrtf(x); }
/// glibc's is up to 4 ulp off, so it gets a step of Newton's method.
inline double cbrt(double x) {
  const double root = __builtin_cbrt(x);
  if (x == 0 || !__builtin_isfinite(x)) return root;
  return root + (x / (root * root) - root) / 3;
}

// Both reduce the argument exactly before multiplying by pi, so the zeros are exact.
inline double sinpi(double x) {
  double turn = __builtin_remainder(x, 2);
  if (__builtin_fabs(turn) > 0.5) turn = __builtin_copysign(1, turn) - turn;
  return turn == 0 ? __builtin_copysign(0, x) : __builtin_sin(M_PI * turn);
}
inline double cospi(double x) {
  const double turn = __builtin_fabs(__builtin_remainder(x, 2));
  return turn < 0.25 ? __builtin_cos(M_PI * turn) : __builtin_sin(M_PI * (0.5 - turn));
}
inline float sinpi(float x) { return static_cast<float>(sinpi(double{x})); }
inline float cospi(float x) { return static_cast<float>(cospi(double{x})); }

// C's lgamma writes the global signgam, on which work-items would race.
inline float lgamma(float x) {
  int sign = 0;
  return ::lgammaf_r(x, &sign);
}
inline double lgamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

inline void sincos(float x, float& sine, float& cosine) { ::sincosf(x, &sine, &cosine); }
inline void sincos(double x, double& sine, double& cosine) { ::sincos(x, &sine, &cosine); }

inline std::int64_t mul_hi(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>((__int128_t{a} * b) >> 64);
}
inline std::uint64_t mul_hi(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>((__uint128_t{a} * b) >> 64);
}

inline float fast_sin(float x) { return __builtin_sinf(x); }
inline float fast_cos(float x) { return __builtin_cosf(x); }
inline float fast_tan(float x) { return __builtin_tanf(x); }
COHORT_COLLECTIVE float fast_exp(float x) { return exp(x); }
COHORT_COLLECTIVE float fast_exp2(float x) { return exp2(x); }
COHORT_COLLECTIVE float fast_exp10(float x) { return exp10(x); }
COHORT_COLLECTIVE float fast_log(float x) { return log(x); }
COHORT_COLLECTIVE float fast_log2(float x) { return log2(x); }
COHORT_COLLECTIVE float fast_log10(float x) { return log10(x); }
inline float fast_sqrt(float x) { return __builtin_sqrtf(x); }
inline float fast_powr(float x, float y) { return __builtin_powf(x, y); }
inline float fast_divide(float x, float y) { return x / y; }

}  // namespace cohort::target::math
#endif
