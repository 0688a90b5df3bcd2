#include "options.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>

#include "dpcpp_flags.hpp"
#include "flags.hpp"

namespace cohort::driver {

const char* const help_text = R"(Usage: cohort++ [options] file...
Compiles and links SYCL programs. Options that are not listed here go to the compiler.

  --gpu=sm_90[,sm_80]  Include code for these NVIDIA architectures.
  --gpu=native         Include code for this machine's GPUs.
  --gpu=none           Include no GPU code. The default is native if there is a GPU, else none.
  --cxx=COMPILER       Take the library route: any C++20 compiler, for the CPU only.
  --races              Find data races between work-items, on the CPU. Give it when linking too.
  --timeline           Record work-groups to the file that COHORT_TIMELINE names.
  --keep=DIRECTORY     Keep the GPU's PTX and cubin files there.
  --cuda-path=ROOT     Use this CUDA toolkit.
  -Xptxas FLAG         Pass a flag to ptxas, such as -v for each kernel's registers.
  -Rpass=cohort        Name the kernels that the CPU runs as vector code or as plain loops.
  -Rpass-missed=cohort Name those that it runs on fibers, and say why.
  -v                   Print each command that is run.
  --version, --help

DPC++'s flags work too, such as -fsycl, -fsycl-targets=nvptx64-nvidia-cuda and
-Xsycl-target-backend --cuda-gpu-arch=sm_90. --gpu overrides their targets.
The standard is C++20 or later. With neither -O nor -g, the level is -O2.
)";

