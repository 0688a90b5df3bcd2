#include "backends/cpu/check/memory/command_order.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/commands/buffer_history.hpp"
#include "runtime/commands/queue.hpp"

namespace cohort::check {
namespace {

using sycl::detail::operation_kind;
using link = observed_command::link;

struct observed_queue final : runtime::observation {
  std::deque<command_handle> commands;  ///< From the oldest that the host has not seen.
  command_handle barrier;
};

/// Sub-buffers and ranges count as the whole, which can only hide a report.
struct observed_buffer final : runtime::observation {
  command_handle writer;
  std::vector<command_handle> readers;
  std::vector<std::weak_ptr<runtime::command>> holds;
};

template <class State>
State& state_in(std::shared_ptr<runtime::observation>& slot) {
  if (!slot) slot = std::make_shared<State>();
  return static_cast<State&>(*slot);
}

bool is_past(const command_handle& command) { return command->seen_at != never && command->has_ended; }

void follow(const command_handle& later, const command_handle& earlier) {
  if (earlier && earlier != later && !is_past(earlier)) later->predecessors.push_back(earlier);
}

bool forget_released(std::vector<std::weak_ptr<runtime::command>>& holds) {
  std::erase_if(holds, [](const auto& each) {
    const std::shared_ptr<runtime::command> held = each.lock();
    return !held || !held->is_unsettled_hold();
  });
  return !holds.empty();
}

}  // namespace

void command_order::submit(const runtime::command& next, const runtime::command_list& dependencies,
                           const std::vector<runtime::buffer_use>& buffers) {
  const command_handle own = observed(next);
  own->place.serial = own->after_host = ++clock_;
  unended_.insert(own->place.serial);
  for (const std::shared_ptr<runtime::command>& each : dependencies) follow(own, observed(*each));
  add_predecessors_in_queue(next, own);
  add_earlier_users(buffers, own);
  join_a_chain(own);
}

void command_order::add_predecessors_in_queue(const runtime::command& next, const command_handle& own) {
  auto& queue = state_in<observed_queue>(next.owner->observed);
  while (!queue.commands.empty() && is_past(queue.commands.front())) queue.commands.pop_front();
  own->is_barrier =
      next.work.kind == operation_kind::barrier || (next.owner->options.in_order && !next.work.is_in_graph);
  follow(own, queue.barrier);
  if (own->is_barrier) {
    for (const command_handle& each : std::views::reverse(queue.commands)) {
      follow(own, each);
      if (each->is_barrier) break;
    }
  }
  if (own->is_barrier || next.work.kind == operation_kind::partial_barrier) queue.barrier = own;
  queue.commands.push_back(own);
}

void command_order::add_earlier_users(const std::vector<runtime::buffer_use>& buffers,
                                      const command_handle& own) {
  for (const runtime::buffer_use& use : buffers) {
    auto& buffer = state_in<observed_buffer>(use.history->observed);
    if (forget_released(buffer.holds)) own->follows_hold = true;
    follow(own, buffer.writer);
    if (use.writes) {
      for (const command_handle& reader : std::exchange(buffer.readers, {})) follow(own, reader);
      buffer.writer = own;
      continue;
    }
    if (buffer.readers.size() == buffer.readers.capacity()) std::erase_if(buffer.readers, is_past);
    buffer.readers.push_back(own);
  }
}

void command_order::join_a_chain(const command_handle& own) {
  std::vector<link> known;
  for (const command_handle& each : own->predecessors)
    known.insert(known.end(), each->latest.begin(), each->latest.end());
  std::ranges::sort(known, std::greater());
  own->place.chain = own->place.serial;
  for (const link& each : known) {
    const auto chain = chains_.find(each.chain);
    if (chain == chains_.end() || (!own->latest.empty() && own->latest.back().chain == each.chain)) continue;
    const bool extends = own->place.chain == own->place.serial && chain->second.back()->place == each;
    if (extends) own->place.chain = each.chain;
    own->latest.push_back(extends ? own->place : each);
  }
  std::ranges::reverse(own->latest);
  if (own->place.chain == own->place.serial) own->latest.push_back(own->place);
  chains_[own->place.chain].push_back(own);
}

void command_order::start(observed_command& running) {
  if (running.follows_hold) running.after_host = ++clock_;
  for (const command_handle& each : std::exchange(running.predecessors, {}))
    running.after_host = std::max(running.after_host, each->after_host);
}

void command_order::start_host_task(const observed_command& running) {
  for (const link& each : running.latest) {
    if (chains_.contains(each.chain))
      before_tasks_[each.chain] = std::max(before_tasks_[each.chain], each.serial);
  }
}

bool command_order::has_reached_a_task(const observed_command& earlier) const {
  const auto found = before_tasks_.find(earlier.place.chain);
  return found != before_tasks_.end() && earlier.place.serial <= found->second;
}

void command_order::end(observed_command& ended) {
  start(ended);  // It may have failed to.
  if (ended.seen_at != never) ended.after_host = ++clock_;
  ended.has_ended = true;
  unended_.erase(ended.place.serial);
}

void command_order::see(observed_command& awaited) {
  ++clock_;
  for (const link& last : std::exchange(awaited.latest, {})) {
    const auto chain = chains_.find(last.chain);
    if (chain == chains_.end()) continue;
    std::deque<command_handle>& unseen = chain->second;
    for (; !unseen.empty() && unseen.front()->place.serial <= last.serial; unseen.pop_front()) {
      unseen.front()->seen_at = clock_;
      unseen.front()->latest = std::vector<link>();
    }
    if (!unseen.empty()) continue;
    chains_.erase(chain);
    before_tasks_.erase(last.chain);
  }
}

void command_order::see_all() {
  while (!chains_.empty()) see(*command_handle(chains_.begin()->second.back()));
  unended_.clear();
}

void command_order::see_ended(runtime::queue& drained) {
  std::deque<command_handle>& commands = state_in<observed_queue>(drained.observed).commands;
  for (const command_handle& each : std::views::reverse(commands)) {
    if (each->has_ended) see(*each);
  }
  std::erase_if(commands, is_past);
}

void command_order::see_users(runtime::buffer_history& buffer, bool writes,
                              const std::shared_ptr<runtime::command>& held) {
  auto& users = state_in<observed_buffer>(buffer.observed);
  const auto see_if_ended = [this](const command_handle& user) {
    if (user && user->has_ended) see(*user);
  };
  see_if_ended(users.writer);
  if (writes) std::ranges::for_each(users.readers, see_if_ended);
  forget_released(users.holds);
  users.holds.push_back(held);
}

moment command_order::now(const command_handle& task) const {
  return {task && task->seen_at == never ? task : nullptr, clock_};
}

bool command_order::precedes(const moment& earlier, const moment& later) {
  if (!later.command) return !earlier.command || earlier.command->seen_at != never;
  if (!earlier.command) return earlier.host_time < later.command->after_host;
  if (earlier.command->seen_at < later.command->after_host) return true;
  const std::vector<link>& latest = later.command->latest;
  const auto found = std::ranges::lower_bound(latest, earlier.command->place);
  return found != latest.end() && found->chain == earlier.command->place.chain;
}

bool command_order::is_settled(const moment& past) const {
  const instant known_since = past.command ? past.command->seen_at : past.host_time;
  return known_since < (unended_.empty() ? never : *unended_.begin());
}

}  // namespace cohort::check
