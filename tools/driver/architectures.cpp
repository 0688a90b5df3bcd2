#include "architectures.hpp"

#include <charconv>
#include <cstdio>
#include <set>

#include "backends/cuda/gpus.hpp"
#include "flags.hpp"

namespace cohort::driver {
namespace {

/// Lanes that wait for each other across a branch need Volta's independent scheduling.
constexpr int oldest_architecture = 70;

std::vector<int> present_architectures() {
  std::vector<int> numbers;
  for (const cuda::gpu& each : cuda::find_gpus().gpus) numbers.push_back(each.architecture);
  return numbers;
}

std::string name_of(int number) { return "sm_" + std::to_string(number); }

/// Those of the toolkit's that Cohort supports and that later GPUs can run too, in ascending order.
std::vector<int> general_architectures(const toolkit& cuda) {
  std::set<int> numbers;
  for (const std::string& each : cuda.architectures) {
    if (number_of(each) >= oldest_architecture) numbers.insert(number_of(each));
  }
  return {numbers.begin(), numbers.end()};
}

void warn(const std::string& message) { std::fprintf(stderr, "cohort++: warning: %s\n", message.c_str()); }

/// A GPU that is newer than the toolkit runs the PTX of an older one.
arguments architectures_for(const std::vector<int>& gpus, const toolkit& cuda) {
  const std::vector<int> general = general_architectures(cuda);
  std::set<std::string> distinct;
  for (const int gpu : std::set(gpus.begin(), gpus.end())) {
    const auto newer = std::ranges::upper_bound(general, gpu);
    if (newer != general.begin()) {
      distinct.insert(name_of(*std::prev(newer)));
    } else {
      warn("this machine's " + name_of(gpu) + " GPU gets no code: Cohort with " + cuda.name() +
           " starts at " + name_of(general.front()) +
           (gpu >= oldest_architecture ? ". Use a CUDA 12 toolkit" : ""));
    }
  }
  return {distinct.begin(), distinct.end()};
}

arguments listed_architectures(const std::string& list, const toolkit& cuda) {
  std::set<std::string> distinct;
  for (const std::string& item : split(list, ',')) {
    if (number_of(item) < oldest_architecture) {
      throw usage_error("--gpu: '" + item +
                        "' is not an architecture that Cohort supports. Use native, none, or a " +
                        "list of sm_70 and later, such as sm_80,sm_90");
    }
    if (!cuda.architectures.contains(item)) {
      std::string message = "--gpu: " + cuda.name() + " cannot build for " + item +
                            ". Name another toolkit with --cuda-path, or use one of:";
      for (const int each : general_architectures(cuda)) message += ' ' + name_of(each);
      throw usage_error(message);
    }
    distinct.insert(item);
  }
  return {distinct.begin(), distinct.end()};
}

/// Why no GPU code can be built, or nothing.
std::string obstacle(const options& given, const installation& tools) {
  if (!given.library_compiler.empty())
    return "--cxx takes the library route, which runs on the CPU only. Drop one of the two";
  if (tools.plugin.empty())
    return "Cohort was built without its plugin. Install clang-22, llvm-22-dev and libclang-22-dev, and "
           "build it again";
  if (tools.cuda.empty()) {
    return "no CUDA toolkit. Install one and set CUDA_HOME; build Cohort again if it was built without CUDA";
  }
  return {};
}

/// Makefiles often name an old architecture, or none, and count on its PTX to run on any later GPU.
arguments targeted_architectures(const options& given, const toolkit& cuda) {
  const std::string oldest = name_of(general_architectures(cuda).front());
  if (given.target_architectures.empty()) {
    const arguments present = architectures_for(present_architectures(), cuda);
    return present.empty() ? arguments{oldest} : present;
  }
  const auto warn_of_replacing = [&](const std::string& asked) {
    warn("building for " + oldest + " in place of " + asked + ", which is too old for Cohort with " +
         cuda.name());
  };
  std::string list;
  for (const std::string& each : given.target_architectures) {
    const bool is_too_old = number_of(each) != 0 && number_of(each) < number_of(oldest);
    if (is_too_old) warn_of_replacing(each);
    list += (is_too_old ? oldest : each) + ",";
  }
  return listed_architectures(list, cuda);
}

}  // namespace

int number_of(const std::string& architecture) {
  int number = 0;
  if (!architecture.starts_with("sm_")) return 0;
  const char* const end = architecture.data() + architecture.size();
  const std::string suffix(std::from_chars(architecture.data() + 3, end, number).ptr, end);
  return suffix.empty() || suffix == "a" || suffix == "f" ? number : 0;
}

gpu_targets choose_targets(const options& given, const installation& tools) {
  if (given.gpu == "none") return {};
  const std::string why_not = obstacle(given, tools);
  if (!given.gpu && !given.foreign_target.empty()) {
    throw usage_error("the target " + given.foreign_target +
                      " is not one of Cohort's, which are NVIDIA GPUs and the CPU. Use "
                      "-fsycl-targets=nvptx64-nvidia-cuda, or override it with --gpu=none");
  }
  const bool is_default = !given.gpu && !given.targets_nvidia;
  if (is_default && (!why_not.empty() || present_architectures().empty())) return {};
  if (!why_not.empty()) {
    throw usage_error(given.gpu
                          ? "--gpu=" + *given.gpu + ": " + why_not
                          : "the flags ask for an NVIDIA target, but " + why_not + ". Or add --gpu=none");
  }

  const toolkit cuda = examine_toolkit(tools.cuda);
  if (is_default) return {architectures_for(present_architectures(), cuda), cuda};
  if (!given.gpu) return {targeted_architectures(given, cuda), cuda};
  if (given.gpu != "native") return {listed_architectures(*given.gpu, cuda), cuda};
  arguments present = architectures_for(present_architectures(), cuda);
  if (present.empty()) {
    const std::string& why = cuda::find_gpus().why_none;
    throw usage_error("--gpu=native: " + (why.empty() ? "every GPU here is too old" : why) +
                      ". Name an architecture, such as --gpu=sm_90, or use --gpu=none");
  }
  return {std::move(present), cuda};
}

bool depends_on_machine(const options& given, const installation& tools) {
  return given.gpu != "none" && given.library_compiler.empty() && !tools.plugin.empty();
}

}  // namespace cohort::driver
