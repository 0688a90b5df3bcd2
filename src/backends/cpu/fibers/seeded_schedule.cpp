#include "backends/cpu/fibers/seeded_schedule.hpp"

#include "support/assert.hpp"

namespace cohort::cpu {
namespace {

constexpr std::size_t most_groups_at_once = 4;

}  // namespace

seeded_schedule::seeded_schedule(std::uint64_t seed, std::size_t group_count)
    : group_count_(group_count), random_(seed) {}

std::size_t seeded_schedule::choose_resident_count() {
  return std::min<std::size_t>(group_count_, 1 + random_.below(most_groups_at_once));
}

void seeded_schedule::begin(fiber_group& group) {
  group.track();
  group.waits.make_all_runnable();
  group.simulated_core = choose_core();
}

next_step seeded_schedule::first_step(fiber_group& group) {
  const std::optional<std::uint32_t> sub_group = any_sub_group(group.waits);
  COHORT_ASSERT(sub_group, "a group whose turn has come has a work-item to run");
  return choose_lane(group, *sub_group);
}

std::optional<std::uint32_t> seeded_schedule::choose_sub_group(fiber_group& group) {
  const std::uint32_t own = group.waits.sub_group_of(current_item());
  if (!random_.one_in(sub_group_stay_) && group.waits.can_run(own)) return own;
  return any_sub_group(group.waits);
}

std::optional<std::uint32_t> seeded_schedule::any_sub_group(group_waits& waits) {
  while (waits.candidate_count() != 0) {
    if (const auto sub_group = waits.try_candidate(random_.below(waits.candidate_count()))) return sub_group;
  }
  return std::nullopt;
}

next_step seeded_schedule::choose_lane(fiber_group& group, std::uint32_t sub_group) {
  if (random_.one_in(16)) group.simulated_core = choose_core();
  target::worker.simulated_core = group.simulated_core;
  // Mostly few, but enough on average to get a spin along.
  target::worker.atomics_until_yield = random_.below(random_.one_in(4) ? 1024 : 3);
  return group.waits.take_nth(sub_group, random_.below(group.waits.runnable_count(sub_group)));
}

/// A third of the ids are never given.
std::uint32_t seeded_schedule::choose_core() {
  const std::uint32_t choice = random_.below(seeded_core_bound / 3 * 2);
  return choice / 2 * 3 + static_cast<std::uint32_t>((key_ % 3 + 1 + choice % 2) % 3);
}

}  // namespace cohort::cpu
