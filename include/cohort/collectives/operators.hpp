// What the collectives know about an operator: which one it is, its identity, and whether order matters.
#pragma once

#include <functional>
#include <limits>
#include <type_traits>

#include <cohort/target/common/types.hpp>

namespace cohort::detail {

using target::copy_value;
using target::operation;

template <template <class> class Function>
inline constexpr operation operation_of_template = operation::other;

template <>
inline constexpr operation operation_of_template<std::plus> = operation::plus;
template <>
inline constexpr operation operation_of_template<std::multiplies> = operation::multiplies;
template <>
inline constexpr operation operation_of_template<std::bit_and> = operation::bit_and;
template <>
inline constexpr operation operation_of_template<std::bit_or> = operation::bit_or;
template <>
inline constexpr operation operation_of_template<std::bit_xor> = operation::bit_xor;
template <>
inline constexpr operation operation_of_template<std::logical_and> = operation::logical_and;
template <>
inline constexpr operation operation_of_template<std::logical_or> = operation::logical_or;

/// For Cohort's own sums: under nvcc, a kernel cannot call std::plus.
template <class T>
struct add {
  COHORT_IN_KERNEL T operator()(T earlier, T later) const { return earlier + later; }
};
template <>
inline constexpr operation operation_of_template<add> = operation::plus;

/// What Op does to values of type T. One typed for something else converts them, and counts as `other`.
template <class Op, class T>
inline constexpr operation operation_of = operation::other;
template <template <class> class Function, class Operand, class T>
  requires(std::is_void_v<Operand> || std::is_same_v<std::remove_cv_t<Operand>, std::remove_cv_t<T>>)
inline constexpr operation operation_of<Function<Operand>, T> = operation_of_template<Function>;

/// Floating-point minimum and maximum are not: NaN and signed zeros tell their operands apart.
template <class Op, class T>
inline constexpr bool is_commutative = std::is_arithmetic_v<T> && operation_of<Op, T> != operation::other &&
                                       (std::is_integral_v<T> || (operation_of<Op, T> != operation::minimum &&
                                                                  operation_of<Op, T> != operation::maximum));

template <class T>
inline constexpr T greatest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
template <class T>
inline constexpr T least =
    std::numeric_limits<T>::has_infinity ? static_cast<T>(-std::numeric_limits<T>::infinity())
                                         : std::numeric_limits<T>::lowest();

template <operation Kind, class T>
inline constexpr bool has_scalar_identity =
    std::numeric_limits<T>::is_specialized && Kind != operation::other &&
    (Kind <= operation::maximum || std::is_integral_v<T>);

template <operation Kind, class T>
constexpr T make_scalar_identity() {
  if constexpr (Kind == operation::multiplies || Kind == operation::logical_and) {
    return static_cast<T>(1);
  } else if constexpr (Kind == operation::minimum) {
    return greatest<T>;
  } else if constexpr (Kind == operation::maximum) {
    return least<T>;
  } else if constexpr (Kind == operation::bit_and) {
    return static_cast<T>(~0ULL);
  } else {
    return static_cast<T>(0);
  }
}

template <operation Kind, class T>
inline constexpr T scalar_identity = make_scalar_identity<Kind, T>();

/// `op(earlier, later)`, narrowed again after any promotion.
template <class T, class Op>
COHORT_IN_KERNEL inline T combine(Op& op, const T& earlier, const T& later) {
  return static_cast<T>(op(earlier, later));
}

/// The result of an exclusive scan. The first member has no predecessor, and its value means nothing.
template <class T>
struct prefix {
  T value;
  bool first;
};

}  // namespace cohort::detail
