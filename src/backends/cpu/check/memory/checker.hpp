// Turns on the checks of memory and of the order of commands.
#pragma once

namespace cohort::check {

/// Before the CPU's device is used, in a program that was built with --check. Throws errc::memory_allocation.
void start_memory_checks();

}  // namespace cohort::check
