#pragma once

#include <cstddef>
#include <iterator>

#include <sycl/handler.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

namespace detail {

/// What `accessor[i]` gives while Remaining indices are still to come.
template <class T, int Dimensions, int Remaining>
struct subscript {
  T* base;
  range<Dimensions> extent;
  std::size_t linear;

  decltype(auto) operator[](std::size_t index) const {
    const std::size_t next = linear * extent[Dimensions - Remaining] + index;
    if constexpr (Remaining == 1) {
      return base[next];
    } else {
      return subscript<T, Dimensions, Remaining - 1>{base, extent, next};
    }
  }
};

}  // namespace detail

/// Memory that the work-items of a work-group share. It starts uninitialised.
template <class DataT, int Dimensions = 1>
class local_accessor {
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

 public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  local_accessor() = default;
  local_accessor(handler& h, const property_list& = {})
    requires(Dimensions == 0)
      : extent_(1), offset_(reserve(h)) {}
  local_accessor(range<rank> extent, handler& h, const property_list& = {})
    requires(Dimensions > 0)
      : extent_(extent), offset_(reserve(h)) {}
  template <class Other>
    requires(std::is_same_v<const Other, DataT> && !std::is_const_v<Other>)
  local_accessor(const local_accessor<Other, Dimensions>& other)
      : extent_(other.extent_), offset_(other.offset_) {}

  void swap(local_accessor& other) noexcept { std::swap(*this, other); }

  size_type size() const noexcept { return extent_.size(); }
  size_type byte_size() const noexcept { return size() * sizeof(DataT); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(DataT); }
  bool empty() const noexcept { return size() == 0; }
  range<rank> get_range() const { return extent_; }

  operator reference() const
    requires(Dimensions == 0)
  {
    return *begin();
  }
  const local_accessor& operator=(const std::remove_const_t<DataT>& value) const
    requires(Dimensions == 0 && !std::is_const_v<DataT>)
  {
    *begin() = value;
    return *this;
  }

  template <class Index>
    requires(Dimensions == 1 && detail::index_scalar<Index>)
  reference operator[](Index index) const {
    return begin()[index];
  }
  reference operator[](id<rank> index) const
    requires(Dimensions > 0)
  {
    return begin()[detail::linearize(index, extent_)];
  }
  auto operator[](std::size_t index) const
    requires(Dimensions > 1)
  {
    return detail::subscript<DataT, rank, rank - 1>{begin(), extent_, index};
  }

  iterator begin() const noexcept {
    return reinterpret_cast<DataT*>(cohort::target::local_memory() +
                                    offset_ * cohort::target::local_memory_unit);
  }
  iterator end() const noexcept { return begin() + size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return rbegin(); }
  const_reverse_iterator crend() const noexcept { return rend(); }

  friend bool operator==(const local_accessor&, const local_accessor&) = default;

 private:
  template <class, int>
  friend class local_accessor;

  std::uint32_t reserve(handler& h) const {
    std::size_t count = 1;
    for (int d = 0; d < rank; ++d) {
      if (__builtin_mul_overflow(count, extent_[d], &count)) count = SIZE_MAX;
    }
    return detail::handler_access::reserve_local_memory(h, count, sizeof(DataT), alignof(DataT));
  }

  range<rank> extent_;
  std::uint32_t offset_ = 0;
};

}  // namespace sycl
