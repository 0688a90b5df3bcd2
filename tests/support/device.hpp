// The device under test, and memory on it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

namespace test {

namespace oneapi = sycl::ext::oneapi;
namespace exp = sycl::ext::oneapi::experimental;

inline void rethrow_first(const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); }

/// In order, and wait_and_throw throws its first error.
inline sycl::queue& queue() {
  static sycl::queue shared(rethrow_first, sycl::property::queue::in_order{});
  return shared;
}

/// Cohort's own CPU back end, also when it poses as a GPU.
inline bool on_cpu() { return queue().get_device().has(sycl::aspect::host_debuggable); }
inline bool on_cuda() { return queue().get_backend() == sycl::backend::ext_oneapi_cuda && !on_cpu(); }

inline bool on_opencl() { return queue().get_backend() == sycl::backend::opencl && !on_cpu(); }

/// For a launch under use_root_sync.
inline std::uint32_t resident_groups(std::size_t wanted) {
  return on_opencl() ? 1 : static_cast<std::uint32_t>(wanted);
}
inline constexpr const char* refuses_recursion = "OpenCL has no recursion, and such a kernel is refused";
inline constexpr const char* keeps_one_group = "OpenCL keeps only one work-group resident";

/// The CPU runs more sizes than it lists.
inline bool has_sub_group_size(std::size_t size) {
  if (queue().get_backend() == sycl::backend::ext_cohort_cpu) return std::has_single_bit(size) && size <= 64;
  const auto sizes = queue().get_device().get_info<sycl::info::device::sub_group_sizes>();
  return std::find(sizes.begin(), sizes.end(), size) != sizes.end();
}

/// Then a collective that some members skip by returning is an error, and no longer goes on without them.
inline bool is_checked() {
  const char* const wanted = std::getenv("COHORT_CHECK");
  return cohort::target::is_built_for_races || (wanted != nullptr && std::string(wanted) == "1");
}

/// An array in device memory.
template <class T>
class device_array {
 public:
  explicit device_array(const std::vector<T>& values)
      : size_(values.size()), data_(sycl::malloc_device<T>(size_, queue())) {
    queue().copy(values.data(), data_, size_).wait();
  }
  explicit device_array(std::size_t size, const T& value = T{}) : device_array(std::vector<T>(size, value)) {}
  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  ~device_array() {
    queue().wait();
    sycl::free(static_cast<void*>(data_), queue());
  }

  T* data() const { return data_; }

  /// Waits for the queue, and throws its errors.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    queue().copy(data_, values.data(), size_);
    queue().wait_and_throw();
    return values;
  }

 private:
  std::size_t size_;
  T* data_;
};

/// The sub-group size of a kernel that asks for none.
inline std::uint32_t sub_group_size() {
  static const std::uint32_t size = [] {
    const device_array<std::uint32_t> seen(1);
    queue().parallel_for(sycl::nd_range<1>{1, 1}, [out = seen.data()](sycl::nd_item<1> item) {
      *out = static_cast<std::uint32_t>(item.get_sub_group().get_max_local_range()[0]);
    });
    return seen.read().front();
  }();
  return size;
}

/// Expects `action` to throw a sycl::exception with `code`, whose message holds each of `parts`.
template <class Action>
void expect_error(sycl::errc code, const std::vector<std::string>& parts, const Action& action) {
  try {
    action();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    // A checker's report has been printed too. This tells scripts/check-suite, and the reader, that it was
    // meant.
    if (const std::size_t end = std::string(error.what()).find("]\n"); end != std::string::npos)
      std::fprintf(stderr, "planted: %.*s]\n", static_cast<int>(end), error.what());
    for (const std::string& part : parts) {
      EXPECT_NE(std::string(error.what()).find(part), std::string::npos)
          << error.what() << "\nlacks: " << part;
    }
  }
}

}  // namespace test
