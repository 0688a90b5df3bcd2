// Everything that a worker holds for a work-group while it is resident.
#pragma once

#include <cohort/target/cpu/compiled_kernel.hpp>
#include <cstddef>
#include <memory>
#include <vector>

#include "backends/cpu/fibers/work_group.hpp"
#include "backends/cpu/launch/aligned_block.hpp"
#include "backends/cpu/stacks/fiber.hpp"

namespace cohort::cpu {

struct resident_group {
  std::size_t linear_id = 0;
  std::uint32_t size = 0;
  std::uint32_t slot = 0;  ///< Its place among the worker's resident groups.

  /// Until a work-item has to wait, the group runs as a plain loop and `waits` is not even set up.
  bool is_tracked = false;
  bool has_ended = false;
  bool has_begun = false;  ///< Kept up only in a checked or seeded run.
  work_group waits;
  std::vector<fiber_context> contexts;  ///< By local linear id.

  // In vector code, these take the place of the two above.
  std::vector<target::vector_state> vectors;
  aligned_block frames;
  std::uint64_t stops_reached = 0;  ///< A bit for each at which a vector waits.
  bool waits_at_root = false;
  decltype(target::lockstep_state::result) unread_result{};  ///< Kept while other groups have their turns.

  call_site root_site;
  std::uint32_t root_arrivals = 0;
  bool is_between_arrive_and_wait = false;

  aligned_block local_memory;
  std::vector<std::pair<const void*, aligned_block>> scratch;

  std::unique_ptr<check::group_monitor> monitor;
  std::uint32_t simulated_core = 0;
};

}  // namespace cohort::cpu
