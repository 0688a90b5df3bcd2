// A value of ONEAPI_DEVICE_SELECTOR, such as "cuda:0,2" or "*:*;!cuda:1".
//
// The GPUs are those of the back end `cuda`. The CPU is device 0 of `opencl` and of `native_cpu`, as in
// DPC++.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::runtime {

class device_filter {
 public:
  /// Accepts every device.
  device_filter() = default;
  /// Throws std::invalid_argument, with the remedy.
  explicit device_filter(std::string_view value);

  bool accepts_cpu() const { return accepts({"opencl", "native_cpu"}, "cpu", "0"); }
  bool accepts_gpu(std::uint32_t index) const { return accepts({"cuda"}, "gpu", std::to_string(index)); }
  /// If not, the driver need not start.
  bool may_accept_gpu() const;

 private:
  struct term {
    bool discards;
    std::string backend;
    std::string device;
  };

  bool accepts(std::initializer_list<std::string_view> backends, std::string_view type,
               std::string_view index) const;

  std::vector<term> terms_;
};

}  // namespace cohort::runtime
