// Why a file is left out.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace cohort::timeline_data {

/// Completes "FILE: ...".
struct bad_file : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* truncated = "it is truncated. Did its process end early, or the disk fill up?";
inline constexpr const char* foreign = "it is not a Cohort timeline";

/// `value`, which must be below `limit`.
inline std::uint32_t below(std::uint64_t limit, std::uint64_t value) {
  if (value >= limit)
    throw bad_file("it is damaged: the number " + std::to_string(value) + " is out of range");
  return static_cast<std::uint32_t>(value);
}
inline std::uint32_t narrow(std::uint64_t value) { return below(std::uint64_t{1} << 32, value); }

}  // namespace cohort::timeline_data
