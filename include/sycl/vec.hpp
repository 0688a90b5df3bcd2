// sycl::vec: an aligned vector of 1, 2, 3, 4, 8 or 16 elements. Element names, swizzles, convert(), as()
// and store() are in detail/vec_interface.hpp, and the operators in detail/vector_operators.hpp.
#pragma once

#include <cstddef>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/vec_aliases.hpp>
#include <sycl/detail/vec_interface.hpp>
#include <sycl/detail/vec_swizzle.hpp>
#include <sycl/half.hpp>

namespace sycl {

template <class DataT, int NumElements>
class vec : public detail::vec_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::vec_size<NumElements>,
                "a sycl::vec has 1, 2, 3, 4, 8 or 16 elements; marray takes any number");
  static_assert(std::is_same_v<DataT, std::remove_cv_t<DataT>> &&
                    (std::is_integral_v<DataT> || detail::real_element<DataT> ||
                     std::is_same_v<DataT, std::byte>),
                "a sycl::vec holds unqualified integers, bool, std::byte, half, bfloat16, float or double");

  static constexpr std::size_t stored_count = detail::padded_size_v<NumElements>;
  static constexpr std::size_t stored_bytes = sizeof(DataT) * stored_count;

 public:
  vec() = default;

  COHORT_ANYWHERE explicit(NumElements > 1) constexpr vec(const DataT& value) : elements_{} { *this = value; }

  /// Code translated from CUDA narrows in braces, as in `vec<float, 1>{a_double}`.
  template <detail::builtin_number T>
    requires(NumElements == 1 && std::is_convertible_v<T, DataT>)
  COHORT_ANYWHERE constexpr vec(T value) : elements_{static_cast<DataT>(value)} {}

  template <class First, class... Rest>
    requires(NumElements > 1 || std::is_same_v<detail::evaluated_t<First>, vec>) &&
            detail::filled_exactly_by<vec, First, Rest...>
  COHORT_ANYWHERE constexpr vec(const First& first, const Rest&... rest) : elements_{} {
    [[maybe_unused]] DataT* next = detail::append_elements<vec>(elements_, first);
    ((next = detail::append_elements<vec>(next, rest)), ...);
  }

  template <class T>
    requires std::is_convertible_v<const T&, DataT>
  COHORT_ANYWHERE constexpr vec& operator=(const T& value) {
    const auto converted = static_cast<DataT>(value);
    for (int i = 0; i < NumElements; ++i) elements_[i] = converted;
    return *this;
  }

  COHORT_ANYWHERE constexpr DataT& operator[](int index) { return elements_[index]; }
  COHORT_ANYWHERE constexpr const DataT& operator[](int index) const { return elements_[index]; }

  // The offset counts whole vectors of NumElements elements, without padding.
  template <detail::points_to<const DataT> Pointer>
  COHORT_ANYWHERE constexpr void load(std::size_t offset, Pointer&& pointer) {
    *this = this->loaded(offset, &pointer[0]);
  }

 private:
  friend class detail::vec_interface<vec, DataT, NumElements>;

  template <int... Indexes>
  COHORT_ANYWHERE constexpr auto view() {
    return detail::swizzled_vec<DataT, Indexes...>(elements_);
  }

  template <int... Indexes>
  COHORT_ANYWHERE constexpr auto view() const {
    return detail::swizzled_vec<const DataT, Indexes...>(elements_);
  }

  alignas(stored_bytes < 64 ? stored_bytes : 64) DataT elements_[stored_count];
};

template <class T, class... Rest>
  requires(std::is_same_v<T, Rest> && ...)
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;

}  // namespace sycl
