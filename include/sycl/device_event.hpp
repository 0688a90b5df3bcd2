// Copies between global and local memory by a whole work-group. Each work-item starts its share, and to wait
// is to finish that and meet the others.
#pragma once

#include <cohort/target/copies.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/detail/group_access.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

namespace detail::bases {
template <class Derived>
class group_copies;
}

class device_event {
 public:
  /// It also completes the copies that the work-group started before this one.
  COHORT_IN_KERNEL void wait(detail::call_site site = detail::call_site::current()) const noexcept {
    if (!is_shared_) return;
    cohort::target::finish_copies(ticket_);
    if (cohort::target::is_checked()) {
      using namespace cohort::target;
      declare_call("device_event::wait", site, {call_level::work_group, call_rules::core, 0});
    }
    cohort::target::enter_collective(site);
    cohort::target::work_group_barrier();
  }

 private:
  template <class Derived>
  friend class detail::bases::group_copies;
  COHORT_ANYWHERE device_event(std::uint32_t ticket, bool is_shared)
      : ticket_(ticket), is_shared_(is_shared) {}

  std::uint32_t ticket_;
  bool is_shared_;
};

namespace detail {

namespace bases {

/// The members that group and nd_item both have. Derived has `copiers()`, the work-group, and
/// `is_hierarchical()`.
template <class Derived>
class group_copies {
 public:
  /// The stride is that of the global side.
  template <class To, class From, access::decorated ToDecorated, access::decorated FromDecorated>
    requires std::is_same_v<To, std::remove_const_t<From>>
  COHORT_IN_KERNEL device_event async_work_group_copy(local_ptr<To, ToDecorated> to,
                                                      global_ptr<From, FromDecorated> from, std::size_t count,
                                                      std::size_t stride = 1) const noexcept {
    return copy<true, To>({to.get(), 1, from.get(), stride, count});
  }
  template <class To, class From, access::decorated ToDecorated, access::decorated FromDecorated>
    requires std::is_same_v<To, std::remove_const_t<From>>
  COHORT_IN_KERNEL device_event async_work_group_copy(global_ptr<To, ToDecorated> to,
                                                      local_ptr<From, FromDecorated> from, std::size_t count,
                                                      std::size_t stride = 1) const noexcept {
    return copy<false, To>({to.get(), stride, from.get(), 1, count});
  }

  COHORT_IN_KERNEL void wait_for(device_event only, call_site site = call_site::current()) const noexcept {
    only.wait(site);
  }
  template <class... Later>
  COHORT_IN_KERNEL void wait_for(device_event first, Later... later) const noexcept {
    if (first.is_shared_) (cohort::target::finish_copies(later.ticket_), ...);
    first.wait();  // One barrier serves them all.
  }
  COHORT_IN_KERNEL void wait_for() const noexcept {}

  /// SYCL 1.2.1's spelling of atomic_fence.
  template <access_mode = access_mode::read_write>
  COHORT_IN_KERNEL void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

 private:
  template <bool ToLocal, class T>
  COHORT_COLLECTIVE device_event copy(const cohort::target::strided_copy<T>& whole) const {
    const Derived& group = static_cast<const Derived&>(*this);
    if (!group.is_hierarchical())
      return {cohort::target::start_copy<ToLocal>(whole, share_of(group.copiers())), true};
    whole.make_now({0, 1});
    return {0, false};
  }
};

}  // namespace bases

}  // namespace detail
}  // namespace sycl
