// Hierarchical kernels: the work-group's code runs as if once, and shares out each parallel_for_work_item.
#pragma once

#include <new>

#include <cohort/target/hierarchy.hpp>
#include <sycl/group.hpp>
#include <sycl/item.hpp>
#include <sycl/specialization_constants.hpp>

namespace sycl {

template <int Dimensions>
class h_item {
  using plain_item = item<Dimensions, false>;

 public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  plain_item get_global() const noexcept { return global_; }
  plain_item get_local() const noexcept { return logical_; }
  plain_item get_logical_local() const noexcept { return logical_; }
  plain_item get_physical_local() const noexcept { return physical_; }

#define COHORT_PARTS_OF(view)                                                                    \
  range<Dimensions> view##_range() const noexcept { return view().get_range(); }                 \
  std::size_t view##_range(int dimension) const noexcept { return view().get_range(dimension); } \
  id<Dimensions> view##_id() const noexcept { return view().get_id(); }                          \
  std::size_t view##_id(int dimension) const noexcept { return view().get_id(dimension); }
  COHORT_PARTS_OF(get_global)
  COHORT_PARTS_OF(get_local)
  COHORT_PARTS_OF(get_logical_local)
  COHORT_PARTS_OF(get_physical_local)
#undef COHORT_PARTS_OF

  friend bool operator==(const h_item&, const h_item&) = default;

 private:
  friend detail::factory;

  h_item(const group<Dimensions>& whole, id<Dimensions> physical, id<Dimensions> logical,
         range<Dimensions> logical_range)
      : global_(detail::factory::make<plain_item>(whole.get_group_id() * whole.get_local_range() + physical,
                                                  whole.get_global_range())),
        logical_(detail::factory::make<plain_item>(logical, logical_range)),
        physical_(detail::factory::make<plain_item>(physical, whole.get_local_range())) {}

  plain_item global_;
  plain_item logical_;
  plain_item physical_;
};

/// A T for each physical work-item, which lasts from one parallel_for_work_item to the next.
template <class T, int Dimensions = 1>
class private_memory {
 public:
  private_memory(const group<Dimensions>& whole) : count_(whole.get_local_linear_range()) {
    if constexpr (!std::is_trivially_default_constructible_v<T>) {
      for (std::size_t i = 0; i < count_; ++i) new (values_ + i) T;
    }
  }
  private_memory(const private_memory&) = delete;
  private_memory& operator=(const private_memory&) = delete;
  ~private_memory() {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (std::size_t i = 0; i < count_; ++i) values_[i].~T();
    }
  }

  T& operator()(const h_item<Dimensions>& at) { return values_[at.get_physical_local().get_linear_id()]; }

 private:
  std::size_t count_;
  union {
    T values_[cohort::target::max_work_group_size];
  };
};

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function& function) const noexcept {
  cohort::target::share_out_work_group<Dimensions>(
      detail::axes_of(local_range_), [&](cohort::target::range_index at) {
        const auto index = detail::from_axes<id_type>(at.axes);
        function(detail::factory::make<h_item<Dimensions>>(*this, index, index, local_range_));
      });
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function& function) const noexcept {
  cohort::target::share_out<Dimensions>(detail::axes_of(logical_range), [&](cohort::target::range_index at) {
    const auto index = detail::from_axes<id_type>(at.axes);
    function(detail::factory::make<h_item<Dimensions>>(*this, index % local_range_, index, logical_range));
  });
}

namespace detail {

template <int Dimensions>
struct hierarchical_shape {
  template <class Kernel>
  static constexpr bool needs_handler = takes_handler_after<Kernel, group<Dimensions>>;

  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    cohort::target::for_each_work_group<Dimensions>(
        kernel, [](const Kernel& shared, const cohort::target::position& at) {
          shared(factory::make<group<Dimensions>>(at, true));
        });
  }
};

}  // namespace detail
}  // namespace sycl
