// Lets one definition of an operation take any mix of vec, swizzle, marray and scalar operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/vector_traits.hpp>

namespace sycl::detail {

// A vec, an marray, a swizzle, or a class derived from one.
template <class T>
concept nonscalar = is_vec_v<typename T::evaluated_type> || is_marray_v<typename T::evaluated_type>;

template <class T>
struct evaluated {
  using type = T;
};
template <nonscalar T>
struct evaluated<T> {
  using type = typename T::evaluated_type;
};

// The vec or marray that an operand stands for. A scalar stands for itself.
template <class T>
using evaluated_t = typename evaluated<T>::type;

// An operand either has the shape of Vector, or is one value to use for every element.
template <class T, class Vector>
concept operand_for =
    std::is_same_v<evaluated_t<T>, Vector> || std::is_convertible_v<const T&, element_type_t<Vector>>;

template <class Vector, class T>
COHORT_ANYWHERE constexpr element_type_t<Vector> element_of(const T& operand,
                                                            [[maybe_unused]] element_index_t<Vector> i) {
  if constexpr (nonscalar<T> && std::is_same_v<evaluated_t<T>, Vector>) {
    return operand[i];
  } else {
    return static_cast<element_type_t<Vector>>(operand);
  }
}

template <class T>
using same_size_int_t =
    std::conditional_t<sizeof(T) == 1, std::int8_t,
                       std::conditional_t<sizeof(T) == 2, std::int16_t,
                                          std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

// What a comparison gives. As in OpenCL, a vec holds -1 for true; an marray or a scalar holds bool.
template <class T>
using mask_t = with_element_t<T, std::conditional_t<is_vec_v<T>, same_size_int_t<element_type_t<T>>, bool>>;

template <class T>
COHORT_ANYWHERE constexpr element_type_t<mask_t<T>> mask_element(bool truth) {
  return static_cast<element_type_t<mask_t<T>>>(truth ? -1 : 0);
}

// How many elements a constructor argument supplies to Vector, or 0 if it is of the wrong type.
template <class Vector, class Part>
inline constexpr std::size_t supplied_count_v =
    nonscalar<Part> && is_vec_v<evaluated_t<Part>> == is_vec_v<Vector> &&
            std::is_same_v<element_type_t<evaluated_t<Part>>, element_type_t<Vector>>
        ? static_cast<std::size_t>(element_count_v<evaluated_t<Part>>)
        : std::size_t{std::is_convertible_v<const Part&, element_type_t<Vector>>};

template <class Vector, class... Parts>
concept filled_exactly_by =
    ((supplied_count_v<Vector, Parts> > 0) && ...) &&
    (supplied_count_v<Vector, Parts> + ... + 0) == static_cast<std::size_t>(element_count_v<Vector>);

// Writes a constructor argument's elements at `out`, and returns the position after them.
template <class Vector, class T, class Part>
COHORT_ANYWHERE constexpr T* append_elements(T* out, const Part& part) {
  if constexpr (supplied_count_v<Vector, Part> > 1) {
    using source = evaluated_t<Part>;
    for (element_index_t<source> i = 0; i < element_count_v<source>; ++i) *out++ = part[i];
  } else {
    *out++ = static_cast<T>(part);  // NOLINT(bugprone-signed-char-misuse): here it is a number.
  }
  return out;
}

}  // namespace sycl::detail