namespace {

/// Sanitizers, profiling, hardening, outputs and the linker's options are for the host alone.
bool applies_to_gpu(std::string_view flag) {
  return starts_with_one_of(flag, {"-D",
                                   "-U",
                                   "-I",
                                   "-O",
                                   "-imacros",
                                   "-isystem",
                                   "-iquote",
                                   "-idirafter",
                                   "-isysroot",
                                   "--sysroot",
                                   "--gcc-",
                                   "-std",
                                   "-nostdinc",
                                   "-march=",
                                   "-mavx",
                                   "-msse",
                                   "-Wno-",
                                   "-Wp,-D",
                                   "-Wp,-U",
                                   "-fconstexpr-",
                                   "-ftemplate-",
                                   "-fbracket-depth",
                                   "-ferror-limit",
                                   "-ffp-",
                                   "-fdiagnostics-",
                                   "-ffile-prefix-map",
                                   "-fmacro-prefix-map"}) ||
         is_one_of(flag, {"-pthread",
                          "-mfma",
                          "-ffast-math",
                          "-fno-fast-math",
                          "-ffinite-math-only",
                          "-fno-math-errno",
                          "-fno-rtti",
                          "-fno-exceptions",
                          "-fsigned-char",
                          "-funsigned-char",
                          "-fshort-enums",
                          "-fshort-wchar",
                          "-fwrapv",
                          "-fno-strict-aliasing",
                          "-fno-char8_t",
                          "-fms-extensions",
                          "-fno-inline",
                          "-fno-unroll-loops",
                          "-fno-access-control",
                          "-fcolor-diagnostics"});
}

bool is_cpp_source(const std::filesystem::path& file, std::string_view language) {
  if (language != "none") return language == "c++";
  return is_one_of(file.extension().native(), {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP", ".cp"});
}

bool is_cpp_header(const std::filesystem::path& file, std::string_view language) {
  if (language != "none") return language == "c++-header";
  return is_one_of(file.extension().native(), {".hpp", ".hh", ".hxx", ".H"});
}

/// Older standards become C++20, which the headers need.
std::string at_least_cpp20(const std::string& flag) {
  const std::size_t year = flag.find("++") + 2;
  const bool is_older = is_one_of(flag.substr(year), {"98", "03", "0x", "11", "1y", "14", "1z", "17"});
  return is_older ? flag.substr(0, year) + "20" : flag;
}

arguments expand_response_files(const arguments& given, int depth = 0) {
  arguments expanded;
  for (const std::string& argument : given) {
    std::ifstream file;
    if (argument.starts_with('@') && depth < 16) file.open(argument.substr(1));
    if (!file.is_open()) {
      expanded.push_back(argument);
      continue;
    }
    arguments inside;
    for (std::string word; file >> std::quoted(word);) inside.push_back(word);
    std::ranges::copy(expand_response_files(inside, depth + 1), std::back_inserter(expanded));
  }
  return expanded;
}

/// Returns whether `flag` is one of Cohort's own.
bool take_own_option(const std::string& flag, options& parsed) {
  const std::string name = flag.substr(0, flag.find('='));
  if (is_one_of(name, {"--gpu", "--cxx", "--keep"})) {
    if (flag.size() <= name.size() + 1)
      throw usage_error(name + " needs a value, as in " + name + "=VALUE. See --help");
    const std::string value = flag.substr(name.size() + 1);
    if (name == "--gpu") parsed.gpu = value;
    if (name == "--cxx") parsed.library_compiler = value;
    if (name == "--keep") parsed.keep_directory = value;
    return true;
  }
  if (flag == "--races") parsed.races = true;
  if (flag == "--timeline") parsed.timeline = true;
  if (flag == "-v") parsed.verbose = true;
  if (flag == "--help") parsed.wants_help = true;
  if (flag == "--version") parsed.wants_version = true;
  return is_one_of(flag, {"--races", "--timeline", "-v", "--help", "--version"});
}

/// Notes what a flag of the compiler's, with its value, means for the GPU's pass and for linking.
void observe(const std::string& flag, const std::string& value, options& parsed) {
  if (flag.starts_with("-g")) parsed.has_debug_info = flag != "-g0";
  if (is_one_of(flag, {"-c", "-S"})) parsed.phase = std::min(parsed.phase, last_phase::compile);
  if (is_one_of(flag, {"-E", "-M", "-MM", "-fsyntax-only"})) parsed.phase = last_phase::preprocess;
  if (is_one_of(flag, {"-M", "-MD"}) || flag.starts_with("-Wp,-MD,"))
    parsed.listed_headers = header_scope::all;
  if (is_one_of(flag, {"-MM", "-MMD"}) || flag.starts_with("-Wp,-MMD,"))
    parsed.listed_headers = header_scope::user;
  if (starts_with_one_of(flag, {"-dump", "-print-", "--print-"})) parsed.asks_compiler = true;
  if (flag.starts_with("-o")) parsed.output = flag == "-o" ? value : flag.substr(2);
  if (flag == "-include-pch") {
    parsed.precompiled_header = value;
  } else if (flag.starts_with("-include")) {
    parsed.forced_includes.push_back(flag == "-include" ? value : flag.substr(8));
  }
}

void add_input(const std::string& file, std::string_view language, options& parsed) {
  parsed.has_inputs = true;
  if (is_cpp_header(file, language)) {
    parsed.precompiles = true;
    parsed.phase = std::min(parsed.phase, last_phase::compile);
  }
  if (is_cpp_header(file, language) || is_cpp_source(file, language)) parsed.sources.push_back(file);
}

}  // namespace

bool takes_separate_value(std::string_view flag) {
  return is_one_of(flag, {"-o",        "-x",       "-D",           "-U",          "-I",
                          "-L",        "-l",       "-u",           "-z",          "-T",
                          "-MF",       "-MT",      "-MQ",          "-MJ",         "-include",
                          "-imacros",  "-isystem", "-iquote",      "-idirafter",  "-isysroot",
                          "--sysroot", "-Xclang",  "-Xlinker",     "-Xassembler", "-Xpreprocessor",
                          "-mllvm",    "--param",  "-include-pch", "-B",          "-target"});
}

options parse_options(const arguments& given) {
  options parsed;
  const arguments all = translate_dpcpp_flags(expand_response_files(given), parsed);
  std::string language = "none";
  bool has_standard = false;
  bool has_level = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string flag = all[i];
    if (flag == "--launcher") {
      parsed.is_launcher = true;
      ++i;  // CMake's own compiler.
      continue;
    }
    if (take_own_option(flag, parsed)) continue;
    if (flag.starts_with("-std=c++") || flag.starts_with("-std=gnu++")) {
      flag = at_least_cpp20(flag);
      has_standard = true;
    }
    arguments words{flag};
    if (takes_separate_value(flag) && i + 1 < all.size()) words.push_back(all[++i]);
    if (flag.starts_with("-x")) language = flag == "-x" ? words.back() : flag.substr(2);
    if (flag.starts_with("-O")) has_level = true;
    // CMake passes precompiled headers as -Xclang FLAG -Xclang VALUE.
    if (flag == "-Xclang" && words.back().starts_with("-include") && i + 2 < all.size()) {
      observe(words.back(), all[i + 2], parsed);
    } else {
      observe(flag, words.back(), parsed);
    }
    if (!flag.starts_with('-') || flag == "-") add_input(flag, language, parsed);
    append(parsed.for_host, words);
    if (applies_to_gpu(flag)) append(parsed.for_gpu, words);
  }
  append(parsed.for_host, parsed.for_host_alone);
  append(parsed.for_gpu, parsed.for_gpu_alone);
  for (arguments* const list : {&parsed.for_host, &parsed.for_gpu}) {
    if (!has_standard) list->insert(list->begin(), "-std=c++20");
    if (!has_level) list->insert(list->begin(), parsed.has_debug_info ? "-O0" : "-O2");
  }
  return parsed;
}

}  // namespace cohort::driver
