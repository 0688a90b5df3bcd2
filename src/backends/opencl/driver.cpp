#include "backends/opencl/driver.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include "support/text.hpp"

namespace cohort::opencl {

constinit loader_functions loader{};

std::optional<std::string> open_loader() {
  void* const library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return text("no OpenCL loader was found (", dlerror(), ')');
  const char* missing = nullptr;
#define COHORT_FIND(name)                                                       \
  loader.name = reinterpret_cast<decltype(loader.name)>(dlsym(library, #name)); \
  if (loader.name == nullptr) missing = #name;
  COHORT_LOADER_FUNCTIONS(COHORT_FIND)
#undef COHORT_FIND
  if (missing != nullptr)
    return text("libOpenCL.so.1 lacks ", missing, ". Install a loader for OpenCL 2.1 or later");
  pthread_atfork(nullptr, nullptr, [] { loader.is_of_parent = true; });
  return std::nullopt;
}

std::optional<usm_functions> find_usm_functions(cl_platform_id platform) {
  usm_functions found{};
#define COHORT_FIND(name)                                                \
  found.name = reinterpret_cast<decltype(found.name)>(                   \
      loader.clGetExtensionFunctionAddressForPlatform(platform, #name)); \
  if (found.name == nullptr) return std::nullopt;
  COHORT_USM_FUNCTIONS(COHORT_FIND)
#undef COHORT_FIND
  return found;
}

std::string error_text(cl_int result) {
  switch (result) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available (CL_DEVICE_NOT_AVAILABLE)";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources, or a kernel crashed (CL_OUT_OF_RESOURCES)";
    case CL_OUT_OF_HOST_MEMORY: return "the driver is out of memory (CL_OUT_OF_HOST_MEMORY)";
    case CL_MEM_COPY_OVERLAP: return "its source and its destination overlap (CL_MEM_COPY_OVERLAP)";
    case CL_INVALID_VALUE: return "the driver rejects an address or a size (CL_INVALID_VALUE)";
    default: return text("OpenCL error ", result);
  }
}

void check(cl_int result, const char* doing) {
  if (result != CL_SUCCESS) throw support::error(sycl::errc::runtime, doing, " failed: ", error_text(result));
}

void require_own_driver() {
  if (!loader.is_of_parent) return;
  throw support::error(
      sycl::errc::runtime,
      "this process was forked after OpenCL had started, which its drivers do not survive. Fork "
      "before the first SYCL call, start the child with exec (in Python, the method 'spawn'), or "
      "give it the CPU with cpu_selector_v");
}

std::string trimmed(const std::vector<char>& letters) {
  std::string whole(letters.begin(), letters.end());
  whole.erase(whole.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return whole.erase(0, whole.find_first_not_of(" \n"));
}

}  // namespace cohort::opencl
