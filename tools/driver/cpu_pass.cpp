#include "cpu_pass.hpp"

#include <unistd.h>

#include <fstream>

#include "base/process.hpp"

namespace cohort::driver {
namespace {

/// Options -D and -U, on top of the host's.
arguments macros_of_cpu_pass(const options& given) {
  arguments macros;
#ifdef __x86_64__
  macros.emplace_back("-D__SYCL_TARGET_INTEL_X86_64__=1");  // Libraries tell the sub-group sizes by it.
#endif
  for (const std::string& flag : given.for_host_alone) {
    if (flag.starts_with("-D") && flag != "-D") macros.push_back("-U" + flag.substr(2, flag.find('=') - 2));
  }
  for (const std::string& flag : given.for_every_device) {
    if (starts_with_one_of(flag, {"-D", "-U"}) && flag.size() > 2) macros.push_back(flag);
  }
  return macros;
}

}  // namespace

arguments flags_for_cpu_pass(const options& given) {
  arguments flags;
  for (const std::string& macro : macros_of_cpu_pass(given))
    append(flags, each_after("-Xclang",
                             {"-plugin-arg-cohort-kernels", "--cpu", "-plugin-arg-cohort-kernels", macro}));
  return flags;
}

cpu_reading read_as_cpu_pass(const options& given, arguments host_command) {
  const bool preprocesses = given.phase == last_phase::preprocess;
  if (preprocesses && given.sources.size() > 1) return {};  // No compiler cache asks that.
  const temporary_directory scratch;
  const std::string text = scratch.path() / "text";
  const std::string header_list = scratch.path() / "headers";
  arguments command = std::move(host_command);
  append(command, macros_of_cpu_pass(given));
  append(command, {"-D__SYCL_DEVICE_ONLY__", "-MF", scratch.path() / "dependencies", "-Qunused-arguments",
                   "-w", "-Xclang", "-header-include-file", "-Xclang", header_list});
  if (given.listed_headers != header_scope::user) append(command, {"-Xclang", "-sys-header-deps"});
  if (preprocesses) append(command, {"-o", text});
  // If it fails, so will the pass, and the kernels keep the host's code.
  run_capturing(STDERR_FILENO, command, given.verbose);

  cpu_reading read;
  std::ifstream list(header_list);
  for (std::string header; std::getline(list, header);) {
    if (std::filesystem::exists(header)) read.headers.insert(header);
  }
  if (preprocesses) read.text = contents_of(text);
  if (read.text.find("__cohort_register_image") == std::string::npos) read.text.clear();
  return read;
}

}  // namespace cohort::driver
