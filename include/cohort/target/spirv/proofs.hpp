// SPIR-V: questions that the plugin answers.
#pragma once

#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target::proved {

COHORT_ASSEMBLY(all_come)
bool all_come();
COHORT_PRIMITIVE bool none_short() { return false; }

}  // namespace cohort::target::proved
