#include "gpu_code.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include "cuda/gpus.hpp"
#include "process.hpp"

namespace cohort::driver {
namespace {

/// Lanes that wait for each other across a branch need Volta's independent scheduling.
constexpr int oldest_architecture = 70;

/// 90 for "sm_90" and "sm_90a"; 0 if it is no such name.
int number_of(const std::string& architecture) {
  int number = 0;
  if (!architecture.starts_with("sm_")) return 0;
  const char* const end = architecture.data() + architecture.size();
  const std::string suffix(std::from_chars(architecture.data() + 3, end, number).ptr, end);
  return suffix.empty() || suffix == "a" || suffix == "f" ? number : 0;
}

arguments present_architectures() {
  std::set<std::string> distinct;
  for (const cuda::gpu& each : cuda::find_gpus().gpus) {
    if (each.architecture >= oldest_architecture) distinct.insert("sm_" + std::to_string(each.architecture));
  }
  return {distinct.begin(), distinct.end()};
}

arguments listed_architectures(const std::string& list) {
  std::set<std::string> distinct;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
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

// clang's own SYCL device mode compiles just what kernels reach, with no annotations. Its driver knows only
// SPIR-V, so the target is replaced underneath it.
arguments device_mode(const std::string& architecture, const installation& tools) {
  const int number = number_of(architecture);
  arguments flags{"-fsycl", "-fsycl-device-only", "-S", "-w", "-ffp-contract=fast"};
  const char* const ptx = number > 103   ? "+ptx90"
                          : number > 90  ? "+ptx88"
                          : number == 90 ? "+ptx86"
                                         : "+ptx81";
  for (const char* const option : {"-S", "-triple", "nvptx64-nvidia-cuda", "-target-cpu",
                                   architecture.c_str(), "-target-feature", ptx}) {
    append(flags, {"-Xclang", option});
  }
  append(flags, {"-fpass-plugin=" + tools.plugin.string(), "-fplugin=" + tools.plugin.string(), "-mllvm",
                 "-cohort-libdevice=" + (tools.cuda / "nvvm/libdevice/libdevice.10.bc").string(),
                 // Otherwise long double is double: structs would differ from the host's, without a word.
                 "-Xclang", "-mlong-double-128",
                 // Nearer to how far nvcc unrolls.
                 "-mllvm", "-unroll-partial-threshold=250",
                 // Libraries take __CUDA_ARCH__ to mean that CUDA's keywords exist.
                 "-U__CUDA_ARCH__", "-D__SYCL_CUDA_ARCH__=" + std::to_string(10 * number),
                 // Asking for remarks, though none match, keeps source lines for the plugin's errors.
                 "-Rpass=^$"});
  return flags;
}

}  // namespace

arguments choose_architectures(const options& given, const installation& tools) {
  if (given.gpu == "none") return {};
  const std::string why_not = obstacle(given, tools);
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

std::filesystem::path build_gpu_image(const std::string& source, const std::string& stem,
                                      const arguments& architectures, const arguments& shared,
                                      const options& given, const installation& tools) {
  std::filesystem::path image = stem + ".fatbin";
  arguments bundle{tools.cuda / "bin/fatbinary", "-64", "--create=" + image.string()};
  for (const std::string& architecture : architectures) {
    const std::string ptx = std::string(stem).append(".").append(architecture).append(".ptx");
    const std::string cubin = std::filesystem::path(ptx).replace_extension("cubin");
    arguments compile{tools.clang};
    append(compile, device_mode(architecture, tools));
    append(compile, shared);
    append(compile, given.for_gpu);
    if (given.has_debug_info) {
      // ptxas cannot parse a .file directive that names the directory apart.
      append(compile, {"-fno-dwarf-directory-asm", "-Xclang", "-debug-info-kind=line-directives-only"});
    }
    append(compile, {"-U_FORTIFY_SOURCE", "-x", "c++", source, "-o", ptx});
    run(compile, given.verbose);

    arguments assemble{tools.cuda / "bin/ptxas", "--gpu-name=" + architecture, ptx, "-o", cubin};
    if (given.has_debug_info) assemble.emplace_back("-lineinfo");
    run(assemble, given.verbose);
    const std::string number = architecture.substr(3);
    bundle.push_back(std::string("--image3=kind=elf,sm=").append(number).append(",file=").append(cubin));
    bundle.push_back(std::string("--image3=kind=ptx,sm=").append(number).append(",file=").append(ptx));
  }
  run(bundle, given.verbose);
  return image;
}

}  // namespace cohort::driver
