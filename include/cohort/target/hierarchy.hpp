// Optional part: `meet_leader()`, a barrier that one work-item may reach from other code than the rest. With
// it and the plugin, the two levels of a hierarchical kernel run on several work-items.
//
// `for_each_work_group(kernel, body)` calls `body(kernel, position)` once for each work-group; `body` has no
// captures. Within that, `share_out(extent, body)` calls `body(index)` for each index of a box, and returns
// when all are done. `share_out_work_group` is the same for a box of the work-group's own size.
#pragma once

#include <cohort/target/common/walk_box.hpp>
#include <cohort/target/launch.hpp>

#if __has_include(COHORT_TARGET_PART(hierarchy.hpp))
#include <cohort/target/led_hierarchy.hpp>
#else
namespace cohort::target {

// For these forms the back end launches one work-item in each work-group, and gives the size that was asked
// for as the extent.

template <int Dimensions, class Body>
COHORT_PRIMITIVE void share_out(range_index extent, const Body& body) {
  walk_box<Dimensions>({{0, 0, 0}}, {{1, 1, 1}}, extent, body);
}

template <int Dimensions, class Body>
COHORT_PRIMITIVE void share_out_work_group(range_index extent, const Body& body) {
  share_out<Dimensions>(extent, body);
}

template <int Dimensions, class Kernel, class Body>
COHORT_PRIMITIVE void for_each_work_group(const Kernel& kernel, const Body& body) {
  for_each_work_item<1>([&](position at) {
    for (int axis = 0; axis < 3; ++axis) at.local_size[axis] = this_launch().extent[axis];
    body(kernel, at);
  });
}

}  // namespace cohort::target
#endif
