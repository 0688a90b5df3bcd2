// This process's place in a parallel job. It comes from the launcher's variables, so no MPI library is
// linked.
#pragma once

#include <cstdint>
#include <optional>

namespace cohort::inline support {

struct rank {
  std::uint32_t in_job;
  std::uint32_t on_machine;        ///< The local rank.
  std::uint32_t ranks_on_machine;  ///< Zero if the launcher does not tell.
};

/// Nothing if the process is alone in its job. Throws errc::invalid for a variable that makes no sense.
std::optional<rank> this_rank();

/// The rank, unless COHORT_PLACEMENT is off.
std::optional<rank> placed_rank();

/// The same, if it is to take only a share of the processors: if it is known to have company here.
std::optional<rank> rank_sharing_machine();

}  // namespace cohort::inline support
