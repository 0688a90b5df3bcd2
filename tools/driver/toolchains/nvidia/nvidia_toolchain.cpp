// NVIDIA's GPUs: clang writes PTX, ptxas assembles it, and fatbinary bundles both.
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "backends/cuda/gpus.hpp"
#include "base/process.hpp"
#include "common/manifest.hpp"
#include "support/assert.hpp"
#include "toolchains/nvidia/architectures.hpp"
#include "toolchains/nvidia/source_lines.hpp"
#include "toolchains/toolchain.hpp"

namespace cohort::driver::nvidia {
namespace {

std::size_t length_of_option(std::string_view flag) {
  if (is_one_of(flag, {"-Xcuda-ptxas", "-Xptxas"})) return 2;
  const bool only_tunes_dpcpp = flag == "-nocudalib" || starts_with_one_of(flag, {"-fcuda-", "-fno-cuda-"});
  return only_tunes_dpcpp ||
                 starts_with_one_of(flag, {"--cuda-path=", "--acpp-cuda-path=", "-Xcuda-ptxas=", "-Xptxas="})
             ? 1
             : 0;
}

bool owns(const std::string& architecture) { return number_of(architecture) >= oldest_architecture; }

std::optional<std::string> architecture_of(const foreign_target& target) {
  constexpr std::string_view alias = "nvidia_gpu_";
  if (target.is_architecture) {
    if (target.name.starts_with("sm_")) return target.name;
    if (target.name.starts_with("cc")) return "sm_" + target.name.substr(2);  // As nvc++ spells it.
    if (target.name == "native") return "";
  } else {
    if (target.name.starts_with(alias)) return target.name.substr(alias.size());
    if (target.name == "cuda" || starts_with_one_of(target.name, {"nvptx64", "cuda.", "cuda-nvcxx"}))
      return "";
  }
  return std::nullopt;
}

class cuda_tools final : public toolchain {
 public:
  explicit cuda_tools(const toolchain_settings& settings) : settings_(settings) {
    std::string cuda_path;
    for (const auto& [name, value] : settings.options) {
      if (is_one_of(name, {"--cuda-path", "--acpp-cuda-path"}) && !value.empty()) cuda_path = value;
      if (!is_one_of(name, {"-Xcuda-ptxas", "-Xptxas"})) continue;
      for (const std::string& word : split(value, ' ')) append(for_ptxas_, split(word, ','));
    }
    root_ = find_toolkit(cuda_path);
  }

  std::string version_line() const override {
    return "CUDA toolkit: " + (root_.empty() ? "none" : root_.string());
  }

  std::string why_unusable() const override {
    if (!root_.empty()) return {};
    return "no CUDA toolkit. Install one and set CUDA_HOME; build Cohort again if it was built without CUDA";
  }

  void require(const std::string& architecture) override { require_architecture(architecture, examined()); }

  native_gpus native() override {
    std::set<int> numbers;
    for (const cuda::gpu& each : cuda::find_gpus().gpus) numbers.insert(each.architecture);
    if (numbers.empty()) return {{}, cuda::find_gpus().why_none.reason};
    return {architectures_for(numbers, examined()), "every GPU here is too old"};
  }

  /// Makefiles often name an old architecture, or none, and count on its PTX to run on any later GPU.
  arguments architectures_for_foreign(const arguments& named) override {
    const std::string oldest = oldest_of(examined());
    arguments chosen = named.empty() ? native().architectures : named;
    for (std::string& each : chosen) {
      if (number_of(each) == 0 || number_of(each) >= number_of(oldest)) continue;
      warn(std::string("building for ").append(oldest).append(" in place of ").append(each) +
           ", which is too old for Cohort with " + examined().name());
      each = oldest;
    }
    return chosen.empty() ? arguments{oldest} : chosen;
  }

  // clang's driver knows only SPIR-V for SYCL, so the target is replaced underneath it.
  pass_flags flags_for(const std::string& architecture) override {
    COHORT_ASSERT(examined().architectures.contains(architecture),
                  "the toolkit has each chosen architecture");
    const int number = number_of(architecture);
    const std::string ptx = std::to_string(examined().ptx_version_for(number));
    pass_flags flags{.defaults = {}, .overrides = {}, .emit_code = {"-Xclang", "-S"}};
    flags.defaults = each_after(
        "-Xclang",
        {"-triple", "nvptx64-nvidia-cuda", "-target-cpu", architecture, "-target-feature", "+ptx" + ptx,
         // Otherwise long double is double: structs would differ from the host's, without a word.
         settings_.is_long_double_double ? "-mlong-double-64" : "-mlong-double-128",
         // PTX has no weak aliases.
         "-mno-constructor-aliases"});
    append(flags.defaults,
           {"-mllvm", "-cohort-libdevice=" + (root_ / "nvvm/libdevice/libdevice.10.bc").string(),
            // Nearer to how far nvcc unrolls and inlines. After a call, no pointer's address space is known.
            "-mllvm", "-unroll-partial-threshold=250", "-mllvm", "-inline-threshold=2500",
            // Libraries take __CUDA_ARCH__ to mean that CUDA's keywords exist.
            "-U__CUDA_ARCH__", "-D__SYCL_CUDA_ARCH__=" + std::to_string(10 * number),
            "-DCOHORT_PTX_VERSION=" + ptx});
    // These would pack small integers into a word, which a GPU must take apart to compute with.
    flags.overrides = {"-fno-vectorize", "-fno-slp-vectorize"};
    // ptxas cannot parse a .file directive that names the directory apart.
    if (settings_.has_debug_info)
      append(flags.overrides,
             {"-fno-dwarf-directory-asm", "-Xclang", "-debug-info-kind=line-directives-only"});
    return flags;
  }

