#include "gpu_pass.hpp"

#include <unistd.h>

#include <fstream>

#include "base/process.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

/// A GPU takes no OpenMP, sanitizers or the like. But a program may test for them, and must get one answer.
arguments macros_of_instrumentation(const options& given, const installation& tools) {
  if (given.instrumentation.empty()) return {};
  const temporary_directory scratch;
  const fs::path answer = scratch.path() / "macros";
  // Some sanitizers are refused without the first two. Any other mistake is for the host's pass to report.
  arguments question{tools.clang, "-flto", "-fvisibility=hidden", "-E", "-dM",
                     "-x",        "c++",   "/dev/null",           "-o", answer};
  append(question, given.instrumentation);
  run_capturing(STDERR_FILENO, question, given.verbose);

  arguments flags;
  std::ifstream macros(answer);
  for (std::string directive, name, value; macros >> directive >> name && std::getline(macros, value);) {
    if (starts_with_one_of(name, {"_OPENMP", "__SANITIZE_", "__SSP", "__CET__", "__LLVM_INSTR_"}))
      flags.push_back("-D" + name + '=' + value.substr(1));
  }
  return flags;
}

/// As nvcc's fast maths does, and the host's once it is linked.
bool flushes_subnormals(const arguments& flags) {
  bool flushes = false;
  for (const std::string& flag : flags) {
    if (flag == "-fdenormal-fp-math=ieee") return false;
    if (is_one_of(flag, {"-ffast-math", "-Ofast"})) flushes = true;
    if (is_one_of(flag, {"-fno-fast-math", "-ffp-model=precise", "-ffp-model=strict"})) flushes = false;
  }
  return flushes;
}

/// Plain `fast` would leave ptxas free to fuse, and so to round two copies of a kernel differently.
bool fuses_at_will(const arguments& flags) {
  bool fuses = false;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-ffp-contract=") || flag.starts_with("-ffp-model="))
      fuses = flag.ends_with("=fast") || flag.ends_with("=aggressive");
    if (is_one_of(flag, {"-ffast-math", "-Ofast", "-funsafe-math-optimizations"})) fuses = true;
  }
  return fuses;
}

}  // namespace

std::string file_for(const std::string& stem, const std::string& architecture, const char* extension) {
  return stem + "." + architecture + extension;
}

gpu_pass::gpu_pass(const options& given, const installation& tools, arguments shared)
    : given_(given), tools_(tools), shared_(std::move(shared)) {
  append(shared_, macros_of_instrumentation(given, tools));
}

// clang's own SYCL device mode compiles just what kernels reach, with no annotations.
arguments gpu_pass::command_for(const std::string& architecture, const pass_flags& of_toolchain) const {
  arguments command{tools_.clang, "-fsycl", "-fsycl-device-only", "-S", "-ffp-contract=fast-honor-pragmas"};
  append(command, of_toolchain.defaults);
  // Asking for remarks, though none match, keeps source lines for the plugin's errors.
  command.emplace_back("-Rpass=^$");
  append(command, {"-isystem", tools_.include_directory / "cohort/target/common/wrappers"});
  append(command, shared_);
  append(command, given_.for_gpu);
  if (flushes_subnormals(given_.for_gpu))
    append(command, {"-Xclang", "-fdenormal-fp-math-f32=preserve-sign"});
  if (fuses_at_will(given_.for_gpu)) command.emplace_back("-ffp-contract=fast-honor-pragmas");
  append(command, forced_includes(architecture));
  append(command, of_toolchain.overrides);
  // The C library's checked functions do not exist on a GPU. With -Wp this comes after any -D.
  append(command, {"-Wp,-U_FORTIFY_SOURCE", "-fno-discard-value-names"});
  // These warnings would be about options and pragmas that are meant for the host.
  append(command,
         {"-Qunused-arguments", "-Wno-option-ignored", "-Wno-unsupported-floating-point-opt",
          "-Wno-overriding-option", "-Wno-spir-compat", "-Wno-ignored-pragmas", "-Wno-source-uses-openmp"});
  return command;
}

/// A precompiled header has a twin for each architecture. clang must not find the host's for itself.
arguments gpu_pass::forced_includes(const std::string& architecture) const {
  std::string precompiled = given_.precompiled_header;
  arguments flags;
  for (const std::string& header : given_.forced_includes) {
    const bool may_be_precompiled = precompiled.empty() && flags.empty();
    for (const char* const extension : {".gch", ".pch"}) {
      if (may_be_precompiled && fs::exists(file_for(header + extension, architecture)))
        precompiled = header + extension;
    }
    if (!may_be_precompiled || precompiled.empty()) append(flags, {"-Xclang", "-include", "-Xclang", header});
  }
  if (precompiled.empty()) return flags;
  if (!fs::exists(file_for(precompiled, architecture))) {
    throw usage_error(precompiled + " has no twin for " + architecture +
                      ". Precompile the header with cohort++ and the same --gpu");
  }
  append(flags, {"-include-pch", file_for(precompiled, architecture)});
  return flags;
}

}  // namespace cohort::driver
