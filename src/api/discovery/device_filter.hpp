// A value of ONEAPI_DEVICE_SELECTOR, such as "*:gpu" or "*:*;!*:1", in DPC++'s grammar.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/backend.hpp"

namespace cohort::runtime {

class device_filter {
 public:
  /// Accepts every device.
  device_filter() = default;
  /// Throws std::invalid_argument, with the remedy. A term may name one of `backends`, or of `foreign_names`.
  device_filter(std::string_view value, const std::vector<backend*>& backends,
                const std::vector<std::string>& foreign_names);

  bool accepts(const backend& owner, sycl::info::device_type type, std::uint32_t index) const;
  /// For a device whose type is not known.
  bool may_accept(const backend& owner, std::uint32_t index) const;
  /// If not, its driver need not start.
  bool may_accept_any(const backend& owner) const;

 private:
  struct term {
    bool discards;
    std::string backend;
    std::string device;
  };

  bool accepts(const backend& owner, sycl::info::device_type type, std::string_view index) const;
  bool may_accept(const backend& owner, std::string_view index) const;

  std::vector<term> terms_;
};

}  // namespace cohort::runtime
