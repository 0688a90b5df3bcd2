#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset>
class item;

template <int Dimensions = 1>
class id : public detail::index_array<id<Dimensions>, Dimensions> {
 public:
  using detail::index_array<id, Dimensions>::index_array;

  COHORT_ANYWHERE constexpr id(const range<Dimensions>& extent) noexcept {
    for (int d = 0; d < Dimensions; ++d) (*this)[d] = extent[d];
  }
  template <bool WithOffset>
  COHORT_ANYWHERE constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept
      : id(work_item.get_id()) {}

  COHORT_ANYWHERE constexpr operator std::size_t() const noexcept
    requires(Dimensions == 1)
  {
    return this->get(0);
  }
};

id() -> id<1>;
id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

}  // namespace sycl
