// Interrupts a checked kernel now and then, to find a spin on plain memory, which never calls the scheduler.
#pragma once

namespace cohort::cpu {

/// Called by a worker before each checked launch. It does nothing if the program handles SIGURG itself.
void start_watchdog();

}  // namespace cohort::cpu
