#pragma once

#include <vector>

#include <sycl/ext/codeplay/experimental/cluster_size.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/experimental/architectures.hpp>
#include <sycl/platform.hpp>

namespace sycl {

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
}

class device : public detail::handle<device, cohort::runtime::device*> {
 public:
  using handle::handle;
  device();
  template <detail::device_selector Selector>
  explicit device(const Selector& selector) : device(select(std::cref(selector))) {}

  backend get_backend() const noexcept;
  platform get_platform() const;
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect wanted) const;

  template <class Param>
  typename Param::return_type get_info() const {
    if constexpr (requires { Param::needed; }) require(Param::needed);
    if constexpr (requires { Param::read(facts()); }) {
      return Param::read(facts());
    } else {
      return query(Param{});
    }
  }

  bool has_extension(const std::string&) const { return false; }

  /// Throws errc::feature_not_supported.
  template <info::partition_property, class How>
  std::vector<device> create_sub_devices(const How&) const {
    throw_indivisible();
  }

  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture which) const;
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category category) const;

  /// These let this device's kernels use the device memory of `peer`. A device always has its own.
  bool ext_oneapi_can_access_peer(
      const device& peer, ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const;
  void ext_oneapi_enable_peer_access(const device& peer) const;
  void ext_oneapi_disable_peer_access(const device& peer) const;

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

 private:
  friend platform;
  /// The device with the highest score that is not negative. Throws errc::runtime, with the reason, if none.
  static device select(const detail::device_score& score);
  const detail::device_facts& facts() const;

  void require(aspect needed) const;

  ext::oneapi::experimental::architecture query(ext::oneapi::experimental::info::device::architecture) const;
  std::uint64_t query(ext::intel::info::device::free_memory) const;
  std::size_t query(ext::codeplay::experimental::cuda::info::device::max_cluster_group_size) const;
  platform query(info::device::platform) const { return get_platform(); }
  std::size_t query(info::device::printf_buffer_size) const;
  device query(info::device::parent_device) const;
  bool query(info::device::preferred_interop_user_sync) const;
  std::string query(info::device::profile) const;
  [[noreturn]] static void throw_indivisible();
  template <khr::execution_locations Level>
  std::uint32_t query(khr::info::device::execution_location_range<Level>) const {
    return location_range(Level);
  }
  std::uint32_t location_range(khr::execution_locations level) const;
};

int default_selector_v(const device& candidate);
int cpu_selector_v(const device& candidate);
int gpu_selector_v(const device& candidate);
int accelerator_selector_v(const device& candidate);

detail::device_score aspect_selector(const std::vector<aspect>& required,
                                     const std::vector<aspect>& denied = {});

template <class... Aspects>
  requires(sizeof...(Aspects) > 0 && (std::is_same_v<Aspects, aspect> && ...))
detail::device_score aspect_selector(Aspects... required) {
  return aspect_selector(std::vector<aspect>{required...});
}

template <aspect... Required>
detail::device_score aspect_selector() {
  return aspect_selector(std::vector<aspect>{Required...});
}

}  // namespace sycl

template <>
struct std::hash<sycl::device> : sycl::detail::hash_handle {};
