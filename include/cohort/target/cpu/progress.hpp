// CPU: how far a work-item has come in its kernel, so that fibers can tell which of two shuffles is the
// earlier, even if one helper makes both. plugin/cpu/number_stages.cpp answers these queries. Without it the
// stage is 0, and source order stands in.
#pragma once

#include <cohort/target/cpu/state.hpp>

namespace cohort::target {

COHORT_ROLE(stage) COHORT_PRIMITIVE std::uint32_t stage() { return 0; }
COHORT_ROLE(shuffle_stage) COHORT_PRIMITIVE std::uint32_t shuffle_stage() { return 0; }
COHORT_ROLE(innermost_loop) COHORT_PRIMITIVE const running_loop* innermost_loop() { return nullptr; }

struct progress {
  std::uint32_t stage = 0;
  const running_loop* loop = nullptr;
};

/// Lanes meet at a shuffle of the sub-group only if they agree on this. It is odd for a stage.
COHORT_PRIMITIVE std::uint64_t place_of_shuffle(std::uint32_t stage, call_site site) {
  return stage != 0 ? std::uint64_t{stage} * 2 + 1 : __builtin_bit_cast(std::uintptr_t, site);
}

}  // namespace cohort::target
