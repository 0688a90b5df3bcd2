// Gives each place in the code, with the calls that led to it, a number of 16 bits. So a cell can name the
// user's line even if the access itself is in a library's function.
#pragma once

#include <atomic>
#include <mutex>

#include "backends/cpu/check/race_detector.hpp"

namespace cohort::check {

class call_tree {
 public:
  /// Above its number, a chain counts the calls that have no node: recursive ones, and any that do not fit.
  static constexpr std::uint32_t unnamed_call = 1 << 16;

  call_tree();

  /// The number of `address` under `chain`, or zero if it has none yet.
  std::uint32_t find(std::uint32_t chain, std::uintptr_t address) const {
    const std::uint64_t key = key_of(chain, address);
    for (std::uint32_t slot = first_slot(key);; slot = (slot + 1) % unnamed_call) {
      const std::uint64_t held = keys_[slot].load(std::memory_order_relaxed);
      if (held == key) [[likely]]
        return slot;
      if (held == 0) return 0;
    }
  }
  std::uint32_t add_access(std::uint32_t chain, std::uintptr_t address) {
    const std::uint32_t known = find(chain, address);
    return known != 0 ? known : add_new_access(chain, address);
  }
  /// The chain within the call.
  std::uint32_t add_call(std::uint32_t chain, std::uintptr_t return_address);
  std::uint32_t caller_of(std::uint32_t chain) const {
    return chain >= unnamed_call
               ? chain - unnamed_call
               : static_cast<std::uint32_t>(keys_[chain].load(std::memory_order_relaxed) % unnamed_call);
  }

  call_stack stack_of(std::uint32_t number) const;
  void clear();

 private:
  static std::uint64_t key_of(std::uint32_t chain, std::uintptr_t address) {
    return address << 16 | chain % unnamed_call;
  }
  static std::uint32_t first_slot(std::uint64_t key) {
    return static_cast<std::uint32_t>(key * 0x9E3779B97F4A7C15 >> 48);
  }
  std::uint32_t add_new_access(std::uint32_t chain, std::uintptr_t address);
  std::uint32_t add(std::uint32_t chain, std::uintptr_t address, std::size_t limit);

  std::atomic<std::uint64_t> keys_[unnamed_call] = {};
  mutable std::mutex mutex_;
  std::vector<std::uint32_t> used_;
};

}  // namespace cohort::check
