// Combines one value from every work-item of a launch, in the launch itself.
//
// The values meet in a tree of fixed shape: a sub-group, a work-group, and then 48 at a time. At each node
// the last to arrive combines all of the node's values in order and goes up, and the others leave. So nobody
// waits, a work-item that leaves is as good as returned, and the result has the same bits in every run.
#pragma once

#include <cohort/collectives/work_group_collectives.hpp>
#include <sycl/detail/reduction_variable.hpp>

namespace sycl::detail {

/// Combiner has `State merge(State earlier, const State& later)` and `finish(const State& total)`.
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

  COHORT_COLLECTIVE void contribute(State own) const {
    if constexpr (takes_turns) {
      cohort::target::without_lockstep(
          [](const reduction_tree* tree, State brought) {
            if (tree->gather_in_turn(brought)) tree->climb(brought);
          },
          this, own);
    } else {
      if (gather_by_lanes(own)) climb(own);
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

  struct group_node {
    shared_state sum[cohort::target::max_sub_groups];
    std::uint32_t lock[cohort::target::max_sub_groups];
    std::uint32_t lanes_in[cohort::target::max_sub_groups];
    std::uint32_t items_in;
  };

  State* slots() const { return static_cast<State*>(scratch_.partials); }
  std::uint32_t* tickets() const { return scratch_.counters + reduction_scratch::locks; }

  // These two return true for the last work-item of the group, with the group's total in `own`.

  /// One thread needs no atomics, which a race detector cannot know.
  bool gather_in_turn(State& own) const {
    [[maybe_unused]] const cohort::target::unseen_by_race_detector unseen;
    const std::size_t group = cohort::target::group_linear_id();
    const std::uint32_t earlier = tickets()[group]++;
    if (earlier != 0) own = combiner_.merge(slots()[group], own);
    slots()[group] = own;
    return earlier + 1 == cohort::target::work_group_size();
  }

  COHORT_COLLECTIVE bool gather_by_lanes(State& own) const {
    const cohort::detail::work_group_team team = cohort::detail::this_work_group_team();
    const auto merge = [this](const State& a, const State& b) { return combiner_.merge(a, b); };
    cohort::target::enter_collective(cohort::target::call_site::current());
    const cohort::target::lane_mask here = cohort::target::active_lanes();
    own = here == cohort::detail::all_lanes() ? reduce(cohort::detail::whole_sub_group{}, own, merge)
                                              : reduce(cohort::detail::lane_set{here}, own, merge);
    if ((here & cohort::target::lanes_below()) != 0) return false;

    group_node& node = cohort::target::work_group_scratch<group_node>();
    const std::uint32_t lanes = cohort::target::count_bits(here);
    const std::uint32_t mine = team.sub_group();
    if (lanes == team.sub_group_size()) {
      node.sum[mine].put(own);
    } else {
      with_lock(&node.lock[mine], memory_scope::work_group, [&] {
        node.sum[mine].put(add(node.lanes_in[mine], lanes) == 0 ? own : merge(node.sum[mine].get(), own));
      });
    }
    if (!is_last(&node.items_in, lanes, team.size, memory_scope::work_group)) return false;
    own = fold(team.sub_groups(), [&](std::uint32_t i) { return node.sum[i].get(); });
    return true;
  }

  void climb(State own) const {
    constexpr std::size_t fan_in = 48;  // Two levels then hold all that is resident on a GPU.
    std::size_t index = cohort::target::group_linear_id();
    std::size_t count = cohort::target::work_group_count();
    State* level = slots();
    std::uint32_t* level_tickets = tickets();
    while (count > 1) {
      const std::size_t first = index / fan_in * fan_in;
      const auto siblings = static_cast<std::uint32_t>(count - first < fan_in ? count - first : fan_in);
      level[index] = own;
      level_tickets += count;
      index /= fan_in;
      if (!is_last(level_tickets + index, 1, siblings, memory_scope::device)) return;
      level_tickets[index] = 0;  // For the next launch.
      own = fold(siblings, [&](std::uint32_t i) { return level[first + i]; });
      level += count;
      count = (count - 1) / fan_in + 1;
    }
    combiner_.finish(own);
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

  State fold(std::uint32_t count, const auto& value_at) const {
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
