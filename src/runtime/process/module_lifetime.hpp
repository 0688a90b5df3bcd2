// Modules as they are loaded and closed, and their statics when the process exits.
#pragma once

namespace cohort::runtime {

/// At exit, runs the static destructors that are left in each module, and then waits for what they submitted.
void destroy_statics_now();

}  // namespace cohort::runtime
