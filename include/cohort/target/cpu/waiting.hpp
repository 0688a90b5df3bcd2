// CPU: how a work-item gives way to others, by direct handoff or through the scheduler.
#pragma once

#include <cohort/target/cpu/compiled_kernel.hpp>
#include <cohort/target/cpu/progress.hpp>

namespace cohort::target {

/// The fiber to run in the caller's place, or null if the caller goes on, and where to keep its context.
struct [[nodiscard]] context_switch {
  const fiber_context* next;
  fiber_context* save;
};

namespace scheduler {

/// Waits for the lanes of `members` that have not returned. Requests are indexed by lane.
COHORT_ROLE(meeting)
context_switch meet_lanes(lane_mask members, resolver resolve, void* request, progress reached);
/// The same for the whole sub-group, but only for as long as any other lane can run.
COHORT_ROLE(meeting) context_switch meet_at_shuffle(resolver resolve, void* request, progress reached);
/// Waits for the work-items that have not returned. Requests are indexed by local linear id.
COHORT_ROLE(meeting) context_switch meet_work_group(resolver resolve, void* request);
/// The same, and then for the other work-groups as `kind` requires.
COHORT_ROLE(meeting) context_switch meet_and_hold(stop_kind kind);
/// Waits until no other lane can still get to `worker.site`, and tells which did.
COHORT_ROLE(converge) context_switch converge(lane_mask* lanes);
/// Asked after many atomic reads.
bool is_time_to_yield();
/// Lets other work-items run, before an atomic read of `bytes` at `address`. A fence has no bytes.
context_switch yield(const void* address, std::size_t bytes, memory_scope scope);
/// Ends the work-item, and waits until there is another for its fiber to start.
context_switch end_work_item();

COHORT_ROLE(work_group_query) std::uint32_t root_barriers_passed();
COHORT_ROLE(work_group_memory)
void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment);
/// Ends the launch with an error.
COHORT_ROLE(refuse) [[noreturn]] void refuse(const char* reason, call_site site);

}  // namespace scheduler

/// Where the work-item notes the collective that it is in.
COHORT_PRIMITIVE call_site& current_site() {
  COHORT_IF_VECTOR_CODE return lockstep.site;
  return worker.site;
}

COHORT_PRIMITIVE bool is_in_handoff() { return worker.handoff.last != item_index{0}; }

COHORT_PRIMITIVE bool handoff_expects(stop_kind kind, resolver resolve = nullptr, std::uint64_t which = 0) {
  if (worker.item >= worker.handoff.last) [[unlikely]]
    return false;
  if (worker.handoff.expected_key != stop_reason{kind, resolve}.key()) [[unlikely]]
    return false;
  return !is_of_lanes(kind) || worker.handoff.expected.which == which;
}

/// Gives way to the work-item that is lined up next.
COHORT_PRIMITIVE context_switch hand_off(void* request = nullptr) {
  const auto item = static_cast<std::uint32_t>(worker.item);
  fiber_context* const own = worker.handoff.contexts + item;
  prefetch_stack(own[2]);  // The stacks of a large work-group outgrow the first-level cache and TLB.
  if (request != nullptr) worker.requests[item] = request;
  worker.item = item_index{item + 1};
  return {own + 1, own};
}

COHORT_PRIMITIVE void make_switch(context_switch to) {
  if (to.next != nullptr) switch_fiber(to.next, to.save);
}

/// A collective may wait more than once, so `site` is put back. Read before the scheduler is called, it is a
/// constant that needs no saving.
COHORT_PRIMITIVE void wait(context_switch to, call_site site = worker.site) {
  make_switch(to);
  worker.site = site;
  // Set where the compiler sees it, so that it does not keep the plain loop's variables across the switch.
  worker.loop = loop_state::interrupted;
}

COHORT_PRIMITIVE void wait_for_lanes(lane_mask members, resolver resolve, void* request) {
  const call_site site = worker.site;
  wait(handoff_expects(stop_kind::lane_meeting, resolve, members)
           ? hand_off(request)
           : scheduler::meet_lanes(members, resolve, request, {stage(), innermost_loop()}),
       site);
}

COHORT_PRIMITIVE void wait_at_shuffle(resolver resolve, void* request, std::uint32_t stage) {
  const call_site site = worker.site;
  wait(handoff_expects(stop_kind::sub_group_shuffle, resolve, place_of_shuffle(stage, site))
           ? hand_off(request)
           : scheduler::meet_at_shuffle(resolve, request, {stage, innermost_loop()}),
       site);
}

COHORT_PRIMITIVE void wait_for_work_group(resolver resolve, void* request) {
  const call_site site = worker.site;
  wait(handoff_expects(stop_kind::work_group_meeting, resolve) ? hand_off(request)
                                                               : scheduler::meet_work_group(resolve, request),
       site);
}

COHORT_PRIMITIVE void wait_for_release(stop_kind kind) {
  const call_site site = worker.site;
  wait(handoff_expects(kind) ? hand_off() : scheduler::meet_and_hold(kind), site);
}

/// Returns with `worker.item` at the next work-item that falls to this fiber.
COHORT_PRIMITIVE void wait_for_next_work_item() {
  make_switch(handoff_expects(stop_kind::kernel_end) ? hand_off() : scheduler::end_work_item());
}

}  // namespace cohort::target
