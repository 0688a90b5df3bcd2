// Running the compilers.
#pragma once

#include <filesystem>

#include "base/arguments.hpp"

namespace cohort::driver {

/// A tool has failed, and has said why itself.
struct tool_failure {
  int status;
};

/// Throws tool_failure unless the command succeeds.
void run(const arguments& command, bool verbose);

struct outcome {
  int status;
  std::string text;
};

/// Collects what the command writes to `descriptor`: standard output or standard error.
outcome run_capturing(int descriptor, const arguments& command, bool verbose);

/// Its standard output. Throws tool_failure unless it succeeds.
std::string output_of(const arguments& command, bool verbose);

std::string contents_of(const std::filesystem::path& file);

/// Has every later command read all of standard input, which is taken in now.
void replay_standard_input();

/// Puts the command in place of this process.
[[noreturn]] void become(const arguments& command);

/// Removed with its contents at the end.
class temporary_directory {
 public:
  temporary_directory();
  temporary_directory(const temporary_directory&) = delete;
  temporary_directory& operator=(const temporary_directory&) = delete;
  ~temporary_directory();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cohort::driver
