// Data that a kernel finds by the core it runs on.
//
// A core id is only a hint: ids have gaps, work-groups share cores, and a work-group may move. So an id picks
// a slot but never grants it. Accumulators are updated atomically, and scratch is leased.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <vector>

#include <cohort/location.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/usm.hpp>

namespace cohort {

namespace detail {
/// On a cache line of its own, so that cores do not contend.
template <class T>
struct alignas(128) core_slot {
  T value;
  std::uint32_t is_leased;
};
}  // namespace detail

/// A work-group's exclusive use of one slot. It ends with the object, which all members must reach together.
template <class T, class Group>
class core_lease {
 public:
  core_lease(const core_lease&) = delete;
  core_lease& operator=(const core_lease&) = delete;
  ~core_lease() {
    sycl::group_barrier(group_, Group::fence_scope, site_);
    if (group_.leader())
      target::atomic_store(&slot_->is_leased, 0U, sycl::memory_order::release, sycl::memory_scope::device);
  }

  T& operator*() const { return slot_->value; }
  T* operator->() const { return &slot_->value; }

 private:
  friend sycl::detail::factory;
  core_lease(detail::core_slot<T>* slot, Group group, target::call_site site)
      : slot_(slot), group_(group), site_(site) {}

  detail::core_slot<T>* slot_;
  Group group_;
  target::call_site site_;
};

/// What a kernel captures of a per_core<T>.
template <class T>
class per_core_view {
 public:
  /// The caller's core's slot, as a relaxed atomic: others may be updating it too.
  auto accumulator() const {
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(
        slots_[own_slot()].value);
  }

  /// Takes a slot for `group` alone: one of its core's if any is free, else the next free one. All members
  /// call together. It waits only while every slot is taken, so a holder must not wait for another group.
  template <sycl::detail::any_group Group>
  core_lease<T, Group> lease(Group group, target::call_site site = target::call_site::current()) const {
    const std::uint32_t slot = sycl::group_broadcast(group, group.leader() ? take_free_slot() : 0, 0, site);
    return sycl::detail::factory::make<core_lease<T, Group>>(slots_ + slot, group, site);
  }

 private:
  friend sycl::detail::factory;
  per_core_view(detail::core_slot<T>* slots, std::uint32_t cores, std::uint32_t slots_per_core)
      : slots_(slots), count_(cores * slots_per_core), slots_per_core_(slots_per_core) {}

  std::uint32_t own_slot() const {
    return sycl::khr::execution_location_id<sycl::khr::execution_locations::device_core>() * slots_per_core_;
  }

  std::uint32_t take_free_slot() const {
    for (std::uint32_t slot = own_slot();; slot = slot + 1 == count_ ? 0 : slot + 1) {
      sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device> flag(
          slots_[slot].is_leased);
      if (flag.load() == 0 && flag.exchange(1, sycl::memory_order::acquire) == 0) return slot;
    }
  }

  detail::core_slot<T>* slots_;
  std::uint32_t count_;
  std::uint32_t slots_per_core_;
};

/// Owns `slots_per_core` values of T for every core id of a queue's device. Members that read or free the
/// slots wait for the queue first.
template <class T>
class per_core {
  static_assert(std::is_trivially_copyable_v<T>, "per_core needs a trivially copyable type");
  using slot = detail::core_slot<T>;

 public:
  explicit per_core(sycl::queue q, const T& initial = T{}, std::uint32_t slots_per_core = 1)
      : queue_(std::move(q)),
        cores_(queue_.get_device()
                   .get_info<sycl::khr::info::device::execution_location_range<
                       sycl::khr::execution_locations::device_core>>()),
        slots_per_core_(slots_per_core),
        slots_(sycl::malloc_device<slot>(size(), queue_)) {
    if (slots_per_core == 0)
      throw sycl::exception(sycl::errc::invalid, "per_core needs at least 1 slot per core");
    if (slots_ == nullptr) {
      throw sycl::exception(sycl::errc::memory_allocation,
                            "per_core could not allocate " + std::to_string(size()) +
                                " slots: use fewer per core, or a smaller type");
    }
    reset(initial);
  }
  per_core(const per_core&) = delete;
  per_core& operator=(const per_core&) = delete;
  ~per_core() {
    queue_.wait();
    sycl::free(slots_, queue_);
  }

  std::size_t size() const { return std::size_t{cores_} * slots_per_core_; }

  per_core_view<T> view() const {
    return sycl::detail::factory::make<per_core_view<T>>(slots_, cores_, slots_per_core_);
  }

  void reset(const T& initial = T{}) {
    queue_.wait();
    queue_.fill(slots_, slot{initial, 0}, size()).wait();
  }

  /// Every slot, by core id. Those of ids that no core has keep their initial value.
  std::vector<T> values() {
    queue_.wait();
    const auto copy = std::make_unique_for_overwrite<std::byte[]>(size() * sizeof(slot));
    queue_.memcpy(copy.get(), slots_, size() * sizeof(slot)).wait();
    std::vector<T> result;
    result.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
      std::array<std::byte, sizeof(T)> bytes{};
      std::memcpy(bytes.data(), copy.get() + i * sizeof(slot), sizeof(T));
      result.push_back(std::bit_cast<T>(bytes));
    }
    return result;
  }

  /// Folds all slots. The initial value takes part once for each, so it should be the identity of `op`.
  template <class Op = std::plus<>>
  T combine(Op op = {}) {
    const std::vector<T> all = values();
    T total = all.front();
    for (std::size_t i = 1; i < all.size(); ++i) total = op(total, all[i]);
    return total;
  }

 private:
  sycl::queue queue_;
  std::uint32_t cores_;
  std::uint32_t slots_per_core_;
  slot* slots_;
};

}  // namespace cohort
