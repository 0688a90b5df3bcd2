#pragma once

#include <cstddef>

#include <sycl/detail/bases.hpp>
#include <sycl/detail/element_access.hpp>
#include <sycl/handler.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

namespace detail {

namespace bases {

/// A block of local memory, which is at the same offset in every work-group.
template <class Derived, class DataT, int Dimensions, access_mode Mode>
class local_access : public element_access<Derived, DataT, Dimensions,
                                           element_reference<DataT, Mode, addrspace_local>, false>,
                     public without_properties {
  static constexpr int rank = rank_of<Dimensions>;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = local_ptr<DataT, IsDecorated>;

  local_access() = default;
  local_access(handler& h, const property_list& = {})
    requires(Dimensions == 0)
      : extent_(1), offset_(reserve(h)) {}
  local_access(range<rank> extent, handler& h, const property_list& = {})
    requires(Dimensions > 0)
      : extent_(extent), offset_(reserve(h)) {}

  using local_access::element_access::operator=;

  local_ptr<DataT> get_pointer() const noexcept { return box().first; }
  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(box().first);
  }

  friend bool operator==(const Derived& a, const Derived& b) {
    return a.extent_ == b.extent_ && a.offset_ == b.offset_;
  }

 protected:
  template <class Other, class OtherData>
  explicit local_access(const local_access<Other, OtherData, Dimensions, Mode>& other)
      : extent_(other.extent_), offset_(other.offset_) {}

 private:
  template <class, class, int, access_mode>
  friend class local_access;
  friend accessor_access;
  friend std::hash<Derived>;

  element_box<DataT, rank> box() const {
    std::byte* const start = cohort::target::local_memory() + offset_ * cohort::target::local_memory_unit;
    return {reinterpret_cast<DataT*>(start), extent_, extent_};
  }
  std::size_t identity() const { return offset_; }

  std::uint32_t reserve(handler& h) const {
    return handler_access::reserve_local_memory(h, saturated_size(extent_), sizeof(DataT), alignof(DataT));
  }

  range<rank> extent_;
  std::uint32_t offset_ = 0;
  [[maybe_unused]] std::uint32_t mark_ = local_accessor_mark;
};

}  // namespace bases

}  // namespace detail

/// Memory that the work-items of a work-group share. It starts uninitialised.
template <class DataT, int Dimensions>
class local_accessor : public detail::local_access<local_accessor<DataT, Dimensions>, DataT, Dimensions,
                                                   access_mode::read_write> {
  using base = typename local_accessor::local_access;

 public:
  using base::base;
  using base::operator=;

  template <class Mutable>
    requires(std::is_same_v<const Mutable, DataT> && !std::is_const_v<Mutable>)
  local_accessor(const local_accessor<Mutable, Dimensions>& other) : base(other) {}
};

/// SYCL 1.2.1's spelling.
template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, Mode, target::local, IsPlaceholder>
    : public detail::local_access<accessor<DataT, Dimensions, Mode, target::local, IsPlaceholder>, DataT,
                                  Dimensions, Mode> {
  using base = typename accessor::local_access;

 public:
  using base::base;
  using base::operator=;
};

}  // namespace sycl

template <class DataT, int Dimensions>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::local_accessor<DataT, Dimensions>> {
  std::size_t operator()(const sycl::local_accessor<DataT, Dimensions>& key) const { return key.identity(); }
};
