// Linked into whatever is linked with the runtime, so that even a module with no SYCL source is known to it.
// Its statics may use another module's, and so must be destroyed first.
#include <sycl/detail/module.hpp>

extern "C" [[gnu::visibility("hidden")]] const char __cohort_module_mark = 0;
