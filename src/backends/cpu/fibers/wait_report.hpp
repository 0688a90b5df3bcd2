// Puts the waits of a stuck work-group into words.
#pragma once

#include "backends/cpu/check/findings.hpp"
#include "backends/cpu/fibers/resident_group.hpp"

namespace cohort::cpu {

using evidence_list = std::vector<check::evidence>;

using item_list = std::vector<std::uint32_t>;

void append_lanes(item_list& items, std::uint32_t first, lane_mask lanes);

/// "lanes 0-15 of sub-group 1 wait for lanes 16-31". `made` is the call, if the checker knows it.
check::evidence describe_wait(const work_group::open_wait& wait, const check::call* made = nullptr);

/// A line for each collective that is waited in: its site, who came and who did not.
evidence_list describe_waits(const resident_group& group);

/// The same in vector code, from the work-items at each stop. It fills in who is missing.
evidence_list describe_stops(std::vector<work_group::open_wait> waits);

}  // namespace cohort::cpu
