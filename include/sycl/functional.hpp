// The function objects of the group algorithms, and their identities.
#pragma once

#include <type_traits>

#include <cohort/collectives/operators.hpp>
#include <sycl/detail/vector_traits.hpp>

#define COHORT_FUNCTION_OBJECT(name, expression)                                                 \
  namespace sycl {                                                                               \
  template <class T = void>                                                                      \
  struct name {                                                                                  \
    COHORT_ANYWHERE constexpr T operator()(const T& x, const T& y) const {                       \
      return static_cast<T>(expression);                                                         \
    }                                                                                            \
  };                                                                                             \
  template <>                                                                                    \
  struct name<void> {                                                                            \
    using is_transparent = void;                                                                 \
    template <class T, class U>                                                                  \
    COHORT_ANYWHERE constexpr auto operator()(const T& x, const U& y) const {                    \
      return expression;                                                                         \
    }                                                                                            \
  };                                                                                             \
  }                                                                                              \
  template <>                                                                                    \
  inline constexpr cohort::target::operation cohort::detail::operation_of_template<sycl::name> = \
      cohort::target::operation::name;

namespace sycl::detail {

/// The lesser or greater, element by element. Of two that are equivalent, the first.
template <bool Greater, class T, class U>
COHORT_ANYWHERE constexpr std::common_type_t<T, U> extreme(const T& x, const U& y) {
  std::common_type_t<T, U> first = x;
  const std::common_type_t<T, U> second = y;
  if constexpr (is_vec_v<T> || is_marray_v<T>) {
    for (element_index_t<T> i = 0; i < element_count_v<T>; ++i)
      first[i] = extreme<Greater>(first[i], second[i]);
    return first;
  } else {
    return (Greater ? first < second : second < first) ? second : first;
  }
}

/// Told by its members, since <complex> takes long to compile.
template <class T>
concept complex_number = std::is_floating_point_v<typename T::value_type> && requires(const T& z) {
  z.real();
  z.imag();
};

template <class Op, class T, cohort::detail::operation Kind = cohort::detail::operation_of<Op, T>>
inline constexpr bool has_identity = cohort::detail::has_scalar_identity<Kind, element_type_t<T>> ||
                                     (complex_number<T> && (Kind == cohort::detail::operation::plus ||
                                                            Kind == cohort::detail::operation::multiplies));

}  // namespace sycl::detail

COHORT_FUNCTION_OBJECT(plus, x + y)
COHORT_FUNCTION_OBJECT(multiplies, x* y)
COHORT_FUNCTION_OBJECT(bit_and, x& y)
COHORT_FUNCTION_OBJECT(bit_or, x | y)
COHORT_FUNCTION_OBJECT(bit_xor, x ^ y)
COHORT_FUNCTION_OBJECT(logical_and, x&& y)
COHORT_FUNCTION_OBJECT(logical_or, x || y)
COHORT_FUNCTION_OBJECT(minimum, detail::extreme<false>(x, y))
COHORT_FUNCTION_OBJECT(maximum, detail::extreme<true>(x, y))
#undef COHORT_FUNCTION_OBJECT

namespace sycl {

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<BinaryOperation, std::remove_cv_t<AccumulatorT>>> {};

template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v = has_known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct known_identity {};

template <class BinaryOperation, class AccumulatorT>
  requires detail::has_identity<BinaryOperation, std::remove_cv_t<AccumulatorT>>
struct known_identity<BinaryOperation, AccumulatorT> {
  static constexpr AccumulatorT value =
      static_cast<AccumulatorT>(cohort::detail::scalar_identity<
                                cohort::detail::operation_of<BinaryOperation, std::remove_cv_t<AccumulatorT>>,
                                detail::element_type_t<std::remove_cv_t<AccumulatorT>>>);
};

template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v = known_identity<BinaryOperation, AccumulatorT>::value;

}  // namespace sycl
