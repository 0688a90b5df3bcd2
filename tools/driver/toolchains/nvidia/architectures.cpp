#include "toolchains/nvidia/architectures.hpp"

#include <charconv>

namespace cohort::driver::nvidia {
namespace {

std::string name_of(int number) { return "sm_" + std::to_string(number); }

/// Those of the toolkit's that Cohort supports and that later GPUs can run too. There is at least one.
std::set<int> general_architectures(const toolkit& cuda) {
  std::set<int> numbers;
  for (const std::string& each : cuda.architectures) {
    if (number_of(each) >= oldest_architecture) numbers.insert(number_of(each));
  }
  if (numbers.empty()) {
    throw usage_error("the ptxas of " + cuda.name() +
                      " lists no architecture that Cohort supports. Name another toolkit with --cuda-path");
  }
  return numbers;
}

}  // namespace

int number_of(const std::string& architecture) {
  int number = 0;
  if (!architecture.starts_with("sm_")) return 0;
  const char* const end = architecture.data() + architecture.size();
  const std::string suffix(std::from_chars(architecture.data() + 3, end, number).ptr, end);
  return suffix.empty() || suffix == "a" || suffix == "f" ? number : 0;
}

void require_architecture(const std::string& architecture, const toolkit& cuda) {
  if (cuda.architectures.contains(architecture)) return;
  std::string message = "--gpu: " + cuda.name() + " cannot build for " + architecture +
                        ". Name another toolkit with --cuda-path, or use one of:";
  for (const int each : general_architectures(cuda)) message += ' ' + name_of(each);
  throw usage_error(message);
}

arguments architectures_for(const std::set<int>& gpus, const toolkit& cuda) {
  const std::set<int> general = general_architectures(cuda);
  arguments chosen;
  for (const int gpu : gpus) {
    const auto newer = general.upper_bound(gpu);
    if (newer != general.begin()) {
      chosen.push_back(name_of(*std::prev(newer)));
    } else {
      warn("this machine's " + name_of(gpu) + " GPU gets no code: Cohort with " + cuda.name() +
           " starts at " + oldest_of(cuda) + (gpu >= oldest_architecture ? ". Use a CUDA 12 toolkit" : ""));
    }
  }
  return chosen;
}

std::string oldest_of(const toolkit& cuda) { return name_of(*general_architectures(cuda).begin()); }

}  // namespace cohort::driver::nvidia
