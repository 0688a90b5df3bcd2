#include "runtime/access_order.hpp"

#include <algorithm>
#include <cstring>

namespace cohort::runtime {
namespace {

void cut(buffer_history& history, std::size_t at) {
  const auto run = std::ranges::lower_bound(history, at, {}, &run_history::end);
  if (at == 0 || run->end == at) return;
  run_history front = *run;
  front.end = at;
  history.insert(run, std::move(front));
}

/// Calls `visit(run, its first byte)`.
template <class Visit>
void for_each_run(const buffer_use& use, const Visit& visit) {
  std::size_t begin = use.begin;
  for (auto run = std::ranges::upper_bound(*use.history, begin, {}, &run_history::end); begin < use.end;
       ++run) {
    visit(*run, begin);
    begin = run->end;
  }
}

void move_bytes(buffer_place to, buffer_place from, std::size_t begin, std::size_t end) {
  if (device* const mover = to.owner != nullptr ? to.owner : from.owner) {
    mover->copy_now(to.start + begin, from.start + begin, end - begin);
  } else {
    std::memcpy(to.start + begin, from.start + begin, end - begin);
  }
}

}  // namespace

void access_order::place(const std::shared_ptr<command>& next, const std::vector<buffer_use>& uses) {
  for (const buffer_use& use : uses) {
    cut(*use.history, use.begin);
    cut(*use.history, use.end);
  }
  // The command enters no history until it has followed them all, or it would follow itself.
  for (const buffer_use& use : uses)
    for_each_run(use, [&](run_history& run, std::size_t begin) { follow_history(use, run, begin); });
  for (const std::shared_ptr<command>& earlier : predecessors_) command::follow(next, earlier);

  for (const buffer_use& use : uses) {
    for_each_run(use, [&](run_history& run, std::size_t) {
      if (!use.writes) return add_reader(run, next);
      for (run_history::copy& stale : run.copies) forgotten_.push_back(std::move(stale.arrival));
      run.copies.assign(1, {use.place, next});
      run.writer = next;  // The old writer and readers are among the predecessors, so none dies here.
      run.readers.clear();
    });
  }
}

void access_order::follow_history(const buffer_use& use, run_history& run, std::size_t begin) {
  need(run.writer);
  if (use.writes) {
    for (const std::shared_ptr<command>& reader : run.readers) need(reader);
  }
  const auto there =
      std::ranges::find(run.copies, use.place.start, [](auto& each) { return each.place.start; });
  if (there != run.copies.end()) {
    need(there->arrival);
  } else if (use.needs_contents && !run.copies.empty()) {
    need(transfer(run, begin, use.place));
  }
}

std::shared_ptr<command> access_order::transfer(run_history& run, std::size_t begin, buffer_place to) {
  const run_history::copy from = run.copies.front();
  auto moving = command::on_host([to, source = from.place, begin, end = run.end, errors = errors_] {
    try {
      move_bytes(to, source, begin, end);
    } catch (const sycl::exception& failure) {
      errors ? errors->add(std::current_exception())
             : fail_process(std::string("a buffer's contents were lost: ") + failure.what());
    }
  });
  // Those who read the stale copy at `to` came before the writer, and so before the source's arrival.
  if (from.arrival) command::follow(moving, from.arrival);
  if (moving->is_ready()) ready_transfers_.push_back(moving);
  run.copies.push_back({to, moving});
  add_reader(run, moving);
  return moving;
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

void access_order::start_transfers() {
  for (std::shared_ptr<command>& each : ready_transfers_) command::dispatch(std::move(each));
}

}  // namespace cohort::runtime
