#include "backends/cpu/check/races/launch_state.hpp"

#include "backends/cpu/check/memory/launch_memory.hpp"
#include "backends/cpu/check/races/group_order.hpp"
#include "backends/cpu/check/races/screen.hpp"
#include "backends/cpu/check/races/undefined_values.hpp"
#include "support/assert.hpp"

namespace cohort::check {
namespace {

constinit std::atomic<workspace*> spare_workspace = nullptr;

}  // namespace

launch_state::launch_state(const runtime::launch_plan& launch, std::span<const std::byte> entry,
                           findings& list, launch_memory* checked)
    : plan(launch),
      found(list),
      layout(launch.group_count(), launch.group_size()),
      memory(checked),
      space(spare_workspace.exchange(nullptr)),
      entry_(entry) {
  if (!space) space = std::make_unique<workspace>();
}

launch_state::~launch_state() {
  space->memory.clear();
  space->places.clear();
  space.reset(spare_workspace.exchange(space.release()));
}

void launch_state::join(stack_finder find_stack) {
  static thread_local auto* const own_tables = new thread_tables;  // Workers last as long as the process.
  COHORT_ASSERT(view.open_runs == 0, "a worker has left its last launch, with every access examined");
  *own_tables = {};
  for (cached_page& each : own_tables->cache)
    each.number = UINTPTR_MAX;  // Not even the page of a null pointer.
  view = {.tables = own_tables};
  view.order.agent_mask = layout.agent_mask();
  view.entry = reinterpret_cast<std::uintptr_t>(entry_.data());
  view.entry_bytes = entry_.size();
  view.launch_info = reinterpret_cast<std::uintptr_t>(&plan.info);
  view.places = &space->places;
  view.launch = this;
  view.find_stack = find_stack;
  if (memory != nullptr) begin_tracking_values();
}

void launch_state::leave() {
  if (memory != nullptr && end_tracking_values()) is_instrumented_ = true;
  catch_up();
}

void launch_state::undo() { undo_screened_writes(*this); }

void launch_state::finish(bool was_screened) {
  if (memory == nullptr) return;
  was_screened || is_instrumented_ ? hand_over_accesses(*this) : stop_tracking_definedness();
}

std::unique_ptr<group_races> launch_state::make_group() { return std::make_unique<group_order>(*this); }

std::atomic<std::uint32_t>& launch_state::arrival(std::uint32_t barrier, std::size_t group) {
  std::call_once(has_arrivals_,
                 [this] { arrivals_ = std::vector<std::atomic<std::uint32_t>>(3 * plan.group_count()); });
  return arrivals_[3 * group + barrier % 3];
}

bool launch_state::share_cluster(std::size_t group, std::size_t other) const {
  const target::range_index a = target::delinearize(group, plan.groups);
  const target::range_index b = target::delinearize(other, plan.groups);
  for (int axis = 0; axis < 3; ++axis) {
    if (a.axes[axis] / plan.cluster[axis] != b.axes[axis] / plan.cluster[axis]) return false;
  }
  return true;
}

void launch_state::share_at_root(const vector_clock& known) {
  const std::lock_guard lock(root_mutex_);
  at_root_.learn(known);
}

vector_clock launch_state::shared_at_root() {
  const std::lock_guard lock(root_mutex_);
  return at_root_;
}

}  // namespace cohort::check
