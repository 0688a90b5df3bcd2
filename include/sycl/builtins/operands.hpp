// Which arguments a built-in takes, and how its scalar definition is applied to each element.
#pragma once

#include <type_traits>
#include <utility>

#include <sycl/detail/elementwise.hpp>
#include <sycl/half.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace sycl::detail {

template <class T>
concept integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
template <class T>
concept integer_or_real = integer<T> || real<T>;
template <class T>
concept single_precision = std::is_same_v<T, float>;
template <class T>
concept integer_of_32_bits = integer<T> && sizeof(T) == 4;

template <class... Args>
struct first_nonscalar {};
template <class First, class... Rest>
struct first_nonscalar<First, Rest...>
    : std::conditional_t<nonscalar<First>, evaluated<First>, first_nonscalar<Rest...>> {};

template <class T, class PackElement>
using repeated_t = std::conditional_t<true, T, PackElement>;

// Chooses as the specification's three scalar overloads would: pow(2.0F, 3) is float.
template <class... Args>
struct real_overloads {
  static float choose(repeated_t<float, Args>...);
  static double choose(repeated_t<double, Args>...);
  static half choose(repeated_t<half, Args>...);
};

// Only the return types of these three matter.
template <class... Args, class Vector = typename first_nonscalar<Args...>::type>
  requires(operand_for<Args, Vector> && ...)
Vector common_shape(const Args&...);

template <integer First, class... Rest>
  requires(std::is_same_v<First, Rest> && ...)
First common_shape(const First&, const Rest&...);

template <class... Args>
  requires(!nonscalar<Args> && ...) && (!integer<Args> || ...)
auto common_shape(const Args&... args) -> decltype(real_overloads<Args...>::choose(args...));

// The scalar, vec or marray type that a call with these arguments works in.
template <class... Args>
using shape_t = decltype(detail::common_shape(std::declval<const Args&>()...));

template <class... Args>
using shape_element_t = element_type_t<shape_t<Args...>>;

template <class T>
using int_shape_t = with_element_t<T, int>;

// half is computed in float.
template <class T>
using widened_t = std::conditional_t<std::is_same_v<T, half>, float, T>;

template <class Shape, class T>
constexpr widened_t<element_type_t<Shape>> widened_element(const T& operand, element_index_t<Shape> i) {
  return element_of<Shape>(operand, i);
}

template <class Result, class Function>
constexpr Result generate(const Function& element_at) {
  if constexpr (nonscalar<Result>) {
    Result result{};
    for (element_index_t<Result> i = 0; i < element_count_v<Result>; ++i) {
      result[i] = static_cast<element_type_t<Result>>(element_at(i));
    }
    return result;
  } else {
    return static_cast<Result>(element_at(0));
  }
}

}  // namespace sycl::detail

// Defines sycl::name by applying `function` to each element. A variadic template loses every tie in overload
// resolution, so after `using namespace sycl` a call that <cmath> or <algorithm> also matches is not
// ambiguous.
#define COHORT_BUILTIN(name, arity, element_concept, function)                                        \
  template <class... Args>                                                                            \
    requires(sizeof...(Args) == (arity)) && detail::element_concept<detail::shape_element_t<Args...>> \
  constexpr auto name(const Args&... args) {                                                          \
    using shape = detail::shape_t<Args...>;                                                           \
    return detail::generate<shape>([&](detail::element_index_t<shape> i) {                            \
      return function(detail::widened_element<shape>(args, i)...);                                    \
    });                                                                                               \
  }
