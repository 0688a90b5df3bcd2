// What a worker is running now. A kernel's calls of the runtime, and signal handlers, start from here.
#pragma once

#include <cohort/target/cpu/state.hpp>
#include <cstdint>

namespace cohort::cpu {

class fiber_host;
struct kernel_run;
struct resident_group;

/// The runtime's counterpart of target::worker. All null between launches.
struct running_state {
  kernel_run* launch;
  fiber_host* host;
  resident_group* group;
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local running_state running{};

inline std::uint32_t current_item() { return static_cast<std::uint32_t>(target::worker.item); }

}  // namespace cohort::cpu
