#include "backends/cpu/check/races/group_order.hpp"

#include <cohort/target/common/bits.hpp>

#include "backends/cpu/check/memory/definedness.hpp"
#include "backends/cpu/check/memory/launch_memory.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

using target::lane_mask;

// The keys of a vector clock. Each says that the accesses of some work-items before a time are known.
constexpr std::uint64_t item_key(std::size_t group, std::uint32_t item) { return group << 12 | item; }
constexpr std::uint64_t sub_group_key(std::size_t group, std::uint32_t index) {
  return item_key(group, 1024 | index);
}
constexpr std::uint64_t group_key(std::size_t group) { return item_key(group, 2048); }
/// This one counts root barriers.
constexpr std::uint64_t root_key = UINT64_MAX;
static_assert(target::max_work_group_size <= 1024);

template <class Visit>
void for_each_lane(lane_mask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(target::lowest_bit(lanes));
}

}  // namespace

group_order::group_order(launch_state& launch) : launch_(launch), width_(launch.plan.sub_group_size) {
  if (launch.memory != nullptr) frame_.emplace(launch.memory->command());
}

void group_order::begin(std::size_t linear_id, address_range local_memory, group_races& first_of_cluster) {
  catch_up();
  const std::size_t full = launch_.plan.group_size();
  linear_id_ = linear_id;
  size_ = static_cast<std::uint32_t>(std::min(full, launch_.plan.work_items - linear_id * full));
  local_memory_ = local_memory;
  time_ = last_barrier_ = root_barriers_passed_ = 0;
  have_lanes_met_ = have_items_learnt_ = false;
  known_ = {};
  sub_groups_.clear();
  items_.clear();
  if (!released_.empty()) released_.clear();
  if (!reported_.empty()) reported_.clear();
  copies.clear();
  cluster_ = &static_cast<group_order&>(first_of_cluster).own_cluster_;
  own_cluster_ = {};
  local_parts_.clear();
  has_ended_ = false;
  tick();
  if (has_neighbours()) last_barrier_ = tick();  // Its own work-items come after its start.
}

void group_order::adopt(address_range memory) {
  launch_.space->memory.forget({memory.data(), memory.bytes});
  if (frame_) mark_undefined(memory);
  if (has_neighbours()) guard_lifetime(memory);
}

void group_order::enter() {
  catch_up();
  view.group = this;
  view.order.stamp = launch_.layout.stamp(linear_id_, time_);
  view.order.group_start = launch_.layout.stamp(linear_id_, 0);
  view.order.barrier_span = launch_.layout.stamp(0, last_barrier_);
  view.order.is_whole =
      !have_lanes_met_ && !have_items_learnt_ && known_.is_empty() && root_barriers_passed_ == 0;
}

/// A clock that has run out stays where it is, and is_before then clears every access.
std::uint32_t group_order::tick() {
  if (time_ < launch_.layout.latest_time()) ++time_;
  if (time_ == launch_.layout.latest_time() && is_new_race(0, 0)) {
    launch_.found.add(
        {&rules::race_limit,
         linear_id_,
         {{{},
           support::text("with this many work-items, races are found only in a work-group's first ", time_,
                         " synchronisations")}}});
  }
  return time_;
}

void group_order::lanes_met(std::uint32_t sub_group, lane_mask lanes) {
  catch_up();
  const std::uint32_t first = sub_group * width_;
  if (have_items_learnt_) {
    vector_clock pooled;
    for_each_lane(lanes, [&](std::uint32_t lane) { pooled.learn(items_[first + lane].known); });
    for_each_lane(lanes, [&](std::uint32_t lane) { items_[first + lane].known = pooled; });
  }
  sub_groups_.resize((size_ - 1) / width_ + 1);
  sub_group_clocks& own = sub_groups_[sub_group];
  const std::uint32_t now = tick();
  if (target::count_bits(lanes) == std::min(width_, size_ - first)) {
    own.last_meeting = now;
  } else {
    own.lanes.resize(std::size_t{width_} * width_);
    std::uint32_t pooled[64] = {};
    for_each_lane(lanes, [&](std::uint32_t lane) {
      for (std::uint32_t i = 0; i < width_; ++i)
        pooled[i] = std::max(pooled[i], own.lanes[lane * width_ + i]);
      pooled[lane] = now;
    });
    for_each_lane(lanes, [&](std::uint32_t lane) { std::copy_n(pooled, width_, &own.lanes[lane * width_]); });
  }
  have_lanes_met_ = true;
  enter();
}

void group_order::all_met() {
  catch_up();
  for (std::size_t i = 0; have_items_learnt_ && i < items_.size(); ++i)
    known_.learn(std::exchange(items_[i].known, {}));
  last_barrier_ = tick();
  have_lanes_met_ = have_items_learnt_ = false;
  enter();
}

vector_clock group_order::knowledge_of_all() {
  catch_up();
  vector_clock all = known_;
  for (std::size_t i = 0; have_items_learnt_ && i < items_.size(); ++i) all.learn(items_[i].known);
  all.learn(root_key, root_barriers_passed_);
  all.learn(group_key(linear_id_), tick());
  enter();
  return all;
}

void group_order::pass_work_group() {
  catch_up();
  known_.learn(at_own_barrier_);
  enter();
}

void group_order::arrive_at_root(std::uint32_t barrier) {
  time_of_arrival_ = last_barrier_;
  launch_.arrival(barrier, linear_id_).store(last_barrier_, std::memory_order_relaxed);
  if (!known_.is_empty()) launch_.share_at_root(known_);
}

