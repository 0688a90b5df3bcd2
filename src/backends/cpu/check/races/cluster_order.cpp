// What a cluster adds to a work-group's order: its barriers, and the lifetime of local memory that others
// use.
#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {

void group_order::arrive_at_cluster(std::uint32_t barrier) {
  cluster_->at_barrier[barrier % 2].learn(knowledge_of_all());
}

void group_order::pass_cluster(std::uint32_t barrier) {
  catch_up();
  known_.learn(cluster_->at_barrier[barrier % 2]);
}

/// A neighbour may be the first to ask for a variable, even after this group's end.
void group_order::guard_lifetime(address_range memory) {
  local_parts_.push_back(memory);
  const std::uintptr_t code = has_ended_ ? launch_state::end_code : launch_state::start_code;
  const cell written = launch_.layout.stamp(linear_id_, has_ended_ ? time_ : 1) |
                       launch_.space->places.add_access(kernel_call_chain, code);
  launch_.space->memory.for_each_cell(memory, words, last_write, [&](cell& each) { store(each, written); });
}

void group_order::end_in_cluster() {
  all_met();
  has_ended_ = true;
  for (const address_range each : local_parts_)
    examine({each.start, each.bytes, access_kind::write, memory_scope::work_item, 0, launch_state::end_code,
             kernel_call_chain});
}

}  // namespace cohort::check
