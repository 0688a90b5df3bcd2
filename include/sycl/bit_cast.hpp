// sycl::bit_cast. Unlike std::bit_cast, nvcc lets a kernel call it.
#pragma once

#include <type_traits>

#include <cohort/target/common/qualifiers.hpp>

namespace sycl {

template <class To, class From>
  requires(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
           std::is_trivially_copyable_v<From>)
COHORT_ANYWHERE constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

}  // namespace sycl
