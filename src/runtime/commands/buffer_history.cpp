#include "runtime/commands/buffer_history.hpp"

#include <iterator>

namespace cohort::runtime {

buffer_history::buffer_history(std::size_t bytes, std::byte* contents) {
  run_history& whole = leaves_[bytes].emplace_back(entry{bytes, {}}).history;
  if (contents != nullptr) whole.copies.push_back({{nullptr, contents}, nullptr});
}

run_history* buffer_history::run_across(std::size_t at) {
  if (at == 0) return nullptr;
  const auto holder = leaves_.lower_bound(at);
  COHORT_ASSERT(holder != leaves_.end(), "a use lies within its buffer");
  const auto run = first_beyond(holder->second, at - 1);
  return run->end == at ? nullptr : &run->history;
}

void buffer_history::cut(std::size_t at) {
  auto holder = leaves_.upper_bound(at);
  if (leaf& full = holder->second; full.size() == most_in_leaf) {
    leaf room;
    room.reserve(most_in_leaf);  // First, so that no run is lost if memory runs out.
    const auto middle = full.begin() + most_in_leaf / 2;
    const auto front = leaves_.emplace_hint(holder, std::prev(middle)->end, std::move(room));
    std::move(full.begin(), middle, std::back_inserter(front->second));
    full.erase(full.begin(), middle);
    if (at < front->first) holder = front;
  }
  const auto run = first_beyond(holder->second, at);
  COHORT_ASSERT(run == holder->second.begin() || std::prev(run)->end < at, "no run is empty");
  holder->second.insert(run, entry{at, run->history});
}

run_history& buffer_history::merge(std::size_t begin, std::size_t end) {
  auto holder = leaves_.upper_bound(begin);
  while (holder->first < end) {
    auto shortened = leaves_.extract(holder++);
    leaf& runs = shortened.mapped();
    runs.erase(first_beyond(runs, begin), runs.end());
    if (runs.empty()) continue;
    shortened.key() = runs.back().end;
    leaves_.insert(holder, std::move(shortened));
  }
  leaf& runs = holder->second;
  entry& last = *runs.erase(first_beyond(runs, begin), first_beyond(runs, end - 1));
  COHORT_ASSERT(last.end == end, "runs are merged between two cuts");
  return last.history;
}

command_list buffer_history::users(std::size_t begin, std::size_t end) {
  command_list all;
  for_each(begin, end, [&](const run_history& run, std::size_t, std::size_t) {
    all.insert(all.end(), run.readers.begin(), run.readers.end());
    if (run.writer) all.push_back(run.writer);
    for (const run_history::copy& each : run.copies) {
      if (each.arrival) all.push_back(each.arrival);
    }
  });
  return all;
}

}  // namespace cohort::runtime
