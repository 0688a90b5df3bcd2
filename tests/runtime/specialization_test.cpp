// Specialization constants, through a handler and through kernel bundles.
#include <array>

#include "support/device.hpp"

namespace {

using sycl::bundle_state;
using test::queue;

struct weights {
  constexpr weights(char of_first, double of_rest) : first(of_first), rest{of_rest, of_rest, of_rest} {}
  char first;
  double rest[3];
};

constexpr sycl::specialization_id<int> factor{7};
constexpr sycl::specialization_id<bool> flag;
constexpr sycl::specialization_id<double> never_read{0.5};
constexpr sycl::specialization_id<weights> weighted{'a', 2.0};
constexpr sycl::specialization_id<std::array<int, 257>> oversized;
template <int Number>
constexpr sycl::specialization_id<int> numbered{-Number};

template <class Prepare>
std::vector<double> values_after(const Prepare& prepare) {
  const test::device_array<double> seen(4);
  queue().submit([&](sycl::handler& h) {
    prepare(h);
    [](sycl::handler& in, double* out) {
      in.single_task([=](sycl::kernel_handler constants) {
        const weights both = constants.get_specialization_constant<weighted>();
        out[0] = constants.get_specialization_constant<factor>();
        out[1] = constants.get_specialization_constant<flag>() ? 1 : 0;
        out[2] = both.first;
        out[3] = both.rest[2];
      });
    }(h, seen.data());
  });
  return seen.read();
}

const std::vector<double> defaults{7, 0, 'a', 2};

TEST(SpecializationConstants, HoldForOneCommandGroup) {
  EXPECT_EQ(values_after([](sycl::handler& h) {
              h.set_specialization_constant<factor>(1);
              h.set_specialization_constant<factor>(0);
              h.set_specialization_constant<never_read>(4);
              h.set_specialization_constant<weighted>({'z', -3});
              EXPECT_EQ(h.get_specialization_constant<factor>(), 0);
              EXPECT_FALSE(h.get_specialization_constant<flag>());
            }),
            (std::vector<double>{0, 0, 'z', -3}));
  EXPECT_EQ(values_after([](sycl::handler&) {}), defaults);
}

TEST(SpecializationConstants, ReachEveryShapeOfLaunch) {
  constexpr std::size_t size = 96;
  const test::device_array<int> sums(size);
  const test::device_array<int> total(1);
  int* const out = sums.data();
  const auto with_factor = [](int value, const auto& launch) {
    queue().submit([&](sycl::handler& h) {
      h.set_specialization_constant<factor>(value);
      launch(h);
    });
  };
  const auto read = [](sycl::kernel_handler from) { return from.get_specialization_constant<factor>(); };
  with_factor(1, [&](sycl::handler& h) {
    h.parallel_for(size, [=](auto item, sycl::kernel_handler from) { out[item] += read(from); });
  });
  with_factor(10, [&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>{size, 32}, [=](sycl::nd_item<1> item, sycl::kernel_handler from) {
      out[item.get_global_id(0)] += sycl::reduce_over_group(item.get_group(), read(from), sycl::plus<>());
    });
  });
  with_factor(1000, [&](sycl::handler& h) {
    h.parallel_for_work_group(
        sycl::range{size / 32}, sycl::range{32}, [=](sycl::group<1> group, sycl::kernel_handler from) {
          group.parallel_for_work_item([&](sycl::h_item<1> at) { out[at.get_global_id(0)] += read(from); });
        });
  });
  const auto sum = sycl::reduction(total.data(), sycl::plus<>());
  const auto add = [=](auto, auto& into, sycl::kernel_handler from) { into += read(from); };
  with_factor(2, [&](sycl::handler& h) { h.parallel_for(size, sum, add); });
  with_factor(100, [&](sycl::handler& h) { h.parallel_for(sycl::nd_range<1>{size, 32}, sum, add); });
  EXPECT_EQ(sums.read(), std::vector<int>(size, 1321));
  EXPECT_EQ(total.read().front(), 102 * size);
}

