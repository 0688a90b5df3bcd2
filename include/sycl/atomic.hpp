// SYCL 1.2.1's atomics, which accessors with access_mode::atomic give.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, addrspace Space = addrspace_global>
class atomic {
  using reference =
      atomic_ref<T, memory_order::relaxed,
                 Space == addrspace_local ? memory_scope::work_group : memory_scope::device, Space>;
  static constexpr memory_order relaxed = memory_order::relaxed;

 public:
  template <class Pointee, access::decorated Decorated>
  atomic(multi_ptr<Pointee, Space, Decorated> address) : address_(reinterpret_cast<T*>(address.get())) {}

  void store(T operand, memory_order order = relaxed) const { reference(*address_).store(operand, order); }
  T load(memory_order order = relaxed) const { return reference(*address_).load(order); }
  bool compare_exchange_strong(T& expected, T desired, memory_order success = relaxed,
                               memory_order failure = relaxed) const {
    return reference(*address_).compare_exchange_strong(expected, desired, success, failure);
  }

#define COHORT_UPDATES(X) \
  X(exchange) X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)
#define COHORT_MEMBER(name) \
  T name(T operand, memory_order order = relaxed) const { return reference(*address_).name(operand, order); }
  COHORT_UPDATES(COHORT_MEMBER)
#undef COHORT_MEMBER

 private:
  T* address_;
};

#define COHORT_FREE_FUNCTION(name)                                                                     \
  template <class T, addrspace Space>                                                                  \
  auto atomic_##name(atomic<T, Space> object, T operand, memory_order order = memory_order::relaxed) { \
    return object.name(operand, order);                                                                \
  }
COHORT_UPDATES(COHORT_FREE_FUNCTION)
COHORT_FREE_FUNCTION(store)
#undef COHORT_FREE_FUNCTION
#undef COHORT_UPDATES

template <class T, addrspace Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, addrspace Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected, T desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

}  // namespace sycl
