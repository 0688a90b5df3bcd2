#include "options/options.hpp"

#include <algorithm>
#include <filesystem>

#include "options/acpp_flags.hpp"
#include "options/command_line.hpp"
#include "options/dpcpp_flags.hpp"
#include "support/assert.hpp"

namespace cohort::driver {
namespace {

constexpr const char* general_help = R"(Usage: cohort++ [options] file...
Compiles and links SYCL programs. Options that are not listed here go to the compiler.

  --gpu=native         Include code for this machine's GPUs.
  --gpu=none           Include no GPU code. The default is native if there is a GPU, else none.
  --cxx=COMPILER       Take the library route: any C++20 compiler, for the CPU only.
  --check              Find bugs of memory, of order and of groups, on the CPU. Give it when linking too.
  --races              Find only data races between work-items, and bugs of groups. Likewise.
  --timeline           Record work-groups to the file that COHORT_TIMELINE names.
  -static-libcohort    Link the runtime into the program, which then needs no libcohort.so.
  --keep=DIRECTORY     Keep the files of GPU code there.
  -Rpass=cohort        Name the kernels that the CPU runs as vector code or as plain loops.
  -Rpass-missed=cohort Name those that it runs on fibers, and say why.
  -v                   Print each command that is run, and what the compiler prints with -v.
  --version, --help

DPC++'s and AdaptiveCpp's flags work too, such as -fsycl-targets and --acpp-targets. --gpu
overrides their targets.
The standard is C++20 or later. With neither -O nor -g, the level is -O2.
)";

/// As -x names it. A C++ compiler takes a .c file for C++.
std::string language_of(const std::filesystem::path& file, bool is_c_compiler) {
  const std::string extension = file.extension();
  if (is_c_compiler && (file == "-" || extension == ".c")) return "c";
  if (is_c_compiler && extension == ".h") return "c-header";
  if (is_one_of(extension, {".cpp", ".cc", ".cxx", ".c++", ".C", ".CC", ".CPP", ".CXX", ".C++", ".cp", ".c"}))
    return "c++";
  if (is_one_of(extension, {".hpp", ".hh", ".hxx", ".H", ".h"})) return "c++-header";
  if (extension == ".s") return "assembler";
  return extension == ".ii" ? "c++-cpp-output" : "none";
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
  static constexpr std::pair<std::string_view, bool options::*> switches[] = {
      {"--check", &options::checks},        {"--races", &options::races},
      {"--timeline", &options::timeline},   {"-v", &options::verbose},
      {"--verbose", &options::verbose},     {"-static-libcohort", &options::static_runtime},
      {"--help", &options::wants_help},     {"--version", &options::wants_version},
      {"--launched", &options::is_launched}};
  for (const auto& [spelling, member] : switches) {
    if (flag == spelling) return parsed.*member = true;
  }
  return false;
}

/// If `all[next]` starts an option of some toolchain's, steps `next` past it.
bool take_toolchain_option(const arguments& all, std::size_t& next, options& parsed) {
  for (const toolchain_kind* const kind : toolchain_kinds()) {
    if (const std::size_t length = kind->length_of_option(all[next]); length != 0) {
      COHORT_ASSERT(length <= 2, "a toolchain's option has at most one value");
      const std::string& flag = all[next];
      parsed.for_toolchains.push_back({flag.substr(0, flag.find('=')), value_of(all, next, length == 2)});
      next += length;
      return true;
    }
  }
  return false;
}

class option_parser {
 public:
  explicit option_parser(bool is_c_compiler) : is_c_compiler_(is_c_compiler) {}

  options parse(const arguments& all) {
    for (std::size_t next = 0; next < all.size();) {
      if (take_toolchain_option(all, next, parsed_)) continue;
      if (take_own_option(all[next], parsed_) || take_acpp_flag(all[next], parsed_)) {
        ++next;
      } else if (const std::optional<arguments> respelt = take_dpcpp_flag(all, next, parsed_)) {
        for (std::size_t i = 0; i < respelt->size();) add(read_argument(*respelt, i));
      } else {
        add(read_argument(all, next));
      }
    }
    append(parsed_.for_host, parsed_.for_host_alone);
    append(parsed_.for_gpu, parsed_.for_gpu_alone);
    refuse_mixtures();
    add_defaults();
    parsed_.has_c_sources = !c_source_.empty();
    return std::move(parsed_);
  }

 private:
  void add(compiler_argument argument) {
    if (argument.kind == role::standard) raise_standard(argument);
    if (argument.kind == role::input && argument.value == "-" && language_ == "none" && !is_c_compiler_) {
      // The compiler would take it for C.
      argument.words = {"-x", "c++", "-"};
      language_ = "c++";
    }
    observe(argument);
    if (argument.kind != role::save_temporaries) append(parsed_.for_host, argument.words);
    if (argument.kind == role::for_every_pass || argument.kind == role::standard ||
        argument.kind == role::level)
      append(parsed_.for_gpu, argument.words);
  }

