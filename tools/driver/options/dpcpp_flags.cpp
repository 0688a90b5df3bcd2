#include "options/dpcpp_flags.hpp"

namespace cohort::driver {
namespace {

bool takes_value(std::string_view flag) {
  return flag.starts_with("-Xsycl-target-") ||
         is_one_of(flag, {"-Xs", "-Xarch_device", "-Xarch_host", "-fp-model"});
}

/// What to do instead, for a flag that asks for something that Cohort does not do.
const char* remedy_for(std::string_view name) {
  if (is_one_of(name, {"-fsycl-device-only", "-fsycl-link", "-fsycl-link-targets"}))
    return "Cohort puts GPU code in the host's object file. Leave it out; --keep=DIRECTORY keeps a copy";
  if (is_one_of(name, {"-fsycl-host-compiler", "-fsycl-host-compiler-options"}))
    return "both of Cohort's passes need clang. Leave it out, or use --cxx=COMPILER for the CPU alone";
  if (name == "-fsycl-default-sub-group-size")
    return "set COHORT_SUB_GROUP_SIZE when the program runs, or give each kernel reqd_sub_group_size";
  if (is_one_of(name, {"-qmkl", "-qmkl-ilp64", "-qmkl-sycl-impl"}))
    return "Cohort has no oneMKL. Build oneMath with Cohort, and link that";
  return nullptr;
}

bool only_tunes_dpcpp(std::string_view flag) {
  // clang takes an empty toolchain for a directory.
  return is_one_of(flag, {"-lsycl", "--gcc-toolchain=", "-nogpulib", "-Rno-debug-disables-optimization",
                          "-Wno-incorrect-sub-group-size", "-frelaxed-template-template-args"}) ||
         starts_with_one_of(
             flag, {"-fsycl", "-fno-sycl", "-sycl-std=", "-Xsycl-target-linker", "-Xs", "-fgpu-", "-fno-gpu-",
                    "-ftarget-", "-foffload-fp32-", "-fno-offload-fp32-", "-fno-bundle-offload-arch",
                    "--offload-compress", "--offload-new-driver", "-Wsycl-", "-Wno-sycl-"});
}

/// Intel's own spellings of what clang has too.
const char* clang_spelling_of(std::string_view flag) {
  static constexpr std::pair<std::string_view, const char*> spellings[] = {
      {"-qopenmp", "-fopenmp"},
      {"-fiopenmp", "-fopenmp"},
      {"-qopenmp-simd", "-fopenmp-simd"},
      {"-fiopenmp-simd", "-fopenmp-simd"},
      {"-xHost", "-march=native"},
      {"-xhost", "-march=native"},
      {"-xHOST", "-march=native"},
      {"-xCORE-AVX2", "-march=haswell"},
      {"-xCORE-AVX512", "-march=skylake-avx512"},
      {"-ipo", "-flto"}};
  for (const auto& [intels, clangs] : spellings) {
    if (flag == intels) return clangs;
  }
  return nullptr;
}

/// Returns whether `flag` names architectures.
bool take_architectures(const std::string& flag, options& parsed) {
  if (!starts_with_one_of(flag, {"--cuda-gpu-arch=", "--offload-arch="})) return false;
  for (const std::string& name : split(flag.substr(flag.find('=') + 1), ','))
    parsed.foreign_targets.push_back({.name = name, .is_architecture = true});
  return true;
}

std::optional<arguments> translate(const std::string& flag, const std::string& value, options& parsed) {
  const std::string name = flag.substr(0, flag.find('='));
  arguments words = split(value, ' ');
  std::erase(words, "");
  if (const char* const remedy = remedy_for(name)) throw usage_error(flag + ": " + remedy);
  if (name == "-fp-model")
    return arguments{value.starts_with("fast") ? "-ffp-model=fast" : "-ffp-model=" + value};
  if (const char* const respelt = clang_spelling_of(flag)) return arguments{respelt};

  if (flag == "-fsycl") {
    parsed.asks_for_sycl = true;
  } else if (name == "-fsycl-targets") {
    for (const std::string& target : split(value, ','))
      parsed.foreign_targets.push_back({.name = target, .is_architecture = false});
  } else if (name == "-Xsycl-target-backend") {
    for (const std::string& word : words) take_architectures(word, parsed);
  } else if (is_one_of(name, {"-Xsycl-target-frontend", "-Xarch_device"})) {
    append(parsed.for_gpu_alone, words);
    if (name == flag) append(parsed.for_every_device, words);
  } else if (name == "-Xarch_host") {
    append(parsed.for_host_alone, words);
  } else if (!take_architectures(flag, parsed) && !only_tunes_dpcpp(flag)) {
    return std::nullopt;
  }
  return arguments{};
}

}  // namespace

std::optional<arguments> take_dpcpp_flag(const arguments& all, std::size_t& next, options& parsed) {
  const bool has_two_words = takes_value(all[next]);
  std::optional<arguments> respelt = translate(all[next], value_of(all, next, has_two_words), parsed);
  if (respelt) next += has_two_words ? 2 : 1;
  return respelt;
}

}  // namespace cohort::driver
