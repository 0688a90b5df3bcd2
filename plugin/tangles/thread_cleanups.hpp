// clang sends every way out of a scope through one block, which runs the destructors and ends the lifetimes,
// and then switches on a number that each way has stored. That hides where a lane is going, and only
// optimised builds have lifetimes. So each way gets its own copy of the block, unless lanes could meet in it.
#pragma once

#include "tangles/waits.hpp"

namespace cohort::plugin::tangles {

void thread_cleanups(llvm::Function& function, wait_finder& waits);

}  // namespace cohort::plugin::tangles
