// Orders the commands that use a buffer, and moves its contents to where each needs them.
#pragma once

#include <memory>
#include <vector>

#include "runtime/commands/command.hpp"
#include "runtime/error_log.hpp"

namespace cohort::runtime {

class buffer;
class buffer_history;
struct run_history;

/// Memory for a whole buffer. Addresses are unique across devices.
struct buffer_place {
  device* owner = nullptr;  ///< Null for the host.
  std::byte* start = nullptr;
};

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
  bool is_placeholder = false;
  bool is_for_host = false;
};

/// For one submission. Destroy it outside the graph's lock: it may hold the last reference to a queue.
class access_order {
 public:
  /// A failed transfer is reported to `errors`. If that is null, it is printed and fails the process.
  /// Transfers that can start are added to `ready`.
  access_order(std::shared_ptr<error_log> errors, ready_commands& ready)
      : errors_(std::move(errors)), ready_(ready) {}

  // These two under the graph's lock.
  /// Throws errc::runtime in a forked child that needs what only its parent has.
  static void check(const std::vector<buffer_use>& uses);
  /// Makes `next` follow earlier uses, and any transfers that it needs.
  void place(const std::shared_ptr<command>& next, const std::vector<buffer_use>& uses);

  const command_list& predecessors() const { return predecessors_; }

 private:
  void cut_out(const buffer_use& use);
  void follow_history(const buffer_use& use, run_history& run, std::size_t begin, std::size_t end);
  std::shared_ptr<command> transfer(run_history& run, std::size_t begin, std::size_t end, buffer_place to);
  void overwrite(const buffer_use& use, const std::shared_ptr<command>& writer);
  void add_reader(run_history& run, const std::shared_ptr<command>& reader);
  void need(const std::shared_ptr<command>& earlier);

  void merge_runs(const buffer_use& use);
  void merge(buffer_history& history, std::size_t begin, std::size_t end);
  void shorten(command_list& readers);
  /// A command that stands for all of them. Null if they all are.
  std::shared_ptr<command> join(command_list earlier);

  std::shared_ptr<error_log> errors_;
  std::uint64_t waiting_agent_ = 0;  ///< The maker of a host accessor waits for its transfers.
  ready_commands& ready_;
  command_list predecessors_;
  command_list forgotten_;
};

}  // namespace cohort::runtime
