// Turns a fault in the guard of a fiber's stack into a report, and in a checked run any other fault of a
// kernel.
#pragma once

namespace cohort::cpu {

/// Called once by each worker. Every other fault goes to the handler that the program had before.
void watch_for_overflow();

}  // namespace cohort::cpu
