// Puts the waits of a stuck work-group into words.
#pragma once

#include "backends/cpu/check/call.hpp"
#include "backends/cpu/check/findings.hpp"

namespace cohort::cpu {

using target::call_site;
using target::lane_mask;

using evidence_list = std::vector<check::evidence>;
using item_list = std::vector<std::uint32_t>;

/// A collective that some of its members have come to.
struct open_wait {
  bool is_of_lanes;
  call_site site;
  item_list came;     ///< Local linear ids.
  item_list missing;  ///< The same, or else lanes.
};

void append_lanes(item_list& items, std::uint32_t first, lane_mask lanes);

/// "lanes 0-15 of sub-group 1 wait for lanes 16-31". `made` is the call, if the checker knows it.
check::evidence describe_wait(const open_wait& wait, const check::call* made = nullptr);

/// A line for each collective of the whole work-group that anyone came to. It fills in who is missing.
evidence_list describe_stops(std::vector<open_wait> waits);

}  // namespace cohort::cpu
