#include "backends/cpu/device/hardware_facts.hpp"

#include <unistd.h>

#include <cohort/target/launch.hpp>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <sycl/exception.hpp>

namespace cohort::cpu {
namespace {

std::uint32_t megahertz() {
  std::uint32_t kilohertz = 0;
  if (std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> kilohertz)
    return kilohertz / 1000;
  // A virtual machine tells only its present frequency.
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("cpu MHz"))
      return static_cast<std::uint32_t>(std::strtoul(line.c_str() + line.find(':') + 1, nullptr, 10));
  }
  return 0;
}

std::uint32_t vector_bytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 64;
  if (__builtin_cpu_supports("avx2")) return 32;
#endif
  return 16;
}

}  // namespace

std::uint64_t available_memory() {
  std::ifstream counts("/proc/meminfo");
  for (std::string line; std::getline(counts, line);) {
    if (line.starts_with("MemAvailable:")) return 1024 * std::stoull(line.substr(line.find(':') + 1));
  }
  throw sycl::exception(sycl::errc::runtime, "the system does not tell its free memory. Mount /proc");
}

void describe_hardware(sycl::detail::device_facts& facts) {
  facts.max_clock_frequency = megahertz();
  facts.vector_bytes = vector_bytes();
  facts.architecture = target::this_architecture();
  facts.error_correction_support = access("/sys/devices/system/edac/mc/mc0", F_OK) == 0;
  timespec step{};
  clock_getres(CLOCK_MONOTONIC, &step);
  facts.profiling_timer_resolution = static_cast<std::size_t>(step.tv_nsec);
}

}  // namespace cohort::cpu
