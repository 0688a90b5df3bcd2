// From call sites and stacks to the user's file and line.
#pragma once

#include <array>
#include <cohort/target/cpu/state.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace cohort::check {

using target::call_site;

/// An address within each call instruction, innermost first.
using call_stack = std::vector<std::uintptr_t>;

/// A call_stack that needs no allocation.
struct frame_array {
  std::array<std::uintptr_t, 48> addresses;
  std::size_t count;

  call_stack stack() const { return {addresses.data(), addresses.data() + count}; }
};

/// In a signal handler, it starts at the instruction that faulted.
frame_array capture_frames();
inline call_stack capture_stack() { return capture_frames().stack(); }

/// "file.cpp:12"
std::string site_text(call_site site);
bool is_same_site(call_site a, call_site b);

/// Where something happened. A stack is the more exact, but needs debug information.
struct place {
  call_site site{};
  call_stack stack{};

  /// The innermost line that is not Cohort's or the standard library's, or else the best that is known.
  /// Empty if nothing is.
  std::string text() const;
};

}  // namespace cohort::check
