// What the scheduler tells the race detector, which only a program built with --races turns on.
#pragma once

#include <cohort/target/cpu/state.hpp>
#include <memory>
#include <span>
#include <utility>

#include "backends/cpu/check/findings.hpp"
#include "runtime/device.hpp"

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

/// Follows one resident work-group after another.
class group_races {
 public:
  virtual ~group_races() = default;
  virtual void begin(std::size_t linear_id, std::span<std::byte> local_memory) = 0;
  /// Its work-items run next on this thread.
  virtual void enter() = 0;
  /// Memory that an earlier work-group has used is now this one's.
  virtual void adopt(std::span<std::byte> memory) = 0;
  virtual void lanes_met(std::uint32_t sub_group, target::lane_mask lanes) = 0;
  virtual void all_met() = 0;
  /// Root barriers count from 1.
  virtual void arrive_at_root(std::uint32_t barrier) = 0;
  virtual void pass_root(std::uint32_t barrier) = 0;
};

/// Whether an address is in the private memory of a work-item that the calling thread runs.
using privacy_test = bool (*)(const void* address);
/// For this far above a work-item's stack pointer, all memory is private or unused.
inline constexpr std::size_t private_bytes_above_stack = std::size_t{64} * 1024;

/// One for each launch.
class race_detector {
 public:
  virtual ~race_detector() = default;
  /// Called by each worker before it runs work-items.
  virtual void join(privacy_test is_private) = 0;
  /// Called by each that has joined, while its groups still exist.
  virtual void leave() = 0;
  virtual std::unique_ptr<group_races> make_group() = 0;
};

/// Each module that was built with --races calls this as it is loaded.
void enable_race_detection();

/// `entry` is the kernel object, which work-items only read.
std::unique_ptr<race_detector> make_race_detector(const runtime::launch_plan& plan,
                                                  std::span<const std::byte> entry, findings& found);

}  // namespace cohort::check
