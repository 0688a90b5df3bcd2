#include "dpcpp_flags.hpp"

#include "flags.hpp"

namespace cohort::driver {
namespace {

constexpr std::string_view nvidia_alias = "nvidia_gpu_";

bool takes_value(std::string_view flag) {
  return flag.starts_with("-Xsycl-target-") ||
         is_one_of(flag, {"-Xs", "-Xcuda-ptxas", "-Xptxas", "-Xarch_device", "-Xarch_host", "-fp-model"});
}

/// What to do instead, for a flag that asks for something that Cohort does not do.
const char* remedy_for(std::string_view name) {
  if (is_one_of(name, {"-fsycl-device-only", "-fsycl-link", "-fsycl-link-targets"}))
    return "Cohort puts GPU code in the host's object file. Leave it out; --keep=DIRECTORY keeps the PTX";
  if (is_one_of(name, {"-fsycl-host-compiler", "-fsycl-host-compiler-options"}))
    return "both of Cohort's passes need clang. Leave it out, or use --cxx=COMPILER for the CPU alone";
  if (name == "-fsycl-default-sub-group-size")
    return "set COHORT_SUB_GROUP_SIZE when the program runs, or give each kernel reqd_sub_group_size";
  return nullptr;
}

bool only_tunes_dpcpp(std::string_view flag) {
  // clang takes an empty toolchain for a directory.
  return is_one_of(flag, {"-lsycl", "--gcc-toolchain=", "--cuda-path=", "-nocudalib", "-nogpulib"}) ||
         starts_with_one_of(
             flag, {"-fsycl", "-fno-sycl", "-sycl-std=", "-Xsycl-target-linker", "-Xs", "-fgpu-", "-fno-gpu-",
                    "-fcuda-", "-fno-cuda-", "-ftarget-", "-foffload-fp32-", "-fno-offload-fp32-",
                    "-fno-bundle-offload-arch", "--offload-compress", "--offload-new-driver"});
}

void take_targets(const std::string& list, options& parsed) {
  for (const std::string& target : split(list, ',')) {
    if (target.starts_with("nvptx64") || target.starts_with(nvidia_alias)) {
      parsed.targets_nvidia = true;
      if (target.starts_with(nvidia_alias))
        parsed.target_architectures.push_back(target.substr(nvidia_alias.size()));
    } else if (!is_one_of(target, {"spir64", "native_cpu", "x86_64"}) &&
               !starts_with_one_of(target, {"spir64-", "spir64_x86_64"})) {
      parsed.foreign_target = target;
    }
  }
}

/// Returns whether `flag` names architectures.
bool take_architectures(const std::string& flag, options& parsed) {
  if (!starts_with_one_of(flag, {"--cuda-gpu-arch=", "--offload-arch="})) return false;
  for (const std::string& name : split(flag.substr(flag.find('=') + 1), ',')) {
    if (name.starts_with("sm_")) parsed.target_architectures.push_back(name);
    if (name.starts_with("sm_") || name == "native") {
      parsed.targets_nvidia = true;
    } else {
      parsed.foreign_target = name;
    }
  }
  return true;
}

std::optional<arguments> translate(const std::string& flag, const std::string& value, options& parsed) {
  const std::string name = flag.substr(0, flag.find('='));
  arguments words = split(value, ' ');
  std::erase(words, "");
  if (const char* const remedy = remedy_for(name)) throw usage_error(flag + ": " + remedy);
  if (name == "-fp-model")
    return arguments{value.starts_with("fast") ? "-ffp-model=fast" : "-ffp-model=" + value};
  if (is_one_of(flag, {"-qopenmp", "-fiopenmp"})) return arguments{"-fopenmp"};
  if (is_one_of(flag, {"-xHost", "-xhost", "-xHOST"})) return arguments{"-march=native"};

  if (name == "-fsycl-targets") {
    take_targets(value, parsed);
  } else if (name == "-Xsycl-target-backend") {
    for (const std::string& word : words) take_architectures(word, parsed);
  } else if (is_one_of(name, {"-Xcuda-ptxas", "-Xptxas"})) {
    for (const std::string& word : words) append(parsed.for_ptxas, split(word, ','));
  } else if (is_one_of(name, {"-Xsycl-target-frontend", "-Xarch_device"})) {
    append(parsed.for_gpu_alone, words);
  } else if (name == "-Xarch_host") {
    append(parsed.for_host_alone, words);
  } else if (name == "--cuda-path" && !value.empty()) {
    parsed.cuda_path = value;
  } else if (!take_architectures(flag, parsed) && !only_tunes_dpcpp(flag)) {
    return std::nullopt;
  }
  return arguments{};
}

}  // namespace

std::optional<arguments> take_dpcpp_flag(const arguments& all, std::size_t& next, options& parsed) {
  const std::string& flag = all[next];
  if (takes_value(flag)) {
    if (next + 1 == all.size()) throw usage_error(flag + " needs a value after it");
    next += 2;
    return translate(flag, all[next - 1], parsed);
  }
  const std::size_t equals = flag.find('=');
  std::optional<arguments> respelt =
      translate(flag, equals == std::string::npos ? "" : flag.substr(equals + 1), parsed);
  if (respelt) ++next;
  return respelt;
}

}  // namespace cohort::driver
