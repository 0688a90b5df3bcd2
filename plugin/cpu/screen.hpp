// Under --check, vector code is a *screen*: it tells the runtime of each access before it makes it, and gives
// up at the first doubt. The runtime then undoes the launch, and runs it on fibers for the report.
#pragma once

#include "cpu/lane_builder.hpp"
#include "cpu/steps.hpp"

namespace cohort::plugin::cpu {

/// Whether the file is built with --check.
bool is_checked_build();

/// Looks for what could not be undone, or would touch memory unseen.
maybe_bailout find_unscreenable(const llvm::Function& kernel);

/// Comes before the vector code of any instruction. `first_item` is the local linear id of lane 0.
void screen_accesses(lane_builder& builder, llvm::Instruction& instruction, llvm::Value* first_item);

}  // namespace cohort::plugin::cpu
