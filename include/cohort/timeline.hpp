// Named stretches of a kernel, for the timeline that a --timeline build records. In any other build they
// compile to nothing.
#pragma once

#include <cohort/collectives/atomics.hpp>
#include <cohort/target/location.hpp>
#include <sycl/detail/kernel_entry.hpp>

namespace cohort::timeline {

/// A string literal: the name is read from the device's memory after the run.
class span_name {
 public:
  template <std::size_t Size>
  consteval span_name(const char (&literal)[Size]) : text(literal), bytes(Size - 1) {}

  const char* text;
  std::uint32_t bytes;
};

namespace detail {

template <bool Recording>
class basic_span {
 public:
  /// Lasts as long as this object in the leader of `group`. It is no collective, and synchronises nothing.
  template <sycl::detail::any_group Group>
  basic_span(const Group& group, span_name name) : name_(name) {
    if constexpr (Recording) {
      records_ = group.leader() && target::this_launch().timeline.spans != nullptr;
      if (records_) start_ = target::device_clock();
    }
  }
  basic_span(const basic_span&) = delete;
  basic_span& operator=(const basic_span&) = delete;

  ~basic_span() {
    if constexpr (Recording) {
      if (records_) record(target::device_clock());
    }
  }

 private:
  void record(std::uint64_t end) const {
    const target::timeline_slots& slots = target::this_launch().timeline;
    const std::uint64_t index = cohort::detail::atomic_fetch<target::operation::plus>(
        &slots.spans->used, std::uint64_t{1}, target::memory_order::relaxed, target::memory_scope::device);
    if (index >= slots.spans->capacity) return;
    slots.spans->records[index] = {name_.text,  target::group_linear_id(), start_,      end,
                                   name_.bytes, target::core_id(),         slots.launch};
  }

  span_name name_;
  std::uint64_t start_ = 0;
  bool records_ = false;
};

}  // namespace detail

using span = detail::basic_span<sycl::detail::with_timeline>;

}  // namespace cohort::timeline
