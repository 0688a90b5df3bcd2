// Wherever a work_group_static is declared, each work-group has one of its own.
#include "kernels/per_item.hpp"

#ifdef SYCL_EXT_ONEAPI_WORK_GROUP_STATIC  // clang-tidy reads this without the plugin.

namespace test {
namespace {

using exp::work_group_static;

work_group_static<int> in_namespace;
const work_group_static<int[3][5]> rows_in_namespace;

struct holder {
  static work_group_static<long> defined_outside;
  static inline work_group_static<short> defined_inside;
};
work_group_static<long> holder::defined_outside;

template <int Key>
work_group_static<int> of_template;

template <int Key>
[[gnu::noinline]] int& of_function() {
  work_group_static<int> own;
  return own;
}

struct alignas(128) aligned {
  int value;
};

TEST(WorkGroupStatic, EachVariableOfEachWorkGroupIsApart) {
  const auto seen = per_item<int>(sycl::nd_range<1>{6 * 40, 40}, [](sycl::nd_item<1> item, int& right) {
    work_group_static<int> first,
        second{};  // NOLINT(readability-isolate-declaration): they must still differ.
    static work_group_static<aligned> said_static;
    work_group_static<int> several[2];
    const auto group = static_cast<int>(item.get_group(0));
    int* const all[] = {&in_namespace,
                        &rows_in_namespace[2][4],
                        &of_template<0>,
                        &of_template<1>,
                        &of_function<0>(),
                        &of_function<1>(),
                        &first,
                        &second,
                        &several[0],
                        &several[1],
                        &(&said_static)->value};
    if (item.get_local_id(0) == 0) {
      for (int i = 0; i < 11; ++i) *all[i] = 100 * group + i;
      holder::defined_outside = group;
      holder::defined_outside += 50;
      holder::defined_inside = static_cast<short>(-group);
    }
    sycl::group_barrier(item.get_group());
    for (int i = 0; i < 11; ++i) right += *all[i] == 100 * group + i;
    right += holder::defined_outside == group + 50;
    right += holder::defined_inside == -group;
    right += reinterpret_cast<std::uintptr_t>(&said_static) % 128 == 0;
    right += cohort::target::is_in_local_space(all[0]);
  });
  EXPECT_EQ(seen, std::vector<int>(6 * 40, 15));
}

TEST(WorkGroupStatic, OutlastsARootBarrier) {
  const auto body = [](sycl::nd_item<1> item, std::size_t& read) {
    work_group_static<std::size_t[8]> tile;
    const auto root = item.ext_oneapi_get_root_group();
    for (std::size_t round = 1; round <= 2; ++round) {
      tile[item.get_local_id(0)] = round * item.get_global_id(0);
      sycl::group_barrier(root);
      read += tile[7 - item.get_local_id(0)];
      sycl::group_barrier(root);
    }
  };
  const auto seen = per_item<std::size_t>(sycl::nd_range<1>{resident_groups(24) * 8, 8}, body,
                                          exp::properties{exp::use_root_sync});
  for (std::size_t i = 0; i < seen.size(); ++i) ASSERT_EQ(seen[i], 3 * (i ^ 7));
}

TEST(WorkGroupStatic, CountsTowardsLocalMemory) {
  constexpr std::size_t each = 4096;
  const device_array<int> sum(1);
  const auto launch = [&](std::size_t accessor_bytes) {
    queue().submit([&](sycl::handler& h) {
      const sycl::local_accessor<char> rest(accessor_bytes, h);
      h.parallel_for(one_group(2), [rest, out = sum.data()](sycl::nd_item<1> item) {
        work_group_static<char[each]> declared;
        auto& called = *oneapi::group_local_memory_for_overwrite<char[each]>(item.get_group());
        const std::size_t own = item.get_local_id(0);
        declared[each - 1 - own] = 1;
        called[each - 1 - own] = 2;
        rest[rest.size() - 1 - own] = 4;
        sycl::group_barrier(item.get_group());
        if (own == 0) *out = declared[each - 2] + called[each - 2] + rest[rest.size() - 2];
      });
    });
  };
  const std::size_t capacity = queue().get_device().get_info<sycl::info::device::local_mem_size>();
  expect_error(sycl::errc::memory_allocation, {"that it declares"}, [&] { launch(capacity - 2 * each + 1); });
  launch(capacity - 3 * each);
  EXPECT_EQ(sum.read().front(), 7);
}

}  // namespace
}  // namespace test

#endif
