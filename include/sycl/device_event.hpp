// Copies between global and local memory by a whole work-group. Each work-item copies its share at once, so
// waiting is a barrier.
#pragma once

#include <sycl/detail/bases.hpp>
#include <sycl/detail/group_access.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

class device_event {
 public:
  COHORT_IN_KERNEL void wait(detail::call_site site = detail::call_site::current()) const noexcept {
    if (!is_shared_) return;
    if (cohort::target::is_checked()) {
      using namespace cohort::target;
      declare_call("device_event::wait", site, {call_level::work_group, call_rules::core, 0});
    }
    cohort::target::enter_collective(site);
    cohort::target::work_group_barrier();
  }

 private:
  friend detail::factory;
  COHORT_ANYWHERE explicit device_event(bool is_shared) : is_shared_(is_shared) {}

  bool is_shared_;
};

namespace detail {

namespace bases {

/// The members that group and nd_item both have. Derived has `copiers()`.
template <class Derived>
class group_copies {
 public:
  /// The stride is that of the global side.
  template <class To, class From, access::decorated ToDecorated, access::decorated FromDecorated>
    requires std::is_same_v<To, std::remove_const_t<From>>
  COHORT_IN_KERNEL device_event async_work_group_copy(local_ptr<To, ToDecorated> to,
                                                      global_ptr<From, FromDecorated> from, std::size_t count,
                                                      std::size_t stride = 1) const noexcept {
    return copy(to.get(), 1, from.get(), stride, count);
  }
  template <class To, class From, access::decorated ToDecorated, access::decorated FromDecorated>
    requires std::is_same_v<To, std::remove_const_t<From>>
  COHORT_IN_KERNEL device_event async_work_group_copy(global_ptr<To, ToDecorated> to,
                                                      local_ptr<From, FromDecorated> from, std::size_t count,
                                                      std::size_t stride = 1) const noexcept {
    return copy(to.get(), stride, from.get(), 1, count);
  }

  COHORT_IN_KERNEL void wait_for(device_event only, call_site site = call_site::current()) const noexcept {
    only.wait(site);
  }
  template <class... Later>
  COHORT_IN_KERNEL void wait_for(device_event first, Later...) const noexcept {
    first.wait();  // One barrier completes them all.
  }
  COHORT_IN_KERNEL void wait_for() const noexcept {}

  /// SYCL 1.2.1's spelling of atomic_fence.
  template <access_mode = access_mode::read_write>
  COHORT_IN_KERNEL void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

 private:
  template <class T>
  COHORT_IN_KERNEL device_event copy(T* to, std::size_t to_stride, const T* from, std::size_t from_stride,
                                     std::size_t count) const {
    const auto [rank, copiers] = static_cast<const Derived&>(*this).copiers();
    for (std::size_t i = rank; i < count; i += copiers)
      cohort::target::copy_value(to[i * to_stride], from[i * from_stride]);
    return factory::make<device_event>(copiers > 1);
  }
};

}  // namespace bases

}  // namespace detail
}  // namespace sycl
