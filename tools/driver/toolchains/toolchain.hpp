// What cohort++ needs of one vendor's tools. To add a vendor, define a toolchain_kind in a folder of its own,
// and name it in toolchains.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "base/arguments.hpp"

namespace cohort::driver {

struct toolchain_option {
  std::string name;
  std::string value;  ///< What follows "=", or the next word.
};

/// What a toolchain has to know about the command.
struct toolchain_settings {
  std::vector<toolchain_option> options;  ///< Those of every toolchain, in order.
  bool optimises;
  bool has_debug_info;
  bool is_long_double_double;
  bool verbose;
};

/// A target as another SYCL compiler spells it: an item of -fsycl-targets, --offload-arch or --acpp-targets.
struct foreign_target {
  std::string name;
  bool is_architecture;
};

/// What turns clang's SYCL device mode to one architecture.
struct pass_flags {
  arguments defaults;   ///< These go before the user's own options.
  arguments overrides;  ///< These go after.
  arguments emit_code;  ///< The action that writes a gpu_code::file.
};

struct gpu_code {
  std::string architecture;
  std::filesystem::path file;
};

struct native_gpus {
  arguments architectures;
  std::string why_none;
};

/// Architectures are named as --gpu names them. Whatever a user can mend is thrown as a usage_error.
class toolchain {
 public:
  virtual ~toolchain() = default;

  /// Where its tools are, as a line of --version.
  virtual std::string version_line() const = 0;
  /// What is missing and how to get it. If this is not empty, the members below must not be called.
  virtual std::string why_unusable() const = 0;

  /// Throws unless it can build for an architecture that its kind owns.
  virtual void require(const std::string& architecture) = 0;
  /// For this machine's GPUs. It is quick if there are none, since every plain command asks.
  virtual native_gpus native() = 0;
  /// For another compiler's flags, which name this vendor and these architectures, or none.
  virtual arguments architectures_for_foreign(const arguments& named) = 0;

  virtual pass_flags flags_for(const std::string& architecture) = 0;
  /// Makes the one file that the back end loads. If `is_relocatable`, the back end will link it with others.
  virtual void make_image(const std::string& image, const std::vector<gpu_code>& code,
                          bool is_relocatable) = 0;
  /// Changes if its tools do, for the sake of compiler caches.
  virtual std::string fingerprint() = 0;
};

/// What is known of a toolchain before the command line has been read.
struct toolchain_kind {
  const char* vendor;
  const char* example;         ///< One architecture.
  const char* supported;       ///< Completes "a list of".
  const char* dpcpp_example;   ///< A value of -fsycl-targets.
  const char* help;            ///< Its lines of --help.
  const char* code_extension;  ///< Of what a pass writes.
  const char* image_extension;

  /// How many words the option takes up, with its value: 0 if it is not this toolchain's.
  std::size_t (*length_of_option)(std::string_view flag);
  bool (*owns)(const std::string& architecture);
  /// Nothing if the target is another vendor's, and "" if it names no one architecture.
  std::optional<std::string> (*architecture_of)(const foreign_target& target);
  std::unique_ptr<toolchain> (*make)(const toolchain_settings& settings);
};

std::span<const toolchain_kind* const> toolchain_kinds();

}  // namespace cohort::driver
