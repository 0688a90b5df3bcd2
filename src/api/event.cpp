#include <sycl/event.hpp>

#include "api/discovery/discovery.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/commands/queue.hpp"

namespace sycl {
namespace {

using cohort::runtime::command;

void require_not_recorded(const command& asked) {
  if (asked.node == nullptr) return;
  throw exception(
      errc::invalid,
      "this event was recorded to a graph, and never ends. Use the event of the graph's submission");
}

command& profiled(command& asked) {
  require_not_recorded(asked);
  if (asked.owner && asked.owner->options.profiling) return asked.profiled ? *asked.profiled : asked;
  throw exception(errc::invalid,
                  "this event has no times: make its queue with property::queue::enable_profiling");
}

command& wait_for(command& awaited) {
  require_not_recorded(awaited);
  awaited.wait();
  cohort::runtime::note_wait(awaited);
  return awaited;
}

command& first_of(command& last) { return last.first_of_graph ? *last.first_of_graph : last; }

}  // namespace

event::event() : handle({}, std::make_shared<command>()) {}

backend event::get_backend() const noexcept {
  return (state_->owner ? &state_->owner->target : cohort::runtime::visible_devices().front())
      ->platform->backend;
}

std::vector<event> event::get_wait_list() {
  std::vector<event> events;
  for (auto& each : state_->predecessors())
    events.push_back(detail::handle_access::wrap<event>(std::move(each)));
  return events;
}

void event::wait() { wait_for(*state_); }

void event::wait(const std::vector<event>& events) {
  for (const event& each : events) wait_for(*each.state_);
}

void event::wait_and_throw() { wait_and_throw({*this}); }

void event::wait_and_throw(const std::vector<event>& events) {
  wait(events);
  for (const event& each : events) each.state_->deliver_errors();
}

info::event_command_status event::query(info::event::command_execution_status) const {
  require_not_recorded(*state_);
  const info::event_command_status status = state_->status();
  if (status == info::event_command_status::complete) cohort::runtime::note_wait(*state_);
  return status;
}
std::uint64_t event::query(info::event_profiling::command_submit) const {
  return first_of(profiled(*state_)).submit_time;
}
std::uint64_t event::query(info::event_profiling::command_start) const {
  return first_of(wait_for(profiled(*state_))).start_time();
}
std::uint64_t event::query(info::event_profiling::command_end) const {
  return wait_for(profiled(*state_)).end_time();
}

}  // namespace sycl
