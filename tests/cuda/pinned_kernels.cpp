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
  add<class root_sums>(q, floats, [rounds = static_cast<unsigned>(*ints)](item1 i, float) {
    float total = 0;
    for (unsigned round = 0; round < rounds; ++round) {
      const float own = total < 0 ? total : static_cast<float>(round % 4);
      total = sycl::reduce_over_group(i.ext_oneapi_get_root_group(), own, sycl::plus<>{});
    }
    return total;
  });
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

struct inputs {
  float* data;
  const volatile int* flag;
  float** pointers;
  int rounds;
};

/// Applies `step(item, x)` a number of times that is known only at the launch, if `goes_on(item)`.
template <class Name, class GoesOn, class Step>
void add_loop(sycl::queue& q, inputs in, GoesOn goes_on, Step step) {
  q.parallel_for<Name>(sycl::nd_range<1>{64, 64}, [=](item1 item) {
    float x = in.data[item.get_global_id(0)];
    if (!goes_on(item)) return;
    for (int round = 0; round < in.rounds; ++round) x = step(item, x);
    in.data[item.get_global_id(0)] = x;
  });
}

[[gnu::noinline]] bool exits_if_odd([[maybe_unused]] std::size_t id) {
#ifdef __SYCL_DEVICE_ONLY__
  if (id % 2 != 0) asm volatile("exit;");
#endif
  return true;
}

void add_loops(sycl::queue& q, inputs in) {
  const auto always = [](item1) { return true; };
  const auto in_chunks = [](item1 i, float x) {
    return sycl::shift_group_left(exp_ext::get_fixed_size_group<8>(i.get_sub_group()), x);
  };
  const auto in_all = [=](item1 i, float x) {
    return sycl::reduce_over_group(i.get_group(), in_chunks(i, x), sycl::plus<>{});
  };
  add_loop<class nobody_returns>(q, in, always, in_all);
  add_loop<class groups_return>(
      q, in, [=](item1 i) { return static_cast<int>(i.get_group(0)) < in.rounds; }, in_all);
  add_loop<class paths_join>(
      q, in,
      [=](item1 i) {
        for (std::size_t j = 0; j < i.get_local_id(0); ++j) in.data[j * j] = 0;
        return true;
      },
      in_all);
  add_loop<class items_return>(q, in, [](item1 i) { return i.get_local_id(0) < 40; }, in_all);
  add_loop<class memory_decides>(q, in, [=](item1) { return in.data[0] > 0; }, in_all);
  add_loop<class path_decides>(
      q, in,
      [=](item1 i) {
        int steps = 0;
        while (in.data[i.get_local_id(0) + static_cast<std::size_t>(steps)] > 0) ++steps;
        return steps < in.rounds;
      },
      in_all);
  add_loop<class callee_exits>(q, in, [](item1 i) { return exits_if_odd(i.get_local_id(0)); }, in_all);
  add_loop<class lanes_spin>(
      q, in,
      [=](item1 i) {
        while (i.get_local_id(0) >= 8 && *in.flag == 0) {
        }
        return true;
      },
      in_all);

  add_loop<class lane_sums>(q, in, always, [](item1 i, float x) {
    return sycl::reduce_over_group(i.get_sub_group(), x, sycl::plus<>{});
  });
  add_loop<class only_shifts>(q, in, always, in_chunks);
  add_loop<class shifts_and_stores>(
      q, in, always, [=](item1 i, float x) { return in.data[i.get_local_id(0)] = in_chunks(i, x); });
  add_loop<class own_assembly>(q, in, always, [](item1, float x) {
#ifdef __SYCL_DEVICE_ONLY__
    asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+f"(x));
#endif
    return x;
  });
}

void add_atomics(sycl::handler& h, inputs in) {
  using sum = sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
  const sycl::local_accessor<float> local(64, h);
  h.parallel_for<class atomics_in_three_places>(sycl::nd_range<1>{64, 64}, [=](item1 i) {
    const std::size_t own = i.get_local_id(0);
    sum(local[own]).fetch_add(1);
    sum(in.data[own]).fetch_add(1);
    sum(*in.pointers[own]).fetch_add(1);
  });
}

void add_hierarchical(sycl::handler& h, const float* in, float* out) {
  h.parallel_for_work_group<class two_levels>(sycl::range(9), sycl::range(64), [=](sycl::group<1> group) {
    float staged[64];
    group.parallel_for_work_item(
        [&](sycl::h_item<1> at) { staged[at.get_local_id(0)] = in[at.get_global_id(0)]; });
    group.parallel_for_work_item(
        [&](sycl::h_item<1> at) { out[at.get_global_id(0)] = staged[63 - at.get_local_id(0)]; });
  });
}

void add_plain_code(sycl::queue& q, float* x, int* n) {
  q.parallel_for<class sized_by_attribute>(sycl::nd_range<2>{{4, 64}, {4, 64}},
                                           [=](sycl::nd_item<2>)
                                               [[sycl::reqd_work_group_size(4, 64)]] { *x = 1; });
  q.parallel_for<class sized_by_property>(
      sycl::nd_range<1>{96, 96}, exp_ext::properties{exp_ext::work_group_size<96>}, [=](item1) { *x = 1; });
  q.single_task<class fused>([=] { x[0] = x[1] * x[2] + x[3]; });
  q.single_task<class kept_apart>([=] {
#pragma clang fp contract(off)
    x[0] = x[1] * x[2] + x[3];
  });
  q.single_task<class standard_atomic>([=] { n[1] = __atomic_fetch_add(n, 1, __ATOMIC_SEQ_CST); });
}
