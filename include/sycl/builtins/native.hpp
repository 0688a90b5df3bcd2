// Fast float math of reduced precision: sycl::native and sycl::half_precision.
#pragma once

#include <type_traits>

#include <cohort/target/math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail {

// There is only a float overload to choose, so any scalar converts to it.
template <class T>
using native_operand_t = std::conditional_t<nonscalar<T> || !std::is_convertible_v<T, float>, T, float>;

namespace scalar {
inline float divide(float x, float y) { return x / y; }
inline float recip(float x) { return 1 / x; }
inline float fast_recip(float x) { return cohort::target::math::fast_divide(1, x); }
}  // namespace scalar

}  // namespace detail

#define COHORT_NATIVE(name, arity, function)                                                                \
  template <class... Args, class Shape = detail::shape_t<detail::native_operand_t<Args>...>>                \
    requires(sizeof...(Args) == (arity)) && detail::single_precision<detail::element_type_t<Shape>>         \
  Shape name(const Args&... args) {                                                                         \
    return detail::generate<Shape>(                                                                         \
        [&](detail::element_index_t<Shape> i) { return function(detail::element_of<Shape>(args, i)...); }); \
  }

namespace native {

COHORT_NATIVE(cos, 1, cohort::target::math::fast_cos)
COHORT_NATIVE(divide, 2, cohort::target::math::fast_divide)
COHORT_NATIVE(exp, 1, cohort::target::math::fast_exp)
COHORT_NATIVE(exp2, 1, cohort::target::math::fast_exp2)
COHORT_NATIVE(exp10, 1, cohort::target::math::fast_exp10)
COHORT_NATIVE(log, 1, cohort::target::math::fast_log)
COHORT_NATIVE(log2, 1, cohort::target::math::fast_log2)
COHORT_NATIVE(log10, 1, cohort::target::math::fast_log10)
COHORT_NATIVE(powr, 2, cohort::target::math::fast_powr)
COHORT_NATIVE(recip, 1, detail::scalar::fast_recip)
COHORT_NATIVE(rsqrt, 1, cohort::target::math::rsqrt)
COHORT_NATIVE(sin, 1, cohort::target::math::fast_sin)
COHORT_NATIVE(sqrt, 1, cohort::target::math::fast_sqrt)
COHORT_NATIVE(tan, 1, cohort::target::math::fast_tan)

}  // namespace native

// These promise ten bits over a wide range. A GPU's fast trigonometry, logarithms near 1 and division by
// huge numbers fall short of that, so those use the full-precision functions.
namespace half_precision {

using native::exp;
using native::exp10;
using native::exp2;
using native::rsqrt;
using native::sqrt;

COHORT_NATIVE(cos, 1, __builtin_cosf)
COHORT_NATIVE(divide, 2, detail::scalar::divide)
COHORT_NATIVE(log, 1, cohort::target::math::log)
COHORT_NATIVE(log2, 1, cohort::target::math::log2)
COHORT_NATIVE(log10, 1, cohort::target::math::log10)
COHORT_NATIVE(powr, 2, __builtin_powf)
COHORT_NATIVE(recip, 1, detail::scalar::recip)
COHORT_NATIVE(sin, 1, __builtin_sinf)
COHORT_NATIVE(tan, 1, __builtin_tanf)

}  // namespace half_precision

#undef COHORT_NATIVE

}  // namespace sycl
