// The NVIDIA GPUs of this machine.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::cuda {

/// Why the driver offers no GPU.
struct driver_failure {
  std::string reason;
  bool is_fault;  ///< Something is broken. If not, the machine may simply have no GPU.
};

inline constexpr const char* no_gpu_shown = "the NVIDIA driver shows no GPU; look at CUDA_VISIBLE_DEVICES";

struct gpu {
  runtime::device* handle;
  int architecture;     ///< 90 for sm_90.
  std::uint32_t index;  ///< The driver's number for it.
};

struct gpu_search {
  std::vector<gpu> gpus;
  driver_failure why_none{};
  std::map<std::uint32_t, std::string> failures{};  ///< Of the GPUs that do not answer, by index.
};

/// Starts the driver on first use. A machine with no driver has no GPUs, which is no error.
const gpu_search& find_gpus();

/// Whether this process may open a GPU. It does not start the driver, which can take seconds.
bool has_gpu_file(const std::filesystem::path& directory = "/dev");

/// Whether CUDA_VISIBLE_DEVICES says that no GPU is wanted.
bool are_gpus_hidden();

/// Whether code built for `architectures`, such as "sm_80,sm_90a", runs on a GPU of `architecture`.
bool runs_on(std::string_view architectures, int architecture);

/// How to get code for a GPU of that architecture.
std::string how_to_build_for(int architecture);

}  // namespace cohort::cuda
