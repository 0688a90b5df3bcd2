// How much address space the process may still take.
#pragma once

#include <cstddef>

namespace cohort::cpu {

/// For the stacks of fibers, of which `held` bytes are mapped already. SIZE_MAX unless `ulimit -v`, `ulimit
/// -d` or strict overcommit sets a limit. The rest of the program is left at least half of that.
std::size_t address_space_for_stacks(std::size_t held);

}  // namespace cohort::cpu
