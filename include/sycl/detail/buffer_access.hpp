// What the accessors of buffers share, on a device and on the host.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/bases.hpp>
#include <sycl/detail/element_access.hpp>

namespace sycl {

namespace property {
struct no_init {
  using property_of = void;
  template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  static void applies_to(const accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>*);
  template <class DataT, int Dimensions, access_mode Mode>
  static void applies_to(const host_accessor<DataT, Dimensions, Mode>*);
};
}  // namespace property

inline constexpr property::no_init no_init;

namespace detail {

/// Any buffer of T, whatever its allocator. It only refers to it.
template <class T, int Rank>
struct buffer_of {
  template <class Stored, class AllocatorT>
    requires(std::is_same_v<Stored, std::remove_const_t<T>> || std::is_same_v<Stored, T>)
  buffer_of(const buffer<Stored, Rank, AllocatorT>& source)
      : state(handle_access::state(source)), whole(source.get_range()) {}

  const buffer_pointer& state;
  range<Rank> whole;
};

/// An accessor keeps its mode or comes to read only, with or without const in its type.
template <class FromData, access_mode FromMode, class ToData, access_mode ToMode>
concept converts_to =
    std::is_same_v<const FromData, const ToData> &&
    (FromMode == ToMode || (FromMode == access_mode::read_write && ToMode == access_mode::read));

template <class Accessor>
inline constexpr bool is_for_host_task = false;
template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
inline constexpr bool is_for_host_task<accessor<DataT, Dimensions, Mode, target::host_task, IsPlaceholder>> =
    true;

namespace bases {

template <class Derived, class DataT, int Dimensions, access_mode Mode>
class buffer_access
    : public element_access<Derived, accessed_t<DataT, Mode>, Dimensions,
                            element_reference<accessed_t<DataT, Mode>, Mode, addrspace_global>, true> {
  static constexpr int rank = rank_of<Dimensions>;
  using element = accessed_t<DataT, Mode>;

 public:
  using buffer_access::element_access::operator=;

  id<rank> get_offset() const { return offset_; }
  bool is_placeholder() const { return view_.is_placeholder; }

  template <class Property>
  bool has_property() const noexcept {
    return std::is_same_v<Property, property::no_init> && view_.has_no_init;
  }
  template <class Property>
  Property get_property() const {
    return (view_.has_no_init ? property_list(no_init) : property_list()).template get_property<Property>();
  }

  friend bool operator==(const Derived& a, const Derived& b) {
    return a.view_.buffer_key == b.view_.buffer_key && a.view_.serial == b.view_.serial;
  }

 protected:
  using source = buffer_of<element, rank>;

  buffer_access() = default;
  buffer_access(const source& from, range<rank> extent, id<rank> offset, const property_list& properties)
      : view_(view_of(*from.state, box_of(sizeof(DataT), from.whole, extent, offset), Mode, properties)),
        extent_(extent),
        whole_(from.whole),
        offset_(offset) {
    static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                  "an accessor of const elements can only have access_mode::read");
  }
  template <class Other, class OtherData, access_mode OtherMode>
  explicit buffer_access(const buffer_access<Other, OtherData, Dimensions, OtherMode>& other)
      : view_(other.view_), extent_(other.extent_), whole_(other.whole_), offset_(other.offset_) {}

  static range<rank> all_of(const source& from) {
    if constexpr (Dimensions == 0) return from.whole[0] == 0 ? 0 : 1;
    return from.whole;
  }

  /// The buffer's first element, which is before a ranged accessor's.
  element* start() const { return box().first - linearize(offset_, whole_); }

  buffer_view view_;

 private:
  template <class, class, int, access_mode>
  friend class buffer_access;
  friend accessor_access;
  friend std::hash<Derived>;

  element_box<element, rank> box() const {
    if constexpr (is_for_host_task<Derived>) {
      if (view_.lacks_address()) [[unlikely]]
        return {static_cast<element*>(look_up_placeholder(view_, nullptr)), extent_, whole_};
    }
    return {static_cast<element*>(view_.first), extent_, whole_};
  }
  std::size_t identity() const { return view_.serial; }

  range<rank> extent_;
  range<rank> whole_;
  id<rank> offset_;
};

}  // namespace bases

// For deduction guides: the buffer alone gives the dimensions, so a number can stand for a range.
template <int Dimensions>
using extent_in = std::type_identity_t<range<Dimensions>>;
template <int Dimensions>
using offset_in = std::type_identity_t<id<Dimensions>>;

}  // namespace detail
}  // namespace sycl
