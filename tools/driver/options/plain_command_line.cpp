// Reads a command line where Cohort is built without clang. There is then no other pass to agree with, so
// little has to be understood, and response files are left to the compiler.
#include <map>

#include "options/command_line.hpp"

namespace cohort::driver {

arguments expand_response_files(const arguments& given) { return given; }

compiler_argument read_argument(const arguments& all, std::size_t& next) {
  static const std::map<std::string_view, role> switches{
      {"-c", role::only_compile},          {"-S", role::only_compile},
      {"-E", role::only_preprocess},       {"-fsyntax-only", role::only_check_syntax},
      {"-M", role::only_list_all_headers}, {"-MM", role::only_list_user_headers},
      {"-g0", role::no_debug_info},        {"-shared", role::shared_library},
      {"-###", role::only_print_commands}};
  const std::string& flag = all[next++];
  if (const auto found = switches.find(flag); found != switches.end()) return {found->second, {flag}, ""};
  if (next < all.size() &&
      (flag.starts_with("-X") || is_one_of(flag, {"-o", "-x", "-D", "-U", "-I", "-L", "-l", "-MF", "-MT",
                                                  "-MQ", "-include", "-isystem", "-iquote", "-idirafter"}))) {
    const std::string& value = all[next++];
    return {flag == "-o"                          ? role::output
            : flag == "-x"                        ? role::language
            : is_one_of(flag, {"-l", "-Xlinker"}) ? role::linker_input
                                                  : role::for_host,
            {flag, value},
            value};
  }
  if (!flag.starts_with('-') || flag == "-") return {role::input, {flag}, flag};
  if (starts_with_one_of(flag, {"-std=", "--std="}))
    return {role::standard, {flag}, flag.substr(flag.find('=') + 1)};
  if (flag.starts_with("-x")) return {role::language, {flag}, flag.substr(2)};
  if (starts_with_one_of(flag, {"-l", "-Wl,"})) return {role::linker_input, {flag}, ""};
  if (flag.starts_with("-O")) return {role::level, {flag}, ""};
  if (flag.starts_with("-g")) return {role::debug_info, {flag}, ""};
  return {starts_with_one_of(flag, {"-dump", "-print-", "--print-"}) ? role::question : role::for_host,
          {flag},
          ""};
}

}  // namespace cohort::driver
