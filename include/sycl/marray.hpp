// sycl::marray: a math array of any length, laid out like std::array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/vector_operators.hpp>
#include <sycl/half.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray : public detail::vector_operators::operand<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "a sycl::marray needs at least one element");

 public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  marray() = default;

  COHORT_ANYWHERE explicit constexpr marray(const DataT& value) { *this = value; }

  template <class... Parts>
    requires detail::filled_exactly_by<marray, Parts...>
  COHORT_ANYWHERE constexpr marray(const Parts&... parts) {
    DataT* next = elements_;
    ((next = detail::append_elements<marray>(next, parts)), ...);
  }

  template <class T = DataT>
    requires std::is_convertible_v<const T&, DataT>
  COHORT_ANYWHERE constexpr marray& operator=(const T& value) {
    const auto converted = static_cast<DataT>(value);
    for (DataT& element : elements_) element = converted;
    return *this;
  }

  COHORT_ANYWHERE constexpr operator DataT() const
    requires(NumElements == 1)
  {
    return elements_[0];
  }

  COHORT_ANYWHERE static constexpr std::size_t size() noexcept { return NumElements; }

  COHORT_ANYWHERE constexpr reference operator[](std::size_t index) { return elements_[index]; }
  COHORT_ANYWHERE constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }

  COHORT_ANYWHERE constexpr iterator begin() { return elements_; }
  COHORT_ANYWHERE constexpr const_iterator begin() const { return elements_; }
  COHORT_ANYWHERE constexpr iterator end() { return elements_ + NumElements; }
  COHORT_ANYWHERE constexpr const_iterator end() const { return elements_ + NumElements; }

 private:
  DataT elements_[NumElements]{};
};

template <class T, class... Rest>
  requires(std::is_same_v<T, Rest> && ...)
marray(T, Rest...) -> marray<T, sizeof...(Rest) + 1>;

#define COHORT_MARRAY_ALIASES(name, type) \
  using name##2 = marray<type, 2>;        \
  using name##3 = marray<type, 3>;        \
  using name##4 = marray<type, 4>;        \
  using name##8 = marray<type, 8>;        \
  using name##16 = marray<type, 16>;

COHORT_MARRAY_ALIASES(mbool, bool)
COHORT_MARRAY_ALIASES(mchar, std::int8_t)
COHORT_MARRAY_ALIASES(muchar, std::uint8_t)
COHORT_MARRAY_ALIASES(mshort, std::int16_t)
COHORT_MARRAY_ALIASES(mushort, std::uint16_t)
COHORT_MARRAY_ALIASES(mint, std::int32_t)
COHORT_MARRAY_ALIASES(muint, std::uint32_t)
COHORT_MARRAY_ALIASES(mlong, std::int64_t)
COHORT_MARRAY_ALIASES(mulong, std::uint64_t)
COHORT_MARRAY_ALIASES(mhalf, half)
COHORT_MARRAY_ALIASES(mfloat, float)
COHORT_MARRAY_ALIASES(mdouble, double)

#undef COHORT_MARRAY_ALIASES

}  // namespace sycl
