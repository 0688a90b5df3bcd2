// CPU: what vector code reads and writes besides `worker`. cohort/abi.hpp has the tables that describe it.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::target {

/// The local ids of each work-item, by axis and local linear id. A vector may read past the last.
struct local_id_table {
  std::uint32_t along[3][max_work_group_size + 64];
};

/// What vector code changes as it runs. It takes all of `worker` for constant.
struct lockstep_state {
  call_site site;
  /// The vectors of a work-group run in order, and each adds its part to `running`. The stop's resolver then
  /// moves that to `result`.
  bool has_running;
  bool is_call_of_lanes;  ///< Under --check: the collective that is being declared.
  std::uint64_t running[2];
  std::uint64_t result[2];
};

[[gnu::tls_model("initial-exec"),
  gnu::visibility("default")]] extern constinit thread_local lockstep_state lockstep;

}  // namespace cohort::target
