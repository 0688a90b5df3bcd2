// Orders the commands that use a buffer, and moves its contents to where each needs them.
#pragma once

#include <memory>
#include <vector>

#include "runtime/command.hpp"
#include "runtime/error_log.hpp"

namespace cohort::runtime {

class buffer;

/// Memory for a whole buffer. Addresses are unique across devices.
struct buffer_place {
  device* owner = nullptr;  ///< Null for the host.
  std::byte* start = nullptr;
};

/// The past of a run of a buffer's bytes. Sub-buffers cut a buffer into several runs.
struct run_history {
  struct copy {
    buffer_place place;
    std::shared_ptr<command> arrival;  ///< After which it is there. Null if it was from the start.
  };

  std::size_t end;  ///< It starts where the run before ends.
  std::vector<copy> copies;
  std::shared_ptr<command> writer;
  std::vector<std::shared_ptr<command>> readers;  ///< Since the writer.
};

/// Guarded by the graph's lock.
using buffer_history = std::vector<run_history>;

/// What a command does to a run of bytes.
struct buffer_use {
  std::shared_ptr<buffer> source;  ///< Keeps `history` alive until the command is submitted.
  buffer_history* history;
  std::size_t begin;
  std::size_t end;
  buffer_place place;
  bool writes;
  bool needs_contents;
  std::uint32_t accessor_serial = 0;
};

/// For one submission. Destroy it outside the graph's lock: it may hold the last reference to a queue.
class access_order {
 public:
  /// Where a failed transfer is reported. If null, it is printed and fails the process.
  explicit access_order(std::shared_ptr<error_log> errors) : errors_(std::move(errors)) {}

  /// Under the graph's lock: makes `next` follow earlier uses, and any transfers that it needs.
  void place(const std::shared_ptr<command>& next, const std::vector<buffer_use>& uses);
  void start_transfers();

  const std::vector<std::shared_ptr<command>>& predecessors() const { return predecessors_; }

 private:
  void follow_history(const buffer_use& use, run_history& run, std::size_t begin);
  std::shared_ptr<command> transfer(run_history& run, std::size_t begin, buffer_place to);
  void add_reader(run_history& run, const std::shared_ptr<command>& reader);
  void need(const std::shared_ptr<command>& earlier);

  std::shared_ptr<error_log> errors_;
  std::vector<std::shared_ptr<command>> predecessors_;
  std::vector<std::shared_ptr<command>> ready_transfers_;
  std::vector<std::shared_ptr<command>> forgotten_;
};

}  // namespace cohort::runtime
