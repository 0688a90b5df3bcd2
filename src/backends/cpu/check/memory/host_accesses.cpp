#include "backends/cpu/check/memory/host_accesses.hpp"

#include <set>
#include <tuple>

#include "backends/cpu/check/memory/evidence.hpp"
#include "backends/cpu/check/report.hpp"
#include "support/threads.hpp"

namespace cohort::check {
namespace {

struct host_thread {
  const runtime::command* task = nullptr;
  int depth_in_runtime = 0;
  bool has_used_queues = false;
};

constinit thread_local host_thread this_thread;

/// Under the history's lock.
struct host_state {
  std::vector<command_handle> running_tasks;
  /// A loop repeats its fault, and finding a line is slow.
  std::set<std::tuple<const rule*, std::uintptr_t, call_stack>> reported;
};

bool is_programs_code() {
  return this_thread.depth_in_runtime == 0 && (!is_runtime_thread || this_thread.task != nullptr);
}

/// Most accesses are to the allocation of the last.
const allocation* cached_allocation_around(std::uintptr_t address) {
  struct entry {
    const allocation* around;
    address_range room;
    std::uint64_t version;
  };
  static constinit thread_local entry cache[8]{};
  static constinit thread_local std::size_t oldest = 0;
  const std::uint64_t version = heap_version();
  for (const entry& each : cache) {
    if (each.room.holds(address) && each.version == version) return each.around;
  }
  const allocation_handle around = allocation_around(address);
  if (around) cache[oldest++ % std::size(cache)] = {around.get(), around->room, version};
  return around.get();
}

bool is_new(const rule& broken, std::uintptr_t code, const call_stack& other) {
  return process_wide<host_state>().reported.emplace(&broken, code, other).second;
}

void compare_and_record(deed& own, address_range part, history& past) {
  if (const auto found = past.find_conflict(own, part.start, part);
      found && is_new(rules::missing_dependency, own.code, found->earlier->where))
    report(rules::missing_dependency, conflict_lines({{{}, capture_stack()}, deed_text(own)}, *found));
  if (past.order.is_settled(own.when)) return;
  deed_handle kept = past.find_like(own, part.start);
  if (!kept) {
    if (own.where.empty()) own.where = capture_stack();
    kept = std::make_shared<deed>(own);
  }
  past.record(kept, part.start, part);
}

}  // namespace

constinit std::atomic<bool> watch_flags[1 << 16] = {};

runtime_work::runtime_work() { ++this_thread.depth_in_runtime; }
runtime_work::~runtime_work() { --this_thread.depth_in_runtime; }

void examine_on_host(address_range touched, access_kind kind, std::uintptr_t code) {
  if (!is_programs_code() || touched.bytes == 0) return;
  const runtime_work unseen;
  const bool is_ordinary = !arena.holds(touched.start);
  history& past = the_history();
  const allocation* const around = is_ordinary ? nullptr : cached_allocation_around(touched.start);
  const bool is_in_place = is_ordinary || (around != nullptr && around->is_for_host() &&
                                           around->memory.holds(touched) && !around->is_freed);
  if (is_in_place && !is_atomic(kind) && past.is_quiet.load(std::memory_order_relaxed)) return;
  const std::lock_guard lock(past.mutex);
  deed own{this_thread.task != nullptr ? deed::agent::host_task : deed::agent::host,
           host_moment(),
           kind,
           {},
           code};
  if (!is_ordinary) {
    const rule* broken = rule_broken_by(touched, around, own.when, nullptr);
    // With an interop_handle, a task is given the device's memory, and this device's native code is the
    // host's.
    if (broken == &rules::device_memory_on_host && this_thread.task != nullptr &&
        this_thread.task->work.may_use_stream)
      broken = nullptr;
    if (broken == nullptr && around->is_freed) broken = &rules::freed_in_use;
    if (broken != nullptr && is_new(*broken, code, {}))
      report(*broken, with_allocation({{{{}, capture_stack()}, deed_text(own) + ' ' + bytes_text(touched)}},
                                      touched.start));
    if (broken != nullptr || !around->is_usm()) return;
    if (is_atomic(kind)) past.has_host_used_atomics = true;
  }
  if (past.order.is_all_seen()) return;
  touched.for_each_page([&](address_range part) {
    if (!is_ordinary || past.is_watched(part)) compare_and_record(own, part, past);
  });
}

void note_host_synchronisation() {
  if (this_thread.task == nullptr || !is_programs_code()) return;
  const runtime_work unseen;
  const std::lock_guard lock(the_history().mutex);
  act_as_host();
}

void begin_host_task(const runtime::command& task) {
  this_thread.task = &task;
  the_history().order.start_host_task(*observed(task));
  process_wide<host_state>().running_tasks.push_back(observed(task));
}

void end_host_task(const runtime::command& task) {
  if (this_thread.task == &task) this_thread.task = nullptr;
  std::erase(process_wide<host_state>().running_tasks, observed(task));
}

bool act_as_host() {
  if (this_thread.task != nullptr) {
    if (const command_handle task = observed(*this_thread.task); task->seen_at == never)
      the_history().order.see(*task);
    return true;
  }
  this_thread.has_used_queues = true;
  return !is_runtime_thread;
}

moment host_moment() {
  command_order& order = the_history().order;
  if (this_thread.task != nullptr) return order.now(observed(*this_thread.task));
  // Such a thread may be working for a task, as OpenMP's do.
  if (!this_thread.has_used_queues) {
    for (const command_handle& each : process_wide<host_state>().running_tasks) {
      if (each->seen_at == never) order.see(*each);
    }
  }
  return order.now(nullptr);
}

}  // namespace cohort::check
