// Optional part: copies that are asynchronous, or wider than their elements. Its `native_copies` may have any
// function of this file.
#pragma once

#include <cohort/target/primitives.hpp>

#if __has_include(COHORT_TARGET_PART(copies.hpp))
#include COHORT_TARGET_PART(copies.hpp)
#else
namespace cohort::target {
struct native_copies {};
}  // namespace cohort::target
#endif

namespace cohort::target {

/// Starts the caller's share of a copy into local memory, or out of it. Returns a ticket.
template <bool ToLocal, class T, class Native = native_copies>
COHORT_PRIMITIVE std::uint32_t start_copy(const strided_copy<T>& whole, share own) {
  if constexpr (requires { Native::template start_copy<ToLocal>(whole, own); }) {
    return Native::template start_copy<ToLocal>(whole, own);
  } else {
    whole.make_now(own);
    return 0;
  }
}

/// Waits for the caller's share of that copy, and of all that it started earlier.
template <class Native = native_copies>
COHORT_PRIMITIVE void finish_copies([[maybe_unused]] std::uint32_t ticket) {
  if constexpr (requires { Native::finish_copies(ticket); }) Native::finish_copies(ticket);
}

/// Whether the target has `load_run(run, address)` and `store_run(address, run)`, for a work-item's own array
/// of Count elements. They move it in wide words, or return false if the address does not allow that.
template <class T, std::size_t Count, class Native = native_copies>
concept has_wide_runs = requires(T (&run)[Count], T* address) { Native::load_run(run, address); };

/// The parameter makes its members dependent.
template <class T>
struct wide_runs : native_copies {};

}  // namespace cohort::target
