// CPU: a copy is made at once. For the race detector it stays in flight until it is waited for, as on a GPU.
#pragma once

#include <cohort/target/cpu/checks.hpp>

namespace cohort::target {

namespace checker {
std::uint32_t begin_copy() noexcept;
void keep_in_flight(const void* to, const void* from, std::size_t bytes) noexcept;
void land_copies(std::uint32_t ticket) noexcept;
}  // namespace checker

struct native_copies {
#ifdef COHORT_WITH_RACES
  template <bool ToLocal, class T>
  COHORT_PRIMITIVE static std::uint32_t start_copy(const strided_copy<T>& whole, share own) {
    if (is_screen()) checker::give_up();
    whole.make_now(own);
    const std::uint32_t ticket = checker::begin_copy();
    for (std::size_t i = own.rank; i < whole.count; i += own.size)
      checker::keep_in_flight(whole.to + i * whole.to_stride, whole.from + i * whole.from_stride, sizeof(T));
    return ticket;
  }

  COHORT_PRIMITIVE static void finish_copies(std::uint32_t ticket) {
    if (!is_screen()) checker::land_copies(ticket);
  }
#endif
};

}  // namespace cohort::target
