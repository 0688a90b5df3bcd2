// Runs a worker's work-groups as vector code.
//
// A phase takes every vector of a work-group from its stop to its next, and then resolves that stop. A group
// runs to its end, but under use_root_sync or in a cluster the resident groups take turns.
#pragma once

#include <cohort/target/cpu/compiled_kernel.hpp>
#include <vector>

#include "backends/cpu/launch/backoff.hpp"
#include "backends/cpu/launch/group_queue.hpp"
#include "backends/cpu/launch/resident_group.hpp"
#include "backends/cpu/launch/wide_barriers.hpp"
#include "backends/cpu/vector/absent_lanes.hpp"
#include "backends/cpu/vector/vector_layout.hpp"

namespace cohort::cpu {

struct vector_group : resident_group {
  std::vector<target::vector_state> vectors;
  aligned_block frames;
  std::uint64_t stops_reached = 0;  ///< A bit for each at which a vector waits.
  bool is_held = false;
  decltype(target::lockstep_state::result) unread_result{};  ///< Kept while other groups have their turns.
};

/// One for each worker and launch.
class vector_runner {
 public:
  vector_runner(kernel_run& launch, std::uint32_t worker_index, resident_groups<vector_group>& groups,
                vector_layout& layout, check::group_monitor* screen)
      : launch_(launch),
        code_(*launch.compiled),
        groups_(groups),
        layout_(layout),
        screen_(screen),
        queue_(launch, worker_index),
        barriers_(launch) {}

  /// Returns when the worker has no work-group left, or the launch has failed.
  void run();

  absent_lanes& absences() { return absences_; }
  /// Under --check: whether it is in a private array of the running work-group.
  bool is_in_frames(std::uintptr_t address) const { return frames_.holds(address); }

 private:
  void run_one_by_one();
  void take_turns();
  void admit(vector_group& group, std::size_t linear_id);
  void begin_screening(vector_group& group);
  void screen_phase(const vector_group& group, std::uint64_t reached) const;
  void advance(vector_group& group);
  std::uint64_t run_phase(vector_group& group) const;
  const target::compiled_stop& common_stop(const vector_group& group) const;

  const kernel_run& launch_;
  const target::compiled_kernel& code_;
  resident_groups<vector_group>& groups_;
  vector_layout& layout_;
  check::group_monitor* const screen_;  ///< Null without --check.
  group_queue queue_;
  wide_barriers barriers_;
  backoff backoff_;
  absent_lanes absences_;
  check::address_range frames_;
};

/// Null unless the thread is running vector code.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local vector_runner* this_vector_runner = nullptr;

}  // namespace cohort::cpu
