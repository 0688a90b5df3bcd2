#pragma once

#include <string>
#include <vector>

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/info/device.hpp>

namespace sycl {

class context;
class device;

namespace info::platform {
struct name {
  using return_type = std::string;
};
struct vendor {
  using return_type = std::string;
};
struct version {
  using return_type = std::string;
};
struct extensions {
  using return_type = std::vector<std::string>;
};
}  // namespace info::platform

namespace detail {
template <class T>
concept device_selector = std::is_invocable_r_v<int, const T&, const device&>;

using device_score = std::function<int(const device&)>;
}  // namespace detail

/// There is one for each back end: the CPU, and the GPUs that the program has code for.
class platform : public detail::handle<platform, const cohort::runtime::platform*> {
 public:
  using handle::handle;
  platform();
  template <detail::device_selector Selector>
  explicit platform(const Selector& selector) : platform(select(std::cref(selector))) {}

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string&) const { return false; }
  context khr_get_default_context() const;

  template <class Param>
  typename Param::return_type get_info() const {
    return query(Param{});
  }

  static std::vector<platform> get_platforms();

 private:
  static platform select(const detail::device_score& score);
  std::string query(info::platform::name) const;
  std::string query(info::platform::vendor) const;
  std::string query(info::platform::version) const;
  std::vector<std::string> query(info::platform::extensions) const { return {}; }
};

}  // namespace sycl

template <>
struct std::hash<sycl::platform> : sycl::detail::hash_handle {};
