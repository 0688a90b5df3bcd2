// The accesses to USM, and those of copies to ordinary memory, that something may yet conflict with.
#pragma once

#include <map>

#include "backends/cpu/check/memory/byte_set.hpp"
#include "backends/cpu/check/memory/command_order.hpp"
#include "support/fork.hpp"

namespace cohort::check {

/// What some accesses of one command, or of the host, have in common.
struct deed {
  enum class agent { host, host_task, kernel, copy, fill };

  bool is_on_host() const { return by == agent::host || by == agent::host_task; }

  agent by;
  moment when;
  access_kind kind;
  call_stack where;
  std::uintptr_t code = 0;  ///< The host's instruction.
  /// The widest at which its kernel acquires or releases. Within that, it may be ordered by atomics.
  target::memory_scope reach = target::memory_scope::work_item;
};

using deed_handle = std::shared_ptr<const deed>;

struct conflict {
  deed_handle earlier;
  std::uintptr_t address;
};

/// The caller holds `mutex` for all else.
class history {
 public:
  /// An earlier access to any of the bytes that does not precede this one. `Bytes` is as for byte_set, and
  /// `page` is any address in their page.
  template <class Bytes>
  std::optional<conflict> find_conflict(const deed& own, std::uintptr_t page, const Bytes& bytes);
  template <class Bytes>
  void record(const deed_handle& own, std::uintptr_t page, const Bytes& bytes);
  /// Any that does not precede `when`.
  std::optional<conflict> find_unordered(const moment& when, address_range memory) const;
  /// One that is recorded in that page already, and differs from `own` in its stack at most.
  deed_handle find_like(const deed& own, std::uintptr_t page) const;

  /// Has the host's accesses to that ordinary memory examined, until it has seen every command.
  void watch(address_range memory);
  bool is_watched(address_range in_one_page) const;
  /// After a wait.
  void forget_if_all_seen();

  fork_safe_mutex mutex{{.in_child = [] { process_wide<history>().order.see_all(); }}};
  command_order order;
  /// The host has seen every command. This alone may be read without the lock.
  std::atomic<bool> is_quiet = true;
  bool has_host_used_atomics = false;  ///< On USM.

 private:
  struct touch {
    deed_handle by;
    byte_set bytes;
  };

  bool may_synchronise(const deed& a, const deed& b) const;
  bool may_be_another_object(const deed& earlier, const deed& own) const;

  std::map<std::uintptr_t, std::vector<touch>> by_page_;
  std::map<std::uintptr_t, byte_set> watched_;
};

inline history& the_history() { return process_wide<history>(); }

}  // namespace cohort::check
