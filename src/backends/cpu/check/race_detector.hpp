// What the scheduler tells the race detector, which only a program built with --races turns on.
#pragma once

#include <cohort/target/cpu/state.hpp>
#include <memory>
#include <span>
#include <utility>

#include "backends/cpu/check/findings.hpp"
#include "backends/cpu/check/memory_access.hpp"
#include "runtime/device.hpp"
#include "runtime/settings.hpp"

namespace cohort::check {

/// Names the chain of calls that the running work-item is in. Zero while the thread runs anything else, the
/// runtime included: the linker may have given that instrumented copies of inline functions.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local std::uint32_t call_chain;
inline constexpr std::uint32_t kernel_call_chain = 1;

/// Held while a work-item is in the runtime, or is suspended.
class unwatched {
 public:
  unwatched() = default;
  unwatched(const unwatched&) = delete;
  unwatched& operator=(const unwatched&) = delete;
  ~unwatched() { call_chain = saved_; }

 private:
  std::uint32_t saved_ = std::exchange(call_chain, 0);
};

/// Under --check, the kernel's local memory is in parts that lie far apart.
struct local_layout {
  address_range whole;  ///< What the accessors' offsets count from.
  std::vector<address_range> accessors;
};

/// Follows one resident work-group after another.
class group_races {
 public:
  virtual ~group_races() = default;
  /// Null if the kernel is to use the worker's own.
  virtual const local_layout* own_local_memory() const = 0;
  /// Where the kernel is to have a variable of local memory, which is otherwise at `usual`.
  virtual address_range place_variable(const void* key, address_range usual) = 0;
  /// `first_of_cluster` has begun, or is this one, and goes on to no other until the cluster has ended.
  virtual void begin(std::size_t linear_id, address_range local_memory, group_races& first_of_cluster) = 0;
  /// Its work-items run next on this thread.
  virtual void enter() = 0;
  /// Memory that an earlier work-group has used is now this one's.
  virtual void adopt(address_range memory) = 0;
  virtual void lanes_met(std::uint32_t sub_group, target::lane_mask lanes) = 0;
  virtual void all_met() = 0;
  virtual void arrive_at_work_group() = 0;
  virtual void pass_work_group() = 0;
  /// All its work-items have returned, and it has neighbours.
  virtual void end_in_cluster() = 0;
  // Barriers count from 1.
  virtual void arrive_at_cluster(std::uint32_t barrier) = 0;
  virtual void pass_cluster(std::uint32_t barrier) = 0;
  virtual void arrive_at_root(std::uint32_t barrier) = 0;
  virtual void pass_root(std::uint32_t barrier) = 0;
};

/// The stack, of a work-item that the calling thread runs, that an address is in or next to. Empty if there
/// is none.
using stack_finder = address_range (*)(std::uintptr_t address);
/// For this far above a work-item's stack pointer, all memory is private or unused.
inline constexpr std::size_t private_bytes_above_stack = std::size_t{64} * 1024;

/// One for each launch.
class race_detector {
 public:
  virtual ~race_detector() = default;
  /// Called by each worker before it runs work-items.
  virtual void join(stack_finder find_stack) = 0;
  /// Called by each that has joined, while its groups still exist.
  virtual void leave() = 0;
  virtual std::unique_ptr<group_races> make_group() = 0;
  // Once all have left, one of these two. The second is for vector code that has given up.
  virtual void finish(bool was_screened) = 0;
  virtual void undo() = 0;
};

/// Each module that was built with --races or --check calls this as it is loaded.
void enable_instrumentation(runtime::instrumentation built_with);

class launch_memory;

/// `entry` is the kernel object, which work-items only read. `memory` is null without --check.
std::unique_ptr<race_detector> make_race_detector(const runtime::launch_plan& plan,
                                                  std::span<const std::byte> entry, findings& found,
                                                  launch_memory* memory);

}  // namespace cohort::check
