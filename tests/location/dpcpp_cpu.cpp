// Runs on DPC++'s OpenCL CPU device. The argument is the one processor that the process is confined to.
#ifdef LOCATION_FIRST
#include <cohort/location.hpp>
#endif
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string>

#include <cohort/location.hpp>

using sycl::khr::execution_location_id;
using sycl::khr::execution_location_range;
using level = sycl::khr::execution_locations;

struct sighting {
  std::uint32_t node, core;
  bool is_below_ranges, matches_sub_group, clock_is_sane;
};

template <level... Levels>
bool below_ranges() {
  return ((execution_location_id<Levels>() < execution_location_range<Levels>()) && ...);
}

int main(int count, char** arguments) {
  if (count != 2) return 2;
  if (sycl::device::get_devices(sycl::info::device_type::cpu).empty()) return 77;
  const unsigned long processor = std::stoul(arguments[1]);
  constexpr std::size_t items = 1024;
  sycl::queue queue(sycl::cpu_selector_v);
  sighting* const seen = sycl::malloc_shared<sighting>(items, queue);
  queue
      .parallel_for(
          sycl::nd_range<1>(items, 64),
          [=](sycl::nd_item<1> item) {
            const std::uint64_t start = cohort::target::device_clock();
            // These cross a barrier, where the CPU device has to save and restore them.
            const std::uint32_t node = execution_location_id<level::sub_device>();
            const std::uint32_t core = execution_location_id<level::device_core>();
            const sycl::sub_group lanes = item.get_sub_group();
            sycl::group_barrier(item.get_group());
            seen[item.get_global_id(0)] = {
                node, core,
                below_ranges<level::sub_device, level::device_core, level::core_slot, level::core_lane>(),
                execution_location_id<level::core_slot>() == lanes.get_group_linear_id() &&
                    execution_location_id<level::core_lane>() == lanes.get_local_linear_id(),
                cohort::target::device_clock() - start < 60'000'000'000};
          })
      .wait();

  int wrong = 0;
  for (std::size_t i = 0; i < items; ++i) {
    const sighting& s = seen[i];
    if (s.core == processor && s.node == execution_location_id<level::sub_device>() && s.is_below_ranges &&
        s.matches_sub_group && s.clock_is_sane)
      continue;
    if (wrong++ > 0) continue;
    std::printf("item %zu: node %u, core %u, below ranges %d, matches sub-group %d, clock is sane %d\n", i,
                s.node, s.core, s.is_below_ranges, s.matches_sub_group, s.clock_is_sane);
  }
  sycl::free(seen, queue);
  return wrong == 0 ? 0 : 1;
}
