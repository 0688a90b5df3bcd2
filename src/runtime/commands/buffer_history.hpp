// Who has used each run of a buffer's bytes, and where valid copies of it are. Guarded by the graph's lock.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <map>

#include "runtime/commands/access_order.hpp"
#include "support/assert.hpp"

namespace cohort::runtime {

struct run_history {
  struct copy {
    buffer_place place;
    /// The transfer that brings it. Null if the writer leaves it there, or it was there from the start.
    std::shared_ptr<command> arrival;
  };

  boost::container::small_vector<copy, 1> copies;
  std::shared_ptr<command> writer;
  command_list readers;  ///< Since the writer.
};

/// Sub-buffers cut a buffer into runs, which cover it without gaps. Neighbouring runs lie together in memory:
/// with a tree node for each, many sub-buffers in random order would cost a cache miss at every step.
class buffer_history {
 public:
  /// `contents` is the host's memory that has them at first, or null.
  buffer_history(std::size_t bytes, std::byte* contents);

  /// Calls `visit(run, first, end)` for each run that has some of those bytes, with those that it has.
  template <class Visit>
  void for_each(std::size_t begin, std::size_t end, const Visit& visit) {
    for (auto each = leaves_.upper_bound(begin); begin < end; ++each) {
      COHORT_ASSERT(each != leaves_.end(), "the runs cover the buffer");
      for (auto run = first_beyond(each->second, begin); run != each->second.end() && begin < end; ++run)
        visit(run->history, std::exchange(begin, run->end), std::min(run->end, end));
    }
  }

  /// The run that has bytes on both sides of `at`. Null if there is a cut.
  run_history* run_across(std::size_t at);
  /// Makes two of that run, each with its history.
  void cut(std::size_t at);
  /// Makes one run of those between two cuts. It has the history of the last.
  run_history& merge(std::size_t begin, std::size_t end);

  /// The commands that may still be using those bytes.
  command_list users(std::size_t begin, std::size_t end);

  std::shared_ptr<observation> observed;  ///< The observer guards it.

 private:
  struct entry {
    std::size_t end;
    run_history history;
  };
  using leaf = std::vector<entry>;
  static constexpr std::size_t most_in_leaf = 16;

  static leaf::iterator first_beyond(leaf& runs, std::size_t at) {
    return std::ranges::upper_bound(runs, at, {}, &entry::end);
  }

  std::map<std::size_t, leaf> leaves_;  ///< By the end of each one's last run.
};

}  // namespace cohort::runtime
