// What the examples share: flags, timing, and arrays in device memory.
#pragma once

#include <charconv>
#include <chrono>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

namespace example {

/// Flags of the form --name=value.
class flags {
 public:
  flags(int argc, char** argv, std::string usage) : usage_(std::move(usage)) {
    for (int i = 1; i < argc; ++i) {
      const std::string flag = argv[i];
      const std::size_t equals = flag.find('=');
      if (equals == std::string::npos || usage_.find('[' + flag.substr(0, equals + 1)) == std::string::npos) {
        reject(flag == "--help" ? "" : "unknown flag " + flag);
      }
      values_[flag.substr(0, equals)] = flag.substr(equals + 1);
    }
  }

  std::string text(const std::string& name, const std::string& otherwise) const {
    return values_.contains(name) ? values_.at(name) : otherwise;
  }

  unsigned number(const std::string& name, unsigned otherwise, unsigned most) const {
    const std::string given = text(name, std::to_string(otherwise));
    unsigned value = 0;
    const char* const end = given.data() + given.size();
    if (std::from_chars(given.data(), end, value).ptr != end || value == 0 || value > most) {
      reject(name + "=" + given + ": give a whole number from 1 to " + std::to_string(most));
    }
    return value;
  }

  [[noreturn]] void reject(const std::string& why) const {
    throw std::invalid_argument((why.empty() ? "" : why + "\n") + "Usage: " + usage_);
  }

 private:
  std::string usage_;
  std::map<std::string, std::string> values_;
};

template <class T>
class device_array {
 public:
  device_array(sycl::queue& q, std::size_t size)
      : queue_(q), size_(size), data_(sycl::malloc_device<T>(std::max<std::size_t>(size, 1), q)) {
    if (data_ == nullptr) throw std::runtime_error("the device is out of memory: use a smaller size");
  }
  device_array(sycl::queue& q, const std::vector<T>& values) : device_array(q, values.size()) {
    q.copy(values.data(), data_, size_).wait();
  }
  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;
  ~device_array() {
    queue_.wait();
    sycl::free(data_, queue_);
  }

  T* data() const { return data_; }
  void fill(const T& value) const { queue_.fill(data_, value, size_); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    queue_.copy(data_, values.data(), size_).wait();
    return values;
  }

 private:
  sycl::queue& queue_;
  std::size_t size_;
  T* data_;
};

/// A value that kernels write straight to the host, so that reading it costs a wait and no copy.
template <class T>
class host_value {
 public:
  explicit host_value(sycl::queue& q) : queue_(q), value_(sycl::malloc_host<T>(1, q)) {
    if (value_ == nullptr) throw std::bad_alloc();
  }
  host_value(const host_value&) = delete;
  host_value& operator=(const host_value&) = delete;
  ~host_value() {
    queue_.wait();
    sycl::free(value_, queue_);
  }

  T* data() const { return value_; }
  T read() const {
    queue_.wait();
    return *value_;
  }

 private:
  sycl::queue& queue_;
  T* value_;
};

/// The shortest of a few runs of `work`, each after `prepare`. The first run also loads the code.
template <class Prepare, class Work>
double milliseconds(sycl::queue& q, unsigned runs, const Prepare& prepare, const Work& work) {
  double shortest = 0;
  for (unsigned run = 0; run < runs; ++run) {
    prepare();
    q.wait_and_throw();
    const auto start = std::chrono::steady_clock::now();
    work();
    q.wait_and_throw();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (run == 0 || took.count() < shortest) shortest = took.count();
  }
  return shortest;
}

inline bool is_real_gpu(const sycl::queue& q) {
  return q.get_device().is_gpu() && !q.get_device().has(sycl::aspect::emulated);
}
inline std::size_t cores(const sycl::queue& q) {
  return q.get_device().get_info<sycl::info::device::max_compute_units>();
}

inline std::uint32_t hash(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15;
  key = (key ^ key >> 29) * 0xBF58476D1CE4E5B9;
  return static_cast<std::uint32_t>(key >> 32);
}

/// Runs `body(queue, flags)` on the best device. The exit status is 0 only if it returns true.
template <class Body>
int run(int argc, char** argv, const char* usage, const Body& body) {
  try {
    const flags given(argc, argv, usage);
    sycl::queue q([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); },
                  sycl::property::queue::in_order{});
    std::printf("On %s\n", q.get_device().get_info<sycl::info::device::name>().c_str());
    return body(q, given) ? 0 : 1;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}

}  // namespace example
