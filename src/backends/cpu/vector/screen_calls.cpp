// What vector code calls under --check.
#include <cohort/target/common/bits.hpp>
#include <cohort/target/cpu/index_checks.hpp>

#include "backends/cpu/check/races/screen.hpp"
#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/vector/vector_runner.hpp"

namespace cohort::target {

void checker::give_up() noexcept {
  cpu::running.launch->has_failed = true;
  cpu::return_to_thread();
}

namespace scheduler {
namespace {

/// Vector code takes its hooks not to throw, and a shadow may find no memory.
void screen(const check::screened_access& next) noexcept {
  if (cpu::this_vector_runner->is_in_frames(next.address)) return;
  bool passes = false;
  try {
    passes = check::passes_screen(next);
  } catch (const std::bad_alloc&) {
    passes = false;
  }
  if (!passes) checker::give_up();
}

}  // namespace

void __cohort_screen_row(const std::byte* first, std::ptrdiff_t stride, lane_mask lanes,
                         std::uint32_t first_item, std::size_t bytes, int writes) {
  const auto code = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  const auto screen_from = [&](std::uint32_t lane, std::uint32_t count) {
    screen({reinterpret_cast<std::uintptr_t>(first) + static_cast<std::uintptr_t>(lane * stride), bytes,
            first_item + lane, count, writes != 0, code});
  };
  // The race detector keeps only the two that are farthest apart of those who touch one address.
  if (stride == 0) lanes = lane_mask{1} << lowest_bit(lanes) | lane_mask{1} << highest_bit(lanes);
  while (lanes != 0) {
    const std::uint32_t lane = lowest_bit(lanes);
    const auto count = static_cast<std::size_t>(stride) == bytes
                           ? static_cast<std::uint32_t>(std::countr_one(lanes >> lane))
                           : 1;
    screen_from(lane, count);
    lanes &= ~low_bits<lane_mask>(lane + count);
  }
}

void __cohort_screen_lanes(const std::uintptr_t* addresses, lane_mask lanes, std::uint32_t first_item,
                           std::size_t bytes, int writes) {
  const auto code = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  for (; lanes != 0; lanes &= lanes - 1)
    screen({addresses[lowest_bit(lanes)], bytes, first_item + lowest_bit(lanes), 1, writes != 0, code});
}

}  // namespace scheduler
}  // namespace cohort::target