  /// A fat binary, with machine code and PTX for each architecture.
  void make_image(const std::string& image, const std::vector<gpu_code>& code, bool is_relocatable) override {
    COHORT_ASSERT(!code.empty(), "an image holds code for some architecture");
    arguments bundle{root_ / "bin/fatbinary", "-64", "--create=" + image};
    if (is_relocatable) append(bundle, {"--device-c", "--cmdline=--compile-only"});
    for (const gpu_code& ptx : code) {
      const std::string place = ",sm=" + ptx.architecture.substr(3) + ",file=";
      bundle.push_back("--image3=kind=elf" + place + assemble(ptx, is_relocatable));
      bundle.push_back("--image3=kind=ptx" + place + ptx.file.string());
      keep_source(ptx, manifest::source_path_for(image, ptx.architecture), is_relocatable);
    }
    run(bundle, settings_.verbose);
  }

  std::string fingerprint() override { return examined().build; }

 private:
  /// It runs ptxas twice, so it waits until there is GPU code to build.
  const toolkit& examined() {
    COHORT_ASSERT(!root_.empty(), "an unusable toolchain is asked nothing");
    if (!toolkit_) toolkit_ = examine_toolkit(root_);
    return *toolkit_;
  }

  /// For the runtime's compiler, which takes its options from the first line.
  void keep_source(const gpu_code& ptx, const std::string& path, bool is_relocatable) const {
    std::filesystem::remove(path);
    const std::string text = contents_of(ptx.file);
    if (is_relocatable || text.find(".entry") == std::string::npos) return;
    std::ofstream source(path);
    source << "// " << (settings_.has_debug_info ? "-lineinfo " : "") << join(for_ptxas_, " ") << '\n'
           << text;
    if (!source.flush()) throw usage_error("cannot write " + path + ". Free some room there");
  }

  /// Returns the path of the machine code.
  std::string assemble(const gpu_code& ptx, bool is_relocatable) const {
    std::string cubin = std::filesystem::path(ptx.file).replace_extension(".cubin");
    arguments command{root_ / "bin/ptxas", "--gpu-name=" + ptx.architecture, ptx.file, "-o", cubin};
    if (settings_.has_debug_info) command.emplace_back("-lineinfo");
    if (is_relocatable) command.emplace_back("--compile-only");
    append(command, for_ptxas_);
    const outcome result = run_capturing(STDERR_FILENO, command, settings_.verbose);
    std::fputs(result.text.c_str(), stderr);
    if (result.status == 0) return cubin;
    std::fputs(notes_on_assembly(result.text, ptx.file).c_str(), stderr);
    throw tool_failure{result.status};
  }

  toolchain_settings settings_;
  std::filesystem::path root_;
  std::optional<toolkit> toolkit_;
  arguments for_ptxas_;
};

std::unique_ptr<toolchain> make(const toolchain_settings& settings) {
  return std::make_unique<cuda_tools>(settings);
}

}  // namespace
}  // namespace cohort::driver::nvidia

namespace cohort::driver {

extern constexpr toolchain_kind nvidia_toolchain{
    .vendor = "NVIDIA",
    .example = "sm_90",
    .supported = "sm_70 and later, such as sm_80,sm_90",
    .dpcpp_example = "nvptx64-nvidia-cuda",
    .help = R"(  --gpu=sm_90[,sm_80]  Include code for these architectures.
  --cuda-path=ROOT     Use this CUDA toolkit.
  -Xptxas FLAG         Pass a flag to ptxas, such as -v for each kernel's registers.
  -fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch=sm_90
                       DPC++'s spelling of --gpu=sm_90.
  --acpp-targets=cuda:sm_90
                       AdaptiveCpp's.
)",
    .code_extension = ".ptx",
    .image_extension = ".fatbin",
    .length_of_option = nvidia::length_of_option,
    .owns = nvidia::owns,
    .architecture_of = nvidia::architecture_of,
    .make = nvidia::make};

}  // namespace cohort::driver
