// Output from kernels. A kernel only logs each operand; the host formats them once the kernel has ended.
#pragma once

#include <sycl/detail/stream_log.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/vec.hpp>

namespace sycl {

#define COHORT_MANIPULATOR(name) inline constexpr stream_manipulator name = stream_manipulator::name;
COHORT_STREAM_MANIPULATORS(COHORT_MANIPULATOR)
#undef COHORT_MANIPULATOR

constexpr detail::stream_setting setprecision(int precision) {
  return {detail::operand::precision, precision};
}
constexpr detail::stream_setting setw(int width) { return {detail::operand::width, width}; }

class stream : public detail::without_properties {
 public:
  stream(std::size_t total_size, std::size_t work_item_size, handler& h, const property_list& = {});

  std::size_t size() const noexcept { return total_size_; }
  std::size_t get_size() const { return total_size_; }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  std::size_t get_max_statement_size() const { return work_item_size_; }

  friend bool operator==(const stream& a, const stream& b) { return a.log_.words == b.log_.words; }

  template <class T>
  friend const stream& operator<<(const stream& out, const T& value)
    requires requires { std::declval<const detail::stream_log&>().write(value); }
  {
    out.log_.write(value);
    return out;  // NOLINT(bugprone-return-const-ref-from-parameter): as every such operator does.
  }

 private:
  friend std::hash<stream>;

  detail::stream_log log_;
  std::size_t total_size_;
  std::size_t work_item_size_;
};

template <class T, addrspace Space, access::decorated Decorated>
const stream& operator<<(const stream& out, const multi_ptr<T, Space, Decorated>& address) {
  return out << static_cast<const void*>(address.get());
}

namespace detail {
const stream& write_list(const stream& out, const auto& values, int count) {
  for (int i = 0; i < count; ++i) out << (i == 0 ? "{" : ", ") << values[i];
  return out << '}';
}
}  // namespace detail

template <class Vector>
  requires detail::is_vec_v<detail::evaluated_t<Vector>>
const stream& operator<<(const stream& out, const Vector& values) {
  return detail::write_list(out, detail::evaluated_t<Vector>(values), static_cast<int>(values.size()));
}
template <int Dimensions>
const stream& operator<<(const stream& out, const id<Dimensions>& index) {
  return detail::write_list(out, index, Dimensions);
}
template <int Dimensions>
const stream& operator<<(const stream& out, const range<Dimensions>& extent) {
  return detail::write_list(out, extent, Dimensions);
}
template <int Dimensions, bool WithOffset>
const stream& operator<<(const stream& out, const item<Dimensions, WithOffset>& at) {
  return out << "item(range: " << at.get_range() << ", id: " << at.get_id() << ')';
}
template <int Dimensions>
const stream& operator<<(const stream& out, const nd_range<Dimensions>& extent) {
  return out << "nd_range(global_range: " << extent.get_global_range()
             << ", local_range: " << extent.get_local_range() << ", offset: " << extent.get_offset() << ')';
}
template <int Dimensions>
const stream& operator<<(const stream& out, const nd_item<Dimensions>& at) {
  return out << "nd_item(global_id: " << at.get_global_id() << ", local_id: " << at.get_local_id() << ')';
}
template <int Dimensions>
const stream& operator<<(const stream& out, const group<Dimensions>& at) {
  return out << "group(id: " << at.get_group_id() << ", local_range: " << at.get_local_range()
             << ", group_range: " << at.get_group_range() << ')';
}
template <int Dimensions>
const stream& operator<<(const stream& out, const h_item<Dimensions>& at) {
  return out << "h_item(global: " << at.get_global() << ", logical: " << at.get_logical_local()
             << ", physical: " << at.get_physical_local() << ')';
}

}  // namespace sycl

template <>
struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream& key) const { return std::hash<const void*>{}(key.log_.words); }
};
