// What can be said of GPUs without their driver.
#include "backends/cuda/gpus.hpp"

#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "support/text.hpp"

namespace cohort::cuda {

bool has_gpu_file(const std::filesystem::path& directory) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    const std::string name = entry.path().filename();
    const std::string_view prefix = "nvidia";
    const bool is_gpu = name.starts_with(prefix) && name != prefix &&
                        name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
    // A batch system denies access to the GPUs that the job did not ask for.
    if (is_gpu && access(entry.path().c_str(), R_OK | W_OK) == 0) return true;
  }
  return false;
}

bool are_gpus_hidden() {
  const char* const given = std::getenv("CUDA_VISIBLE_DEVICES");
  if (given == nullptr) return false;
  const std::string_view list = given;
  return list.empty() || list.starts_with('-') || list == "NoDevFiles";  // The last is Slurm's.
}

bool runs_on(std::string_view architectures, int architecture) {
  const char* const end = architectures.data() + architectures.size();
  for (std::size_t at = 0; (at = architectures.find('_', at)) != std::string_view::npos;) {
    int number = 0;
    const char* const suffix = std::from_chars(architectures.data() + ++at, end, number).ptr;
    // Images hold PTX too, which runs on any later GPU unless it is for one architecture or one family.
    const int newest = suffix == end    ? architecture
                       : *suffix == 'a' ? number
                       : *suffix == 'f' ? number / 10 * 10 + 9
                                        : architecture;
    if (number <= architecture && architecture <= newest) return true;
  }
  return false;
}

std::string how_to_build_for(int architecture) {
  if (architecture < 70) return "Cohort needs a GPU of sm_70 or later";
  return support::text("Rebuild it with cohort++ --gpu=sm_", architecture);
}

}  // namespace cohort::cuda
