// The relational built-ins. For a vec, true is written as -1 and read from the top bit.
#pragma once

#include <limits>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/builtins/c_math.hpp>
#include <sycl/builtins/operands.hpp>

namespace sycl {
namespace detail {

template <class T>
constexpr bool is_set(T element) {
  if constexpr (std::is_same_v<T, bool>) {
    return element;
  } else {
    return static_cast<same_size_int_t<T>>(element) < 0;
  }
}

template <class T>
concept truth_values = std::is_integral_v<shape_element_t<T>>;

template <class T>
constexpr int count_set(const T& x) {
  using shape = shape_t<T>;
  int count = 0;
  for (element_index_t<shape> i = 0; i < element_count_v<shape>; ++i)
    count += is_set(element_of<shape>(x, i));
  return count;
}

template <class T>
using truth_t = std::conditional_t<is_vec_v<shape_t<T>>, int, bool>;

// A vec is selected by integers of its elements' width; an marray by bools.
template <class Condition, class Shape>
concept condition_for =
    std::is_same_v<evaluated_t<Condition>, with_element_t<Shape, element_type_t<evaluated_t<Condition>>>> &&
    (is_vec_v<Shape> ? integer<element_type_t<evaluated_t<Condition>>> &&
                           sizeof(element_type_t<evaluated_t<Condition>>) == sizeof(element_type_t<Shape>)
                     : std::is_same_v<element_type_t<evaluated_t<Condition>>, bool>);

namespace scalar {

template <class T>
constexpr bool isequal(T x, T y) {
  return x == y;
}

template <class T>
constexpr bool isnotequal(T x, T y) {
  return x != y;
}

template <class T>
constexpr bool isordered(T x, T y) {
  return !__builtin_isunordered(x, y);
}

template <class T>
constexpr bool isgreater(T x, T y) {
  return x > y;
}

template <class T>
constexpr bool isgreaterequal(T x, T y) {
  return x >= y;
}

template <class T>
constexpr bool isless(T x, T y) {
  return x < y;
}

template <class T>
constexpr bool islessequal(T x, T y) {
  return x <= y;
}

template <class T>
constexpr bool islessgreater(T x, T y) {
  return x < y || x > y;
}

template <class T>
constexpr bool isunordered(T x, T y) {
  return __builtin_isunordered(x, y);
}

template <class T>
constexpr bool isfinite(T x) {
  return __builtin_isfinite(x);
}

template <class T>
constexpr bool isinf(T x) {
  return __builtin_isinf(x);
}

template <class T>
constexpr bool isnan(T x) {
  return __builtin_isnan(x);
}

// Stored is the type that x was widened from, whose subnormals may be normal in T.
template <class Stored, class T>
constexpr bool isnormal(T x) {
  return __builtin_isfinite(x) && fabs(x) >= std::numeric_limits<Stored>::min();
}

}  // namespace scalar
}  // namespace detail

#define COHORT_PREDICATE(name, arity, function)                                                 \
  template <class... Args>                                                                      \
    requires(sizeof...(Args) == (arity)) && detail::real<detail::shape_element_t<Args...>>      \
  constexpr auto name(const Args&... args) {                                                    \
    using shape = detail::shape_t<Args...>;                                                     \
    return detail::generate<detail::mask_t<shape>>([&](detail::element_index_t<shape> i) {      \
      return detail::mask_element<shape>(function(detail::widened_element<shape>(args, i)...)); \
    });                                                                                         \
  }

COHORT_PREDICATE(isequal, 2, detail::scalar::isequal)
COHORT_PREDICATE(isnotequal, 2, detail::scalar::isnotequal)
COHORT_PREDICATE(isgreater, 2, detail::scalar::isgreater)
COHORT_PREDICATE(isgreaterequal, 2, detail::scalar::isgreaterequal)
COHORT_PREDICATE(isless, 2, detail::scalar::isless)
COHORT_PREDICATE(islessequal, 2, detail::scalar::islessequal)
COHORT_PREDICATE(islessgreater, 2, detail::scalar::islessgreater)
COHORT_PREDICATE(isordered, 2, detail::scalar::isordered)
COHORT_PREDICATE(isunordered, 2, detail::scalar::isunordered)
COHORT_PREDICATE(isfinite, 1, detail::scalar::isfinite)
COHORT_PREDICATE(isinf, 1, detail::scalar::isinf)
COHORT_PREDICATE(isnan, 1, detail::scalar::isnan)
COHORT_PREDICATE(isnormal, 1, detail::scalar::isnormal<detail::element_type_t<shape>>)

#undef COHORT_PREDICATE

// Reads the stored bits, because a GPU drops the sign of a NaN when it widens a half.
template <class T>
  requires detail::real<detail::shape_element_t<T>>
constexpr auto signbit(const T& x) {
  using shape = detail::shape_t<T>;
  using bits = detail::same_size_int_t<detail::element_type_t<shape>>;
  return detail::generate<detail::mask_t<shape>>([&](auto i) {
    return detail::mask_element<shape>(sycl::bit_cast<bits>(detail::element_of<shape>(x, i)) < 0);
  });
}

template <detail::truth_values T>
constexpr detail::truth_t<T> any(const T& x) {
  return detail::count_set(x) > 0;
}

template <detail::truth_values T>
constexpr detail::truth_t<T> all(const T& x) {
  return detail::count_set(x) == static_cast<int>(detail::element_count_v<detail::shape_t<T>>);
}

template <class A, class B, class Mask, class Shape = detail::shape_t<A, B, Mask>>
  requires detail::integer_or_real<detail::element_type_t<Shape>>
constexpr Shape bitselect(const A& if_clear, const B& if_set, const Mask& mask) {
  using element = detail::element_type_t<Shape>;
  using bits = detail::same_size_int_t<element>;
  return detail::generate<Shape>([&](auto i) {
    const auto a = sycl::bit_cast<bits>(detail::element_of<Shape>(if_clear, i));
    const auto b = sycl::bit_cast<bits>(detail::element_of<Shape>(if_set, i));
    const auto m = sycl::bit_cast<bits>(detail::element_of<Shape>(mask, i));
    return sycl::bit_cast<element>(static_cast<bits>((a & ~m) | (b & m)));
  });
}

template <detail::integer_or_real T>
constexpr T select(T if_false, T if_true, bool condition) {
  return condition ? if_true : if_false;
}

template <class A, class B, class Condition, detail::nonscalar Shape = detail::shape_t<A, B>>
  requires detail::condition_for<Condition, Shape>
constexpr Shape select(const A& if_false, const B& if_true, const Condition& condition) {
  return detail::generate<Shape>([&](auto i) {
    return detail::is_set(condition[i]) ? detail::element_of<Shape>(if_true, i)
                                        : detail::element_of<Shape>(if_false, i);
  });
}

}  // namespace sycl
