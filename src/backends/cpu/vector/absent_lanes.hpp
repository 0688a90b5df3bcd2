// Vector code cannot wait for a member that is elsewhere in the kernel. That is right if the member returns,
// so the collective goes on, and this remembers it. If the member comes to meet those who went on, fibers
// would have deadlocked, or joined two different calls.
#pragma once

#include <optional>

#include "backends/cpu/check/rules.hpp"
#include "backends/cpu/launch/wait_report.hpp"

namespace cohort::cpu {

class absent_lanes {
 public:
  struct meeting {
    lane_mask members;
    lane_mask arrived;
    call_site site;
    bool is_of_lanes;
  };

  void clear() { unfinished_.clear(); }

  /// Notes that `held` went on without its members in `away`.
  void note(const meeting& held, lane_mask away);

  /// All that were not waited for.
  lane_mask awaited() const;

  struct conflict {
    meeting earlier;
    lane_mask missed;
  };
  /// A meeting that went on without lanes which now, in `later`, wait for those who held it.
  std::optional<conflict> conflict_with(const meeting& later) const;

  static const check::rule& rule_broken(const conflict& found, const meeting& later);
  static evidence_list describe(const conflict& found, const meeting& later, std::uint32_t first_item);

 private:
  std::vector<conflict> unfinished_;
};

}  // namespace cohort::cpu
