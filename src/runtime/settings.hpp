// The COHORT_* environment variables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cohort::runtime {

enum class specialisation { off, where_faster, forced };

struct settings {
  std::string device;  ///< COHORT_DEVICE, which discovery checks against the back ends.
  std::optional<std::uint32_t> gpu_stack_bytes;
  std::optional<std::uint32_t> sub_group_size;
  std::optional<std::uint32_t> threads;
  std::string timeline_path;
  std::uint32_t timeline_records = 1U << 21;
  bool fibers_only = false;
  specialisation specialises = specialisation::where_faster;
  bool logs_specialisation = false;
  std::string cache_path;    ///< Empty if there is no place for one.
  std::string library_path;  ///< LD_LIBRARY_PATH, for the programs that the runtime starts.
  bool checks = false;
  bool checks_memory = false;
  std::optional<std::uint64_t> seed;
  std::uint32_t spin_limit_ms = 2000;
  std::string cpu_only_because;  ///< Empty unless the checker hides the GPUs.
};

/// Read once. Throws errc::invalid, with the value and what is allowed, for as long as one is wrong.
const settings& the_settings();

/// --races gives the first, and --check both.
enum class instrumentation { races, memory };

/// For each module that was built with it, as it is loaded. False if that is too late.
bool ask_for(instrumentation wanted);
/// Once this has been asked, the answer stands.
bool is_built_with(instrumentation wanted);

/// What `settings::checks` is or will be. It does not throw.
bool wants_checking();

}  // namespace cohort::runtime
