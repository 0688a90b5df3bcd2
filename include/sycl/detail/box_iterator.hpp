// Walks, row by row, a box of elements that lies within a larger one.
#pragma once

#include <iterator>

#include <sycl/detail/bases.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

namespace bases {

template <class T, int Dimensions>
class box_iterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  box_iterator() = default;
  box_iterator(T* first, range<Dimensions> box, range<Dimensions> whole)
      : first_(first), box_(box), whole_(whole) {}
  template <class Mutable>
    requires(std::is_same_v<const Mutable, T> && !std::is_const_v<Mutable>)
  box_iterator(const box_iterator<Mutable, Dimensions>& other)
      : first_(other.first_), box_(other.box_), whole_(other.whole_), position_(other.position_) {}

  pointer operator->() const {
    if (has_no_gaps()) return first_ + position_;
    auto rest = static_cast<std::size_t>(position_);
    std::size_t distance = 0;
    std::size_t pitch = 1;
    for (int d = Dimensions - 1; d > 0; --d) {
      distance += rest % box_[d] * pitch;
      rest /= box_[d];
      pitch *= whole_[d];
    }
    return first_ + distance + rest * pitch;
  }
  reference operator*() const { return *operator->(); }
  reference operator[](difference_type step) const { return *(*this + step); }

  box_iterator& operator+=(difference_type step) {
    position_ += step;
    return *this;
  }
  box_iterator& operator-=(difference_type step) { return *this += -step; }
  box_iterator& operator++() { return *this += 1; }
  box_iterator& operator--() { return *this -= 1; }
  box_iterator operator++(int) { return ++*this - 1; }
  box_iterator operator--(int) { return --*this + 1; }

  friend box_iterator operator+(box_iterator from, difference_type step) { return from += step; }
  friend box_iterator operator+(difference_type step, box_iterator from) { return from += step; }
  friend box_iterator operator-(box_iterator from, difference_type step) { return from -= step; }
  friend difference_type operator-(const box_iterator& a, const box_iterator& b) {
    return a.position_ - b.position_;
  }
  friend bool operator==(const box_iterator& a, const box_iterator& b) { return a.position_ == b.position_; }
  friend auto operator<=>(const box_iterator& a, const box_iterator& b) {
    return a.position_ <=> b.position_;
  }

 private:
  template <class, int>
  friend class box_iterator;

  bool has_no_gaps() const { return box_[1] == whole_[1] && box_[Dimensions - 1] == whole_[Dimensions - 1]; }

  T* first_ = nullptr;
  range<Dimensions> box_;
  range<Dimensions> whole_;
  difference_type position_ = 0;
};

}  // namespace bases

}  // namespace sycl::detail
