// SPIR-V: scalar math from OpenCL's library.
#pragma once

#include <cmath>
#include <cstdint>

#include <cohort/target/common/c_complex.hpp>
#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target::math {

// Each symbol has the length of its name.
#define COHORT_OPENCL(length, name) COHORT_SPIRV("_Z" #length "__spirv_ocl_" name)
#define COHORT_OF_BOTH(length, name)                                 \
  [[gnu::const]] float name(float) COHORT_OPENCL(length, #name "f"); \
  [[gnu::const]] double name(double) COHORT_OPENCL(length, #name "d")
#define COHORT_FAST(length, name) \
  [[gnu::const]] float fast_##name(float) COHORT_OPENCL(length, "native_" #name "f")

COHORT_OF_BOTH(16, cbrt);
COHORT_OF_BOTH(17, rsqrt);
COHORT_OF_BOTH(17, sinpi);
COHORT_OF_BOTH(17, cospi);
COHORT_OF_BOTH(18, lgamma);
[[gnu::const]] std::int64_t mul_hi(std::int64_t, std::int64_t) COHORT_OPENCL(20, "s_mul_hill");
[[gnu::const]] std::uint64_t mul_hi(std::uint64_t, std::uint64_t) COHORT_OPENCL(20, "u_mul_himm");

COHORT_FAST(22, sin);
COHORT_FAST(22, cos);
COHORT_FAST(22, tan);
COHORT_FAST(22, exp);
COHORT_FAST(23, exp2);
COHORT_FAST(24, exp10);
COHORT_FAST(22, log);
COHORT_FAST(23, log2);
COHORT_FAST(24, log10);
COHORT_FAST(23, sqrt);
[[gnu::const]] float fast_powr(float, float) COHORT_OPENCL(23, "native_powrff");
[[gnu::const]] float fast_divide(float, float) COHORT_OPENCL(25, "native_divideff");

#undef COHORT_FAST
#undef COHORT_OF_BOTH
#undef COHORT_OPENCL

inline float exp(float x) { return __builtin_expf(x); }
inline float exp2(float x) { return __builtin_exp2f(x); }
inline float exp10(float x) { return __builtin_exp10f(x); }
inline float log(float x) { return __builtin_logf(x); }
inline float log2(float x) { return __builtin_log2f(x); }
inline float log10(float x) { return __builtin_log10f(x); }

template <class Real>
void sincos(Real x, Real& sine, Real& cosine) {
  sine = std::sin(x);
  cosine = std::cos(x);
}

}  // namespace cohort::target::math
