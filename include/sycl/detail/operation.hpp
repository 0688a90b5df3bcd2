// What a command group asks for, in the form that the compiled runtime takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <cohort/abi.hpp>
#include <cohort/target/launch.hpp>
#include <sycl/detail/module.hpp>

namespace cohort::runtime {
struct observation;
/// Only a --timeline build refers to it.
timeline_recorder& the_timeline_recorder();
}  // namespace cohort::runtime

namespace sycl::detail {

using cohort::target::kernel_demands;
using cohort::target::kernel_record;

enum class launch_kind {
  single_task,
  range,
  nd_range,
  resident,      ///< As many work-groups as can be resident, but no more than cover `global`.
  shares,        ///< A plain range, over which a few work-groups loop.
  hierarchical,  ///< `global` counts work-groups.
};

/// Whether the program can count on them.
constexpr bool has_work_groups(launch_kind kind) {
  return kind != launch_kind::single_task && kind != launch_kind::range && kind != launch_kind::shares;
}

/// Each local accessor holds this, by which the runtime finds one among a kernel's captures.
inline constexpr std::uint32_t local_accessor_mark = 0x93C7'10CA;

/// Memory that a kernel with reductions has to itself.
struct reduction_scratch {
  static constexpr std::size_t locks = 1024;

  /// The locks, and then two for each work-group. They start as zeros, and a GPU's kernel leaves them so.
  std::uint32_t* counters;
  void* partials;  ///< Two for each work-group.

  // An nd_range of many work-groups may run as two launches, so that none of them waits to hand on its
  // result.
  bool leaves_results = false;  ///< In the first: each only writes its own of the `partials`.
  const void* left = nullptr;   ///< In the second: these stand in for what the kernel would contribute.
  std::size_t left_count = 0;

  static std::size_t counter_bytes(std::size_t groups) { return (locks + 2 * groups) * sizeof *counters; }
};

struct kernel_launch {
  kernel_record* kernel = nullptr;
  launch_kind kind = launch_kind::range;
  std::uint32_t dimensions = 1;
  std::size_t global[3] = {1, 1, 1};  ///< Fastest axis first.
  std::size_t local[3] = {1, 1, 1};
  std::size_t offset[3] = {0, 0, 0};
  std::size_t cluster[3] = {1, 1, 1};
  std::uint32_t cluster_dimensions = 0;  ///< Zero without a cluster_size.
  std::size_t local_memory_bytes = 0;
  std::uint32_t scratch_offset = 0;      ///< As in launch_info.
  reduction_scratch* scratch = nullptr;  ///< Within the payload, for the executor to fill in.
  std::size_t partial_bytes = 0;
};

/// Evenly spaced rows of a copy or a fill.
struct strided_rows {
  std::byte* destination;
  const std::byte* source;
  std::size_t bytes;
  std::size_t count;
  std::size_t destination_pitch;
  std::size_t source_pitch;
};

enum class operation_kind {
  none,
  kernel,
  copy,
  fill,
  prefetch,
  barrier,
  partial_barrier,
  host_task,
  native_command,
  graph,
  // These two never reach a device.
  allocation,
  release
};

using owned_object = std::unique_ptr<void, void (*)(void*)>;

template <class T>
owned_object own(T* object) {
  return {object, [](void* erased) { delete static_cast<T*>(erased); }};
}

struct operation {
  operation_kind kind = operation_kind::none;
  owned_object payload{nullptr, nullptr};  ///< A kernel's entry, a fill's pattern or a host task.
  std::size_t payload_bytes = 0;
  kernel_launch launch;
  void (*run_host_task)(void* payload) = nullptr;
  bool may_use_stream = false;  ///< The host task has an interop_handle.
  bool is_in_graph = false;     ///< An in-order queue promises it no order with the rest of that graph.
  void* destination = nullptr;
  const void* source = nullptr;
  std::size_t bytes = 0;
  std::size_t pattern_bytes = 0;
  std::vector<const void*> reduction_results;              ///< Those that the kernel writes just once.
  std::vector<strided_rows> rows;                          ///< If there are gaps. `bytes` is then 0.
  std::shared_ptr<cohort::runtime::observation> observed;  ///< Only under --check.
  std::shared_ptr<const void> keeps;                       ///< In a graph: what the payload needs.
};

}  // namespace sycl::detail
