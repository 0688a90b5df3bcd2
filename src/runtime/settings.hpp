// The COHORT_* environment variables, and ONEAPI_DEVICE_SELECTOR.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/device_filter.hpp"

namespace cohort::runtime {

enum class device_choice { any, cpu, cuda, sim_nvidia, sim_amd, sim_intel };

struct settings {
  device_choice device = device_choice::any;
  std::string device_text;  ///< The variables that narrow the choice, with their values. It may be empty.
  std::optional<std::uint32_t> cuda_index;
  device_filter filter;
  std::optional<std::uint32_t> gpu_stack_bytes;
  std::optional<std::uint32_t> sub_group_size;
  std::optional<std::uint32_t> threads;
  std::string timeline_path;
  std::uint32_t timeline_records = 1U << 21;
  bool fibers_only = false;
  bool checks = false;
  std::optional<std::uint64_t> seed;
  std::uint32_t spin_limit_ms = 2000;
  std::string cpu_only_because;  ///< Empty unless the checker hides the GPUs.
};

/// Read once. Throws errc::invalid, with the value and what is allowed, for as long as one is wrong.
const settings& the_settings();

/// For each module that was built with --races, as it is loaded. False if that is too late.
bool ask_for_race_detection();
/// Once this has been asked, the answer stands.
bool detects_races();

/// What `settings::checks` is or will be. It does not throw.
bool wants_checking();

}  // namespace cohort::runtime
