// Local memory that a kernel declares for itself.
#pragma once

#include <new>
#include <utility>

#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/group.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {
/// `Place` is a new type at each call in the source, so each gets memory of its own.
template <class T, class Place>
struct declared_local {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys an object in local memory");
  T value;
};

template <class T>
struct room_for {
  alignas(T) unsigned char bytes[sizeof(T)];
};

/// As a work_group_static where there is such a thing, so that it counts towards the kernel's local memory.
template <class Declared>
COHORT_IN_KERNEL Declared& memory_for() {
  if constexpr (cohort::target::has_work_group_objects<Declared>) {
    static ext::oneapi::experimental::work_group_static<room_for<Declared>> room;
    return *reinterpret_cast<Declared*>(&room);
  } else {
    return cohort::target::work_group_scratch<Declared>();
  }
}
}  // namespace sycl::detail

namespace sycl::ext::oneapi {

/// Every work-item of the group must call it. A T that needs a constructor gets its default one.
template <class T, class Group, class Place = decltype([] {})>
  requires(Group::fence_scope == memory_scope::work_group)
local_ptr<T> group_local_memory_for_overwrite(Group g) {
  auto& memory = sycl::detail::memory_for<sycl::detail::declared_local<T, Place>>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) new (&memory) sycl::detail::declared_local<T, Place>;
    group_barrier(g);
  }
  return &memory.value;
}

/// The same, and the leader initialises the object from its `arguments`.
template <class T, class Group, class... Arguments, class Place = decltype([] {})>
  requires(Group::fence_scope == memory_scope::work_group)
local_ptr<T> group_local_memory(Group g, Arguments&&... arguments) {
  T* const object = &sycl::detail::memory_for<sycl::detail::declared_local<T, Place>>().value;
  if (g.leader()) new (object) T{std::forward<Arguments>(arguments)...};
  group_barrier(g);
  return object;
}

}  // namespace sycl::ext::oneapi
