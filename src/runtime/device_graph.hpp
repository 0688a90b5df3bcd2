// The part of a command graph that a device runs by itself.
#pragma once

#include "runtime/device.hpp"

namespace cohort::runtime {

/// An operation that is kept to be run again and again, and so never changes.
using kept_operation = std::shared_ptr<const sycl::detail::operation>;

/// For one run. A kernel gets its own copy of the captures, which a launch writes to.
sycl::detail::operation copy_of(const kept_operation& original);

struct graph_step {
  kept_operation work;
  launch_plan plan;
  std::vector<std::size_t> after;  ///< Earlier steps.
};
using step_list = std::shared_ptr<const std::vector<graph_step>>;

/// It serves one part of an executable graph through all its updates. Its launches never overlap.
class device_graph {
 public:
  virtual ~device_graph() = default;
  /// Does now what the first launch of these steps would have to.
  virtual void prepare(const step_list& steps) = 0;
};

/// The payload of an operation_kind::graph.
struct graph_launch {
  std::shared_ptr<device_graph> graph;
  step_list steps;
};

}  // namespace cohort::runtime
