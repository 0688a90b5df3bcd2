// What Cohort adds for persistent kernels: a launch that sizes itself, and a root barrier in two halves.
#pragma once

#include <cstdint>

#include <cohort/split_barrier.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>
#include <sycl/queue.hpp>

namespace cohort {

/// The shape of a resident launch: one-dimensional work-groups of `work_group_size`, as many as the device
/// can keep resident, but no more than it takes to cover `max_work_items`.
struct resident_range {
  std::size_t work_group_size;
  std::size_t max_work_items = SIZE_MAX;
};

/// Launches `kernel(nd_item<1>)` with use_root_sync. The command group's local accessors are accounted for.
template <class Name = sycl::detail::unnamed_kernel, class Kernel>
void launch_resident(sycl::handler& h, resident_range shape, const Kernel& kernel) {
  using namespace sycl::ext::oneapi::experimental;
  h.parallel_for<Name>(sycl::nd_range<1>{shape.max_work_items, shape.work_group_size},
                       properties{use_root_sync}, kernel);
  sycl::detail::handler_access::launch(h).kind = sycl::detail::launch_kind::resident;
}

template <class Name = sycl::detail::unnamed_kernel, class Kernel>
sycl::event launch_resident(sycl::queue q, resident_range shape, const Kernel& kernel) {
  return q.submit([&](sycl::handler& h) { launch_resident<Name>(h, shape, kernel); });
}

/// The first half of a root barrier. It publishes the caller's earlier writes, and waits only for its own
/// work-group. Until the matching `wait`, make no other call on the root group.
template <int Dimensions>
arrival arrive(sycl::ext::oneapi::experimental::root_group<Dimensions> root,
               target::call_site site = target::call_site::current()) {
  sycl::detail::declare(root, "cohort::arrive", site);
  target::enter_collective(site);
  target::root_arrive();
  return sycl::detail::factory::make<arrival>(target::arrival_state{});
}

/// The second half. On return, what every work-item wrote before its `arrive` is visible.
template <int Dimensions>
void wait(sycl::ext::oneapi::experimental::root_group<Dimensions> root, arrival,
          target::call_site site = target::call_site::current()) {
  sycl::detail::declare(root, "cohort::wait", site);
  target::enter_collective(site);
  target::root_wait();
}

}  // namespace cohort
