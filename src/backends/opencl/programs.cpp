#include "backends/opencl/programs.hpp"

#include <algorithm>

#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/program_cache.hpp"
#include "runtime/settings.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

class program_builder {
 public:
  program_builder(opencl_device& device, const program_source& source, const std::string& kernel_name)
      : device_(device), context_(device.driver.context()), source_(source), kernel_name_(kernel_name) {}

  /// Null if the driver does not take it.
  owned<cl_program> from_binary(const std::string& binary) const {
    if (binary.empty()) return nullptr;
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    owned<cl_program> program(
        loader.clCreateProgramWithBinary(context_, 1, &device_.handle, &size, &bytes, nullptr, nullptr));
    return program && build(program.get()) == CL_SUCCESS ? std::move(program) : nullptr;
  }

  owned<cl_program> from_modules() const {
    owned<cl_program> program = source_.modules.size() > 1 ? linked() : read(source_.modules.front());
    if (source_.modules.size() == 1) check_step(build(program.get()), program.get());
    // Intel's runtime for CPUs would abort the process at the first collective.
    if (source_.needs_lanes && log_of(program.get()).find("was not vectorized") != std::string::npos) {
      throw support::error(
          sycl::errc::kernel_not_supported, "kernel ", kernel_name_, " cannot run on ", device_.facts.name,
          ": the driver could not make vector code of it, which its sub-groups need. Simplify its "
          "loops, or choose COHORT_DEVICE=cpu");
    }
    return program;
  }

  std::string binary_of(cl_program program) const {
    // It has a place for each device of the context.
    const auto devices =
        ask_list<cl_device_id>(loader.clGetProgramInfo, program, cl_program_info{CL_PROGRAM_DEVICES});
    const auto sizes =
        ask_list<std::size_t>(loader.clGetProgramInfo, program, cl_program_info{CL_PROGRAM_BINARY_SIZES});
    const auto own = static_cast<std::size_t>(std::ranges::find(devices, device_.handle) - devices.begin());
    if (own >= sizes.size()) return {};
    std::string binary(sizes[own], '\0');
    std::vector<char*> places(sizes.size());
    places[own] = binary.data();
    const cl_int result = loader.clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*),
                                                  static_cast<void*>(places.data()), nullptr);
    return result == CL_SUCCESS ? binary : "";
  }

 private:
  cl_int build(cl_program program) const {
    return loader.clBuildProgram(program, 1, &device_.handle, source_.options.c_str(), nullptr, nullptr);
  }

  owned<cl_program> read(const std::string& module) const {
    cl_int result = CL_SUCCESS;
    owned<cl_program> program(loader.clCreateProgramWithIL(context_, module.data(), module.size(), &result));
    check_step(result, program.get());
    return program;
  }

  owned<cl_program> linked() const {
    std::vector<owned<cl_program>> parts;
    std::vector<cl_program> handles;
    for (const std::string& each : source_.modules) {
      cl_program part = handles.emplace_back(parts.emplace_back(read(each)).get());
      check_step(loader.clCompileProgram(part, 1, &device_.handle, source_.options.c_str(), 0, nullptr,
                                         nullptr, nullptr, nullptr),
                 part);
    }
    cl_int result = CL_SUCCESS;
    owned<cl_program> whole(loader.clLinkProgram(context_, 1, &device_.handle, "",
                                                 static_cast<cl_uint>(handles.size()), handles.data(),
                                                 nullptr, nullptr, &result));
    check_step(result, whole.get());
    return whole;
  }

  std::string log_of(cl_program program) const {
    return ask_text(loader.clGetProgramBuildInfo, program, device_.handle,
                    cl_program_build_info{CL_PROGRAM_BUILD_LOG});
  }

  void check_step(cl_int result, cl_program program) const {
    if (result == CL_SUCCESS) return;
    const std::string log = program == nullptr ? "" : log_of(program);
    throw support::error(sycl::errc::build, "kernel ", kernel_name_, ": the driver of ", device_.facts.name,
                         " (", device_.facts.driver_version, ") could not build it: ", error_text(result),
                         ". Try a newer driver, or report this to Cohort",
                         log.empty() ? "" : ". Its log:\n" + log);
  }

  opencl_device& device_;
  cl_context context_;
  const program_source& source_;
  const std::string& kernel_name_;
};

}  // namespace

owned<cl_program> build_program(opencl_device& device, const program_source& source,
                                const std::string& kernel_name) {
  const program_builder builder(device, source, kernel_name);
  const std::string& root = runtime::the_settings().cache_path;
  if (!source.lasts || root.empty()) return builder.from_modules();
  const sycl::detail::device_facts& facts = device.facts;
  const cached_program cached(
      root, text(facts.name, ' ', facts.device_id, ' ', facts.driver_version, ' ', facts.vector_bytes),
      source.options + joined(source.modules, ""));
  if (owned<cl_program> program = builder.from_binary(cached.read())) return program;
  owned<cl_program> program = builder.from_modules();
  cached.write(builder.binary_of(program.get()));
  return program;
}

}  // namespace cohort::opencl
