// A command's access to a buffer. In a kernel, a subscript costs what it does on a pointer.
#pragma once

#include <sycl/detail/buffer_access.hpp>
#include <sycl/handler.hpp>
#include <sycl/unsupported.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
class accessor : public detail::buffer_access<accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>, DataT,
                                              Dimensions, Mode> {
  static_assert(Target < target::image, COHORT_OUT_OF_SCOPE);
  static_assert(Target != target::constant_buffer || Mode == access_mode::read,
                "target::constant_buffer can only have access_mode::read");

  using base = typename accessor::buffer_access;
  using source = typename base::source;
  using extent_type = range<detail::rank_of<Dimensions>>;
  using offset_type = id<detail::rank_of<Dimensions>>;
  using tag = mode_tag_t<Mode, Target>;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<detail::accessed_t<DataT, Mode>, detail::space_of(Target), IsDecorated>;

  accessor() = default;

  /// With no handler it is a placeholder, which each command group that uses it must `require`.
  accessor(source from, extent_type extent, offset_type offset, const property_list& properties = {})
      : base(from, extent, offset, properties) {
    detail::make_placeholder(this->view_);
  }
  accessor(source from, extent_type extent, const property_list& properties = {})
      : accessor(from, extent, offset_type{}, properties) {}
  accessor(source from, const property_list& properties = {})
      : accessor(from, base::all_of(from), properties) {}

  accessor(source from, handler& h, extent_type extent, offset_type offset,
           const property_list& properties = {})
      : base(from, extent, offset, properties) {
    this->view_.first = detail::handler_access::use(h, this->view_, Mode, Target);
  }
  accessor(source from, handler& h, extent_type extent, const property_list& properties = {})
      : accessor(from, h, extent, offset_type{}, properties) {}
  accessor(source from, handler& h, const property_list& properties = {})
      : accessor(from, h, base::all_of(from), properties) {}

  // The same with a tag, from which the mode and the target are deduced.
  accessor(source from, extent_type extent, offset_type offset, tag, const property_list& properties = {})
      : accessor(from, extent, offset, properties) {}
  accessor(source from, extent_type extent, tag, const property_list& properties = {})
      : accessor(from, extent, properties) {}
  accessor(source from, tag, const property_list& properties = {}) : accessor(from, properties) {}
  accessor(source from, handler& h, extent_type extent, offset_type offset, tag,
           const property_list& properties = {})
      : accessor(from, h, extent, offset, properties) {}
  accessor(source from, handler& h, extent_type extent, tag, const property_list& properties = {})
      : accessor(from, h, extent, properties) {}
  accessor(source from, handler& h, tag, const property_list& properties = {})
      : accessor(from, h, properties) {}

  template <class OtherData, access_mode OtherMode, access::placeholder OtherIsPlaceholder>
    requires detail::converts_to<OtherData, OtherMode, DataT, Mode>
  accessor(const accessor<OtherData, Dimensions, OtherMode, Target, OtherIsPlaceholder>& other)
      : base(other) {}

  using base::operator=;

  /// These point at the start of the buffer, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    if constexpr (Target == target::host_task) {
      return this->start();
    } else if constexpr (Target == target::constant_buffer) {
      return constant_ptr<DataT>(const_cast<DataT*>(this->start()));
    } else {
      return get_multi_ptr<access::decorated::legacy>();
    }
  }
  template <access::decorated IsDecorated>
    requires(Target != target::host_task)
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->start());
  }
};

#define COHORT_DEDUCE_ACCESSOR(...)                                                                        \
  template <class T, int Dimensions, class AllocatorT>                                                     \
  accessor(const buffer<T, Dimensions, AllocatorT>&, __VA_ARGS__ __VA_OPT__(, ) const property_list& = {}) \
      -> accessor<T, Dimensions>;                                                                          \
  template <class T, int Dimensions, class AllocatorT, access_mode Mode, target Target>                    \
  accessor(const buffer<T, Dimensions, AllocatorT>&, __VA_ARGS__ __VA_OPT__(, ) mode_tag_t<Mode, Target>,  \
           const property_list& = {}) -> accessor<T, Dimensions, Mode, Target>;
COHORT_DEDUCE_ACCESSOR()
COHORT_DEDUCE_ACCESSOR(detail::extent_in<Dimensions>)
COHORT_DEDUCE_ACCESSOR(detail::extent_in<Dimensions>, detail::offset_in<Dimensions>)
COHORT_DEDUCE_ACCESSOR(handler&)
COHORT_DEDUCE_ACCESSOR(handler&, detail::extent_in<Dimensions>)
COHORT_DEDUCE_ACCESSOR(handler&, detail::extent_in<Dimensions>, detail::offset_in<Dimensions>)
#undef COHORT_DEDUCE_ACCESSOR

template <class T, int Dimensions, class AllocatorT>
template <class... Arguments>
auto buffer<T, Dimensions, AllocatorT>::get_access(Arguments&&... arguments) {
  return accessor{*this, arguments...};
}

}  // namespace sycl

template <class DataT, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder IsPlaceholder>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>> {
  std::size_t operator()(const sycl::accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>& key) const {
    return key.identity();
  }
};
