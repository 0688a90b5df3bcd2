#include "runtime/commands/access_order.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/commands/buffer_history.hpp"
#include "runtime/commands/command_graph.hpp"
#include "support/threads.hpp"

namespace cohort::runtime {
namespace {

/// Up to this many, commands are named one by one and runs stay apart, so that nothing waits needlessly.
constexpr std::size_t few = 32;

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

void access_order::check(const std::vector<buffer_use>& uses) {
  if (fork_generation() == 0) return;
  for (const buffer_use& use : uses) {
    if (!use.needs_contents) continue;
    use.history->for_each(use.begin, use.end, [](run_history& run, std::size_t, std::size_t) {
      if (run.writer) run.writer->require_in_this_process();
      // A transfer that the parent had begun can be made again.
      const auto lost = std::ranges::remove_if(run.copies, [](const run_history::copy& each) {
        return each.arrival && each.arrival->is_left_to_parent();
      });
      run.copies.erase(lost.begin(), lost.end());
    });
  }
}

void access_order::place(const std::shared_ptr<command>& next, const std::vector<buffer_use>& uses) {
  const bool is_for_host = next->is_unsettled_hold();
  waiting_agent_ = is_for_host ? this_agent() : 0;
  // The command enters no history until it has followed them all, or it would follow itself.
  for (const buffer_use& use : uses) {
    cut_out(use);
    // A join waits on the host. So only a host accessor, which does that anyway, goes behind new ones.
    if (is_for_host && !use.writes) merge_runs(use);
    use.history->for_each(use.begin, use.end, [&](run_history& run, std::size_t begin, std::size_t end) {
      follow_history(use, run, begin, end);
    });
  }
  for (const std::shared_ptr<command>& earlier : predecessors_) command::follow(next, earlier);

  for (const buffer_use& use : uses) {
    if (use.begin == use.end) continue;
    if (&use != &uses.front()) cut_out(use);  // An earlier use may have merged its runs.
    if (use.writes) {
      overwrite(use, next);
      continue;
    }
    merge_runs(use);
    use.history->for_each(use.begin, use.end,
                          [&](run_history& run, std::size_t, std::size_t) { add_reader(run, next); });
  }
}

void access_order::cut_out(const buffer_use& use) {
  for (const std::size_t at : {use.begin, use.end}) {
    run_history* const run = use.history->run_across(at);
    if (run == nullptr) continue;
    shorten(run->readers);
    use.history->cut(at);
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
  COHORT_ASSERT(from.place.start != to.start, "a place has one copy of a run at most");
  auto moving = command::on_host([to, source = from.place, begin, end, errors = errors_] {
    try {
      move_bytes(to, source, begin, end);
    } catch (const std::exception& failure) {
      errors ? errors->add(std::current_exception())
             : fail_process(std::string("a buffer's contents were lost: ") + failure.what());
    }
  });
  moving->awaited_by = waiting_agent_;
  // Those who read the stale copy at `to` came before the writer.
  if (run.writer) command::follow(moving, run.writer);
  if (from.arrival) command::follow(moving, from.arrival);
  the_graph().admit(moving, ready_);
  run.copies.push_back({to, moving});
  add_reader(run, moving);
  return moving;
}

/// Leaves one run for the whole use.
void access_order::overwrite(const buffer_use& use, const std::shared_ptr<command>& writer) {
  // The old writers and readers are among the predecessors, and transfers are of no queue. So no queue dies.
  run_history& run = use.history->merge(use.begin, use.end);
  run.copies.assign(1, {use.place, nullptr});
  run.writer = writer;
  run.readers.clear();
}

/// Reading a buffer that has been cut into many runs must not cost that much every time.
void access_order::merge_runs(const buffer_use& use) {
  std::size_t runs = 0;
  use.history->for_each(use.begin, use.end, [&](run_history&, std::size_t, std::size_t) { ++runs; });
  if (runs <= few) return;

  struct stretch {
    std::size_t begin;
    std::size_t end;
    bool has_several_runs;
  };
  std::vector<stretch> stretches;
  const run_history* previous = nullptr;
  use.history->for_each(use.begin, use.end, [&](const run_history& run, std::size_t begin, std::size_t end) {
    if (previous != nullptr && can_merge(*previous, run)) {
      stretches.back() = {stretches.back().begin, end, true};
    } else {
      stretches.push_back({begin, end, false});
    }
    previous = &run;
  });
  for (const stretch& each : stretches) {
    if (each.has_several_runs) merge(*use.history, each.begin, each.end);
  }
}

void access_order::merge(buffer_history& history, std::size_t begin, std::size_t end) {
  run_history whole;
  command_list writers;
  std::vector<command_list> arrivals;
  history.for_each(begin, end, [&](const run_history& run, std::size_t first, std::size_t) {
    if (first == begin) whole.copies = run.copies;
    arrivals.resize(whole.copies.size());
    writers.push_back(run.writer);
    whole.readers.insert(whole.readers.end(), run.readers.begin(), run.readers.end());
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (const auto& arrival = copy_at(run, whole.copies[i].place)->arrival) arrivals[i].push_back(arrival);
    }
  });
  whole.writer = join(std::move(writers));
  shorten(whole.readers);
  for (std::size_t i = 0; i < arrivals.size(); ++i) whole.copies[i].arrival = join(std::move(arrivals[i]));
  history.merge(begin, end) = std::move(whole);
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
  std::erase(earlier, nullptr);
  // Besides finding repeats, this visits the commands in the order in which they lie in memory.
  std::ranges::sort(earlier);
  earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
  if (earlier.size() < 2) return earlier.empty() ? nullptr : std::move(earlier.front());
  std::shared_ptr<command> all = command::join();
  for (const std::shared_ptr<command>& each : earlier) command::follow(all, each);
  std::ranges::move(earlier, std::back_inserter(forgotten_));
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
