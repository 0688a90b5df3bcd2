// The host's access to a buffer. Making one waits for earlier commands, and later ones wait for its end.
#pragma once

#include <sycl/detail/bases.hpp>
#include <sycl/detail/buffer_access.hpp>

namespace sycl {

namespace detail {

namespace bases {

template <class Derived, class DataT, int Dimensions, access_mode Mode>
class host_access : public buffer_access<Derived, DataT, Dimensions, Mode> {
  using base = typename host_access::buffer_access;
  using source = typename base::source;
  using extent_type = range<rank_of<Dimensions>>;
  using offset_type = id<rank_of<Dimensions>>;
  using tag = mode_tag_t<Mode>;

 public:
  host_access() = default;

  host_access(source from, extent_type extent, offset_type offset, const property_list& properties = {})
      : base(from, extent, offset, properties), hold_(hold_on_host(from.state, this->view_, Mode)) {}
  host_access(source from, extent_type extent, const property_list& properties = {})
      : host_access(from, extent, offset_type{}, properties) {}
  host_access(source from, const property_list& properties = {})
      : host_access(from, base::all_of(from), properties) {}

  host_access(source from, extent_type extent, offset_type offset, tag, const property_list& properties = {})
      : host_access(from, extent, offset, properties) {}
  host_access(source from, extent_type extent, tag, const property_list& properties = {})
      : host_access(from, extent, properties) {}
  host_access(source from, tag, const property_list& properties = {}) : host_access(from, properties) {}

  template <class Other, class OtherData, access_mode OtherMode>
    requires converts_to<OtherData, OtherMode, DataT, Mode>
  host_access(const host_access<Other, OtherData, Dimensions, OtherMode>& other)
      : base(other), hold_(other.hold_) {}

  using base::operator=;

  /// The start of the buffer, whatever the accessor's offset.
  accessed_t<DataT, Mode>* get_pointer() const noexcept { return this->start(); }

 private:
  template <class, class, int, access_mode>
  friend class host_access;

  std::shared_ptr<void> hold_;
};

}  // namespace bases

}  // namespace detail

template <class DataT, int Dimensions, access_mode Mode>
class host_accessor
    : public detail::host_access<host_accessor<DataT, Dimensions, Mode>, DataT, Dimensions, Mode> {
  using base = typename host_accessor::host_access;

 public:
  using base::base;
  using base::operator=;
};

/// SYCL 1.2.1's spelling.
template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, Mode, target::host_buffer, IsPlaceholder>
    : public detail::host_access<accessor<DataT, Dimensions, Mode, target::host_buffer, IsPlaceholder>, DataT,
                                 Dimensions, Mode> {
  using base = typename accessor::host_access;

 public:
  using base::base;
  using base::operator=;
};

template <class DataT, int Dimensions, access_mode Mode>
accessor(host_accessor<DataT, Dimensions, Mode>) -> accessor<DataT, Dimensions, Mode, target::host_buffer>;

#define COHORT_DEDUCE_HOST_ACCESSOR(...)                                                               \
  template <class T, int Dimensions, class AllocatorT>                                                 \
  host_accessor(const buffer<T, Dimensions, AllocatorT>&,                                              \
                __VA_ARGS__ __VA_OPT__(, ) const property_list& = {}) -> host_accessor<T, Dimensions>; \
  template <class T, int Dimensions, class AllocatorT, access_mode Mode>                               \
  host_accessor(const buffer<T, Dimensions, AllocatorT>&, __VA_ARGS__ __VA_OPT__(, ) mode_tag_t<Mode>, \
                const property_list& = {}) -> host_accessor<T, Dimensions, Mode>;
COHORT_DEDUCE_HOST_ACCESSOR()
COHORT_DEDUCE_HOST_ACCESSOR(detail::extent_in<Dimensions>)
COHORT_DEDUCE_HOST_ACCESSOR(detail::extent_in<Dimensions>, detail::offset_in<Dimensions>)
#undef COHORT_DEDUCE_HOST_ACCESSOR

template <class T, int Dimensions, class AllocatorT>
template <class... Arguments>
auto buffer<T, Dimensions, AllocatorT>::get_host_access(Arguments&&... arguments) {
  return host_accessor{*this, arguments...};
}

}  // namespace sycl

template <class DataT, int Dimensions, sycl::access_mode Mode>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::host_accessor<DataT, Dimensions, Mode>> {
  std::size_t operator()(const sycl::host_accessor<DataT, Dimensions, Mode>& key) const {
    return key.identity();
  }
};
