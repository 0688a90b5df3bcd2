// SPIR-V, for Intel's GPUs through OpenCL. clang needs no other tool: the plugin writes the image.
#include "toolchains/toolchain.hpp"

namespace cohort::driver::spirv {
namespace {

constexpr const char* architecture = "spirv";

std::optional<std::string> architecture_of(const foreign_target& target) {
  const bool is_ours = !target.is_architecture &&
                       (is_one_of(target.name, {"spir64", "spirv64"}) ||
                        starts_with_one_of(target.name, {"spir64-", "spirv64-", "spir64_gen", "intel_gpu_"}));
  return is_ours ? std::optional(architecture) : std::nullopt;
}

class spirv_tools final : public toolchain {
 public:
  explicit spirv_tools(const toolchain_settings& settings) : settings_(settings) {}

  std::string version_line() const override { return "SPIR-V: 1.3, by LLVM's own back end"; }
  std::string why_unusable() const override { return {}; }
  void require(const std::string&) override {}
  // Many machines have a small Intel GPU beside the processor that a program was meant for.
  native_gpus native() override { return {{}, "Intel's GPUs get code only from --gpu=spirv"}; }
  arguments architectures_for_foreign(const arguments&) override { return {architecture}; }

  pass_flags flags_for(const std::string&) override {
    pass_flags flags{.defaults = {}, .overrides = {}, .emit_code = {"-emit-llvm"}};
    flags.defaults =
        each_after("-Xclang", {settings_.is_long_double_double ? "-mlong-double-64" : "-mlong-double-128",
                               "-mno-constructor-aliases"});
    append(flags.defaults, {"-mllvm",
                            "-spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_KHR_expect_assume,"
                            "+SPV_KHR_linkonce_odr,+SPV_KHR_no_integer_wrap_decoration",
                            "-Wno-error=backend-plugin"});
    // The passes need whole kernels in registers, so they optimise at every level. The driver does the rest
    // for its own hardware.
    flags.overrides = {"-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-jump-tables",
                       "-fno-builtin-printf"};
    if (!settings_.optimises) append(flags.overrides, {"-U__OPTIMIZE__", "-D__NO_INLINE__"});
    return flags;
  }

  void make_image(const std::string&, const std::vector<gpu_code>&, bool) override {}
  std::string fingerprint() override { return {}; }

 private:
  toolchain_settings settings_;
};

std::unique_ptr<toolchain> make(const toolchain_settings& settings) {
  return std::make_unique<spirv_tools>(settings);
}

}  // namespace
}  // namespace cohort::driver::spirv

namespace cohort::driver {

extern constexpr toolchain_kind spirv_toolchain{
    .vendor = "Intel",
    .example = spirv::architecture,
    .supported = spirv::architecture,
    .dpcpp_example = "spir64",
    .help = R"(  --gpu=spirv          Include SPIR-V, for Intel's GPUs through OpenCL. It may stand in a list.
  -fsycl-targets=spir64
                       DPC++'s spelling of that.
)",
    .code_extension = ".ll",
    .image_extension = ".spirv",
    .length_of_option = [](std::string_view) { return std::size_t{0}; },
    .owns = [](const std::string& name) { return name == spirv::architecture; },
    .architecture_of = spirv::architecture_of,
    .make = spirv::make};

}  // namespace cohort::driver
