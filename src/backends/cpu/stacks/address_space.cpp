#include "backends/cpu/stacks/address_space.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <utility>

namespace cohort::cpu {
namespace {

/// From a line such as "VmSize: 1024 kB".
std::size_t bytes_in(const char* file, const char* label) {
  std::ifstream lines(file);
  for (std::string word; lines >> word && word != label;) {
  }
  std::size_t kib = 0;
  lines >> kib;
  return kib * 1024;
}

bool is_overcommit_strict() {
  int mode = 0;
  std::ifstream("/proc/sys/vm/overcommit_memory") >> mode;
  return mode == 2;
}

/// Half of the limit, which does not change between a query and a launch, unless less than that is left.
std::size_t share_of(std::size_t limit, std::size_t used, std::size_t held) {
  const std::size_t left = limit - std::min(limit, used - std::min(used, held));
  return std::min(limit / 2, left / 4 * 3);
}

}  // namespace

std::size_t address_space_for_stacks(std::size_t held) {
  std::size_t room = SIZE_MAX;
  for (const auto& [resource, label] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      room = std::min(room, share_of(limit.rlim_cur, bytes_in("/proc/self/status", label), held));
  }
  static const bool is_strict = is_overcommit_strict();
  if (!is_strict) return room;
  const char* const file = "/proc/meminfo";
  return std::min(room, share_of(bytes_in(file, "CommitLimit:"), bytes_in(file, "Committed_AS:"), held));
}

}  // namespace cohort::cpu
