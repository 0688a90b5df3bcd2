// Changing a graph after it was finalized.
#include <future>

#include "graphs/graph.hpp"

namespace test {
namespace {

TEST(GraphUpdate, OfParameters) {
  const device_array<std::uint32_t> first(1), second(1);
  exp::command_graph graph(queue());
  std::uint32_t* const number = first.data();
  const std::uint32_t digit = 7'654'321;
  exp::dynamic_parameter address(graph, number);
  exp::dynamic_parameter value(graph, digit);
  const exp::node only = graph.add([&](sycl::handler& h) {
    h.set_args(address, value);
    h.single_task([number, own = digit] { *number = *number * 10 + own % 10; });
  });
  auto ready = graph.finalize(updatable);
  value.update(2);
  queue().ext_oneapi_graph(ready);
  ready.update(only);
  queue().ext_oneapi_graph(ready);
  address.update(second.data());
  ready.update(only);
  queue().ext_oneapi_graph(ready);
  EXPECT_EQ(first.read(), numbers{12});
  EXPECT_EQ(second.read(), numbers{2});
}

TEST(GraphUpdate, OfRanges) {
  const device_array<std::uint32_t> seen(2);
  exp::command_graph graph(queue());
  exp::node plain = graph.add([&](sycl::handler& h) {
    h.parallel_for(sycl::range<1>(10), sycl::reduction(seen.data(), sycl::plus<>()),
                   [](sycl::id<1>, auto& count) { ++count; });
  });
  exp::node grouped = graph.add([&](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<2>({4, 4}, {2, 2}), [out = seen.data() + 1](sycl::nd_item<2> item) {
      if (item.get_global_linear_id() == 0)
        *out =
            static_cast<std::uint32_t>(100 * item.get_local_range().size() + item.get_group_range().size());
    });
  });
  auto ready = graph.finalize(updatable);
  plain.update_range(sycl::range<1>(300'000));
  grouped.update_nd_range(sycl::nd_range<2>({6, 10}, {3, 5}));
  ready.update({plain, grouped});
  queue().ext_oneapi_graph(ready);
  EXPECT_EQ(seen.read(), (numbers{300'000, 1504}));

  expect_error(sycl::errc::invalid, {"2 dimensions"}, [&] { grouped.update_range(sycl::range<1>(4)); });
  grouped.update_range(sycl::range<2>(7, 10));
  expect_error(sycl::errc::nd_range, {"does not divide"}, [&] { ready.update(grouped); });
  queue().ext_oneapi_graph(ready);
  EXPECT_EQ(seen.read(), (numbers{600'000, 1504}));
}

TEST(GraphUpdate, OfTheKernel) {
  const device_array<std::uint32_t> number(1);
  exp::command_graph graph(queue());
  const auto halve = [&](sycl::handler& h) {
    h.parallel_for(sycl::range<2>(1, 1), [at = number.data()](sycl::id<2>) { *at /= 2; });
  };
  exp::dynamic_command_group choice(graph, {append_digit(number.data(), 8), halve});
  const exp::node only = graph.add(choice);
  auto ready = graph.finalize(updatable);
  for (const std::size_t index : {0U, 0U, 1U, 0U}) {
    choice.set_active_index(index);
    ready.update(only);
    queue().ext_oneapi_graph(ready);
  }
  EXPECT_EQ(number.read(), numbers{448});
  expect_error(sycl::errc::invalid, {"no group 2"}, [&] { choice.set_active_index(2); });
}

exp::command_graph<> appending(std::uint32_t* number, const numbers& digits) {
  return recorded(queue(), [&] {
    for (const std::uint32_t each : digits) queue().submit(append_digit(number, each));
  });
}

TEST(GraphUpdate, LeavesEarlierSubmissionsAsTheyWere) {
  const device_array<std::uint32_t> number(1);
  auto ready = appending(number.data(), {1, 2}).finalize(updatable);
  const auto other = appending(number.data(), {3, 4});
  std::promise<void> go;
  queue().submit([&](sycl::handler& h) { h.host_task([&] { go.get_future().wait(); }); });
  queue().ext_oneapi_graph(ready);
  ready.update(other);
  queue().ext_oneapi_graph(ready);
  go.set_value();
  EXPECT_EQ(number.read(), numbers{1234});
}

TEST(GraphUpdate, OfAnotherShapeIsRefused) {
  const device_array<std::uint32_t> number(1);
  auto ready = appending(number.data(), {1, 2}).finalize(updatable);
  const auto expect_refusal = [&](const char* why, const auto& second) {
    exp::command_graph other(queue());
    second(other, other.add(append_digit(number.data(), 9)));
    expect_error(sycl::errc::invalid, {"same shape", why}, [&] { ready.update(other); });
  };
  expect_refusal("1 nodes in place of 2", [](auto&, const exp::node&) {});
  expect_refusal("other predecessors",
                 [&](auto& graph, const exp::node&) { graph.add(append_digit(number.data(), 9)); });
  expect_refusal("of type empty", [](auto& graph, const exp::node& first) { graph.add(after(first)); });
  expect_refusal("has kernel", [](auto& graph, const exp::node& first) {
    graph.add([](sycl::handler& h) { h.single_task([] {}); }, after(first));
  });
  queue().ext_oneapi_graph(ready);
  EXPECT_EQ(number.read(), numbers{12});
}

TEST(GraphUpdate, NeedsThePropertyAndTheGraphsOwnNodes) {
  exp::command_graph graph(queue()), other(queue());
  const exp::node own = graph.add();
  expect_error(sycl::errc::invalid, {"updatable"}, [&] { graph.finalize().update(own); });
  expect_error(sycl::errc::invalid, {"not part"}, [&] { graph.finalize(updatable).update(other.add()); });
}

}  // namespace
}  // namespace test
