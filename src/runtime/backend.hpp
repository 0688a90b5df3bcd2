// A back end: one way to find devices and run kernels on them.
//
// To add one, implement `backend` and `device` (device.hpp), and either list it in
// api/discovery/built_in_backends.cpp or pass it to register_backend. A device that runs a kernel within one
// call derives from `synchronous_device` (commands/synchronous_device.hpp), and needs nothing more. One that
// runs work on its own also implements `executor` and `device_event` (executor.hpp).
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::runtime {

/// What is known of a back end before it starts. The first four must be given.
struct backend_description {
  /// COHORT_DEVICE=name chooses its devices, and name:N one of them. In lower case, with no colon.
  std::string name;
  std::string platform_name;
  sycl::backend id;
  /// The tag of the images that its devices run: target::find_code gives a kernel's code in one. A program
  /// that has registered none does not see the devices. Null if they run a kernel_record's `run_on_cpu`.
  const char* image_format;

  /// What its devices may be. It is not started if ONEAPI_DEVICE_SELECTOR allows none of these.
  std::vector<sycl::info::device_type> device_types{
      sycl::info::device_type::cpu, sycl::info::device_type::gpu, sycl::info::device_type::accelerator};
  /// Its names in ONEAPI_DEVICE_SELECTOR, if they are not just `name`.
  std::vector<std::string> selector_names{};
  /// Further values of COHORT_DEVICE that choose it. It finds the value in the_settings().device.
  std::vector<std::string> variants{};
  /// Values of --gpu, if cohort++ builds its images: one for advice, and the one that most devices can run.
  std::string typical_architecture{};
  std::string most_portable_architecture{};
};

/// Why a device, or every device of a back end, cannot be used.
struct unusable_device {
  enum class severity {
    absent,   ///< The machine has none, or the user hides it. Said only to a program that demands one.
    warning,  ///< It is there. The program is told so on stderr, and goes on without it.
    fault,    ///< It is broken. The default selector throws sooner than fall back on the CPU.
  };

  std::string reason;  ///< With the remedy. No capital first, and no full stop last.
  severity level;
  std::optional<std::uint32_t> index{};  ///< Nothing if it is about every device.
};

struct device_search {
  /// In order. They must last as long as the process. A null one keeps the index of one that is unusable.
  std::vector<device*> devices;
  std::vector<unusable_device> unusable{};
};

class backend {
 public:
  explicit backend(backend_description given);
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  virtual ~backend() = default;

  /// What find_devices gave. Throws errc::invalid if a device lacks a fact that launches are checked against.
  const device_search& devices();

  /// Why images that were built for `architectures` do not run on `candidate`, with the remedy. Empty if one
  /// of them does. The list has commas, and is empty if the program has no image.
  virtual std::string why_cannot_run(const device& /*candidate*/, const std::string& /*architectures*/) {
    return {};
  }

  /// Such as "an NVIDIA GPU", if the machine can be seen to have one without starting the driver. A program
  /// with no code for it is then told so.
  virtual std::string hardware_in_sight() { return {}; }

  const backend_description description;
  const runtime::platform platform;

 private:
  /// Starts the driver and makes the devices. It is called when a program that has code for them first asks
  /// for a device, and again only if it threw. A missing driver is no error, but an entry in `unusable`.
  virtual device_search find_devices() = 0;

  std::mutex search_mutex_;
  std::atomic<bool> has_searched_ = false;
  device_search found_;
};

/// Adds a back end to a program that links the static runtime. It may be called before main:
///
///     const auto& toy = cohort::runtime::register_backend(std::make_unique<toy_backend>());
///
/// Its devices come after those of the built-in GPU back ends and before the CPU. Throws errc::invalid once
/// the program has asked for a device.
backend& register_backend(std::unique_ptr<backend> added);

/// For discovery: those that were registered, in order. None can be added after this.
std::vector<backend*> close_backend_registry();

}  // namespace cohort::runtime
