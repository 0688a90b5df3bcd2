// How the tools read their options. cohort++ has its own way, since most of its options are the compiler's.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

namespace cohort::tools {

/// Returns an exit status if the tool is to stop: 0 after --help or --version, and 2 after a mistake.
inline std::optional<int> read_command_line(CLI::App& tool, int argc, char** argv) {
  tool.set_version_flag("--version", tool.get_name() + " " COHORT_VERSION);
  tool.failure_message([](const CLI::App* failed, const CLI::Error& mistake) {
    return failed->get_name() + ": " + mistake.what() + ".\n" + failed->help("", CLI::AppFormatMode::All);
  });
  try {
    tool.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    std::cout << tool.help("", CLI::AppFormatMode::All);
    return 0;
  } catch (const CLI::ParseError& stop) {
    return tool.exit(stop) == 0 ? 0 : 2;
  }
}

}  // namespace cohort::tools
