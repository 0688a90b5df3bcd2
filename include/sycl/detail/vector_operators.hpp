// The operators of vec, its swizzles and marray. They are templates in a namespace of their own, so that
// naming a vector type declares nothing and no other type's operators have to compete with them.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/elementwise.hpp>

namespace sycl::detail::vector_operators {

// Deriving from this brings the operators into argument-dependent lookup.
template <class Vector>
struct operand {
  using evaluated_type = Vector;
};

template <class T>
concept number = !std::is_same_v<T, std::byte>;
template <class T>
concept countable = number<T> && !std::is_same_v<T, bool>;
template <class T>
concept integer = std::is_integral_v<T>;
template <class T>
concept bit_pattern = integer<T> || std::is_same_v<T, std::byte>;
template <class T>
concept any_element = true;

template <class A, class B>
concept decides_shape = nonscalar<A> && operand_for<B, evaluated_t<A>>;
template <class A, class B>
concept matching_operands = decides_shape<A, B> || decides_shape<B, A>;
template <class A, class B>
using result_t = evaluated_t<std::conditional_t<decides_shape<A, B>, A, B>>;

template <class T>
using target_t = evaluated_t<std::remove_cvref_t<T>>;

// A non-const vec or marray, or a swizzle of one that repeats no element.
template <class T>
concept writable = nonscalar<std::remove_cvref_t<T>> &&
                   (std::is_convertible_v<T, target_t<T>&> || std::remove_cvref_t<T>::is_writable_view);

// Apart, so that a program's own `read`, `write` or `assign` of a vector does not find these.
namespace steps {

// bool and std::byte are computed as int: compilers warn about arithmetic on the one, and nvcc keeps the
// operators of the other out of kernels.
template <class Vector, class T>
COHORT_ANYWHERE constexpr auto read(const T& operand, element_index_t<Vector> i) {
  using element = element_type_t<Vector>;
  return static_cast<std::conditional_t<countable<element>, element, int>>(element_of<Vector>(operand, i));
}

template <class Vector, class T>
COHORT_ANYWHERE constexpr void write(Vector& result, element_index_t<Vector> i, const T& value) {
  result[i] = static_cast<element_type_t<Vector>>(value);
}

// `value` is already evaluated, so the operands that it came from may overlap the target.
template <class Target, class Vector>
COHORT_ANYWHERE constexpr Target& assign(Target& target, const Vector& value) {
  for (element_index_t<Vector> i = 0; i < element_count_v<Vector>; ++i) target[i] = value[i];
  return target;  // NOLINT(bugprone-return-const-ref-from-parameter): as every assignment does.
}

}  // namespace steps
using namespace steps;

// A swizzle is a view, so writing through it gives back a const reference.
template <class T>
using assigned_t =
    std::conditional_t<std::is_convertible_v<T, target_t<T>&>, target_t<T>&, const std::remove_cvref_t<T>&>;

#define COHORT_BINARY_OPERATOR(op, element_concept)                                     \
  template <class A, class B>                                                           \
    requires matching_operands<A, B> && element_concept<element_type_t<result_t<A, B>>> \
  COHORT_ANYWHERE constexpr result_t<A, B> operator op(const A& a, const B& b) {        \
    using vector = result_t<A, B>;                                                      \
    vector result{};                                                                    \
    for (element_index_t<vector> i = 0; i < element_count_v<vector>; ++i) {             \
      vector_operators::write(result, i, read<vector>(a, i) op read<vector>(b, i));     \
    }                                                                                   \
    return result;                                                                      \
  }                                                                                     \
  template <writable A, operand_for<target_t<A>> B = target_t<A>>                       \
    requires element_concept<element_type_t<target_t<A>>>                               \
  COHORT_ANYWHERE constexpr assigned_t<A> operator op## = (A && a, const B& b) {        \
    return vector_operators::assign(a, a op b);                                         \
  }

#define COHORT_MASK_OPERATOR(op, element_concept, compared_as)                                              \
  template <class A, class B>                                                                               \
    requires matching_operands<A, B> && element_concept<element_type_t<result_t<A, B>>>                     \
  COHORT_ANYWHERE constexpr mask_t<result_t<A, B>> operator op(const A& a, const B& b) {                    \
    using vector = result_t<A, B>;                                                                          \
    mask_t<vector> result{};                                                                                \
    for (element_index_t<vector> i = 0; i < element_count_v<vector>; ++i) {                                 \
      result[i] = mask_element<vector>(compared_as(read<vector>(a, i)) op compared_as(read<vector>(b, i))); \
    }                                                                                                       \
    return result;                                                                                          \
  }

#define COHORT_UNARY_OPERATOR(op, element_concept)                          \
  template <nonscalar A>                                                    \
    requires element_concept<element_type_t<evaluated_t<A>>>                \
  COHORT_ANYWHERE constexpr evaluated_t<A> operator op(const A& a) {        \
    using vector = evaluated_t<A>;                                          \
    vector result{};                                                        \
    for (element_index_t<vector> i = 0; i < element_count_v<vector>; ++i) { \
      vector_operators::write(result, i, op read<vector>(a, i));            \
    }                                                                       \
    return result;                                                          \
  }

#define COHORT_STEP_OPERATOR(op, step)                            \
  template <writable A>                                           \
    requires countable<element_type_t<target_t<A>>>               \
  COHORT_ANYWHERE constexpr assigned_t<A> operator op(A&& a) {    \
    return a step 1;                                              \
  }                                                               \
  template <writable A>                                           \
    requires countable<element_type_t<target_t<A>>>               \
  COHORT_ANYWHERE constexpr target_t<A> operator op(A&& a, int) { \
    const target_t<A> before = a;                                 \
    a step 1;                                                     \
    return before;                                                \
  }

COHORT_BINARY_OPERATOR(+, number)
COHORT_BINARY_OPERATOR(-, number)
COHORT_BINARY_OPERATOR(*, number)
COHORT_BINARY_OPERATOR(/, number)
COHORT_BINARY_OPERATOR(%, integer)
COHORT_BINARY_OPERATOR(<<, integer)
COHORT_BINARY_OPERATOR(>>, integer)
COHORT_BINARY_OPERATOR(&, bit_pattern)
COHORT_BINARY_OPERATOR(|, bit_pattern)
COHORT_BINARY_OPERATOR(^, bit_pattern)

COHORT_MASK_OPERATOR(==, any_element, )
COHORT_MASK_OPERATOR(!=, any_element, )
COHORT_MASK_OPERATOR(<, any_element, )
COHORT_MASK_OPERATOR(>, any_element, )
COHORT_MASK_OPERATOR(<=, any_element, )
COHORT_MASK_OPERATOR(>=, any_element, )
COHORT_MASK_OPERATOR(&&, number, static_cast<bool>)
COHORT_MASK_OPERATOR(||, number, static_cast<bool>)

COHORT_UNARY_OPERATOR(+, number)
COHORT_UNARY_OPERATOR(-, number)
COHORT_UNARY_OPERATOR(~, bit_pattern)

COHORT_STEP_OPERATOR(++, +=)
COHORT_STEP_OPERATOR(--, -=)

template <nonscalar A>
  requires number<element_type_t<evaluated_t<A>>>
COHORT_ANYWHERE constexpr mask_t<evaluated_t<A>> operator!(const A& a) {
  return a == element_type_t<evaluated_t<A>>{};
}

#undef COHORT_BINARY_OPERATOR
#undef COHORT_MASK_OPERATOR
#undef COHORT_UNARY_OPERATOR
#undef COHORT_STEP_OPERATOR

}  // namespace sycl::detail::vector_operators
