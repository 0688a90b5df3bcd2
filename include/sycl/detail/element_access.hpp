// What every kind of accessor offers: sizes, subscripts and iterators over a box of elements.
#pragma once

#include <sycl/atomic.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/detail/box_iterator.hpp>
#include <sycl/detail/located_index.hpp>

namespace sycl::detail {

/// An accessor of no dimensions is kept as one of a single element.
template <int Dimensions>
inline constexpr int rank_of = Dimensions == 0 ? 1 : Dimensions;

/// Where an accessor's elements are: `extent` of them from `first`, in rows as long as those of `whole`.
template <class T, int Rank>
struct element_box {
  T* first;
  range<Rank> extent;
  range<Rank> whole;

  T& operator[](const id<Rank>& index) const { return first[linearize(index, whole)]; }
};

/// What a subscript gives: the element, or in the atomic mode a sycl::atomic for it.
template <class T, access_mode Mode, addrspace Space>
struct element_reference {
  using type = T&;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is in the accessor's memory.
  static type to(T& element) { return element; }
};
template <class T, addrspace Space>
struct element_reference<T, access_mode::atomic, Space> {
  using type = atomic<T, Space>;
  static type to(T& element) { return multi_ptr<T, Space>(&element); }
};

/// What `accessor[i]` gives while only the first Known indices are known.
template <class T, int Rank, class Reference, int Known>
struct subscript {
  element_box<T, Rank> box;
  id<Rank> index;
  const char* name;

  COHORT_SUBSCRIPT decltype(auto) operator[](located_index next) const {
    cohort::target::check_index(next.value, box.extent[Known], name, Known, next.site);
    id<Rank> longer = index;
    longer[Known] = next.value;
    if constexpr (Known + 1 == Rank) {
      return Reference::to(box[longer]);
    } else {
      return subscript<T, Rank, Reference, Known + 1>{box, longer, name};
    }
  }
};

/// Cohort's own way into an accessor.
struct accessor_access {
  static auto box(const auto& from) { return from.box(); }
  static const auto& view(const auto& from) { return from.view_; }
};

namespace bases {

/// Derived has `box()`. Unless MayHaveGaps, the elements are contiguous, and iterators are pointers.
template <class Derived, class T, int Dimensions, class Reference, bool MayHaveGaps>
class element_access : cohort::target::has_checked_indices {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0, 1, 2 or 3 dimensions");

  static constexpr int rank = rank_of<Dimensions>;
  static constexpr bool has_gaps = MayHaveGaps && Dimensions > 1;
  using element = typename Reference::type;
  static constexpr const char* name = MayHaveGaps ? "an accessor" : "a local accessor";

 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<has_gaps, box_iterator<T, rank>, T*>;
  using const_iterator = std::conditional_t<has_gaps, box_iterator<const T, rank>, const T*>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  void swap(Derived& other) noexcept { std::swap(static_cast<Derived&>(*this), other); }

  range<rank> get_range() const { return elements().extent; }
  size_type size() const noexcept { return get_range().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }

  operator element() const
    requires(Dimensions == 0)
  {
    return Reference::to(*elements().first);
  }
  const Derived& operator=(const std::remove_const_t<T>& value) const
    requires(Dimensions == 0 && !std::is_const_v<T>)
  {
    *elements().first = value;
    return self();
  }

  COHORT_SUBSCRIPT element operator[](located_id<rank> index) const
    requires(Dimensions > 0)
  {
    const element_box<T, rank> box = elements();
    cohort::target::check_index(index.value[0], box.extent[0], name, rank == 1 ? -1 : 0, index.site);
    if constexpr (rank > 1) cohort::target::check_index(index.value[1], box.extent[1], name, 1, index.site);
    if constexpr (rank > 2) cohort::target::check_index(index.value[2], box.extent[2], name, 2, index.site);
    return Reference::to(box[index.value]);
  }
  COHORT_SUBSCRIPT auto operator[](located_index index) const
    requires(Dimensions > 1)
  {
    return subscript<T, rank, Reference, 0>{elements(), {}, name}[index];
  }

  iterator begin() const noexcept {
    const element_box<T, rank> box = elements();
    if constexpr (has_gaps) {
      return {box.first, box.extent, box.whole};
    } else {
      return box.first;
    }
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return rbegin(); }
  const_reverse_iterator crend() const noexcept { return rend(); }

 private:
  const Derived& self() const { return static_cast<const Derived&>(*this); }
  element_box<T, rank> elements() const { return accessor_access::box(self()); }
};

}  // namespace bases

}  // namespace sycl::detail
