#include <array>

#include "backends/cpu/check/memory/launch_memory.hpp"
#include "backends/cpu/check/races/access.hpp"
#include "backends/cpu/check/races/atomic_hooks.hpp"
#include "backends/cpu/check/races/undefined_values.hpp"

namespace cohort::check {
namespace {

/// Compilers keep flags of their own above the order.
constexpr int order_bits = 7;

bool acquires(int order) {
  return (order & order_bits) != __ATOMIC_RELAXED && (order & order_bits) != __ATOMIC_RELEASE;
}
bool releases(int order) { return (order & order_bits) >= __ATOMIC_RELEASE; }

/// An operation that announced no scope is not SYCL's, and has the whole system.
memory_scope take_scope(int order) {
  const memory_scope scope = std::exchange(target::worker.atomic_scope, memory_scope::system);
  if (view.launch->memory != nullptr && (acquires(order) || releases(order)))
    view.launch->memory->note_synchronisation(scope);
  return scope;
}

/// A watched turn of a spin is costly and shows nothing new, so the spinner gives way at once.
void cut_spin_short(std::uintptr_t address, std::uintptr_t code) {
  static constinit thread_local std::array<std::uintptr_t, 3> last{};
  const std::array<std::uintptr_t, 3> now{address, code, running_item()};
  if (std::exchange(last, now) == now) target::worker.atomics_until_yield = 0;
}

}  // namespace

atomic_operation::atomic_operation(const volatile void* address, std::size_t size, const void* code,
                                   bool reads)
    : address_(reinterpret_cast<std::uintptr_t>(address)),
      size_(size),
      code_(reinterpret_cast<std::uintptr_t>(code)) {
  if (values.tracker != nullptr && reads) note_atomic_read({address_, size_}, chain_, code_);
  if (chain_ == 0) return;
  catch_up();
  lock_ = std::unique_lock(view.launch->shard_of(address_).mutex);
}

void atomic_operation::finish(bool has_read, bool has_written, int order) {
  const access_kind kind = has_written ? access_kind::atomic_write : access_kind::atomic_read;
  if (values.tracker != nullptr && has_written) note_definition({address_, size_});
  if (arena.bytes != 0 && target::worker.launch == nullptr) {
    on_host_access({address_, size_}, kind, code_);
    note_host_synchronisation();
  }
  if (chain_ == 0) return;
  const memory_scope scope = take_scope(order);
  if (has_read) cut_spin_short(address_, code_);
  if (has_read) view.group->read_atomically(running_item(), address_, scope, acquires(order));
  examine({address_, size_, scope == memory_scope::work_item ? plain_access(has_written) : kind, scope,
           running_item(), code_, chain_});
  if (has_written) view.group->write_atomically(running_item(), address_, scope, releases(order));
}

void fence_in_kernel(int order) {
  const unwatched in_runtime;
  view.group->fence(running_item(), take_scope(order), acquires(order), releases(order));
}

}  // namespace cohort::check
