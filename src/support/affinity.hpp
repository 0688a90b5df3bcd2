// The processors that the process was given, however its threads have been bound since.
#pragma once

#include <cstdint>
#include <vector>

namespace cohort::inline support {

/// The operating system's numbers, ascending. They are read once, before the runtime binds any thread.
const std::vector<std::uint32_t>& process_processors();

void bind_this_thread(const std::vector<std::uint32_t>& processors);

}  // namespace cohort::inline support
