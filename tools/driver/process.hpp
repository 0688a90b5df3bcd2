// Running the compilers.
#pragma once

#include <filesystem>

#include "options.hpp"

namespace cohort::driver {

/// A tool has failed, and has said why itself.
struct tool_failure {
  int status;
};

/// Throws tool_failure unless the command succeeds.
void run(const arguments& command, bool verbose);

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
