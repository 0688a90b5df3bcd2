#include "backends/cpu/launch/faults.hpp"

#include <cstdio>
#include <cstdlib>

namespace cohort::cpu {

void abort_outside_kernel() {
  std::fprintf(stderr,
               "cohort: %s: a group function was called outside a kernel. Call it from a parallel_for\n",
               check::site_text(target::worker.site).c_str());
  std::abort();
}

}  // namespace cohort::cpu
