// Puts the waits of a stuck work-group into words.
#pragma once

#include "check/findings.hpp"
#include "cpu/resident_group.hpp"

namespace cohort::cpu {

using evidence_list = std::vector<check::evidence>;

/// A line for each collective that is waited in: its site, who came and who did not.
evidence_list describe_waits(const resident_group& group);

}  // namespace cohort::cpu