  /// Older standards become C++20, which the headers need.
  void raise_standard(compiler_argument& argument) {
    const std::string standard = argument.value.empty() ? "c++98" : argument.value;  // For -ansi.
    const std::size_t pluses = standard.find("++");
    if (pluses == std::string::npos) return;
    has_standard_ = true;
    if (is_one_of(standard.substr(pluses + 2), {"98", "03", "0x", "11", "1y", "14", "1z", "17"}))
      argument.words = {"-std=" + standard.substr(0, pluses) + "++20"};
  }

  void stop_after(last_phase phase) { parsed_.phase = std::min(parsed_.phase, phase); }

  void observe(const compiler_argument& argument) {
    switch (argument.kind) {
      case role::for_every_pass:
      case role::for_host:
      case role::standard: break;
      case role::instrumentation: append(parsed_.instrumentation, argument.words); break;
      case role::input: add_input(argument.value); break;
      case role::linker_input: parsed_.has_inputs = true; break;
      case role::output: parsed_.output = argument.value; break;
      case role::language: language_ = argument.value; break;
      case role::level: has_level_ = true; break;
      case role::debug_info: parsed_.has_debug_info = true; break;
      case role::no_debug_info: parsed_.has_debug_info = false; break;
      case role::only_compile: stop_after(last_phase::compile); break;
      case role::only_check_syntax: stop_after(last_phase::check_syntax); break;
      case role::only_preprocess: stop_after(last_phase::preprocess); break;
      case role::only_list_macros: parsed_.lists_macros = true; break;
      case role::no_line_markers: parsed_.omits_line_markers = true; break;
      case role::only_list_all_headers: stop_after(last_phase::list_headers); [[fallthrough]];
      case role::list_all_headers: parsed_.listed_headers = header_scope::all; break;
      case role::only_list_user_headers: stop_after(last_phase::list_headers); [[fallthrough]];
      case role::list_user_headers: parsed_.listed_headers = header_scope::user; break;
      case role::only_print_commands: parsed_.only_prints_commands = true; [[fallthrough]];
      case role::question: parsed_.asks_compiler = true; break;
      case role::forced_include: parsed_.forced_includes.push_back(argument.value); break;
      case role::precompiled_header: parsed_.precompiled_header = argument.value; break;
      case role::shared_library: parsed_.links_shared_library = true; break;
      case role::save_temporaries: parsed_.saving_temporaries = argument.words; break;
      case role::openmp_offload: offload_flag_ = argument.words.front(); break;
      case role::long_double_as_double: parsed_.is_long_double_double = true; break;
    }
  }

  void add_input(const std::string& file) {
    parsed_.has_inputs = true;
    const std::string language = language_ == "none" ? language_of(file, is_c_compiler_) : language_;
    if (language.ends_with("-header")) stop_after(last_phase::compile);
    if (language == "c++-header") parsed_.precompiles = true;
    if (language == "c++" || language == "c++-header") parsed_.sources.push_back(file);
    if (language == "c++-cpp-output") parsed_.preprocessed_sources.push_back(file);
    if (language == "assembler") has_assembly_ = true;
    if (is_one_of(language, {"c", "c-header", "cpp-output"})) c_source_ = file;
  }

  void refuse_mixtures() const {
    if (!offload_flag_.empty() && !parsed_.sources.empty() && parsed_.library_compiler.empty()) {
      throw usage_error(offload_flag_ +
                        ": OpenMP's offloading cannot share a file with SYCL's. Keep target regions "
                        "in files of their own, and compile those with clang++");
    }
    if (!c_source_.empty() && !parsed_.sources.empty()) {
      throw usage_error(
          c_source_ + " is C and " + parsed_.sources.front() +
          " is C++, which need other options. Compile the C file in a command of its own, with -c");
    }
  }

  void add_defaults() {
    // The compiler would warn that they are unused.
    if (has_assembly_ && parsed_.sources.empty() && c_source_.empty()) return;
    for (arguments* const list : {&parsed_.for_host, &parsed_.for_gpu}) {
      if (!has_standard_ && c_source_.empty()) list->insert(list->begin(), "-std=c++20");
      if (!has_level_) list->insert(list->begin(), parsed_.has_debug_info ? "-O0" : "-O2");
    }
  }

  bool is_c_compiler_;
  options parsed_;
  std::string language_ = "none";
  std::string c_source_;
  std::string offload_flag_;
  bool has_assembly_ = false;
  bool has_standard_ = false;
  bool has_level_ = false;
};

}  // namespace

std::string help_text() {
  std::string text = general_help;
  for (const toolchain_kind* const kind : toolchain_kinds())
    text.append("\nFor ").append(kind->vendor).append(" GPUs:\n").append(kind->help);
  return text;
}

options parse_options(const arguments& given, alias started_as) {
  return option_parser(started_as == alias::oneapi_c).parse(expand_response_files(given));
}

}  // namespace cohort::driver
