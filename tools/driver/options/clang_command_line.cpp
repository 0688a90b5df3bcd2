// Reads a command line with clang's own option table, so that every spelling means here what it means there.
#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>

#include "options/command_line.hpp"
#include "support/assert.hpp"

namespace cohort::driver {
namespace {

using namespace clang::options;
using llvm::opt::Arg;
using llvm::opt::Option;

std::vector<const char*> pointers_to(std::span<const std::string> words) {
  std::vector<const char*> pointers;
  for (const std::string& word : words) pointers.push_back(word.c_str());
  return pointers;
}

bool is_any(const Option& option, std::initializer_list<ID> options_or_groups) {
  return std::ranges::any_of(options_or_groups, [&](ID each) { return option.matches(each); });
}

/// clang has no groups for these families, but their names show them.
bool is_in_family(const Option& option, names families) {
  std::string_view name = option.getName();
  name.remove_prefix(name.starts_with("fno-") ? 4 : name.starts_with('f') ? 1 : name.size());
  return starts_with_one_of(name, families);
}

bool instruments(const Option& option) {
  return is_any(option, {OPT_coverage, OPT_p, OPT_pg}) ||
         is_in_family(option,
                      {"sanitize", "openmp", "profile", "cs-profile", "auto-profile", "pseudo-probe",
                       "coverage", "test-coverage", "memory-profile", "instrument", "xray", "stack-protector",
                       "cf-protection", "patchable-function-entry", "split-stack"});
}

bool cannot_apply_to_gpu(const Option& option) {
  // These choose the host's macros, or the layout of structures.
  if (is_any(option, {OPT_march_EQ, OPT_mcpu_EQ, OPT_m_x86_Features_Group, OPT_m_aarch64_Features_Group,
                      OPT_mms_bitfields, OPT_mno_ms_bitfields}))
    return false;
  const bool links =
      option.hasFlag(LinkOption) || option.matches(OPT_Link_Group) || option.getName().starts_with("static");
  const bool shapes_output =
      is_any(option, {OPT_Action_Group, OPT_M_Group, OPT_DebugInfo_Group, OPT_R_Group, OPT_d_Group, OPT_H,
                      OPT_emit_llvm, OPT__serialize_diags, OPT_save_stats_EQ}) ||
      is_in_family(option, {"lto", "fat-lto", "unified-lto", "split-lto", "thin", "whole-program-vtables",
                            "virtual-function-elimination", "embed-bitcode", "time-", "stack-usage",
                            "save-optimization-record", "optimization-record", "debug-",
                            "record-command-line", "discard-value-names", "emit-all-decls", "keep-"});
  const bool shapes_machine_code =
      is_any(option, {OPT_m_Group, OPT_Wa_COMMA, OPT_Xassembler}) ||
      is_in_family(option,
                   {"align-", "basic-block-", "split-machine-functions", "global-isel", "integrated-as",
                    "zero-call-used-regs", "emulated-tls", "veclib", "protect-parens"});
  // A GPU has the C library's functions only as built-ins.
  return links || shapes_output || shapes_machine_code || is_in_family(option, {"builtin", "freestanding"});
}

/// What a flag that is handed through to the preprocessor or the compiler proper does.
role role_of_forwarded(std::string_view flag) {
  if (flag == "-MD") return role::list_all_headers;
  if (flag == "-MMD") return role::list_user_headers;
  if (flag.starts_with("-fopenmp")) return role::instrumentation;
  return starts_with_one_of(flag, {"-emit-", "-ast-", "-disable-llvm-"}) ? role::for_host
                                                                         : role::for_every_pass;
}

role role_of(const Arg& argument) {
  const Option option = argument.getOption();
  switch (option.getID()) {
    case OPT_INPUT: return role::input;
    case OPT_o: return role::output;
    case OPT_x: return role::language;
    case OPT_ansi:
    case OPT_std_EQ: return role::standard;
    case OPT_c:
    case OPT_r:
    case OPT_S: return role::only_compile;
    case OPT_fsyntax_only: return role::only_check_syntax;
    case OPT_E: return role::only_preprocess;
    case OPT_dM: return role::only_list_macros;
    case OPT_P: return role::no_line_markers;
    case OPT_M: return role::only_list_all_headers;
    case OPT_MM: return role::only_list_user_headers;
    case OPT_MD: return role::list_all_headers;
    case OPT_MMD: return role::list_user_headers;
    case OPT__HASH_HASH_HASH: return role::only_print_commands;
    case OPT_include: return role::forced_include;
    case OPT_include_pch: return role::precompiled_header;
    case OPT_shared: return role::shared_library;
    case OPT_save_temps_EQ: return role::save_temporaries;
    case OPT_mlong_double_64: return role::long_double_as_double;
    case OPT_offload_targets_EQ: return role::openmp_offload;
    case OPT_g0:
    case OPT_ggdb0: return role::no_debug_info;
    case OPT_Wp_COMMA:
    case OPT_Xclang:
    case OPT_Xpreprocessor:
      return argument.getNumValues() == 0 ? role::for_host : role_of_forwarded(argument.getValue());
    default: break;
  }
  if (option.matches(OPT_O_Group)) return role::level;
  if (option.matches(OPT_g_Group)) return role::debug_info;
  if (starts_with_one_of(option.getName(),
                         {"dumpversion", "dumpfullversion", "dumpmachine", "dumpspecs", "print-"}))
    return role::question;
  if (option.hasFlag(LinkerInput)) return role::linker_input;
  if (instruments(option)) return role::instrumentation;
  return cannot_apply_to_gpu(option) ? role::for_host : role::for_every_pass;
}

}  // namespace

arguments expand_response_files(const arguments& given) {
  llvm::BumpPtrAllocator text;
  const std::vector<const char*> pointers = pointers_to(given);
  llvm::SmallVector<const char*> words(pointers.begin(), pointers.end());
  if (llvm::Error failure =
          llvm::cl::ExpansionContext(text, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words))
    throw usage_error(llvm::toString(std::move(failure)));
  return {words.begin(), words.end()};
}

compiler_argument read_argument(const arguments& all, std::size_t& next) {
  constexpr std::size_t longest_argument = 8;
  const std::span rest = std::span(all).subspan(next, std::min(longest_argument, all.size() - next));
  const auto take = [&](role kind, std::size_t count, std::string value) {
    COHORT_ASSERT(count != 0 && count <= rest.size(), "an argument is some of the words that are left");
    next += count;
    return compiler_argument{
        kind, {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count)}, std::move(value)};
  };
  if (rest.front().empty()) return take(role::for_host, 1, "");
  // CMake names a precompiled header, and its source, as -Xclang FLAG -Xclang FILE.
  if (rest.size() >= 4 && rest[0] == "-Xclang" && rest[2] == "-Xclang" &&
      is_one_of(rest[1], {"-include", "-include-pch"}))
    return take(rest[1] == "-include" ? role::forced_include : role::precompiled_header, 4, rest[3]);

  const std::vector<const char*> pointers = pointers_to(rest);
  const llvm::opt::InputArgList list(pointers.data(), pointers.data() + pointers.size());
  unsigned count = 0;
  const std::unique_ptr<Arg> argument =
      clang::getDriverOptTable().ParseOneArg(list, count, llvm::opt::Visibility(ClangOption));
  if (argument == nullptr) throw usage_error(rest.front() + " needs a value after it");
  return take(role_of(*argument), count, argument->getNumValues() != 0 ? argument->getValue() : "");
}

}  // namespace cohort::driver
