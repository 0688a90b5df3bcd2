// Memory that moves to where it is used. docs/buffers.md says when it moves, and when a destructor waits.
#pragma once

#include <mutex>
#include <vector>

#include <sycl/context.hpp>
#include <sycl/detail/buffer_state.hpp>
#include <sycl/id.hpp>

namespace sycl {

class handler;

template <class T>
using buffer_allocator = std::allocator<T>;

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer;

namespace detail {
struct buffer_property {
  using property_of = void;
  template <class T, int Dimensions, class AllocatorT>
  static void applies_to(const buffer<T, Dimensions, AllocatorT>*);
};

template <class Container, class T>
concept container_of = requires(Container& container) {
  { std::data(container) } -> std::convertible_to<const T*>;
  std::size(container);
};

template <class T>
concept iterator_like = requires { typename std::iterator_traits<T>::iterator_category; };

/// Where a sub-buffer starts, in elements. Throws errc::invalid unless it is contiguous and within `whole`.
std::size_t sub_buffer_start(const buffer_box& box);
void check_reinterpretation(std::size_t bytes, std::size_t count, std::size_t element_bytes);

template <int Dimensions>
buffer_box box_of(std::size_t element_bytes, const range<Dimensions>& whole, const range<Dimensions>& extent,
                  const id<Dimensions>& offset) {
  buffer_box box{element_bytes};
  to_axes(whole, box.whole);
  to_axes(extent, box.extent);
  to_axes(offset, box.offset);
  return box;
}
}  // namespace detail

namespace property::buffer {

struct use_host_ptr : detail::buffer_property {};

/// The program may use the buffer's host memory whenever it holds the mutex.
class use_mutex : public detail::buffer_property {
 public:
  use_mutex(std::mutex& guard) : guard_(&guard) {}
  std::mutex* get_mutex_ptr() const { return guard_; }

 private:
  std::mutex* guard_;
};

class context_bound : public detail::buffer_property {
 public:
  context_bound(context only) : only_(std::move(only)) {}
  context get_context() const { return only_; }

 private:
  context only_;
};

}  // namespace property::buffer

template <class T, int Dimensions, class AllocatorT>
class buffer : public detail::with_properties<buffer<T, Dimensions, AllocatorT>> {
  using element = std::remove_const_t<T>;
  using extent_type = range<Dimensions>;
  using kind = detail::host_data::kind;

 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using allocator_type = AllocatorT;

  // Each source comes with an allocator and without.

  buffer(const extent_type& extent, const AllocatorT& allocator, const property_list& properties = {})
      : buffer(detail::host_data{}, extent, allocator, properties) {}
  buffer(const extent_type& extent, const property_list& properties = {})
      : buffer(extent, AllocatorT{}, properties) {}

#define COHORT_BUFFER_FROM(Source)                                                       \
  buffer(Source source, const extent_type& extent, const AllocatorT& allocator,          \
         const property_list& properties = {})                                           \
      : buffer(describe(source), extent, allocator, properties) {}                       \
  buffer(Source source, const extent_type& extent, const property_list& properties = {}) \
      : buffer(source, extent, AllocatorT{}, properties) {}
  COHORT_BUFFER_FROM(element*)
  COHORT_BUFFER_FROM(const element*)
  COHORT_BUFFER_FROM(const std::shared_ptr<T>&)
  COHORT_BUFFER_FROM(const std::shared_ptr<T[]>&)
#undef COHORT_BUFFER_FROM

  // A null pointer gives no contents, and would suit all four of those.
  buffer(std::nullptr_t, const extent_type& extent, const AllocatorT& allocator,
         const property_list& properties = {})
      : buffer(extent, allocator, properties) {}
  buffer(std::nullptr_t, const extent_type& extent, const property_list& properties = {})
      : buffer(extent, properties) {}

  template <detail::container_of<T> Container>
    requires(Dimensions == 1)
  buffer(Container& source, const AllocatorT& allocator, const property_list& properties = {})
      : buffer(std::data(source), extent_type(std::size(source)), allocator, properties) {}
  template <detail::container_of<T> Container>
    requires(Dimensions == 1)
  buffer(Container& source, const property_list& properties = {})
      : buffer(source, AllocatorT{}, properties) {}

  template <detail::iterator_like Iterator>
    requires(Dimensions == 1)
  buffer(Iterator first, Iterator last, const AllocatorT& allocator, const property_list& properties = {})
      : allocator_(allocator) {
    if constexpr (std::is_base_of_v<std::forward_iterator_tag,
                                    typename std::iterator_traits<Iterator>::iterator_category>) {
      extent_ = static_cast<std::size_t>(std::distance(first, last));
      const std::shared_ptr<void> copy = allocate(allocator, size());
      std::uninitialized_copy(first, last, static_cast<element*>(copy.get()));
      *this = buffer({kind::owned, copy.get(), copy}, extent_, allocator, properties);
    } else {
      const std::vector<element> values(first, last);
      *this = buffer(values.begin(), values.end(), allocator, properties);
    }
  }
  template <detail::iterator_like Iterator>
    requires(Dimensions == 1)
  buffer(Iterator first, Iterator last, const property_list& properties = {})
      : buffer(first, last, AllocatorT{}, properties) {}

