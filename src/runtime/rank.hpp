// This process's place in a parallel job. It comes from the launcher's variables, so no MPI library is
// linked.
#pragma once

#include <cstdint>
#include <optional>

namespace cohort::runtime {

struct rank {
  std::uint32_t in_job;
  std::uint32_t on_machine;  ///< The local rank.
  std::uint32_t ranks_on_machine;
};

/// Nothing if the process is alone in its job. Throws errc::invalid for a variable that makes no sense.
std::optional<rank> this_rank();

/// The rank, if it is to take only a share of this machine: if it has company, and COHORT_PLACEMENT allows.
std::optional<rank> rank_sharing_machine();

}  // namespace cohort::runtime
