// What a kernel may touch.
#pragma once

#include "backends/cpu/check/memory/evidence.hpp"

namespace cohort::check {

/// One for each launch.
class launch_memory {
 public:
  /// `own` is the ordinary memory that the runtime has given the launch.
  launch_memory(const runtime::command& launch, std::vector<address_range> own);

  const observed_command& command() const { return *when_.command; }
  const moment& when() const { return when_; }

  /// How much of the page, from its start, is sure to break no rule.
  std::size_t safe_bytes_of(std::uintptr_t page) const;
  /// Null if it breaks none.
  const rule* rule_broken_by(address_range touched) const;

  /// A work-item has acquired or released.
  void note_synchronisation(target::memory_scope scope);
  target::memory_scope reach() const { return reach_; }

 private:
  const moment when_;
  const runtime::context& scope_;
  const std::vector<address_range> own_;
  std::atomic<target::memory_scope> reach_ = target::memory_scope::work_item;
};

}  // namespace cohort::check
