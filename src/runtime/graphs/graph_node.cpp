#include "runtime/graphs/graph_node.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using sycl::errc;
using sycl::detail::launch_kind;
using sycl::detail::operation;

struct graph_lock {
  fork_safe_mutex mutex;
};

bool is_empty_range(const sycl::detail::kernel_launch& launch) {
  return std::ranges::count(launch.global, 0) != 0;
}

}  // namespace

std::unique_lock<std::mutex> lock_graphs() {
  return std::unique_lock<std::mutex>(process_wide<graph_lock>().mutex);
}

const char* name_of(node_type type) {
  constexpr const char* names[] = {"empty",          "subgraph",     "kernel",    "memcpy",  "memset",
                                   "memfill",        "prefetch",     "memadvise", "barrier", "host_task",
                                   "native_command", "async_malloc", "async_free"};
  return names[static_cast<int>(type)];
}

node_type recorded_group::type_of(const operation& action) {
  using enum sycl::detail::operation_kind;
  switch (action.kind) {
    case none: break;
    case kernel: return node_type::kernel;
    case copy: return node_type::memcpy;
    case fill: return action.pattern_bytes == 1 ? node_type::memset : node_type::memfill;
    case prefetch: return action.bytes == 0 ? node_type::memadvise : node_type::prefetch;
    case barrier:
    case partial_barrier: return node_type::ext_oneapi_barrier;
    case host_task: return node_type::host_task;
    case native_command: return node_type::native_command;
    case graph: return node_type::subgraph;
    case allocation: return node_type::async_malloc;
    case release: return node_type::async_free;
  }
  return node_type::empty;
}

// C++ gives captures no numbers, so the index settles only that the first argument is at the start.
void recorded_group::follow(int index, std::shared_ptr<graph_parameter> parameter) {
  if (type != node_type::kernel)
    throw sycl::exception(errc::invalid, "only a kernel can take a dynamic_parameter: remove the set_arg");
  const auto* const captures = static_cast<const std::byte*>(work().payload.get());
  const std::size_t bytes = parameter->value.size();
  std::vector<std::size_t> offsets;
  for (std::size_t at = 0; at + bytes <= work().payload_bytes; at += parameter->alignment) {
    const auto is_there = [&](const auto& value) {
      return std::memcmp(captures + at, value.data(), bytes) == 0;
    };
    if (is_there(parameter->value) || is_there(parameter->first_value)) offsets.push_back(at);
  }
  const bool is_first =
      index == 0 && !offsets.empty() && offsets.front() == 0 && work().launch.scratch == nullptr;
  if (offsets.size() != 1 && !is_first) {
    throw error(errc::invalid, "kernel ", kernel_name(*work().launch.kernel), ": ", offsets.size(),
                " of its captures have the value of the dynamic_parameter for argument ", index,
                ". Capture that value once, and start it as one that no other capture has");
  }
  parameters.emplace_back(offsets.front(), std::move(parameter));
}

void recorded_group::set_ranges(const sycl::detail::kernel_launch& ranges) {
  if (type != node_type::kernel)
    throw error(errc::invalid, "a node of type ", name_of(type),
                " has no range to update: only a kernel has");
  operation changed = copy_of(commands[action].work);
  sycl::detail::kernel_launch& launch = changed.launch;
  const auto reject = [&](const auto&... why) {
    throw error(errc::invalid, "kernel ", kernel_name(*launch.kernel), ": ", why...);
  };
  if (launch.kind == launch_kind::single_task || launch.kind == launch_kind::hierarchical)
    reject("only a parallel_for has a range to update. Use a dynamic_command_group");
  if (ranges.dimensions != launch.dimensions)
    reject("its range has ", launch.dimensions, " dimensions, and the new one ", ranges.dimensions,
           ". Give as many");
  // With no work-item, a separate command resets the variables.
  if (launch.scratch != nullptr && is_empty_range(launch) != is_empty_range(ranges))
    reject("the range of a reduction cannot change to or from an empty one. Use a dynamic_command_group");
  std::ranges::copy(ranges.global, launch.global);
  if (ranges.kind == launch_kind::nd_range && has_work_groups(launch.kind)) {
    std::ranges::copy(ranges.local, launch.local);
    std::ranges::copy(ranges.offset, launch.offset);
  }
  commands[action].work = std::make_shared<const operation>(std::move(changed));
}

command_sequence recorded_group::current_commands() const {
  command_sequence current = commands;
  if (parameters.empty()) return current;
  operation changed = copy_of(commands[action].work);
  for (const auto& [offset, parameter] : parameters)
    std::ranges::copy(parameter->value, static_cast<std::byte*>(changed.payload.get()) + offset);
  current[action].work = std::make_shared<const operation>(std::move(changed));
  return current;
}

}  // namespace cohort::runtime
