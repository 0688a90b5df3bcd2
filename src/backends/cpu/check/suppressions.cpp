#include "backends/cpu/check/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "support/environment.hpp"

namespace cohort::check {
namespace {

constexpr const char* variable_name = "COHORT_SUPPRESS";
constexpr std::size_t most_bytes = std::size_t{1} << 20;

struct suppression {
  std::string rule;
  std::string pattern;  ///< As fnmatch takes it.
};

std::string contents_of(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    reject_variable(variable_name, "it is a directory; name a file");
  std::ifstream file(path, std::ios::binary);
  if (!file)
    reject_variable(variable_name, "cannot read it (", std::strerror(errno),
                    "); name a file of suppressions");
  std::string contents(most_bytes + 1, '\0');
  contents.resize(static_cast<std::size_t>(file.read(contents.data(), std::ssize(contents)).gcount()));
  if (contents.size() > most_bytes)
    reject_variable(variable_name, "it has over 1 MiB; name a file of suppressions");
  if (contents.find('\0') != std::string::npos)
    reject_variable(variable_name, "it has null bytes, as UTF-16 does; save it as UTF-8");
  if (contents.starts_with("\xEF\xBB\xBF")) contents.erase(0, 3);
  boost::replace_all(contents, "\r\n", "\n");
  std::ranges::replace(contents, '\r', '\n');
  return contents;
}

suppression parse(const std::string& line, int number) {
  const std::size_t colon = line.find(':');
  suppression parsed{boost::trim_copy(line.substr(0, colon)),
                     colon == std::string::npos ? "" : boost::trim_copy(line.substr(colon + 1))};
  if (parsed.pattern.empty()) {
    reject_variable(
        variable_name, "line ", number,
        " is not RULE:PLACE; write one such as data-race:kernels.cpp:12, or begin a comment with #");
  }
  std::vector<std::string> names;
  for (const rule* const each : rules::suppressible) names.emplace_back(each->name);
  if (parsed.rule != "*" && std::ranges::find(names, parsed.rule) == names.end()) {
    reject_variable(variable_name, "line ", number, " has '", parsed.rule,
                    "', which is no rule that a launch can run on from; use * or one of ",
                    joined(names, ", "));
  }
  for (const char* const special : {"\\", "[", "?"})
    boost::replace_all(parsed.pattern, special, text('\\', special));
  return parsed;
}

std::vector<suppression> read_file() {
  std::vector<suppression> all;
  if (variable(variable_name).empty()) return all;
  std::istringstream lines(contents_of(std::string(variable(variable_name))));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    boost::trim(line);
    if (!line.empty() && !line.starts_with('#')) all.push_back(parse(line, number));
  }
  return all;
}

const std::vector<suppression>& the_suppressions() {
  static const auto* const all = new std::vector<suppression>(read_file());
  return *all;
}

bool matches(const std::string& pattern, const std::string& words) {
  return fnmatch(pattern.c_str(), words.c_str(), 0) == 0;
}

/// A place is a path and a line. The pattern may leave out the line, and whole folders from the front.
bool names_place(const std::string& pattern, const std::string& place) {
  return std::ranges::any_of(
      std::array{place, place.substr(0, place.rfind(':'))},
      [&](const std::string& each) { return matches(pattern, each) || matches("*/" + pattern, each); });
}

}  // namespace

void read_suppressions() { the_suppressions(); }

bool is_suppressed(const rule& broken, const std::vector<evidence>& lines, const std::string& kernel) {
  if (!lets_launch_run_on(broken)) return false;
  return std::ranges::any_of(the_suppressions(), [&](const suppression& each) {
    if (each.rule != "*" && each.rule != broken.name) return false;
    return (!kernel.empty() && matches(each.pattern, kernel)) ||
           std::ranges::any_of(
               lines, [&](const evidence& line) { return names_place(each.pattern, line.where.text()); });
  });
}

}  // namespace cohort::check
