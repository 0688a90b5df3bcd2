#include "architectures.hpp"

#include <charconv>
#include <cstdio>
#include <fstream>
#include <set>

#include "cuda/gpus.hpp"
#include "flags.hpp"

namespace cohort::driver {
namespace {

/// Lanes that wait for each other across a branch need Volta's independent scheduling.
constexpr int oldest_architecture = 70;

arguments present_architectures() {
  std::set<std::string> distinct;
  for (const cuda::gpu& each : cuda::find_gpus().gpus) {
    if (each.architecture >= oldest_architecture) distinct.insert("sm_" + std::to_string(each.architecture));
  }
  return {distinct.begin(), distinct.end()};
}

arguments listed_architectures(const std::string& list) {
  std::set<std::string> distinct;
  for (const std::string& item : split(list, ',')) {
    if (number_of(item) < oldest_architecture) {
      throw usage_error("--gpu: '" + item +
                        "' is not an architecture that Cohort supports. Use native, none, or a " +
                        "list of sm_70 and later, such as sm_80,sm_90");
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
    return "Cohort was built without its plugin. Install clang-22 and llvm-22-dev, and build it again";
  if (tools.cuda.empty()) {
    return "no CUDA toolkit. Install one and set CUDA_HOME; build Cohort again if it was built without CUDA";
  }
  return {};
}

/// CUDA 13 dropped Volta.
int oldest_in_toolkit(const installation& tools) {
  std::ifstream header(tools.cuda / "include/cuda.h");
  int version = 0;
  for (std::string word, before; version == 0 && header >> word; before = word) {
    if (before == "#define" && word == "CUDA_VERSION") header >> version;
  }
  return version >= 13000 ? 75 : oldest_architecture;
}

/// Makefiles often name an old architecture, or none, and count on its PTX to run on any later GPU.
arguments targeted_architectures(const options& given, const installation& tools) {
  const std::string oldest = "sm_" + std::to_string(oldest_in_toolkit(tools));
  if (given.target_architectures.empty()) {
    const arguments present = present_architectures();
    return present.empty() ? arguments{oldest} : present;
  }
  std::string list;
  for (const std::string& each : given.target_architectures) {
    const bool is_too_old = number_of(each) != 0 && number_of(each) < number_of(oldest);
    if (is_too_old) {
      std::fprintf(stderr,
                   "cohort++: warning: building for %s in place of %s, which is too old for Cohort with this "
                   "CUDA toolkit\n",
                   oldest.c_str(), each.c_str());
    }
    list += (is_too_old ? oldest : each) + ",";
  }
  return listed_architectures(list);
}

}  // namespace

int number_of(const std::string& architecture) {
  int number = 0;
  if (!architecture.starts_with("sm_")) return 0;
  const char* const end = architecture.data() + architecture.size();
  const std::string suffix(std::from_chars(architecture.data() + 3, end, number).ptr, end);
  return suffix.empty() || suffix == "a" || suffix == "f" ? number : 0;
}

arguments choose_architectures(const options& given, const installation& tools) {
  if (given.gpu == "none") return {};
  const std::string why_not = obstacle(given, tools);
  if (!given.gpu && !given.foreign_target.empty()) {
    throw usage_error("the target " + given.foreign_target +
                      " is not one of Cohort's, which are NVIDIA GPUs and the CPU. Use "
                      "-fsycl-targets=nvptx64-nvidia-cuda, or override it with --gpu=none");
  }
  if (!given.gpu && given.targets_nvidia) {
    if (!why_not.empty())
      throw usage_error("the flags ask for an NVIDIA target, but " + why_not + ". Or add --gpu=none");
    return targeted_architectures(given, tools);
  }
  if (!given.gpu) return why_not.empty() ? present_architectures() : arguments{};
  if (!why_not.empty()) throw usage_error("--gpu=" + *given.gpu + ": " + why_not);
  if (given.gpu != "native") return listed_architectures(*given.gpu);
  arguments present = present_architectures();
  if (present.empty()) {
    const std::string& why = cuda::find_gpus().why_none;
    throw usage_error("--gpu=native: " + (why.empty() ? "every GPU here is older than sm_70" : why) +
                      ". Name an architecture, such as --gpu=sm_90, or use --gpu=none");
  }
  return present;
}

}  // namespace cohort::driver
