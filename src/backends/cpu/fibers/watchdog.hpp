// Interrupts a checked kernel now and then, to find a spin on plain memory, which never calls the runtime.
#pragma once

#include <csignal>

namespace cohort::cpu {

using tick_handler = void (*)(int signal, siginfo_t* cause, void* context);

/// Called by a worker before each checked launch, always with the same handler, which may leave by a jump. It
/// does nothing if the program handles SIGURG itself.
void start_watchdog(tick_handler on_tick);

}  // namespace cohort::cpu