void group_order::pass_root(std::uint32_t barrier) {
  COHORT_ASSERT(barrier == root_barriers_passed_ + 1, "a work-group passes each root barrier once, in order");
  root_barriers_passed_ = barrier;
  // Only with a split barrier can anyone know of an access that came after its work-group's arrival.
  if (last_barrier_ == time_of_arrival_) {
    known_ = {};
  } else {
    known_.learn(launch_.shared_at_root());
  }
}

bool group_order::is_before(cell earlier, std::uint32_t item) const {
  const std::size_t group = launch_.layout.group_of(earlier);
  const std::uint32_t other = launch_.layout.item_of(earlier);
  const std::uint32_t time = launch_.layout.time_of(earlier);
  if (have_lanes_met_ && group == linear_id_ && other / width_ == item / width_) {
    const sub_group_clocks& own = sub_groups_[item / width_];
    if (time < own.last_meeting) return true;
    if (!own.lanes.empty() && time < own.lanes[item % width_ * width_ + other % width_]) return true;
  }
  if (group == launch_.copying_group()) return false;
  std::uint32_t root_barriers = root_barriers_passed_;
  for (const vector_clock* each : {&known_, have_items_learnt_ ? &items_[item].known : nullptr}) {
    if (each == nullptr || each->is_empty()) continue;
    if (time < each->time_of(item_key(group, other)) || time < each->time_of(group_key(group)) ||
        time < each->time_of(sub_group_key(group, other / width_)))
      return true;
    root_barriers = std::max(root_barriers, each->time_of(root_key));
  }
  if (root_barriers != 0 && time < launch_.arrival(root_barriers, group).load(std::memory_order_relaxed))
    return true;
  return time == launch_.layout.latest_time();
}

group_order::item_clocks& group_order::clocks_of(std::uint32_t item) {
  items_.resize(size_);
  return items_[item];
}

void group_order::acquire(std::uint32_t item, const vector_clock& released) {
  if (released.is_empty()) return;
  clocks_of(item).known.learn(released);
  have_items_learnt_ = true;
  enter();
}

/// All that happens before the work-item's next access.
vector_clock group_order::snapshot(std::uint32_t item) {
  vector_clock all = known_;
  if (have_items_learnt_) all.learn(items_[item].known);
  all.learn(root_key, root_barriers_passed_);
  all.learn(group_key(linear_id_), last_barrier_);
  if (have_lanes_met_) {
    const sub_group_clocks& own = sub_groups_[item / width_];
    all.learn(sub_group_key(linear_id_, item / width_), own.last_meeting);
    for (std::uint32_t lane = 0; !own.lanes.empty() && lane < width_; ++lane) {
      const std::uint32_t time = own.lanes[item % width_ * width_ + lane];
      if (time > std::max(own.last_meeting, last_barrier_))
        all.learn(item_key(linear_id_, item - item % width_ + lane), time);
    }
  }
  all.learn(item_key(linear_id_, item), tick());
  enter();
  return all;
}

/// How many of the reaches an operation takes part in.
std::size_t group_order::reach_of(std::uintptr_t address, memory_scope scope) const {
  const bool is_local = local_memory_.holds(address);
  return std::min(static_cast<std::size_t>(scope), is_local ? reaches - 1 : reaches);
}

/// The table that holds what has been released through `address`, and its key there.
std::pair<std::unordered_map<std::uintptr_t, vector_clock>*, std::uintptr_t> group_order::released_at(
    std::size_t reach, std::uint32_t item, std::uintptr_t address) {
  if (reach == reaches - 1) return {&launch_.shard_of(address).released, address};
  if (reach == cluster_reach) return {&cluster_->released, address};
  return {&released_, address << 11 | (reach == 0 ? item / width_ : 1024)};
}

void group_order::read_atomically(std::uint32_t item, std::uintptr_t address, memory_scope scope,
                                  bool acquires) {
  for (std::size_t reach = reach_of(address, scope); reach-- > 0;) {
    if (reach == cluster_reach && !has_neighbours()) continue;
    const auto [table, key] = released_at(reach, item, address);
    const auto entry = table->empty() ? table->end() : table->find(key);
    if (entry == table->end()) continue;
    vector_clock& last = clocks_of(item).last_read[acquires ? 1 : 0][reach];
    if (entry->second.is_copy_of(last)) continue;  // As in every turn of a spin.
    last = entry->second;
    acquires ? acquire(item, last) : clocks_of(item).seen[reach].learn(last);
  }
}

void group_order::write_atomically(std::uint32_t item, std::uintptr_t address, memory_scope scope,
                                   bool releases) {
  if (!releases && items_.empty()) return;
  const vector_clock now = releases ? snapshot(item) : vector_clock{};
  for (std::size_t reach = 0; reach < reach_of(address, scope); ++reach) {
    const vector_clock& given = releases ? now : items_[item].fenced[reach];
    if (given.is_empty() || (reach == cluster_reach && !has_neighbours())) continue;
    const auto [table, key] = released_at(reach, item, address);
    (*table)[key].learn(given);
  }
}

void group_order::fence(std::uint32_t item, memory_scope scope, bool acquires, bool releases) {
  catch_up();
  const std::size_t count = reach_of(0, scope);
  for (std::size_t reach = 0; acquires && reach < count; ++reach)
    acquire(item, std::exchange(clocks_of(item).seen[reach], {}));
  if (releases) std::fill_n(clocks_of(item).fenced, count, snapshot(item));
}

}  // namespace cohort::check
