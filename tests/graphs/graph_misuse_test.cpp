// Each misuse of a graph throws before anything runs.
#include "graphs/graph.hpp"

namespace test {
namespace {

template <class Action>
void expect_invalid(const char* why, const Action& action) {
  expect_error(sycl::errc::invalid, {why}, action);
}

TEST(GraphMisuse, ACycle) {
  exp::command_graph graph(queue());
  const exp::node first = graph.add();
  const exp::node last = graph.add(after(graph.add(after(first))));
  expect_invalid("cycle", [&] { graph.make_edge(last, first); });
  expect_invalid("cycle", [&] { graph.make_edge(last, last); });
  EXPECT_EQ(graph.get_root_nodes(), std::vector{first});

  exp::command_graph unchecked(queue(), exp::property::graph::no_cycle_check{});
  const exp::node one = unchecked.add();
  unchecked.make_edge(unchecked.add(after(one)), one);
  expect_invalid("cycle", [&] { unchecked.finalize(); });
  expect_invalid("another graph", [&] { graph.make_edge(one, last); });
}

TEST(GraphMisuse, AWaitWhileRecording) {
  const sycl::event real = queue().ext_oneapi_submit_barrier();
  sycl::event unreal;
  recorded(queue(), [&] {
    unreal = queue().single_task([] {});
    expect_invalid("recording", [] { queue().wait(); });
    expect_invalid("recorded", [&] { unreal.wait(); });
    expect_invalid("recorded", [&] { unreal.get_info<sycl::info::event::command_execution_status>(); });
    expect_invalid("only on events", [&] { queue().ext_oneapi_submit_barrier({real}); });
    expect_invalid("end_recording", [] { queue().ext_oneapi_get_graph().add(); });
    expect_invalid("recording already", [] { exp::command_graph(queue()).begin_recording(queue()); });
    expect_invalid("another graph", [] { exp::command_graph(queue()).end_recording(queue()); });
  });
  expect_invalid("recording has ended", [&] { queue().ext_oneapi_submit_barrier({unreal}); });
  expect_invalid("not recording", [] { queue().ext_oneapi_get_graph(); });
}

TEST(GraphMisuse, RecordingEndsWithTheGraph) {
  exp::command_graph(queue()).begin_recording(queue());
  EXPECT_EQ(queue().ext_oneapi_get_state(), exp::queue_state::executing);
}

TEST(GraphMisuse, AnotherContext) {
  sycl::queue stranger(sycl::context(queue().get_device()), queue().get_device());
  exp::command_graph graph(queue());
  expect_invalid("own device and context", [&] { graph.begin_recording(stranger); });
  expect_invalid("own device and context", [&] { stranger.ext_oneapi_graph(graph.finalize()); });
}

TEST(GraphMisuse, Buffers) {
  int value = 0;
  sycl::buffer<int> number(&value, 1);
  const auto clear = [&](sycl::handler& h) { h.fill(sycl::accessor(number, h), 0); };
  expect_invalid("assume_buffer_outlives_graph", [&] { exp::command_graph(queue()).add(clear); });
  recorded(
      queue(),
      [&] {
        expect_invalid("set_write_back", [&] { queue().submit(clear); });
        number.set_write_back(false);
        queue().submit(clear);
        expect_invalid("being recorded", [&] { sycl::host_accessor{number}; });
      },
      exp::property::graph::assume_buffer_outlives_graph{});
}

TEST(GraphMisuse, CommandsThatCannotBeNodes) {
  exp::command_graph graph(queue());
  expect_invalid("barrier", [&] { graph.add([](sycl::handler& h) { h.ext_oneapi_barrier(); }); });
  expect_invalid("only device memory", [&] {
    graph.add([](sycl::handler& h) { exp::async_malloc(h, sycl::usm::alloc::host, 8); });
  });
  expect_invalid("this graph", [&] { graph.add([&](sycl::handler& h) { exp::async_free(h, &graph); }); });
  expect_invalid("at least one", [&] { exp::dynamic_command_group(graph, {}); });
  expect_error(sycl::errc::nd_range, {"does not divide"}, [&] {
    graph.add([](sycl::handler& h) { h.parallel_for(sycl::nd_range<1>{10, 4}, [](sycl::nd_item<1>) {}); });
  });
  EXPECT_TRUE(graph.empty());
}

TEST(GraphMisuse, AParameterThatCannotBeToldApart) {
  exp::command_graph graph(queue());
  exp::dynamic_parameter<std::uint64_t> parameter(5);
  const auto capture_twice = [&](sycl::handler& h) {
    h.set_arg(1, parameter);
    h.single_task([a = std::uint64_t{5}, b = std::uint64_t{5}] { static_cast<void>(a + b); });
  };
  expect_invalid("2 of its captures", [&] { graph.add(capture_twice); });
  expect_invalid("command_graph::add", [&] { queue().submit(capture_twice); });
}

}  // namespace
}  // namespace test
