// The math functions of bfloat16, and of its vec and marray. All but fma are computed in float.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

namespace sycl::detail {

template <class T>
concept of_bfloat16 = std::is_same_v<element_type_t<evaluated_t<T>>, ext::oneapi::bfloat16>;

/// `function` of the operands' elements, as a `Result`.
template <class Result, class Function, class First, class... Rest>
Result for_each_bfloat16(const Function& function, const First& first, const Rest&... rest) {
  using shape = evaluated_t<First>;
  return generate<Result>([&](element_index_t<shape> i) {
    return function(element_of<shape>(first, i), element_of<shape>(rest, i)...);
  });
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define COHORT_BFLOAT16_FUNCTION(name, arity)                                                  \
  template <sycl::detail::of_bfloat16 First, sycl::detail::of_bfloat16... Rest>                \
    requires(sizeof...(Rest) + 1 == (arity))                                                   \
  auto name(const First& first, const Rest&... rest) {                                         \
    return sycl::detail::for_each_bfloat16<sycl::detail::evaluated_t<First>>(                  \
        [](auto... each) { return sycl::name(static_cast<float>(each)...); }, first, rest...); \
  }
COHORT_BFLOAT16_FUNCTION(fabs, 1)
COHORT_BFLOAT16_FUNCTION(ceil, 1)
COHORT_BFLOAT16_FUNCTION(floor, 1)
COHORT_BFLOAT16_FUNCTION(rint, 1)
COHORT_BFLOAT16_FUNCTION(trunc, 1)
COHORT_BFLOAT16_FUNCTION(sqrt, 1)
COHORT_BFLOAT16_FUNCTION(rsqrt, 1)
COHORT_BFLOAT16_FUNCTION(sin, 1)
COHORT_BFLOAT16_FUNCTION(cos, 1)
COHORT_BFLOAT16_FUNCTION(exp, 1)
COHORT_BFLOAT16_FUNCTION(exp2, 1)
COHORT_BFLOAT16_FUNCTION(exp10, 1)
COHORT_BFLOAT16_FUNCTION(log, 1)
COHORT_BFLOAT16_FUNCTION(log2, 1)
COHORT_BFLOAT16_FUNCTION(log10, 1)
COHORT_BFLOAT16_FUNCTION(fmin, 2)
COHORT_BFLOAT16_FUNCTION(fmax, 2)
#undef COHORT_BFLOAT16_FUNCTION

template <sycl::detail::of_bfloat16 A, sycl::detail::of_bfloat16 B, sycl::detail::of_bfloat16 C>
auto fma(const A& a, const B& b, const C& c) {
  const auto fuse = [](auto... each) {
    return sycl::bit_cast<bfloat16>(
        cohort::target::fma_of_bfloat16_bits(sycl::bit_cast<std::uint16_t>(each)...));
  };
  return sycl::detail::for_each_bfloat16<sycl::detail::evaluated_t<A>>(fuse, a, b, c);
}

template <sycl::detail::of_bfloat16 T>
auto isnan(const T& x) {
  using shape = sycl::detail::evaluated_t<T>;
  return sycl::detail::for_each_bfloat16<sycl::detail::mask_t<shape>>(
      [](float each) { return sycl::detail::mask_element<shape>(sycl::isnan(each)); }, x);
}

}  // namespace sycl::ext::oneapi::experimental
