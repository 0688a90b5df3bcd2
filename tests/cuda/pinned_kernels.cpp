// Kernels whose GPU code check_generated_code.py reads. Each is found by the name of its tag.
#include <cohort/timeline.hpp>
#include <sycl/sycl.hpp>

namespace exp_ext = sycl::ext::oneapi::experimental;
using item1 = sycl::nd_item<1>;

struct wide {
  double a;
  double b;
  friend wide operator+(const wide& x, const wide& y) { return {x.a + y.a, x.b + y.b}; }
};

template <class Name, class T, class Body>
void add(sycl::queue& q, T* data, Body body) {
  q.parallel_for<Name>(
      sycl::nd_range<1>{64, 64}, exp_ext::properties{exp_ext::use_root_sync},
      [=](item1 item) { data[item.get_global_id(0)] = body(item, data[item.get_global_id(0)]); });
}

template <class Group, class T>
T every_collective(Group g, T x) {
  x = sycl::reduce_over_group(g, x, sycl::plus<>{});
  x = sycl::inclusive_scan_over_group(g, x, sycl::plus<>{});
  x = sycl::exclusive_scan_over_group(g, x, T{}, sycl::plus<>{});
  x = sycl::group_broadcast(g, x, 1);
  if constexpr (Group::fence_scope != sycl::memory_scope::device) {
    x = sycl::permute_group_by_xor(g, sycl::shift_group_left(g, sycl::shift_group_right(g, x), 2), 3);
    x = sycl::select_from_group(g, x, g.get_local_linear_id() / 2);
  }
  return sycl::any_of_group(g, g.leader()) ? x : T{};
}

auto odd_lanes(item1 item) {
  return exp_ext::binary_partition(item.get_sub_group(), item.get_local_id(0) % 3 == 0);
}

template <class T, int Shape>
class all_collectives;

template <class T>
void add_all_collectives(sycl::queue& q, T* data) {
  add<all_collectives<T, 0>>(q, data, [](item1 i, T x) { return every_collective(i.get_sub_group(), x); });
  add<all_collectives<T, 1>>(q, data, [](item1 i, T x) {
    return every_collective(exp_ext::chunked_partition<8>(i.get_sub_group()), x);
  });
  add<all_collectives<T, 2>>(q, data, [](item1 i, T x) { return every_collective(odd_lanes(i), x); });
  add<all_collectives<T, 3>>(q, data, [](item1 i, T x) { return every_collective(i.get_group(), x); });
  add<all_collectives<T, 4>>(q, data,
                             [](item1 i, T x) { return every_collective(i.ext_oneapi_get_root_group(), x); });
}

void add_kernels(sycl::queue& q, int* ints, float* floats, wide* wides) {
  add_all_collectives(q, ints);
  add_all_collectives(q, floats);
  add_all_collectives(q, wides);
  add<class int_sum>(
      q, ints, [](item1 i, int x) { return sycl::reduce_over_group(i.get_sub_group(), x, sycl::plus<>{}); });
  add<class sparse_int_maximum>(
      q, ints, [](item1 i, int x) { return sycl::reduce_over_group(odd_lanes(i), x, sycl::maximum<>{}); });
  add<class sparse_float_scan>(q, floats, [](item1 i, float x) {
    return sycl::inclusive_scan_over_group(odd_lanes(i), x, sycl::plus<>{});
  });
  add<class sparse_select>(q, ints, [](item1 i, int x) {
    return sycl::select_from_group(odd_lanes(i), x, static_cast<unsigned>(x));
  });
  add<class two_core_reads>(q, ints, [](item1 i, int) {
    const cohort::timeline::span unrecorded(i.get_group(), "unrecorded");
    constexpr auto core = sycl::khr::execution_locations::device_core;
    const std::uint32_t first = sycl::khr::execution_location_id<core>();
    return static_cast<int>(first - sycl::khr::execution_location_id<core>());
  });
}
