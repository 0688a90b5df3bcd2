#include "backends/cpu/check/monitor.hpp"

#include <algorithm>
#include <cohort/target/common/bits.hpp>

#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::check {

launch_monitor::launch_monitor(const runtime::launch_plan& launch, std::span<const std::byte> entry,
                               findings& list, std::uint32_t workers, bool needs_every_worker,
                               launch_memory* checked)
    : plan(launch),
      found(list),
      spins(workers, needs_every_worker),
      races(runtime::is_built_with(runtime::instrumentation::races)
                ? make_race_detector(launch, entry, list, checked)
                : nullptr) {}

std::optional<finding> barrier_calls::note(std::uint32_t barrier, std::size_t work_group,
                                           const full_call& made) {
  first_arrival& first = firsts_[barrier % 2];
  if (first.barrier != barrier) {
    first = {barrier, work_group, made};
    return std::nullopt;
  }
  const rule* const broken = disagreement(first.made, made);
  if (broken == nullptr) return std::nullopt;
  const auto line = [&](std::size_t caller, const full_call& its) -> evidence {
    return {{its.made->site},
            support::text("work-group ", caller, " called ", its.text(*broken), " for ",
                          made.made->level == target::call_level::root ? "root" : "cluster",
                          " barrier number ", barrier)};
  };
  return finding{broken, work_group, {line(first.work_group, first.made), line(work_group, made)}};
}

void launch_monitor::note_root_call(std::uint32_t barrier, std::size_t work_group, const full_call& made) {
  const std::lock_guard lock(mutex_);
  if (std::optional<finding> fault = root_calls_.note(barrier, work_group, made))
    found.add(std::move(*fault));
}

group_monitor::group_monitor(launch_monitor& launch)
    : calls(static_cast<std::uint32_t>(launch.plan.group_size()), launch.plan.sub_group_size),
      launch_(launch),
      races_(launch.races ? launch.races->make_group() : nullptr) {}

address_range group_monitor::begin(std::size_t linear_id, std::uint32_t size, address_range local_memory,
                                   group_monitor& first_of_cluster) {
  first_of_cluster_ = &first_of_cluster;
  cluster_calls_ = {};
  linear_id_ = linear_id;
  size_ = size;
  live_when_asked_ = 0;
  has_fault_ = false;
  scratch_.clear();
  const local_layout* const apart = races_ ? races_->own_local_memory() : nullptr;
  if (apart != nullptr) local_memory = apart->whole;
  if (races_) races_->begin(linear_id, local_memory, *first_of_cluster.races_);
  for (const address_range each :
       apart != nullptr ? std::span(apart->accessors) : std::span(&std::as_const(local_memory), 1))
    make_fresh(each);
  return local_memory;
}

void group_monitor::make_fresh(address_range local_memory) {
  target::checker::poison(local_memory.data(), local_memory.bytes);
  if (races_) races_->adopt(local_memory);
}

void group_monitor::enter() {
  calls.enter();
  if (races_) races_->enter();
}

std::byte* group_monitor::scratch(const void* key, address_range memory) {
  if (races_) memory = races_->place_variable(key, memory);
  if (std::ranges::find(scratch_, memory.data()) == scratch_.end()) {
    scratch_.push_back(memory.data());
    make_fresh(memory);
  }
  return memory.data();
}

/// After one fault the members are out of step, so what follows in that work-group would only be its echo.
void group_monitor::record(std::optional<finding> fault) {
  if (!fault || std::exchange(has_fault_, true)) return;
  fault->work_group = linear_id_;
  launch_.found.add(std::move(*fault));
}

void group_monitor::lanes_met(std::uint32_t sub_group, lane_mask members, lane_mask came) {
  const std::uint32_t width = launch_.plan.sub_group_size;
  const std::uint32_t first = sub_group * width;
  if (races_) {
    const call* const made = calls.peek(first + target::lowest_bit(came));
    if (made == nullptr || made->rules != target::call_rules::warp) races_->lanes_met(sub_group, came);
  }
  record(
      calls.settle_lanes(first, members & target::low_bits<lane_mask>(std::min(width, size_ - first)), came));
}

void group_monitor::all_met(std::uint32_t live, target::stop_kind kind) {
  // The work-items meet at each half of a split barrier, but a GPU's would not.
  if (races_) {
    switch (kind) {
      case target::stop_kind::work_group_arrive: races_->arrive_at_work_group(); break;
      case target::stop_kind::work_group_wait: races_->pass_work_group(); break;
      case target::stop_kind::cluster_arrive:
      case target::stop_kind::cluster_wait: break;
      default: races_->all_met();
    }
  }
  if (const call* made = calls.peek(0); made != nullptr && made->level > target::call_level::work_group)
    wide_call_ = calls.pending(0);
  record(calls.settle_all(size_, live));
}

void group_monitor::arrive_at_cluster(std::uint32_t barrier) {
  if (races_) races_->arrive_at_cluster(barrier);
  if (wide_call_) record(first_of_cluster_->cluster_calls_.note(barrier, linear_id_, *wide_call_));
  wide_call_.reset();
}

void group_monitor::pass_cluster(std::uint32_t barrier) {
  if (races_) races_->pass_cluster(barrier);
  wide_call_.reset();
}

void group_monitor::end_in_cluster() {
  if (races_) races_->end_in_cluster();
}

void group_monitor::arrive_at_root(std::uint32_t barrier) {
  if (races_) races_->arrive_at_root(barrier);
  if (wide_call_ && !has_fault_) launch_.note_root_call(barrier, linear_id_, *wide_call_);
  wide_call_.reset();
}

void group_monitor::pass_root(std::uint32_t barrier) {
  if (races_) races_->pass_root(barrier);
  wide_call_.reset();
}

}  // namespace cohort::check
