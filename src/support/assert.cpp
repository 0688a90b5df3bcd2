#include "support/assert.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace cohort::inline support {

void fail_assertion(const char* rule, const char* condition, const char* file, int line) noexcept {
  // Not through stderr's FILE, whose lock another thread may hold.
  dprintf(STDERR_FILENO,
          "cohort: internal error at %s:%d: %s (%s). Unless the program has overwritten memory, this is a "
          "fault in Cohort: please report it\n",
          file, line, rule, condition);
  std::abort();
}

}  // namespace cohort::inline support
