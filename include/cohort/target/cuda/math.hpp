// NVIDIA: scalar math from libdevice.
#pragma once

#include <cmath>
#include <cstdint>

#include <cohort/target/common/c_complex.hpp>

extern "C" {
float __nv_rsqrtf(float);
double __nv_rsqrt(double);
float __nv_sinpif(float);
double __nv_sinpi(double);
float __nv_cospif(float);
double __nv_cospi(double);
float __nv_hypotf(float, float);
double __nv_hypot(double, double);
float __nv_lgammaf(float);
double __nv_lgamma(double);
void __nv_sincosf(float, float*, float*);
void __nv_sincos(double, double*, double*);
long long __nv_mul64hi(long long, long long);
unsigned long long __nv_umul64hi(unsigned long long, unsigned long long);
float __nv_fast_sinf(float);
float __nv_fast_cosf(float);
float __nv_fast_tanf(float);
float __nv_fast_expf(float);
float __nv_fast_exp10f(float);
float __nv_fast_logf(float);
float __nv_fast_log2f(float);
float __nv_fast_log10f(float);
float __nv_fast_powf(float, float);
float __nv_fast_fdividef(float, float);
}

namespace cohort::target::math {

/// libdevice's error can carry a result that is just below the largest number over to infinity.
template <class T>
T without_false_overflow(T length, T x, T y) {
  if (!__builtin_isinf(length) || __builtin_isinf(x) || __builtin_isinf(y)) [[likely]]
    return length;
  constexpr auto scale = static_cast<T>(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
  const T large =
      __builtin_elementwise_maxnum(__builtin_elementwise_abs(x), __builtin_elementwise_abs(y)) / scale;
  const T small =
      __builtin_elementwise_minnum(__builtin_elementwise_abs(x), __builtin_elementwise_abs(y)) / scale;
  return __builtin_elementwise_sqrt(__builtin_elementwise_fma(large, large, small * small)) * scale;
}

// Under the C library's symbols, so std::hypot has them too.
inline float c_hypot(float x, float y) __asm__("hypotf");
inline float c_hypot(float x, float y) { return without_false_overflow(__nv_hypotf(x, y), x, y); }
inline double c_hypot(double x, double y) __asm__("hypot");
inline double c_hypot(double x, double y) { return without_false_overflow(__nv_hypot(x, y), x, y); }

inline float cbrt(float x) { return __builtin_cbrtf(x); }
inline double cbrt(double x) { return __builtin_cbrt(x); }
inline float exp(float x) { return __builtin_expf(x); }
inline float exp2(float x) { return __builtin_exp2f(x); }
inline float exp10(float x) { return __builtin_exp10f(x); }
inline float log(float x) { return __builtin_logf(x); }
inline float log2(float x) { return __builtin_log2f(x); }
inline float log10(float x) { return __builtin_log10f(x); }
inline float rsqrt(float x) { return __nv_rsqrtf(x); }
inline double rsqrt(double x) { return __nv_rsqrt(x); }
inline float sinpi(float x) { return __nv_sinpif(x); }
inline double sinpi(double x) { return __nv_sinpi(x); }
inline float cospi(float x) { return __nv_cospif(x); }
inline double cospi(double x) { return __nv_cospi(x); }
inline float lgamma(float x) { return __nv_lgammaf(x); }
inline double lgamma(double x) { return __nv_lgamma(x); }
inline void sincos(float x, float& sine, float& cosine) { __nv_sincosf(x, &sine, &cosine); }
inline void sincos(double x, double& sine, double& cosine) { __nv_sincos(x, &sine, &cosine); }
inline std::int64_t mul_hi(std::int64_t a, std::int64_t b) { return __nv_mul64hi(a, b); }
inline std::uint64_t mul_hi(std::uint64_t a, std::uint64_t b) { return __nv_umul64hi(a, b); }

inline float fast_sin(float x) { return __nv_fast_sinf(x); }
inline float fast_cos(float x) { return __nv_fast_cosf(x); }
inline float fast_tan(float x) { return __nv_fast_tanf(x); }
inline float fast_exp(float x) { return __nv_fast_expf(x); }
inline float fast_exp2(float x) { return __nvvm_ex2_approx_f(x); }
inline float fast_exp10(float x) { return __nv_fast_exp10f(x); }
inline float fast_log(float x) { return __nv_fast_logf(x); }
inline float fast_log2(float x) { return __nv_fast_log2f(x); }
inline float fast_log10(float x) { return __nv_fast_log10f(x); }
inline float fast_sqrt(float x) { return __nvvm_sqrt_approx_f(x); }
inline float fast_powr(float x, float y) { return __nv_fast_powf(x, y); }
inline float fast_divide(float x, float y) { return __nv_fast_fdividef(x, y); }

}  // namespace cohort::target::math
