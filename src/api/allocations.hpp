// Every live USM allocation of the process.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <sycl/usm.hpp>

#include "runtime/commands/command.hpp"
#include "runtime/memory/deferred_release.hpp"
#include "support/fork.hpp"

namespace sycl::detail {

struct allocation {
  cohort::runtime::usm_block block;  ///< What the device gave, before any further alignment.
  std::size_t bytes;
  device owner;
  context scope;
  /// Unless it is from sycl::malloc, one of these has it, and only async_free may free it.
  cohort::runtime::memory_pool* pool = nullptr;
  bool is_of_graph = false;
};

class allocation_table {
 public:
  void add(std::uintptr_t start, const allocation& made) {
    const std::lock_guard lock(mutex_);
    by_start_.insert_or_assign(start, made);
  }

  /// Only if `may_go(allocation)`.
  template <class MayGo>
  std::optional<allocation> remove(const void* start, const MayGo& may_go) {
    const std::lock_guard lock(mutex_);
    const auto found = by_start_.find(reinterpret_cast<std::uintptr_t>(start));
    if (found == by_start_.end() || !may_go(found->second)) return std::nullopt;
    return std::move(by_start_.extract(found).mapped());
  }

  std::optional<allocation> holding(const void* inside, const context& scope) {
    const auto address = reinterpret_cast<std::uintptr_t>(inside);
    const std::lock_guard lock(mutex_);
    const auto next = by_start_.upper_bound(address);
    if (next == by_start_.begin()) return std::nullopt;
    const auto& [start, found] = *std::prev(next);
    return address - start < found.bytes && found.scope == scope ? std::optional(found) : std::nullopt;
  }

 private:
  cohort::fork_safe_mutex mutex_;
  std::map<std::uintptr_t, allocation> by_start_;
};

inline allocation_table& allocations() { return cohort::process_wide<allocation_table>(); }

/// Enters it in the table, and tells the checker.
void declare_allocation(void* start, const allocation& made);
/// The device that allocates a context's host memory.
cohort::runtime::device& host_allocator_of(const cohort::runtime::context& scope);

/// For an operation_kind::allocation or release. May give null unless it `wants_event`.
std::shared_ptr<cohort::runtime::command> submit_to_pool(cohort::runtime::queue& user, const operation& work,
                                                         const cohort::runtime::command_list& dependencies,
                                                         bool wants_event);

}  // namespace sycl::detail
