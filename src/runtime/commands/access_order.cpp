#include "runtime/commands/access_order.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/commands/command_graph.hpp"
#include "support/threads.hpp"

namespace cohort::runtime {
namespace {

/// Up to this many, commands are named one by one and runs stay apart, so that nothing waits needlessly.
constexpr std::size_t few = 32;

/// Calls `visit(run, its first byte, its end)`. The history must be cut at both ends of the use.
template <class Visit>
void for_each_run(const buffer_use& use, const Visit& visit) {
  std::size_t begin = use.begin;
  for (auto run = use.history->upper_bound(begin); begin < use.end; ++run) {
    visit(run->second, begin, run->first);
    begin = run->first;
  }
}

/// For two devices that cannot reach each other's memory.
void copy_through_host(buffer_place to, buffer_place from, std::size_t begin, std::size_t end) {
  constexpr std::size_t most_staged_bytes = 4 << 20;
  const auto staging = std::make_unique_for_overwrite<std::byte[]>(std::min(end - begin, most_staged_bytes));
  for (std::size_t at = begin; at < end; at += most_staged_bytes) {
    const std::size_t bytes = std::min(end - at, most_staged_bytes);
    from.owner->copy_now(staging.get(), from.start + at, bytes);
    to.owner->copy_now(to.start + at, staging.get(), bytes);
  }
}

void move_bytes(buffer_place to, buffer_place from, std::size_t begin, std::size_t end) {
  const device_events& after = running_command->after;
  if (to.owner == nullptr && after.size() == 1 && &after.front()->source == from.owner &&
      after.front()->copy_to_host_after(to.start + begin, from.start + begin, end - begin))
    return;
  for (const auto& event : after) event->wait();
  if (to.owner != nullptr && from.owner != nullptr && !to.owner->can_copy_from(*from.owner)) {
    copy_through_host(to, from, begin, end);
  } else if (device* const mover = to.owner != nullptr ? to.owner : from.owner) {
    mover->copy_now(to.start + begin, from.start + begin, end - begin);
  } else {
    std::memcpy(to.start + begin, from.start + begin, end - begin);
  }
}

auto copy_at(auto& run, buffer_place place) {
  return std::ranges::find(run.copies, place.start, [](auto& each) { return each.place.start; });
}

bool is_held(const std::shared_ptr<command>& user) { return user && user->is_unsettled_hold(); }

/// A thread must be able to tell its own host accessors, so none is ever hidden behind a join.
bool can_merge(const run_history& a, const run_history& b) {
  const auto is_free = [](const run_history& run) {
    return !is_held(run.writer) && std::ranges::none_of(run.readers, is_held);
  };
  const auto is_in_b = [&](const run_history::copy& each) {
    return copy_at(b, each.place) != b.copies.end();
  };
  return a.copies.size() == b.copies.size() && std::ranges::all_of(a.copies, is_in_b) && is_free(a) &&
         is_free(b);
}

}  // namespace

command_list users_of(const buffer_history& history, std::size_t begin, std::size_t end) {
  command_list users;
  for (auto each = history.upper_bound(begin); begin < end; begin = each++->first) {
    const run_history& run = each->second;
    users.insert(users.end(), run.readers.begin(), run.readers.end());
    if (run.writer) users.push_back(run.writer);
    for (const run_history::copy& copy : run.copies) {
      if (copy.arrival && copy.arrival != run.writer) users.push_back(copy.arrival);
    }
  }
  return users;
}

void access_order::check(const std::vector<buffer_use>& uses) {
  if (fork_generation() == 0) return;
  for (const buffer_use& use : uses) {
    std::size_t begin = use.needs_contents ? use.begin : use.end;
    for (auto run = use.history->upper_bound(begin); begin < use.end; begin = run++->first) {
      if (run->second.writer) run->second.writer->require_in_this_process();
      // A transfer that the parent had begun can be made again.
      std::erase_if(run->second.copies,
                    [](const auto& each) { return each.arrival && each.arrival->is_left_to_parent(); });
    }
  }
}

void access_order::place(const std::shared_ptr<command>& next, const std::vector<buffer_use>& uses) {
  waiting_agent_ = next->is_unsettled_hold() ? this_agent() : 0;
  // The command enters no history until it has followed them all, or it would follow itself.
  for (const buffer_use& use : uses) {
    cut_out(use);
    for_each_run(use, [&](run_history& run, std::size_t begin, std::size_t end) {
      follow_history(use, run, begin, end);
    });
  }
  for (const std::shared_ptr<command>& earlier : predecessors_) command::follow(next, earlier);

  for (const buffer_use& use : uses) {
    if (use.begin == use.end) continue;
    cut_out(use);  // An earlier use may have merged its runs.
    if (use.writes) {
      overwrite(use, next);
      continue;
    }
    merge_runs(use);
    for_each_run(use, [&](run_history& run, std::size_t, std::size_t) { add_reader(run, next); });
  }
}

void access_order::cut_out(const buffer_use& use) {
  for (const std::size_t at : {use.begin, use.end}) {
    const auto run = use.history->lower_bound(at);
    if (at == 0 || run->first == at) continue;
    shorten(run->second.readers);
    use.history->emplace_hint(run, at, run->second);
  }
}

void access_order::follow_history(const buffer_use& use, run_history& run, std::size_t begin,
                                  std::size_t end) {
  need(run.writer);
  if (use.writes) {
    for (const std::shared_ptr<command>& reader : run.readers) need(reader);
  }
  if (const auto there = copy_at(run, use.place); there != run.copies.end()) {
    need(there->arrival);
  } else if (use.needs_contents && !run.copies.empty()) {
    need(transfer(run, begin, end, use.place));
  }
}

std::shared_ptr<command> access_order::transfer(run_history& run, std::size_t begin, std::size_t end,
                                                buffer_place to) {
  const run_history::copy from = run.copies.front();
  auto moving = command::on_host([to, source = from.place, begin, end, errors = errors_] {
    try {
      move_bytes(to, source, begin, end);
    } catch (const std::exception& failure) {
      errors ? errors->add(std::current_exception())
             : fail_process(std::string("a buffer's contents were lost: ") + failure.what());
    }
  });
  moving->awaited_by = waiting_agent_;
  // Those who read the stale copy at `to` came before the writer, and so before the source's arrival.
  if (from.arrival) command::follow(moving, from.arrival);
  the_graph().admit(moving, ready_);
  run.copies.push_back({to, moving});
  add_reader(run, moving);
  return moving;
}

/// Leaves one run for the whole use.
void access_order::overwrite(const buffer_use& use, const std::shared_ptr<command>& writer) {
  auto run = use.history->upper_bound(use.begin);
  while (true) {
    for (run_history::copy& stale : run->second.copies) forgotten_.push_back(std::move(stale.arrival));
    if (run->first == use.end) break;
    run = use.history->erase(run);
  }
  // The old writers and readers are among the predecessors, so none dies here.
  run->second.copies.assign(1, {use.place, writer});
  run->second.writer = writer;
  run->second.readers.clear();
}

/// Reading a buffer that has been cut into many runs must not cost that much every time.
void access_order::merge_runs(const buffer_use& use) {
  buffer_history& history = *use.history;
  auto first = history.upper_bound(use.begin);
  const auto end = history.upper_bound(use.end);
  if (static_cast<std::size_t>(std::distance(first, end)) <= few) return;
  while (first != end) {
    auto last = first;
    while (std::next(last) != end && can_merge(last->second, std::next(last)->second)) ++last;
    const auto next = std::next(last);
    if (first != last) {
      last->second = merged(first, next);
      history.erase(first, last);
    }
    first = next;
  }
}

run_history access_order::merged(buffer_history::iterator first, buffer_history::iterator end) {
  run_history whole;
  command_list writers;
  for (auto each = first; each != end; ++each) {
    writers.push_back(each->second.writer);
    whole.readers.insert(whole.readers.end(), each->second.readers.begin(), each->second.readers.end());
  }
  whole.writer = join(std::move(writers));
  shorten(whole.readers);
  for (const run_history::copy& copy : first->second.copies) {
    command_list arrivals;
    for (auto each = first; each != end; ++each)
      arrivals.push_back(copy_at(each->second, copy.place)->arrival);
    whole.copies.push_back({copy.place, join(std::move(arrivals))});
  }
  return whole;
}

void access_order::shorten(command_list& readers) {
  if (readers.size() <= few) return;
  const auto others = std::ranges::partition(readers, is_held);
  if (others.size() < 2) return;
  std::shared_ptr<command> all = join({others.begin(), others.end()});
  readers.erase(others.begin(), others.end());
  readers.push_back(std::move(all));
}

std::shared_ptr<command> access_order::join(command_list earlier) {
  std::shared_ptr<command> all = command::join();
  for (std::shared_ptr<command>& each : earlier) {
    if (each) command::follow(all, each);
    forgotten_.push_back(std::move(each));
  }
  the_graph().admit(all, ready_);
  return all;
}

void access_order::add_reader(run_history& run, const std::shared_ptr<command>& reader) {
  auto& readers = run.readers;
  if (!readers.empty() && readers.back() == reader) return;
  // A buffer that is only ever read must not remember every command.
  if (readers.size() >= 64 && readers.size() == readers.capacity()) {
    const auto done = std::ranges::partition(readers, [](const std::shared_ptr<command>& each) {
      return each->status() != sycl::info::event_command_status::complete;
    });
    std::ranges::move(done, std::back_inserter(forgotten_));
    readers.erase(done.begin(), done.end());
    readers.reserve(2 * readers.size());
  }
  readers.push_back(reader);
}

void access_order::need(const std::shared_ptr<command>& earlier) {
  if (earlier && (predecessors_.empty() || predecessors_.back() != earlier)) predecessors_.push_back(earlier);
}

}  // namespace cohort::runtime
