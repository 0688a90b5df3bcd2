// Every choice of a COHORT_SEED run. Each depends on nothing but the seed and the choices before it.
//
// One thread runs the launch, with several work-groups resident. Every work-item counts as runnable from the
// start, and one is drawn each time that another stops.
#pragma once

#include <optional>

#include "backends/cpu/fibers/fiber_group.hpp"
#include "backends/cpu/fibers/seeded_random.hpp"

namespace cohort::cpu {

class seeded_schedule {
 public:
  seeded_schedule(std::uint64_t seed, std::size_t group_count);

  // Among work-groups.

  /// How many are resident at once, without use_root_sync.
  std::size_t choose_resident_count();
  /// The linear id of the one that starts in the place of number `index`.
  std::size_t group_at(std::size_t index) const { return permute(index, group_count_, key_); }
  bool leaves_work_group() { return random_.one_in(work_group_stay_); }
  std::size_t choose_place(std::size_t resident_count) { return random_.below(resident_count); }

  // Within one.

  /// Before its first work-item runs.
  void begin(fiber_group& group);
  /// For a group whose turn has come.
  next_step first_step(fiber_group& group);
  /// For when the running work-item has stopped. Empty if none of the group can run.
  std::optional<std::uint32_t> choose_sub_group(fiber_group& group);
  /// Also chooses the work-item's core, and how soon it yields.
  next_step choose_lane(fiber_group& group, std::uint32_t sub_group);

 private:
  std::optional<std::uint32_t> any_sub_group(group_waits& waits);
  std::uint32_t choose_core();

  const std::size_t group_count_;
  seeded_random random_;
  const std::uint64_t key_ = random_.next();
  // Mean lengths of a turn. Some faults need a fine interleaving, and others one sub-group or work-group far
  // ahead of the rest.
  const std::uint32_t sub_group_stay_ = std::uint32_t{1} << (random_.below(3) * 5);
  const std::uint32_t work_group_stay_ = std::uint32_t{2} << (random_.below(3) * 5);
};

}  // namespace cohort::cpu
