// How many work-groups a root-synchronised launch may keep resident.
#pragma once

#include "runtime/device.hpp"

namespace cohort::cpu {

/// Those that fit in the budget of memory, and on fibers also in the address space that stacks may take.
std::size_t most_resident_groups(const runtime::kernel_record& kernel, std::size_t group_size,
                                 std::size_t local_bytes, std::uint32_t default_sub_group_size,
                                 std::uint32_t workers);

}  // namespace cohort::cpu
