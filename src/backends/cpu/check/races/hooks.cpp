// What the compilers' -fsanitize=thread instrumentation calls, other than for atomics. Cohort supplies these
// in place of ThreadSanitizer, which knows neither groups nor scopes. Only --check looks at host code.
#include <cxxabi.h>

#include <cohort/target/cpu/checks.hpp>

#include "backends/cpu/check/races/access.hpp"
#include "backends/cpu/check/races/undefined_values.hpp"

std::uint32_t cohort::target::checker::exchange_call_chain(std::uint32_t chain) noexcept {
  return std::exchange(check::call_chain, chain);
}

namespace cohort::check {

namespace {

[[gnu::always_inline]] inline void on_range(const void* start, std::size_t size, bool writes,
                                            const void* code) {
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  if (arena.bytes != 0 && target::worker.launch == nullptr)
    return examine_on_host({address, size}, plain_access(writes), reinterpret_cast<std::uintptr_t>(code));
  if (call_chain == 0 || address - reinterpret_cast<std::uintptr_t>(&target::worker) < sizeof target::worker)
    return;
  if (is_in_own_frames(address) && is_in_own_frames(address + size)) return;
  examine_plain(address, size, writes, reinterpret_cast<std::uintptr_t>(code));
}

/// The runtime's own copies, which a static one makes through these hooks, may be of the shadow itself.
bool tracks_values() { return values.tracker != nullptr && !values.is_busy; }

[[gnu::noinline]] void enter_new_call(std::uintptr_t return_address) {
  const std::uint32_t chain = std::exchange(call_chain, 0);
  call_chain = view.places->add_call(chain, return_address);
}

/// A static's initialiser is ordered before every use by a guard that the instrumentation cannot see.
constinit thread_local std::uint32_t open_initialisers = 0;
constinit thread_local std::uint32_t chain_outside_initialisers = 0;

void leave_initialiser() {
  if (--open_initialisers == 0) call_chain = chain_outside_initialisers;
}

}  // namespace

#define COHORT_CALLER __builtin_return_address(0)
#define COHORT_ACCESS_HOOKS(size)                                                                           \
  void __tsan_read##size(const void* address) { on_access<size, false>(address, COHORT_CALLER); }           \
  void __tsan_write##size(const void* address) { on_access<size, true>(address, COHORT_CALLER); }           \
  void __tsan_unaligned_read##size(const void* address) { on_access<size, false>(address, COHORT_CALLER); } \
  void __tsan_unaligned_write##size(const void* address) { on_access<size, true>(address, COHORT_CALLER); }

// cohort++ --races links with --wrap for these: g++ leaves such calls for a sanitizer to intercept.
#define COHORT_COPY_HOOK(name, copy)                                \
  void* name(void* to, const void* from, std::size_t size) {        \
    on_range(from, size, false, COHORT_CALLER);                     \
    on_range(to, size, true, COHORT_CALLER);                        \
    if (tracks_values())                                            \
      note_copy(reinterpret_cast<std::uintptr_t>(to), {from, size}, \
                reinterpret_cast<std::uintptr_t>(COHORT_CALLER));   \
    return copy(to, from, size);                                    \
  }
#define COHORT_FILL_HOOK(name)                        \
  void* name(void* to, int value, std::size_t size) { \
    on_range(to, size, true, COHORT_CALLER);          \
    if (tracks_values()) note_definition({to, size}); \
    return __real_memset(to, value, size);            \
  }

extern "C" {

void* __real_memcpy(void* to, const void* from, std::size_t size);
void* __real_memmove(void* to, const void* from, std::size_t size);
void* __real_memset(void* to, int value, std::size_t size);
int __real___cxa_guard_acquire(__cxxabiv1::__guard* guard);
void __real___cxa_guard_release(__cxxabiv1::__guard* guard);
void __real___cxa_guard_abort(__cxxabiv1::__guard* guard);

void __tsan_init() { enable_instrumentation(runtime::instrumentation::races); }

COHORT_ACCESS_HOOKS(1)
COHORT_ACCESS_HOOKS(2)
COHORT_ACCESS_HOOKS(4)
COHORT_ACCESS_HOOKS(8)
COHORT_ACCESS_HOOKS(16)

void __tsan_read_range(const void* start, std::size_t size) { on_range(start, size, false, COHORT_CALLER); }
void __tsan_write_range(const void* start, std::size_t size) { on_range(start, size, true, COHORT_CALLER); }
void __tsan_vptr_read(const void* address) { on_access<8, false>(address, COHORT_CALLER); }
void __tsan_vptr_update(const void* address, const void*) { on_access<8, true>(address, COHORT_CALLER); }

COHORT_COPY_HOOK(__tsan_memcpy, __real_memcpy)
COHORT_COPY_HOOK(__wrap_memcpy, __real_memcpy)
COHORT_COPY_HOOK(__tsan_memmove, __real_memmove)
COHORT_COPY_HOOK(__wrap_memmove, __real_memmove)
COHORT_FILL_HOOK(__tsan_memset)
COHORT_FILL_HOOK(__wrap_memset)

void __tsan_func_entry(const void* return_address) {
  const std::uint32_t chain = call_chain;
  if (chain == 0) return;
  const auto code = reinterpret_cast<std::uintptr_t>(return_address);
  const std::uint32_t inner =
      chain >= call_tree::unnamed_call ? chain + call_tree::unnamed_call : view.places->find(chain, code);
  if (inner == 0) return enter_new_call(code);
  call_chain = inner;
}

void __tsan_func_exit() {
  if (call_chain != 0) call_chain = view.places->caller_of(call_chain);
}

int __wrap___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
  const int initialises = __real___cxa_guard_acquire(guard);
  if (initialises != 0 && open_initialisers++ == 0) chain_outside_initialisers = std::exchange(call_chain, 0);
  return initialises;
}

void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
  __real___cxa_guard_release(guard);
  leave_initialiser();
}

void __wrap___cxa_guard_abort(__cxxabiv1::__guard* guard) {
  __real___cxa_guard_abort(guard);
  leave_initialiser();
}

// Libraries annotate their host code with these when they see the instrumentation.
#define COHORT_IGNORED_HOOK(name) \
  void __tsan_##name() {}
COHORT_IGNORED_HOOK(acquire)
COHORT_IGNORED_HOOK(release)
COHORT_IGNORED_HOOK(ignore_thread_begin)
COHORT_IGNORED_HOOK(ignore_thread_end)
COHORT_IGNORED_HOOK(mutex_create)
COHORT_IGNORED_HOOK(mutex_destroy)
COHORT_IGNORED_HOOK(mutex_pre_lock)
COHORT_IGNORED_HOOK(mutex_post_lock)
COHORT_IGNORED_HOOK(mutex_pre_unlock)
COHORT_IGNORED_HOOK(mutex_post_unlock)
COHORT_IGNORED_HOOK(mutex_pre_signal)
COHORT_IGNORED_HOOK(mutex_post_signal)
COHORT_IGNORED_HOOK(mutex_pre_divert)
COHORT_IGNORED_HOOK(mutex_post_divert)

}  // extern "C"
}  // namespace cohort::check
