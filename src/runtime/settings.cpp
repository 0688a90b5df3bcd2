#include "runtime/settings.hpp"

#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "support/environment.hpp"
#include "support/misspelling.hpp"

namespace cohort::runtime {
namespace {

constexpr std::uint32_t max_threads = 4096;
constexpr std::uint32_t min_gpu_stack_bytes = 1024;
constexpr std::uint32_t max_gpu_stack_bytes = 512 << 10;

enum class decision { open, on, off };
constinit std::atomic<decision> decisions[2] = {decision::open, decision::open};

decision decide(instrumentation which, decision proposed) {
  decision earlier = decision::open;
  return decisions[static_cast<int>(which)].compare_exchange_strong(earlier, proposed) ? proposed : earlier;
}

std::optional<std::uint32_t> read_count(const char* name, std::uint32_t most, std::uint32_t least = 1) {
  if (variable(name).empty()) return std::nullopt;
  const auto count = parse_number(variable(name));
  if (!count || *count < least || *count > most)
    reject_variable(name, "use a whole number from ", least, " to ", most);
  return count;
}

bool read_switch(const char* name) {
  const std::string_view value = variable(name);
  if (!value.empty() && value != "0" && value != "1") reject_variable(name, "use 0 or 1");
  return value == "1";
}

std::optional<std::uint32_t> read_sub_group_size() {
  const char* const name = "COHORT_SUB_GROUP_SIZE";
  if (variable(name).empty()) return std::nullopt;
  const auto size = parse_number(variable(name));
  if (!size || !std::has_single_bit(*size) || *size > 64)
    reject_variable(name, "use 1, 2, 4, 8, 16, 32 or 64");
  return size;
}

/// Absolute, since the program may change its directory before the file is written.
std::string read_timeline_path() {
  const char* const name = "COHORT_TIMELINE";
  if (variable(name).empty()) return {};
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::absolute(variable(name), ignored);
  if (path.extension() != ".html" && path.extension() != ".json")
    reject_variable(name, "name a file ending in .html or .json");
  if (std::filesystem::is_directory(path, ignored)) reject_variable(name, "it is a directory; name a file");
  const std::filesystem::path existing =
      std::filesystem::exists(path, ignored) ? path : path.parent_path() / "";
  if (access(existing.c_str(), W_OK) != 0) {
    reject_variable(name, "cannot write to ", existing.string(), " (", std::strerror(errno),
                    "); name a writable place");
  }
  return path;
}

specialisation read_specialisation() {
  const char* const name = "COHORT_SPECIALISE";
  const std::string_view value = variable(name);
  if (value == "force") return specialisation::forced;
  if (!value.empty() && value != "0" && value != "1") reject_variable(name, "use 0, 1 or force");
  return value == "0" ? specialisation::off : specialisation::where_faster;
}

std::string read_cache_path() {
  std::error_code ignored;
  if (!variable("COHORT_CACHE").empty()) return std::filesystem::absolute(variable("COHORT_CACHE"), ignored);
  if (variable("XDG_CACHE_HOME").starts_with('/')) return text(variable("XDG_CACHE_HOME"), "/cohort");
  return variable("HOME").starts_with('/') ? text(variable("HOME"), "/.cache/cohort") : "";
}

void read_checker(settings& result) {
  const bool is_asked_for = read_switch("COHORT_CHECK");
  result.checks = wants_checking();
  result.checks_memory = is_built_with(instrumentation::memory);
  if (!variable("COHORT_SEED").empty()) {
    result.seed = parse_number<std::uint64_t>(variable("COHORT_SEED"));
    if (!result.seed) reject_variable("COHORT_SEED", "use a whole number from 0 to ", UINT64_MAX);
  }
  result.spin_limit_ms = read_count("COHORT_SPIN_LIMIT", UINT32_MAX).value_or(result.spin_limit_ms);

  if (!result.checks && !result.seed) return;
  const char* const option = result.checks_memory ? "--check" : "--races";
  result.cpu_only_because = is_asked_for ? "COHORT_CHECK" : result.seed ? "COHORT_SEED" : option;
}

settings read_settings() {
  [[maybe_unused]] static const bool has_looked = (mention_misspelt_variables(), true);
  settings result;
  result.device = variable("COHORT_DEVICE");
  result.gpu_stack_bytes = read_count("COHORT_GPU_STACK", max_gpu_stack_bytes, min_gpu_stack_bytes);
  result.sub_group_size = read_sub_group_size();
  result.threads = read_count("COHORT_THREADS", max_threads);
  result.timeline_path = read_timeline_path();
  result.timeline_records = read_count("COHORT_TIMELINE_RECORDS", 1U << 30).value_or(result.timeline_records);
  result.fibers_only = read_switch("COHORT_FIBERS");
  result.specialises = read_specialisation();
  result.logs_specialisation = read_switch("COHORT_SPECIALISE_LOG");
  result.cache_path = read_cache_path();
  result.library_path = variable("LD_LIBRARY_PATH");
  read_checker(result);
  return result;
}

}  // namespace

bool ask_for(instrumentation wanted) { return decide(wanted, decision::on) == decision::on; }
bool is_built_with(instrumentation wanted) { return decide(wanted, decision::off) == decision::on; }

bool wants_checking() {
  static const bool wanted = is_built_with(instrumentation::races) || variable("COHORT_CHECK") == "1";
  return wanted;
}

const settings& the_settings() {
  static const settings* const read = new settings(read_settings());
  return *read;
}

}  // namespace cohort::runtime