template <int... Numbers>
void set_numbered(sycl::handler& h, std::integer_sequence<int, Numbers...>) {
  (h.set_specialization_constant<numbered<Numbers>>(Numbers * Numbers), ...);
}

template <int... Numbers>
void read_numbered(sycl::kernel_handler from, int* out, std::integer_sequence<int, Numbers...>) {
  ((out[Numbers] = from.get_specialization_constant<numbered<Numbers>>()), ...);
}

TEST(SpecializationConstants, FillTheTableAndNoMore) {
  const test::device_array<int> seen(65);
  const auto launch = [&](const auto& set) {
    queue().submit([&](sycl::handler& h) {
      set(h);
      [](sycl::handler& in, int* out) {
        in.single_task([=](sycl::kernel_handler from) {
          read_numbered(from, out, std::make_integer_sequence<int, 65>{});
        });
      }(h, seen.data());
    });
  };
  launch([](sycl::handler& h) { set_numbered(h, std::make_integer_sequence<int, 64>{}); });
  std::vector<int> expected;
  for (int i = 0; i <= 64; ++i) expected.push_back(i < 64 ? i * i : -i);
  EXPECT_EQ(seen.read(), expected);
  test::expect_error(sycl::errc::kernel_argument, {"at most 64", "USM"}, [&] {
    launch([](sycl::handler& h) { set_numbered(h, std::make_integer_sequence<int, 65>{}); });
  });
  test::expect_error(sycl::errc::kernel_argument, {"at most 1024 bytes"}, [&] {
    values_after([](sycl::handler& h) { h.set_specialization_constant<oversized>({}); });
  });
}

TEST(KernelBundle, FixesItsConstantsWhenItIsCompiled) {
  auto input = sycl::get_kernel_bundle<bundle_state::input>(queue().get_context());
  EXPECT_TRUE(input.has_specialization_constant<factor>());
  EXPECT_FALSE(input.has_specialization_constant<never_read>());
  const auto untouched = sycl::build(input);
  input.set_specialization_constant<factor>(11);
  const auto object = sycl::compile(input);
  input.set_specialization_constant<factor>(12);
  auto second = sycl::get_kernel_bundle<bundle_state::input>(queue().get_context());
  second.set_specialization_constant<flag>(true);
  const auto linked = sycl::link({object, sycl::compile(second)});
  EXPECT_EQ(linked.get_specialization_constant<factor>(), 11);

  const auto values_in = [](const auto& bundle) {
    return values_after([&](sycl::handler& h) { h.use_kernel_bundle(bundle); });
  };
  EXPECT_EQ(values_in(linked), (std::vector<double>{11, 1, 'a', 2}));
  EXPECT_EQ(values_in(sycl::build(sycl::join(std::vector{input, second}))),
            (std::vector<double>{12, 1, 'a', 2}));
  EXPECT_EQ(values_in(untouched), defaults);
}

TEST(KernelBundle, RefusesMisuse) {
  const sycl::context owner = queue().get_context();
  const auto whole = sycl::get_kernel_bundle<bundle_state::executable>(owner);
  test::expect_error(sycl::errc::invalid, {"one way"}, [&] {
    values_after([&](sycl::handler& h) {
      h.set_specialization_constant<factor>(1);
      h.use_kernel_bundle(whole);
    });
  });
  test::expect_error(sycl::errc::invalid, {"one way"}, [&] {
    values_after([&](sycl::handler& h) {
      h.use_kernel_bundle(whole);
      h.set_specialization_constant<factor>(1);
    });
  });
  const auto none =
      sycl::get_kernel_bundle<bundle_state::executable>(owner, [](const auto&) { return false; });
  EXPECT_TRUE(none.empty() && none.get_kernel_ids().empty() && none.begin() == none.end());
  test::expect_error(sycl::errc::kernel_not_supported, {"does not have kernel"},
                     [&] { values_after([&](sycl::handler& h) { h.use_kernel_bundle(none); }); });
  const auto foreign = sycl::get_kernel_bundle<bundle_state::executable>(sycl::context(queue().get_device()));
  test::expect_error(sycl::errc::invalid, {"different contexts"},
                     [&] { sycl::join(std::vector{whole, foreign}); });
}

}  // namespace
