// What a checker hears of the program's memory, and of the order that the program gives its commands.
//
// It hears only of order that SYCL promises, so nothing here depends on which command ran first.
#pragma once

#include <vector>

#include "runtime/commands/access_order.hpp"

namespace cohort::runtime {

struct context;

/// What the observer keeps with an operation, a queue or a buffer.
struct observation {
  virtual ~observation() = default;
};

/// Any thread may call any member, several at once.
class observer {
 public:
  /// `start` is within a block that the device has just given.
  virtual void note_usm(const void* start, std::size_t bytes, const context& scope) = 0;
  /// From a host task if it `is_queued`, and the free is then where that was submitted.
  virtual void note_free(const void* start, const context& scope, bool is_queued) = 0;
  /// Returns the offset in bytes at which the kernel is to find that much local memory.
  virtual std::size_t place_local_memory(sycl::detail::operation& kernel, std::size_t bytes) = 0;

  /// For each run of an operation that a graph keeps.
  virtual std::shared_ptr<observation> copy_of(const observation& kept) = 0;

  // A command of a queue gets these four in turn. The second is under the graph's lock.
  virtual void note_action(command& made) = 0;
  virtual void note_submission(command& next, const command_list& dependencies,
                               const std::vector<buffer_use>& buffers) = 0;
  virtual void note_start(command& running) = 0;
  virtual void note_end(command& ended) = 0;

  // The calling thread has waited for these, or found them complete.
  virtual void note_wait(const command& ended) = 0;
  virtual void note_wait(queue& drained) = 0;
  /// For the buffer's writers, and if it `writes` for its readers too. Later users wait for `held`, if any.
  virtual void note_wait(buffer_history& buffer, bool writes, const std::shared_ptr<command>& held) = 0;

 protected:
  ~observer() = default;
};

/// Null unless the program was built with --check. It is set before there is a device.
inline constinit observer* the_observer = nullptr;

template <class... Awaited>
void note_wait(Awaited&&... awaited) {
  if (the_observer != nullptr) the_observer->note_wait(std::forward<Awaited>(awaited)...);
}

}  // namespace cohort::runtime
