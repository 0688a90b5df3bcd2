// The faults that any agent can commit on memory, and the lines that report them.
#pragma once

#include "backends/cpu/check/findings.hpp"
#include "backends/cpu/check/memory/heap.hpp"
#include "backends/cpu/check/memory/history.hpp"

namespace cohort::check {

/// The rule that an access to the arena breaks by its addresses, or null. `around` is what allocation_around
/// gave. `scope` is null for the host.
const rule* rule_broken_by(address_range touched, const allocation* around, const moment& when,
                           const runtime::context* scope);

/// "offset 256 of a device allocation of 256 bytes"
std::string address_text(std::uintptr_t address);
/// "4 bytes at", and that.
std::string bytes_text(address_range touched);
/// "a copy wrote"
std::string deed_text(const deed& done);

/// `lines`, and then where the memory at that address was freed and allocated.
std::vector<evidence> with_allocation(std::vector<evidence> lines, std::uintptr_t address);
/// The lines of a missing dependency. `own` has where the later access is, and who made it.
std::vector<evidence> conflict_lines(evidence own, const conflict& found);

}  // namespace cohort::check
