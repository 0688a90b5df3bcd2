#pragma once

#include <sycl/id.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true>
class item {
 public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  COHORT_ANYWHERE id<Dimensions> get_id() const noexcept { return id_; }
  COHORT_ANYWHERE std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  COHORT_ANYWHERE std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  COHORT_ANYWHERE range<Dimensions> get_range() const noexcept { return range_; }
  COHORT_ANYWHERE std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  COHORT_ANYWHERE std::size_t get_linear_id() const noexcept {
    return detail::linearize(id_ - offset_, range_);
  }

  COHORT_ANYWHERE id<Dimensions> get_offset() const noexcept
    requires WithOffset
  {
    return offset_;
  }

  template <bool Offset>
    requires(Offset && !WithOffset)
  COHORT_ANYWHERE operator item<Dimensions, Offset>() const noexcept {
    return detail::factory::make<item<Dimensions, true>>(id_, range_, offset_);
  }

  COHORT_ANYWHERE operator std::size_t() const noexcept
    requires(Dimensions == 1)
  {
    return id_[0];
  }

  COHORT_ANYWHERE friend bool operator==(const item& a, const item& b) noexcept {
    return a.id_ == b.id_ && a.range_ == b.range_ && a.offset_ == b.offset_;
  }

 private:
  friend detail::factory;
  COHORT_ANYWHERE item(id<Dimensions> index, range<Dimensions> extent, id<Dimensions> offset = {})
      : id_(index), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

}  // namespace sycl
