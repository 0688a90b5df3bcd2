// One argument of a parallel_for made by sycl::reduction, and the partial results that belong to it.
#pragma once

#include <cohort/collectives/atomics.hpp>
#include <sycl/detail/index_array.hpp>
#include <sycl/detail/operation.hpp>
#include <sycl/functional.hpp>

namespace sycl::detail {

/// What has been combined so far. Without an identity to start from, that may be nothing.
template <class T, bool HasIdentity>
struct partial {
  union {
    char none = 0;
    T value;
  };
  bool is_set = false;

  partial() {}
  void add(const T& later, auto& op) {
    cohort::target::copy_value(value, is_set ? cohort::detail::combine(op, value, later) : later);
    is_set = true;
  }
};

template <class T>
struct partial<T, true> {
  T value;
  static constexpr bool is_set = true;

  void add(const T& later, auto& op) {
    cohort::target::copy_value(value, cohort::detail::combine(op, value, later));
  }
};

/// `Count` elements at `target`: one, or a span of them if Dimensions is 1.
template <class T, class Op, int Dimensions, std::size_t Count, bool HasIdentity>
struct reduction_variable {
  static_assert(std::is_trivially_copyable_v<T>, "a reduction variable's type must be trivially copyable");

  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = Dimensions;
  static constexpr std::size_t count = Count;
  static constexpr bool has_identity = HasIdentity;
  /// Too large for a copy in each work-item, so every contribution goes straight to the variable.
  static constexpr bool is_direct = Count * sizeof(T) > 256;

  using one_partial = partial<T, HasIdentity>;
  static constexpr std::size_t kept = is_direct ? 0 : Count;
  struct partials {
    /// Bytes, since T need not have a default constructor.
    alignas(one_partial) unsigned char bytes[is_direct ? 1 : Count * sizeof(one_partial)];

    one_partial get(std::size_t i, one_partial any) const {
      __builtin_memcpy(static_cast<void*>(&any), bytes + i * sizeof any, sizeof any);
      return any;
    }
    void set(std::size_t i, const one_partial& to) {
      __builtin_memcpy(bytes + i * sizeof to, &to, sizeof to);
    }
  };

  T* target;
  one_partial nothing;
  bool discards_old_value;
  Op op;

  void clear(partials& own) const {
    if constexpr (is_direct) own = {};
    for (std::size_t i = 0; i != kept; ++i) own.set(i, nothing);
  }

  void add(partials& own, std::size_t i, const T& value, std::uint32_t* locks) const {
    if constexpr (is_direct) {
      add_directly(i, value, locks);
    } else {
      one_partial sum = own.get(i, nothing);
      Op copy = op;
      sum.add(value, copy);
      own.set(i, sum);
    }
  }

  void merge(partials& earlier, const partials& later) const {
    for (std::size_t i = 0; i != kept; ++i) {
      if (const one_partial part = later.get(i, nothing); part.is_set) add(earlier, i, part.value, nullptr);
    }
  }

  void finish(const partials& total) const {
    Op copy = op;
    for (std::size_t i = 0; i != kept; ++i) {
      const one_partial sum = total.get(i, nothing);
      if (!sum.is_set) continue;
      cohort::target::copy_value(
          target[i], discards_old_value ? sum.value : cohort::detail::combine(copy, target[i], sum.value));
    }
  }

 private:
  void add_directly(std::size_t i, const T& value, std::uint32_t* locks) const {
    using cohort::target::memory_scope;
    using enum cohort::target::operation;
    constexpr auto kind = cohort::detail::operation_of<Op, T>;
    if constexpr (std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
                  (kind == plus || (kind >= minimum && kind <= bit_xor))) {
      cohort::detail::atomic_fetch<kind>(target + i, value, cohort::target::memory_order::relaxed,
                                         memory_scope::device);
    } else {
      cohort::target::with_lock(locks + i % reduction_scratch::locks, memory_scope::device, [&] {
        Op copy = op;
        cohort::target::copy_value(target[i], cohort::detail::combine(copy, target[i], value));
      });
    }
  }
};

template <class T>
inline constexpr bool is_reduction = false;
template <class T, class Op, int Dimensions, std::size_t Count, bool HasIdentity>
inline constexpr bool is_reduction<reduction_variable<T, Op, Dimensions, Count, HasIdentity>> = true;

}  // namespace sycl::detail
