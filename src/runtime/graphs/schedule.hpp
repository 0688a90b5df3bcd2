// A graph's commands as its queue gets them: runs that the device takes whole, and single commands between.
#pragma once

#include "runtime/commands/queue.hpp"
#include "runtime/graphs/graph_node.hpp"

namespace cohort::runtime {

/// While a graph's host task runs: the queue that it runs in, which may not be the one that recorded it.
inline constinit thread_local queue* replaying_queue = nullptr;

class schedule {
 public:
  /// Throws if a launch cannot run. It takes over the device's graphs from `earlier`, if any.
  schedule(const command_sequence& commands, device& runner, const schedule* earlier);

  /// Has the device do now what it would at the first submission.
  void prepare() const;
  /// Returns the last command.
  std::shared_ptr<command> submit(queue& runner, const command_list& dependencies) const;

 private:
  struct part {
    kept_operation work;  ///< Null for a run.
    graph_launch run;
    std::vector<buffer_use> buffers;
    std::vector<std::size_t> after;
    bool is_last = true;  ///< No other follows it.
  };

  static sycl::detail::operation operation_for(const part& next, queue& runner);

  std::vector<part> parts_;
};

}  // namespace cohort::runtime
