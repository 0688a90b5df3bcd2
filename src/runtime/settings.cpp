#include "runtime/settings.hpp"

#include <unistd.h>

#include <atomic>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "support/misspelling.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

constexpr std::uint32_t max_threads = 4096;
constexpr std::uint32_t min_gpu_stack_bytes = 1024;
constexpr std::uint32_t max_gpu_stack_bytes = 512 << 10;

enum class decision { open, on, off };
constinit std::atomic<decision> race_detection = decision::open;

decision decide_race_detection(decision proposed) {
  decision earlier = decision::open;
  return race_detection.compare_exchange_strong(earlier, proposed) ? proposed : earlier;
}

/// An empty variable counts as unset.
std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

template <class... Remedy>
[[noreturn]] void reject(const char* name, const Remedy&... remedy) {
  throw error(sycl::errc::invalid, name, '=', variable(name), " is not valid: ", remedy...);
}

template <class Number = std::uint32_t>
std::optional<Number> parse_number(std::string_view digits) {
  Number number = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
  if (failure != std::errc{} || end != digits.end()) return std::nullopt;
  return number;
}

std::optional<std::uint32_t> read_count(const char* name, std::uint32_t most, std::uint32_t least = 1) {
  if (variable(name).empty()) return std::nullopt;
  const auto count = parse_number(variable(name));
  if (!count || *count < least || *count > most)
    reject(name, "use a whole number from ", least, " to ", most);
  return count;
}

bool read_switch(const char* name) {
  const std::string_view value = variable(name);
  if (!value.empty() && value != "0" && value != "1") reject(name, "use 0 or 1");
  return value == "1";
}

void read_device(settings& result) {
  const std::string_view value = variable("COHORT_DEVICE");
  if (value.starts_with("cuda:")) result.cuda_index = parse_number(value.substr(5));
  if (value.empty()) return;
  result.device_text = text("COHORT_DEVICE=", value);
  if (value == "cpu") {
    result.device = device_choice::cpu;
  } else if (value == "cuda" || result.cuda_index) {
    result.device = device_choice::cuda;
  } else if (value == "sim:nvidia") {
    result.device = device_choice::sim_nvidia;
  } else if (value == "sim:amd") {
    result.device = device_choice::sim_amd;
  } else if (value == "sim:intel") {
    result.device = device_choice::sim_intel;
  } else {
    reject("COHORT_DEVICE", "use cpu, cuda, cuda:N, sim:nvidia, sim:amd or sim:intel");
  }
}

/// It counts only where COHORT_DEVICE leaves a choice.
void read_device_filter(settings& result) {
  const char* const name = "ONEAPI_DEVICE_SELECTOR";
  const bool is_open =
      result.device == device_choice::any || (result.device == device_choice::cuda && !result.cuda_index);
  if (!is_open || variable(name).empty()) return;
  try {
    result.filter = device_filter(variable(name));
  } catch (const std::invalid_argument& why) {
    reject(name, why.what());
  }
  result.device_text += text(result.device_text.empty() ? "" : " with ", name, '=', variable(name));
}

std::optional<std::uint32_t> read_sub_group_size() {
  const char* const name = "COHORT_SUB_GROUP_SIZE";
  if (variable(name).empty()) return std::nullopt;
  const auto size = parse_number(variable(name));
  if (!size || !std::has_single_bit(*size) || *size > 64) reject(name, "use 1, 2, 4, 8, 16, 32 or 64");
  return size;
}

/// Absolute, since the program may change its directory before the file is written.
std::string read_timeline_path() {
  const char* const name = "COHORT_TIMELINE";
  if (variable(name).empty()) return {};
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::absolute(variable(name), ignored);
  if (path.extension() != ".html" && path.extension() != ".json")
    reject(name, "name a file ending in .html or .json");
  if (std::filesystem::is_directory(path, ignored)) reject(name, "it is a directory; name a file");
  const std::filesystem::path existing =
      std::filesystem::exists(path, ignored) ? path : path.parent_path() / "";
  if (access(existing.c_str(), W_OK) != 0) {
    reject(name, "cannot write to ", existing.string(), " (", std::strerror(errno),
           "); name a writable place");
  }
  return path;
}

void read_checker(settings& result) {
  const bool is_asked_for = read_switch("COHORT_CHECK");
  result.checks = wants_checking();
  if (!variable("COHORT_SEED").empty()) {
    result.seed = parse_number<std::uint64_t>(variable("COHORT_SEED"));
    if (!result.seed) reject("COHORT_SEED", "use a whole number from 0 to ", UINT64_MAX);
  }
  result.spin_limit_ms = read_count("COHORT_SPIN_LIMIT", UINT32_MAX).value_or(result.spin_limit_ms);

  // A run on a GPU must not pass for a checked one.
  if (!result.checks && !result.seed) return;
  result.cpu_only_because = is_asked_for ? "COHORT_CHECK" : result.seed ? "COHORT_SEED" : "--races";
  if (result.device == device_choice::cuda) {
    reject("COHORT_DEVICE", result.cpu_only_because,
           " works only on the CPU. Use cpu or sim:nvidia, or go without it");
  }
  if (!result.filter.accepts_cpu()) {
    reject("ONEAPI_DEVICE_SELECTOR", result.cpu_only_because,
           " works only on the CPU. Use *:cpu or COHORT_DEVICE=sim:nvidia, or go without it");
  }
  if (result.device == device_choice::any) result.device = device_choice::cpu;
}

settings read_settings() {
  [[maybe_unused]] static const bool has_looked = (mention_misspelt_variables(), true);
  settings result;
  read_device(result);
  read_device_filter(result);
  result.gpu_stack_bytes = read_count("COHORT_GPU_STACK", max_gpu_stack_bytes, min_gpu_stack_bytes);
  result.sub_group_size = read_sub_group_size();
  result.threads = read_count("COHORT_THREADS", max_threads);
  result.timeline_path = read_timeline_path();
  result.timeline_records = read_count("COHORT_TIMELINE_RECORDS", 1U << 30).value_or(result.timeline_records);
  result.fibers_only = read_switch("COHORT_FIBERS");
  read_checker(result);
  return result;
}

}  // namespace

bool ask_for_race_detection() { return decide_race_detection(decision::on) == decision::on; }
bool detects_races() { return decide_race_detection(decision::off) == decision::on; }

bool wants_checking() {
  static const bool wanted = detects_races() || variable("COHORT_CHECK") == "1";
  return wanted;
}

const settings& the_settings() {
  static const settings* const read = new settings(read_settings());
  return *read;
}

}  // namespace cohort::runtime
