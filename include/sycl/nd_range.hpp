#pragma once

#include <sycl/id.hpp>

namespace sycl {

template <int Dimensions = 1>
class nd_range {
 public:
  static constexpr int dimensions = Dimensions;

  /// Empty. DPC++ has this, and programs use it for a value to be assigned later.
  nd_range() = default;
  COHORT_ANYWHERE nd_range(range<Dimensions> global_size, range<Dimensions> local_size,
                           id<Dimensions> offset = {}) noexcept
      : global_(global_size), local_(local_size), offset_(offset) {}

  COHORT_ANYWHERE range<Dimensions> get_global_range() const noexcept { return global_; }
  COHORT_ANYWHERE range<Dimensions> get_local_range() const noexcept { return local_; }
  COHORT_ANYWHERE range<Dimensions> get_group_range() const noexcept { return global_ / local_; }
  COHORT_ANYWHERE id<Dimensions> get_offset() const noexcept { return offset_; }

  COHORT_ANYWHERE friend bool operator==(const nd_range& a, const nd_range& b) noexcept {
    return a.global_ == b.global_ && a.local_ == b.local_ && a.offset_ == b.offset_;
  }

 private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

}  // namespace sycl
