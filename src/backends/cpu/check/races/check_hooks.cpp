// What the plugin's MemorySanitizer instrumentation calls, and the mutexes of host code. Only --check links
// these, beside the hooks of --races.
#include <pthread.h>

#include "backends/cpu/check/memory/host_accesses.hpp"
#include "backends/cpu/check/races/undefined_values.hpp"

namespace cohort::check {
namespace {

template <class Word>
[[gnu::always_inline]] inline metadata for_load(address_range loaded, std::uintptr_t code) {
  if (!is_tracked(loaded.start))
    return values.has_undefined ? metadata_for_load(loaded, code) : at_both(clean_shadow);
  Word undefined = 1;
  if (is_shadow_ready(loaded))
    __builtin_memcpy(&undefined, reinterpret_cast<void*>(shadow_of(loaded.start)), sizeof(Word));
  return undefined == 0 ? at_both(clean_shadow) : metadata_for_load(loaded, code);
}

[[gnu::always_inline]] inline metadata for_store(address_range stored) {
  if (!is_tracked(stored.start))
    return values.has_undefined ? metadata_for_store(stored) : at_both(ignored_shadow);
  if (!is_shadow_ready(stored)) return metadata_for_store(stored);
  return {reinterpret_cast<std::byte*>(shadow_of(stored.start)), at_both(ignored_shadow).origins};
}

/// Before the program's own constructors, any of which may ask for a device.
[[gnu::constructor(101)]] void enable_checks() {
  enable_instrumentation(runtime::instrumentation::memory);
  enable_instrumentation(runtime::instrumentation::races);
}

}  // namespace

#define COHORT_CALLING_CODE reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))
#define COHORT_METADATA_HOOKS(size, Word)                             \
  metadata __msan_metadata_ptr_for_load_##size(const void* address) { \
    return for_load<Word>({address, size}, COHORT_CALLING_CODE);      \
  }                                                                   \
  metadata __msan_metadata_ptr_for_store_##size(const void* address) { return for_store({address, size}); }

extern "C" {

int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
int __real_pthread_mutex_trylock(pthread_mutex_t* mutex);

call_shadows* __msan_get_context_state() {
  values.has_run_instrumented_code = true;
  return values.calls;
}

COHORT_METADATA_HOOKS(1, std::uint8_t)
COHORT_METADATA_HOOKS(2, std::uint16_t)
COHORT_METADATA_HOOKS(4, std::uint32_t)
COHORT_METADATA_HOOKS(8, std::uint64_t)

metadata __msan_metadata_ptr_for_load_n(const void* address, std::size_t size) {
  return metadata_for_load({address, size}, COHORT_CALLING_CODE);
}
metadata __msan_metadata_ptr_for_store_n(const void* address, std::size_t size) {
  return metadata_for_store({address, size});
}

void __msan_instrument_asm_store(const void* address, std::size_t size) {
  if (values.has_undefined || arena.holds(reinterpret_cast<std::uintptr_t>(address)))
    note_definition({address, size});
}

/// Private variables count as written: only what comes from device or local memory is followed.
void __msan_poison_alloca(const void* address, std::size_t size) {
  if (values.has_undefined) note_definition({address, size});
}

origin __msan_chain_origin(origin source) { return source; }

void __msan_warning(origin source) { report_undefined(source, COHORT_CALLING_CODE); }

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  note_host_synchronisation();
  return __real_pthread_mutex_lock(mutex);
}

int __wrap_pthread_mutex_trylock(pthread_mutex_t* mutex) {
  note_host_synchronisation();
  return __real_pthread_mutex_trylock(mutex);
}

}  // extern "C"
}  // namespace cohort::check