  /// A sub-buffer. Commands on sub-buffers that do not overlap do not wait for each other.
  buffer(buffer& parent, const id<Dimensions>& offset, const extent_type& extent)
      : state_(detail::make_sub_buffer(
            parent.state_,
            detail::sub_buffer_start(detail::box_of(sizeof(T), parent.extent_, extent, offset)) * sizeof(T),
            extent.size() * sizeof(T))),
        extent_(extent),
        allocator_(parent.allocator_) {}

  extent_type get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::is_sub_buffer(*state_); }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& h) {
    return {*this, h};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& h, extent_type extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, h, extent, offset};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent_type extent,
                                                                id<Dimensions> offset = {}) {
    return {*this, extent, offset};
  }

  /// These take the arguments of an accessor's constructor. They are defined beside the accessors.
  template <class... Arguments>
  auto get_access(Arguments&&... arguments);
  template <class... Arguments>
  auto get_host_access(Arguments&&... arguments);

  /// An output iterator, a weak or shared pointer, or nullptr.
  template <class Destination = std::nullptr_t>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): an array must become a pointer.
  void set_final_data(Destination destination = nullptr) {
    const auto write = [count = size()](const void* contents, auto out) {
      const auto* const values = static_cast<const element*>(contents);
      if constexpr (std::is_pointer_v<decltype(out)>) {
        if (out == nullptr || static_cast<const void*>(out) == contents) return;
      }
      for (std::size_t i = 0; i < count; ++i, ++out) *out = values[i];
    };
    if constexpr (std::is_null_pointer_v<Destination>) {
      detail::set_final_data(*state_, nullptr);
    } else if constexpr (requires { destination.lock(); }) {
      detail::set_final_data(*state_,
                             [=](const void* contents) { write(contents, destination.lock().get()); });
    } else if constexpr (requires { typename Destination::weak_type; }) {
      set_final_data(typename Destination::weak_type(destination));
    } else {
      detail::set_final_data(*state_, [=](const void* contents) { write(contents, destination); });
    }
  }
  void set_write_back(bool is_wanted = true) { detail::set_write_back(*state_, is_wanted); }

  template <class Other, int OtherDimensions>
  auto reinterpret(range<OtherDimensions> extent) const {
    using allocator =
        typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<Other>>;
    detail::check_reinterpretation(byte_size(), detail::saturated_size(extent), sizeof(Other));
    return buffer<Other, OtherDimensions, allocator>(detail::handle_access{}, state_, extent,
                                                     allocator(allocator_));
  }
  template <class Other, int OtherDimensions = Dimensions>
    requires(OtherDimensions == 1 || (OtherDimensions == Dimensions && sizeof(Other) == sizeof(T)))
  auto reinterpret() const {
    if constexpr (OtherDimensions == 1) {
      return reinterpret<Other>(range<1>(byte_size() / sizeof(Other)));
    } else {
      return reinterpret<Other>(extent_);
    }
  }

  friend bool operator==(const buffer& a, const buffer& b) {
    return a.state_ == b.state_ && a.extent_ == b.extent_;
  }

 private:
  template <class, int, class>
  friend class buffer;
  friend detail::handle_access;
  friend detail::with_properties<buffer>;

  buffer(detail::handle_access, detail::buffer_pointer state, extent_type extent, const AllocatorT& allocator)
      : state_(std::move(state)), extent_(extent), allocator_(allocator) {}
  buffer(detail::host_data source, const extent_type& extent, const AllocatorT& allocator,
         const property_list& properties)
      : state_(detail::make_buffer(
            detail::saturated_size(extent), sizeof(T), std::move(source),
            [allocator, count = extent.size()] { return allocate(allocator, count); }, properties)),
        extent_(extent),
        allocator_(allocator) {}

  static detail::host_data describe(const element* source) {
    return {std::is_const_v<T> ? kind::constant : kind::unchanged, source, nullptr};
  }
  static detail::host_data describe(element* source) {
    return {std::is_const_v<T> ? kind::constant : kind::borrowed, source, nullptr};
  }
  template <class Pointee>
  static detail::host_data describe(const std::shared_ptr<Pointee>& source) {
    return {describe(source.get()).use, source.get(), source};
  }

  static std::shared_ptr<void> allocate(AllocatorT allocator, std::size_t count) {
    return {allocator.allocate(count),
            [allocator, count](auto* memory) mutable { allocator.deallocate(memory, count); }};
  }

  const property_list& properties() const { return detail::properties_of_buffer(*state_); }

  detail::buffer_pointer state_;
  extent_type extent_;
  [[no_unique_address]] AllocatorT allocator_;
};

template <detail::iterator_like Iterator, class AllocatorT>
  requires requires { typename AllocatorT::value_type; }
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <detail::iterator_like Iterator>
buffer(Iterator, Iterator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
// A count in braces has one dimension.
template <class T, int Dimensions = 1, class AllocatorT>
  requires requires { typename AllocatorT::value_type; }
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions = 1>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class Container, class AllocatorT>
  requires requires { typename AllocatorT::value_type; } && (!detail::iterator_like<AllocatorT>)
buffer(Container&, AllocatorT, const property_list& = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container>
  requires detail::container_of<Container, typename Container::value_type>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

}  // namespace sycl

template <class T, int Dimensions, class AllocatorT>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::buffer<T, Dimensions, AllocatorT>> : sycl::detail::hash_handle {};
