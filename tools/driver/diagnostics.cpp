#include "diagnostics.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/process.hpp"

namespace cohort::driver {
namespace {

std::string without_colours(std::string line) {
  for (std::size_t start = 0; (start = line.find('\033', start)) != std::string::npos;)
    line.erase(start, line.find('m', start) - start + 1);
  return line;
}

/// Excerpts of the source are indented, and may hold anything.
bool is_headline(const std::string& line) {
  if (line.starts_with(' ')) return false;
  const std::size_t note = line.find("note: ");
  return std::ranges::any_of(names{"warning: ", "error: ", "remark: "},
                             [&](std::string_view level) { return line.find(level) < note; });
}

bool is_count(const std::string& line) { return line.ends_with(" generated.") && !is_headline(line); }

/// The compiler cannot see the terminal behind a captured stream. The user's own choice comes later, and
/// wins.
outcome run_compiler(arguments command, bool verbose) {
  const char* const no_colour = std::getenv("NO_COLOR");
  if (isatty(STDERR_FILENO) != 0 && (no_colour == nullptr || *no_colour == 0))
    command.insert(command.begin() + 1, "-fcolor-diagnostics");
  return run_capturing(STDERR_FILENO, command, verbose);
}

}  // namespace

std::vector<diagnostics::message> diagnostics::messages_in(const std::string& output,
                                                           const std::string& architecture) {
  std::vector<message> messages;
  std::string includes;
  for (const std::string& line : split(output, '\n')) {
    const std::string plain = without_colours(line);
    if (plain.starts_with("In file included from ")) {
      includes += line + '\n';
    } else if (!is_count(plain)) {
      if (is_headline(plain) || messages.empty()) messages.push_back({architecture, plain, ""});
      messages.back().text += std::exchange(includes, {}) + line + '\n';
    }
  }
  return messages;
}

void diagnostics::run_gpu_pass(const std::string& architecture, const arguments& command) {
  const outcome result = run_compiler(command, verbose_);
  std::ranges::move(messages_in(result.text, architecture), std::back_inserter(held_));
  if (result.status != 0) throw tool_failure{result.status};
}

void diagnostics::run_host_pass(const arguments& command) {
  if (held_.empty()) return run(command, verbose_);
  const outcome result = run_compiler(command, verbose_);
  std::fputs(result.text.c_str(), stderr);
  for (const message& each : messages_in(result.text, "")) shown_.insert(each.headline);
  show_held();
  if (result.status != 0) throw tool_failure{result.status};
}

void diagnostics::show_held() {
  std::string architecture;
  std::set<std::string> of_this_pass;  // One pass may well say the same of two instantiations.
  for (const message& each : std::exchange(held_, {})) {
    if (each.architecture != architecture) shown_.merge(std::exchange(of_this_pass, {}));
    if (shown_.contains(each.headline)) continue;
    if (std::exchange(architecture, each.architecture) != each.architecture)
      std::fprintf(stderr, "In the pass for %s:\n", architecture.c_str());
    std::fputs(each.text.c_str(), stderr);
    of_this_pass.insert(each.headline);
  }
}

}  // namespace cohort::driver
