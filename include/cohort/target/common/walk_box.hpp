#pragma once

#include <cohort/target/common/types.hpp>

namespace cohort::target {

/// Visits the indices of `extent` that lie whole numbers of `step` from `start`.
template <int Dimensions, class Body>
COHORT_PRIMITIVE void walk_box(range_index start, range_index step, range_index extent, const Body& body) {
  for (std::size_t z = start.axes[2]; z < (Dimensions > 2 ? extent.axes[2] : 1); z += step.axes[2]) {
    for (std::size_t y = start.axes[1]; y < (Dimensions > 1 ? extent.axes[1] : 1); y += step.axes[1]) {
      for (std::size_t x = start.axes[0]; x < extent.axes[0]; x += step.axes[0]) body(range_index{{x, y, z}});
    }
  }
}

}  // namespace cohort::target
