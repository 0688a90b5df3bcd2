// A pool from which memory is allocated, and to which it is freed, in the order of a queue.
#pragma once

#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

namespace sycl::ext::oneapi::experimental {

namespace property::memory_pool {

/// How many bytes it keeps when a wait finds them unused. The default is none.
struct initial_threshold : sycl::detail::property_key<50> {
  using key_t = initial_threshold;
  constexpr initial_threshold(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
/// Of all its live allocations.
struct maximum_size : sycl::detail::property_key<51> {
  using key_t = maximum_size;
  constexpr maximum_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
/// A promise of which Cohort makes no use.
struct read_only : sycl::detail::property_key<52> {
  using key_t = read_only;
};
/// Memory starts as zeros, but is not cleared when it is used again.
struct zero_init : sycl::detail::property_key<53> {
  using key_t = zero_init;
};
using initial_threshold_key = initial_threshold;
using maximum_size_key = maximum_size;
using read_only_key = read_only;
using zero_init_key = zero_init;

}  // namespace property::memory_pool
}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

struct pool_options {
  pool_options() = default;
  template <kernel_properties Properties>
  pool_options([[maybe_unused]] const Properties& given) {
    using namespace oneapi::property::memory_pool;
    if constexpr (Properties::template has_property<initial_threshold>())
      threshold = given.template get_property<initial_threshold>().value;
    if constexpr (Properties::template has_property<maximum_size>())
      most_bytes = given.template get_property<maximum_size>().value;
    starts_as_zeros = Properties::template has_property<zero_init>();
  }
  template <has_key Property>
  pool_options(const Property& only) : pool_options(oneapi::properties{only}) {}

  std::size_t threshold = 0;
  std::size_t most_bytes = SIZE_MAX;
  bool starts_as_zeros = false;
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

/// It lasts until its last allocation has been freed. Each constructor ends in a list of properties.
class memory_pool : public sycl::detail::handle<memory_pool, std::shared_ptr<cohort::runtime::memory_pool>> {
 public:
  /// For host memory.
  memory_pool(const context& owner, usm::alloc kind, const sycl::detail::pool_options& options = {});
  /// For device or shared memory.
  memory_pool(const context& owner, const device& target, usm::alloc kind,
              const sycl::detail::pool_options& options = {});
  memory_pool(const queue& like, usm::alloc kind, const sycl::detail::pool_options& options = {});
  /// Throws errc::feature_not_supported: a pool takes its memory from the device.
  memory_pool(const context& owner, void* memory, std::size_t bytes,
              const sycl::detail::pool_options& options = {});

  context get_context() const { return context_; }
  device get_device() const;
  usm::alloc get_alloc_kind() const;

  std::size_t get_threshold() const;
  void increase_threshold_to(std::size_t bytes);
  std::size_t get_reserved_size_current() const;
  std::size_t get_used_size_current() const;

 private:
  friend sycl::detail::factory;
  memory_pool(std::shared_ptr<cohort::runtime::memory_pool> pool, context owner)
      : handle({}, std::move(pool)), context_(std::move(owner)) {}

  context context_;
};

}  // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::memory_pool> : sycl::detail::hash_handle {};
