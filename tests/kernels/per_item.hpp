// Runs a kernel that gives one result for each work-item.
#pragma once

#include <algorithm>
#include <cstdint>

#include "support/device.hpp"

namespace test {

/// `body(item, result)` fills in the work-item's own result, which starts as zeros.
template <class Result, class Name = sycl::detail::unnamed_kernel, int Dimensions, class Body,
          class Properties = exp::empty_properties_t>
std::vector<Result> per_item(sycl::nd_range<Dimensions> shape, Body body, Properties properties = {}) {
  const device_array<Result> results(shape.get_global_range().size());
  queue().parallel_for<Name>(shape, properties, [body, out = results.data()](sycl::nd_item<Dimensions> item) {
    body(item, out[item.get_global_linear_id()]);
  });
  return results.read();
}

inline sycl::nd_range<1> one_group(std::size_t size) { return {size, size}; }

inline std::uint64_t bits_of(const oneapi::sub_group_mask& mask) {
  std::uint64_t bits = 0;
  mask.extract_bits(bits);
  return bits;
}

/// The lanes below `count` for which `holds(lane)`.
template <class Predicate>
std::uint64_t lanes_where(std::uint32_t count, Predicate holds) {
  std::uint64_t lanes = 0;
  for (std::uint32_t lane = 0; lane < count; ++lane) lanes |= std::uint64_t{holds(lane)} << lane;
  return lanes;
}

/// The map x -> scale * x + shift. Composition is associative, and tells every order of operands apart.
struct affine {
  std::uint32_t scale;
  std::uint32_t shift;
  friend bool operator==(const affine&, const affine&) = default;
};

struct compose {
  affine operator()(const affine& first, const affine& second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

inline affine affine_from(std::uint32_t bits) { return {bits | 1, bits * 2654435761U}; }

}  // namespace test
