// Combines one value from every work-item of a launch, in the launch itself.
//
// The values meet in a tree of fixed shape: a sub-group, a work-group, and then 48 at a time. At each node
// the last to arrive combines all of the node's values in a fixed order and goes up, and the others leave. So
// nobody waits, a work-item that leaves is as good as returned, and the result has the same bits in every
// run.
#pragma once

#include <cohort/collectives/work_group_collectives.hpp>
#include <sycl/detail/reduction_variable.hpp>

namespace sycl::detail {

/// Combiner has `State nothing()`, `merge(State earlier, const State& later)` and `finish(const State&
/// total)`.
template <class State, class Combiner>
class reduction_tree {
  using memory_order = cohort::target::memory_order;
  using memory_scope = cohort::target::memory_scope;
  /// The work-items of a group take turns on one thread.
  static constexpr bool takes_turns = cohort::detail::has_native_work_group<State>;

 public:
  /// Every work-item of the work-group makes one before it runs the kernel.
  COHORT_COLLECTIVE reduction_tree(const Combiner& combiner, const reduction_scratch& scratch)
      : combiner_(combiner), scratch_(scratch) {
    if constexpr (!takes_turns) {
      const cohort::detail::work_group_team team = cohort::detail::this_work_group_team();
      group_node& node = cohort::target::work_group_scratch<group_node>();
      if (team.ends_sub_group()) node.lock[team.sub_group()] = node.lanes_in[team.sub_group()] = 0;
      if (team.rank == 0) node.items_in = 0;
      cohort::target::enter_collective(cohort::target::call_site::current());
      barrier(team);
    }
  }

  /// Returns whether this is the second of two launches. If so, it adds the caller's share of the first's
  /// results.
  COHORT_COLLECTIVE bool gather_left_results([[maybe_unused]] State& own) const {
    if constexpr (!takes_turns) {
      if (scratch_.left_count != 0) [[unlikely]] {
        const std::size_t size = cohort::target::work_group_size();
        COHORT_DO_NOT_UNROLL
        for (std::size_t i = cohort::target::group_linear_id() * size + cohort::target::local_linear_id();
             i < scratch_.left_count; i += cohort::target::work_group_count() * size)
          own = combiner_.merge(own, static_cast<const State*>(scratch_.left)[i]);
        return true;
      }
    }
    return false;
  }

  /// `IsShare` says that the launch is one wave of whole sub-groups. Its end is then worth more registers.
  template <bool IsShare = false>
  COHORT_COLLECTIVE void contribute(State own) const {
    if constexpr (takes_turns) {
      cohort::target::without_lockstep(
          [](const reduction_tree* tree, State brought) {
            if (tree->gather_in_turn(brought)) tree->climb(alone{}, brought);
          },
          this, own);
    } else {
      contribute_by_lanes<IsShare && sizeof(State) <= 16>(own);
    }
  }

 private:
  /// A State in local memory. It moves by atomics, since NVIDIA's racecheck knows no order but a barrier's.
  struct shared_state {
    std::uint32_t words[(sizeof(State) + 3) / 4];

    void put(const State& value) {
      shared_state copy{};
      __builtin_memcpy(&copy, &value, sizeof value);
      for (std::size_t i = 0; i < sizeof words / 4; ++i) exchange(words[i], copy.words[i]);
    }
    State get() {
      shared_state copy;
      for (std::size_t i = 0; i < sizeof words / 4; ++i) copy.words[i] = add(words[i], 0);
      State value;
      __builtin_memcpy(static_cast<void*>(&value), &copy, sizeof value);
      return value;
    }
  };

  // Who goes up the tree. The whole launch waits for the last climber, and a sub-group reads a node in one
  // go.
  struct alone {};
  using together = cohort::detail::whole_sub_group;

  struct group_node {
    shared_state sum[cohort::target::max_sub_groups];
    std::uint32_t lock[cohort::target::max_sub_groups];
    std::uint32_t lanes_in[cohort::target::max_sub_groups];
    std::uint32_t items_in;
  };

  State* slots() const { return static_cast<State*>(scratch_.partials); }
  std::uint32_t* tickets() const { return scratch_.counters + reduction_scratch::locks; }

  /// Returns true for the last work-item of the group, with the group's total in `own`. One thread needs no
  /// atomics, which a race detector cannot know.
  bool gather_in_turn(State& own) const {
    [[maybe_unused]] const cohort::target::unseen_by_race_detector unseen;
    const std::size_t group = cohort::target::group_linear_id();
    const std::uint32_t earlier = tickets()[group]++;
    if (earlier != 0) own = combiner_.merge(slots()[group], own);
    slots()[group] = own;
    return earlier + 1 == cohort::target::work_group_size();
  }

