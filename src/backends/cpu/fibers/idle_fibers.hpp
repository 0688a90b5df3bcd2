// Fibers whose work-items have ended. Each waits inside the launch's kernel, to be given another.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/launch/fiber_host.hpp"
#include "backends/cpu/launch/running.hpp"

namespace cohort::cpu {

/// Last in, first out, since those are the likeliest to be in the cache.
class idle_fibers {
 public:
  std::uint32_t size() const { return static_cast<std::uint32_t>(contexts_.size()); }

  /// Makes a new one if none is idle.
  fiber_context take() {
    if (contexts_.empty()) return running.host->add_fiber();
    const fiber_context idle = contexts_.back();
    contexts_.pop_back();
    return idle;
  }
  /// `count` is at most size().
  void take(std::uint32_t count, fiber_context* into) {
    std::copy(contexts_.end() - count, contexts_.end(), into);
    contexts_.erase(contexts_.end() - count, contexts_.end());
  }

  /// Where the running fiber is to leave its context, before anything else is added.
  fiber_context* add_running() { return &contexts_.emplace_back(); }
  void add(const fiber_context* first, const fiber_context* end) {
    contexts_.insert(contexts_.end(), first, end);
  }

  /// At the end of a launch. They have nothing to destroy.
  void drop_all() { contexts_.clear(); }

 private:
  std::vector<fiber_context> contexts_;
};

}  // namespace cohort::cpu
