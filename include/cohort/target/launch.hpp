// Required part, entry.hpp: from a launch to its work-items. Unlike the primitives, it needs Cohort's
// runtime.
#pragma once

#include <cohort/abi.hpp>
#include <cohort/target/target.hpp>

#if !COHORT_HAS_RUNTIME
#error "This header needs Cohort's runtime. Under a CUDA compiler, include <cohort/device.hpp> instead."
#endif

#include COHORT_TARGET_PART(entry.hpp)

#ifndef SYCL_EXTERNAL
#define SYCL_EXTERNAL
#endif

namespace cohort::target {

template <void (*Run)(const void* entry)>
concept has_entry = requires(void (&with_position)(const position&), void (&with_index)(const range_index&),
                             kernel_record& record) {
  // What the launch's local accessors share, aligned to max_local_alignment.
  { local_memory() } -> std::same_as<std::byte*>;
  // These call their argument for each work-item that falls to the calling thread: with this_position() in an
  // nd_range, and this_range_index() in a plain range. The number is that of the dimensions.
  for_each_work_item<1>(with_position);
  for_each_index<1>(with_index);
  // A constant expression, which puts into a kernel's record the code that this compiler pass makes of it.
  // `Run` takes the host's kernel object, and runs it through one of those two.
  add_code<Run>(record);
};

static_assert(has_entry<nullptr>, "the target's entry.hpp does not keep the contract above");

// The target's `native_entry`, which may be empty, overrides the rest of this file.

/// A plain range with reductions is cut into shares, one for each work-group of this size. The back end's
/// share_limits_of must give the same.
template <class Native = native_entry>
constexpr std::size_t work_items_per_share() {
  if constexpr (requires { Native::work_items_per_share; }) {
    return Native::work_items_per_share;
  } else {
    return 1;
  }
}

/// What this pass compiles for, as common/architecture.hpp numbers it.
template <class Native = native_entry>
constexpr std::uint32_t this_architecture() {
  if constexpr (requires { Native::architecture; }) {
    return Native::architecture;
  } else {
    return 0;
  }
}

/// Has a compiler pass that emits only kernels emit `entry`.
template <class Entry, class Native = native_entry>
void include_in_gpu_image([[maybe_unused]] const Entry& entry) {
  if constexpr (requires { Native::include_in_gpu_image(entry); }) Native::include_in_gpu_image(entry);
}

/// The kernel's entry calls it with its kernel_demands, so that its code can be made to fit them.
template <auto Demands, class Native = native_entry>
COHORT_PRIMITIVE void declare_demands() {
  if constexpr (requires { Native::template declare_demands<Demands>(); })
    Native::template declare_demands<Demands>();
}

/// Runs `body`, and stamps the work-group's record around it unless the back end does that.
template <class Body, class Native = native_entry>
COHORT_PRIMITIVE void record_on_timeline(const Body& body) {
  if constexpr (requires { Native::record_on_timeline(body); }) {
    Native::record_on_timeline(body);
  } else {
    body();
  }
}

}  // namespace cohort::target