  template <bool MayClimbTogether>
  COHORT_COLLECTIVE void contribute_by_lanes(State own) const {
    const cohort::detail::work_group_team team = cohort::detail::this_work_group_team();
    cohort::target::enter_collective(cohort::target::call_site::current());
    const cohort::target::lane_mask here = cohort::target::active_lanes();
    const bool is_whole = here == cohort::detail::all_lanes();
    own =
        is_whole ? reduce(together{}, own, merger()) : reduce(cohort::detail::lane_set{here}, own, merger());

    group_node& node = cohort::target::work_group_scratch<group_node>();
    const auto hand_in = [&] { return hand_to_group(node, team, own, cohort::target::count_bits(here)); };
    const auto go_on = [&](auto climber) {
      if (!by_leader(climber, hand_in)) return;
      const State of_group =
          fold(climber, team.sub_groups(), [&](std::uint32_t i) { return node.sum[i].get(); });
      if (!MayClimbTogether && scratch_.leaves_results) {
        slots()[cohort::target::group_linear_id()] = of_group;
      } else {
        climb(climber, of_group);
      }
    };
    if constexpr (MayClimbTogether) {
      if (is_whole) return go_on(together{});
    }
    if ((here & cohort::target::lanes_below()) == 0) go_on(alone{});
  }

  /// Adds the sum of some lanes of a sub-group. Returns whether they were the last of the work-group.
  bool hand_to_group(group_node& node, const cohort::detail::work_group_team& team, const State& sum,
                     std::uint32_t lanes) const {
    const std::uint32_t mine = team.sub_group();
    if (lanes == team.sub_group_size()) {
      node.sum[mine].put(sum);
    } else {
      cohort::target::with_lock(&node.lock[mine], memory_scope::work_group, [&] {
        node.sum[mine].put(add(node.lanes_in[mine], lanes) == 0 ? sum
                                                                : combiner_.merge(node.sum[mine].get(), sum));
      });
    }
    return is_last(&node.items_in, lanes, team.size, memory_scope::work_group);
  }

  template <class Climber>
  COHORT_COLLECTIVE void climb(Climber climber, State own) const {
    constexpr std::size_t fan_in = 48;  // Two levels then hold all that is resident on a GPU.
    std::size_t index = cohort::target::group_linear_id();
    std::size_t count = cohort::target::work_group_count();
    State* level = slots();
    std::uint32_t* level_tickets = tickets();
    while (count > 1) {
      const std::size_t first = index / fan_in * fan_in;
      const auto siblings = static_cast<std::uint32_t>(count - first < fan_in ? count - first : fan_in);
      level_tickets += count;
      const bool goes_up = by_leader(climber, [&] {
        level[index] = own;
        if (!is_last(level_tickets + index / fan_in, 1, siblings, memory_scope::device)) return false;
        level_tickets[index / fan_in] = 0;  // For the next launch.
        return true;
      });
      if (!goes_up) return;
      own = fold(climber, siblings, [&](std::uint32_t i) { return level[first + i]; });
      index /= fan_in;
      level += count;
      count = (count - 1) / fan_in + 1;
    }
    if (std::is_same_v<Climber, alone> || cohort::target::lane_id() == 0) combiner_.finish(own);
  }

  /// Has one lane take the step. The others get its answer, and see the memory that it has acquired.
  static bool by_leader(alone, const auto& step) { return step(); }
  COHORT_COLLECTIVE static bool by_leader(together lanes, const auto& step) {
    const bool answer = lanes.rank() == 0 && step();
    cohort::target::lane_barrier(lanes.members());
    return cohort::target::ballot(lanes.members(), answer) != 0;
  }

  auto merger() const {
    return [this](const State& a, const State& b) { return combiner_.merge(a, b); };
  }

  static bool is_last(std::uint32_t* arrived, std::uint32_t arriving, std::uint32_t expected,
                      memory_scope scope) {
    constexpr auto plus = cohort::target::operation::plus;
    return cohort::detail::atomic_fetch<plus>(arrived, arriving, memory_order::acq_rel, scope) + arriving ==
           expected;
  }

  static void exchange(std::uint32_t& word, std::uint32_t value) {
    cohort::target::atomic_exchange(&word, value, memory_order::relaxed, memory_scope::work_group);
  }
  static std::uint32_t add(std::uint32_t& word, std::uint32_t value) {
    constexpr auto plus = cohort::target::operation::plus;
    return cohort::detail::atomic_fetch<plus>(&word, value, memory_order::relaxed, memory_scope::work_group);
  }

  COHORT_COLLECTIVE State fold(together lanes, std::uint32_t count, const auto& value_at) const {
    const auto read = [&](std::uint32_t i) { return i < count ? value_at(i) : combiner_.nothing(); };
    State sum = combiner_.nothing();
    COHORT_DO_NOT_UNROLL
    for (std::uint32_t next = lanes.rank(); next < count; next += 2 * lanes.width())
      sum = combiner_.merge(sum, combiner_.merge(read(next), read(next + lanes.width())));
    return reduce(lanes, sum, merger());
  }

  State fold(alone, std::uint32_t count, const auto& value_at) const {
    State sum = value_at(0);
    std::uint32_t next = 1;
    // The whole launch waits for this one work-item, so it has several reads under way at a time.
    if constexpr (!takes_turns && sizeof(State) <= 8) {
      constexpr std::uint32_t batch = 8;
      COHORT_DO_NOT_UNROLL
      for (; next < count; next += batch) {
        State values[batch];
        for (std::uint32_t i = 0; i < batch; ++i) values[i] = value_at(next + i < count ? next + i : next);
        for (std::uint32_t i = 0; i < batch; ++i) {
          if (next + i < count) sum = combiner_.merge(sum, values[i]);
        }
      }
    }
    for (; next < count; ++next) sum = combiner_.merge(sum, value_at(next));
    return sum;
  }

  const Combiner& combiner_;
  const reduction_scratch& scratch_;
};

}  // namespace sycl::detail
