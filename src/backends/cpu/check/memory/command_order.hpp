// The happens-before order of commands and the host.
//
// The host is one agent, whose clock ticks at each submission and each wait: what orders its own threads is
// not seen. Commands that the host has not waited for are cut into chains, so that one number for each chain
// says which of them precede a command.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "backends/cpu/check/source_lines.hpp"
#include "runtime/commands/observer.hpp"

namespace cohort::check {

/// On the host's clock.
using instant = std::uint64_t;
inline constexpr instant never = UINT64_MAX;

struct local_part {
  std::size_t offset;
  std::size_t bytes;
  call_stack made_at;
};

struct observed_command final : runtime::observation {
  /// A chain goes by the serial of its first command.
  struct link {
    instant chain;
    instant serial;
    friend auto operator<=>(const link&, const link&) = default;
  };

  call_stack submitted_at;
  std::vector<local_part> local_parts;
  std::size_t local_room = 0;

  // The rest is command_order's.
  link place{};              ///< Its serial is the time of its submission.
  std::vector<link> latest;  ///< In each chain, of itself and those that precede it. Empty once it is seen.
  instant after_host = 0;    ///< What the host did or saw before this time precedes it.
  instant seen_at = never;   ///< Since when it precedes the host.
  bool is_barrier = false;
  bool follows_hold = false;
  bool has_ended = false;
  std::vector<std::shared_ptr<observed_command>> predecessors;  ///< Until it starts.
};

using command_handle = std::shared_ptr<observed_command>;

/// Null for a command that belongs to no queue.
inline command_handle observed(const runtime::command& command) {
  return std::static_pointer_cast<observed_command>(command.work.observed);
}

/// When something was done: in a command, or else by the host.
struct moment {
  command_handle command;
  instant host_time = 0;  ///< Not for a kernel, a copy or a fill.
  friend bool operator==(const moment&, const moment&) = default;
};

class command_order {
 public:
  void submit(const runtime::command& next, const runtime::command_list& dependencies,
              const std::vector<runtime::buffer_use>& buffers);
  void start(observed_command& running);
  void start_host_task(const observed_command& running);
  void end(observed_command& ended);

  /// The host now follows it, and all that precedes it. A host task may be seen before it ends: what it does
  /// from then on counts as the host's.
  void see(observed_command& awaited);
  /// In a child of fork, which has the results of some commands and will never run the rest.
  void see_all();
  void see_ended(runtime::queue& drained);
  void see_users(runtime::buffer_history& buffer, bool writes, const std::shared_ptr<runtime::command>& held);

  /// `task` is the host task that the caller runs, if any.
  moment now(const command_handle& task) const;
  /// `later` is the present of the host, or of a command that has not ended.
  static bool precedes(const moment& earlier, const moment& later);
  /// Whether it precedes a host task that has started, or is one.
  bool has_reached_a_task(const observed_command& earlier) const;
  /// Whether it precedes all that is still to be done.
  bool is_settled(const moment& past) const;
  bool has_unended() const { return !unended_.empty(); }
  bool is_all_seen() const { return chains_.empty() && unended_.empty(); }

 private:
  void add_predecessors_in_queue(const runtime::command& next, const command_handle& own);
  void add_earlier_users(const std::vector<runtime::buffer_use>& buffers, const command_handle& own);
  void join_a_chain(const command_handle& own);

  instant clock_ = 0;
  std::unordered_map<instant, std::deque<command_handle>> chains_;  ///< Those that the host has not seen.
  std::unordered_map<instant, instant> before_tasks_;  ///< The latest such serial in each of those.
  std::set<instant> unended_;                          ///< By serial.
};

}  // namespace cohort::check
