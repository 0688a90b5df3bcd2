// Shows what the compiler passes say about a source, each thing once.
#pragma once

#include <set>

#include "base/arguments.hpp"

namespace cohort::driver {

class diagnostics {
 public:
  explicit diagnostics(bool verbose) : verbose_(verbose) {}

  /// What it says is held back for the host's pass, unless it fails. That throws tool_failure.
  void run_gpu_pass(const std::string& architecture, const arguments& command);
  /// Shows what it says, and then what only a GPU's pass said. Throws tool_failure if it fails.
  void run_host_pass(const arguments& command);
  /// For when there will be no host's pass.
  void show_held();

 private:
  struct message {
    std::string architecture;
    std::string headline;  ///< The line with its place, without colours.
    std::string text;      ///< With its excerpt, its notes, and the includes that led there.
  };

  static std::vector<message> messages_in(const std::string& output, const std::string& architecture);

  bool verbose_;
  std::vector<message> held_;
  std::set<std::string> shown_;
};

}  // namespace cohort::driver
