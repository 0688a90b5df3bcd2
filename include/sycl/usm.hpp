// Unified shared memory. An allocation that fails, or of nothing, returns null.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/queue.hpp>

namespace sycl {

namespace usm {
enum class alloc : int { host, device, shared, unknown };
}

/// Throws errc::invalid for a pointer that is not the start of a live allocation.
void free(void* address, const context& owner);
void free(void* address, const queue& q);

usm::alloc get_pointer_type(const void* address, const context& owner);
device get_pointer_device(const void* address, const context& owner);

namespace detail {

// Where memory goes: a queue, a device and its context, or for host memory a context alone.
void* allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const queue& q);
void* allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const device& target,
               const context& owner);
void* allocate(std::size_t alignment, std::size_t bytes, usm::alloc kind, const context& owner);

template <class T>
using element_or_byte = std::conditional_t<std::is_void_v<T>, std::byte, T>;

template <class T, class... Where>
T* allocate_array(std::size_t alignment, std::size_t count, usm::alloc kind, const Where&... where) {
  using element = element_or_byte<T>;
  if (count > SIZE_MAX / sizeof(element) || (alignment & (alignment - 1)) != 0) return nullptr;
  return static_cast<T*>(allocate(alignment > alignof(element) ? alignment : alignof(element),
                                  count * sizeof(element), kind, where...));
}

}  // namespace detail

// Without a type, sizes are in bytes and the result is a void*.

#define COHORT_ALLOCATORS(kind, PARAMETERS, ...)                                                             \
  template <class T = void>                                                                                  \
  T* aligned_alloc_##kind(std::size_t alignment, std::size_t count, PARAMETERS, const property_list& = {}) { \
    return detail::allocate_array<T>(alignment, count, usm::alloc::kind, __VA_ARGS__);                       \
  }                                                                                                          \
  template <class T = void>                                                                                  \
  T* malloc_##kind(std::size_t count, PARAMETERS, const property_list& = {}) {                               \
    return detail::allocate_array<T>(0, count, usm::alloc::kind, __VA_ARGS__);                               \
  }
#define COHORT_DEVICE_AND_CONTEXT const device &target, const context &owner
COHORT_ALLOCATORS(device, const queue& q, q)
COHORT_ALLOCATORS(device, COHORT_DEVICE_AND_CONTEXT, target, owner)
COHORT_ALLOCATORS(shared, const queue& q, q)
COHORT_ALLOCATORS(shared, COHORT_DEVICE_AND_CONTEXT, target, owner)
COHORT_ALLOCATORS(host, const queue& q, q)
COHORT_ALLOCATORS(host, const context& owner, owner)
#undef COHORT_DEVICE_AND_CONTEXT
#undef COHORT_ALLOCATORS

template <class T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const queue& q, usm::alloc kind,
                 const property_list& = {}) {
  return detail::allocate_array<T>(alignment, count, kind, q);
}
template <class T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const device& target, const context& owner,
                 usm::alloc kind, const property_list& = {}) {
  return detail::allocate_array<T>(alignment, count, kind, target, owner);
}
template <class T = void>
T* malloc(std::size_t count, const queue& q, usm::alloc kind, const property_list& = {}) {
  return detail::allocate_array<T>(0, count, kind, q);
}
template <class T = void>
T* malloc(std::size_t count, const device& target, const context& owner, usm::alloc kind,
          const property_list& = {}) {
  return detail::allocate_array<T>(0, count, kind, target, owner);
}

template <class T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind != usm::alloc::device, "a container cannot touch device memory: use host or shared");

 public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& owner, const device& target, const property_list& = {})
      : context_(owner), device_(target) {}
  usm_allocator(const queue& q, const property_list& = {}) : usm_allocator(q.get_context(), q.get_device()) {}
  // No move: a container must still be able to use the allocator that it moved from.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_) {}

  T* allocate(std::size_t count) {
    T* const memory = detail::allocate_array<T>(Alignment, count, Kind, device_, context_);
    if (memory == nullptr && count != 0) {
      throw exception(errc::memory_allocation,
                      "usm_allocator could not get " + std::to_string(count) + " elements");
    }
    return memory;
  }
  void deallocate(T* memory, std::size_t) { sycl::free(memory, context_); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && context_ == other.context_ &&
           device_ == other.device_;
  }

 private:
  template <class, usm::alloc, std::size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

}  // namespace sycl
