// Follows a value that was never written from device or local memory to its use.
//
// MemorySanitizer's instrumentation, in its form for kernels, carries each value's shadow through registers,
// and asks where the shadow of each load and store is. Stacks get one only once a worker has loaded such a
// value.
#pragma once

#include "backends/cpu/check/memory/definedness.hpp"
#include "backends/cpu/check/race_detector.hpp"

namespace cohort::check {

/// For each 32 bits, the number of the load from which its undefined bits came.
using origin = std::uint32_t;

struct metadata {
  std::byte* shadow;
  origin* origins;
};

/// The shadows and origins of arguments and results. The instrumentation has their layout.
struct alignas(8) call_shadows {
  std::byte bytes[4096];
};

class value_tracker;

struct value_view {
  call_shadows* calls;  ///< Threads that run no kernel share these, and only ever put zeros there.
  value_tracker* tracker = nullptr;
  bool is_busy = false;  ///< With the shadow.
  bool has_undefined = false;
  bool has_run_instrumented_code = false;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local value_view values;

/// Each is as large as an argument that is passed on the stack can be. The first is never written.
extern std::byte clean_shadow[std::size_t{1} << 20];
extern std::byte ignored_shadow[std::size_t{1} << 20];

inline metadata at_both(std::byte* shadow) { return {shadow, reinterpret_cast<origin*>(shadow)}; }

// These take any access at all, on any thread. `code` is the return address of its hook.
metadata metadata_for_load(address_range loaded, std::uintptr_t code);
metadata metadata_for_store(address_range stored);
void note_copy(std::uintptr_t to, address_range from, std::uintptr_t code);
void note_definition(address_range written);
/// An atomic operation uses what it reads.
void note_atomic_read(address_range read, std::uint32_t chain, std::uintptr_t code);
void report_undefined(origin source, std::uintptr_t code);

// For a worker, as it joins the race detector and as it leaves.
void begin_tracking_values();
/// Whether it has run any code that was built with --check.
bool end_tracking_values();

}  // namespace cohort::check
