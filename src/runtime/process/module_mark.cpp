// Linked into whatever is linked with the runtime, so that even a module with no SYCL source is known to it.
// Its statics may use another module's, and so must be destroyed first.
#include <sycl/detail/module.hpp>

extern "C" void cohort_found_fault();

/// Nothing calls it. Its own call lets a debugger know that name before the runtime has been loaded.
extern "C" [[gnu::visibility("hidden")]] void __cohort_module_mark() { cohort_found_fault(); }
