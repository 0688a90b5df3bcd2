#include "support/misspelling.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

namespace cohort::inline support {
namespace {

constexpr std::string_view prefix = "COHORT_";
constexpr std::string_view real_names[] = {
    "COHORT_CHECK",          "COHORT_DEVICE",         "COHORT_FIBERS",   "COHORT_SPECIALISE",
    "COHORT_GPU_STACK",      "COHORT_PLACEMENT",      "COHORT_SEED",     "COHORT_SPIN_LIMIT",
    "COHORT_SUB_GROUP_SIZE", "COHORT_THREADS",        "COHORT_TIMELINE", "COHORT_TIMELINE_RECORDS",
    "COHORT_CACHE",          "COHORT_SPECIALISE_LOG", "COHORT_SUPPRESS", "ONEAPI_DEVICE_SELECTOR"};

/// How many letters have to be added, dropped or changed.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// As COHORT_NUM_THREADS is to COHORT_THREADS, or COHORT_STACK to COHORT_GPU_STACK.
bool differs_by_words(std::string_view given, std::string_view real) {
  if (!given.starts_with(prefix) || !real.starts_with(prefix)) return false;
  const std::string own = std::string(given.substr(prefix.size() - 1)) + '_';
  const std::string known = std::string(real.substr(prefix.size() - 1)) + '_';
  return own.find(known) != std::string::npos ||
         (2 * own.size() > known.size() && known.find(own) != std::string::npos);
}

}  // namespace

void mention_misspelt_variables() {
  for (char* const* entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::string name(assignment.substr(0, assignment.find('=')));
    if (assignment.size() <= name.size() + 1 || std::ranges::count(real_names, name) != 0) continue;
    std::string upper = name;
    for (char& each : upper) each = each >= 'a' && each <= 'z' ? static_cast<char>(each - 'a' + 'A') : each;
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    for (const std::string_view real : real_names) {
      const std::size_t distance = edit_distance(upper, real);
      const std::size_t slips = real.size() > 14 ? 3 : 2;
      if (distance >= least || (distance > slips && !differs_by_words(upper, real))) continue;
      least = distance;
      nearest = real;
    }
    if (nearest.empty()) continue;
    std::fprintf(stderr, "cohort: %s is not a variable that Cohort reads. Did you mean %s?\n", name.c_str(),
                 std::string(nearest).c_str());
  }
}

}  // namespace cohort::inline support
