// sycl_ext_oneapi_work_group_static: a variable of which each work-group has its own, as with CUDA's
// __shared__.
#pragma once

#include <type_traits>

#include <cohort/target/target.hpp>

#ifdef COHORT_WITH_PLUGIN
#define SYCL_EXT_ONEAPI_WORK_GROUP_STATIC 1
#endif

namespace sycl::ext::oneapi::experimental {

/// Declare it in a namespace, in a block, where it is static without saying so, or as a static member. A
/// work-group finds its T uninitialised.
template <class T>
class work_group_static final {
  static_assert(std::is_trivially_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "nothing constructs or destroys what a work_group_static holds, so both must be trivial");
  static_assert(cohort::target::has_work_group_objects<T>,
                "work_group_static needs Cohort's plugin. Compile with cohort++ and without --cxx, or use "
                "group_local_memory");

 public:
  work_group_static() = default;
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;

  COHORT_PRIMITIVE operator T&() const noexcept { return cohort::target::in_local_memory(object_); }

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as the extension has it.
  COHORT_PRIMITIVE const work_group_static& operator=(const T& value) const noexcept
    requires(!std::is_array_v<T>)
  {
    cohort::target::in_local_memory(object_) = value;
    return *this;
  }

  COHORT_PRIMITIVE T* operator&() const noexcept {
    return __builtin_addressof(cohort::target::in_local_memory(object_));
  }

 private:
  mutable cohort::target::work_group_object<T> object_;
};

}  // namespace sycl::ext::oneapi::experimental
