// Building graphs, and running them.
#include <cohort/root.hpp>
#include <fstream>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "graphs/graph.hpp"

namespace test {
namespace {

TEST(Graph, RunsOnlyWhenItIsSubmitted) {
  const device_array<std::uint32_t> number(1);
  const auto graph = recorded(queue(), [&] {
    EXPECT_EQ(queue().ext_oneapi_get_state(), exp::queue_state::recording);
    queue().submit(append_digit(number.data(), 1));
    queue().submit(append_digit(number.data(), 2));
  });
  EXPECT_EQ(number.read(), numbers{0});
  const auto ready = graph.finalize();
  queue().ext_oneapi_graph(ready);
  queue().submit(append_digit(number.data(), 7));
  exp::execute_graph(queue(), ready);
  EXPECT_EQ(number.read(), numbers{12712});
}

TEST(Graph, MayBeEmpty) {
  const exp::command_graph graph(queue());
  EXPECT_TRUE(graph.empty());
  queue().ext_oneapi_graph(graph.finalize()).wait_and_throw();
}

/// Node i sets its own number from those of its predecessors, as a kernel, a host task or a copy.
void expect_random_graph_to_run(unsigned seed, sycl::queue runner) {
  constexpr std::uint32_t size = 24;
  std::mt19937 random(seed);
  std::uint32_t* const values = sycl::malloc_host<std::uint32_t>(size, runner);
  std::iota(values, values + size, 0);
  numbers expected(values, values + size);
  std::vector<std::array<std::uint32_t, 3>> plan;
  for (std::uint32_t i = 2; i < size; ++i)
    plan.push_back({static_cast<std::uint32_t>(random() % i), static_cast<std::uint32_t>(random() % i),
                    static_cast<std::uint32_t>(random() % 6)});

  // They are added backwards, so that the order of addition is of no help.
  exp::command_graph graph(runner);
  std::vector<exp::node> nodes;
  for (std::uint32_t i = size; i-- > 2;) {
    const auto [a, b, kind] = plan[i - 2];
    const auto step = [values, i, a = a, b = b] { values[i] += 3 * values[a] + values[b]; };
    nodes.insert(nodes.begin(), graph.add([&, a = a, kind = kind](sycl::handler& h) {
      if (kind == 0) return h.host_task(step);
      kind == 1 ? h.copy(values + a, values + i, 1) : h.single_task(step);
    }));
  }
  for (std::uint32_t i = 2; i < size; ++i) {
    for (const std::uint32_t earlier : {plan[i - 2][0], plan[i - 2][1]}) {
      if (earlier >= 2) graph.make_edge(nodes[earlier - 2], nodes[i - 2]);
    }
  }
  const auto ready = graph.finalize();
  for (int run = 0; run < 6; ++run) {
    runner.ext_oneapi_graph(ready);
    for (std::uint32_t i = 2; i < size; ++i) {
      const auto [a, b, kind] = plan[i - 2];
      expected[i] = kind == 1 ? expected[a] : expected[i] + 3 * expected[a] + expected[b];
    }
  }
  runner.wait_and_throw();
  EXPECT_EQ(numbers(values, values + size), expected) << "seed " << seed;
  sycl::free(values, runner);
}

TEST(Graph, SeededOnesMatchASerialRun) {
  for (unsigned seed = 0; seed < 12; ++seed)
    expect_random_graph_to_run(seed, seed % 2 == 0 ? queue() : unordered_queue());
}

TEST(Graph, ItsSubmissionsNeverOverlap) {
  const device_array<std::uint32_t> count(1);
  const auto ready = recorded(queue(), [&] {
                       for (int step = 0; step < 3; ++step)
                         queue().single_task([at = count.data()] { ++*at; });
                     }).finalize();
  const auto submit_some = [&](sycl::queue own) {
    for (int run = 0; run < 40; ++run) own.ext_oneapi_graph(ready);
    own.wait_and_throw();
  };
  std::thread other(submit_some, unordered_queue());
  submit_some(queue());
  other.join();
  EXPECT_EQ(count.read(), numbers{240});
}

TEST(Graph, TakesCopiesAndFillsOfAnyMemory) {
  const device_array<double> ones(300), copy(300);
  std::vector<double> from(100, 5.0), to(300);
  const auto ready = recorded(queue(), [&] {
                       queue().fill(ones.data(), 1.0, 300);
                       queue().memset(ones.data(), 0, 100 * sizeof(double));
                       queue().copy(from.data(), ones.data() + 200, 100);
                       queue().prefetch(ones.data(), 8);
                       queue().copy(ones.data(), copy.data(), 300);
                       queue().copy(copy.data(), to.data(), 300);
                     }).finalize();
  for (const double value : {7.0, 9.0}) {
    std::ranges::fill(from, value);
    queue().ext_oneapi_graph(ready).wait_and_throw();
    EXPECT_EQ(std::accumulate(to.begin(), to.end(), 0.0), 100 + 100 * value);
  }
}

TEST(Graph, BuffersGiveEdgesAndStayCurrent) {
  sycl::buffer<std::uint32_t> number(1), other(1);
  sycl::queue source = unordered_queue();
  const auto append = [&](sycl::buffer<std::uint32_t>& to, std::uint32_t digit) {
    return source.submit([&](sycl::handler& h) {
      h.single_task([at = sycl::accessor(to, h), digit] { at[0] = at[0] * 10 + digit; });
    });
  };
  sycl::host_accessor{other}[0] = 0;
  const auto graph = recorded(
      source,
      [&] {
        append(number, 1);
        append(other, 9);
        source.submit([&](sycl::handler& h) {
          h.host_task([at = sycl::accessor(number, h, sycl::read_write_host_task)] { at[0] *= 10; });
        });
        EXPECT_EQ(exp::node::get_node_from_event(append(number, 2)).get_predecessors().size(), 1U);
      },
      exp::property::graph::assume_buffer_outlives_graph{});
  EXPECT_EQ(graph.get_root_nodes().size(), 2U);
  const auto ready = graph.finalize();
  for (const std::uint32_t first : {4U, 5U}) {
    sycl::host_accessor{number}[0] = first;
    source.ext_oneapi_graph(ready);
    append(number, 3);
    EXPECT_EQ(sycl::host_accessor(number)[0], first * 10'000 + 1023);
  }
  EXPECT_EQ(sycl::host_accessor(other)[0], 99U);
}

TEST(Graph, EventsAndBarriersGiveEdgesAcrossQueues) {
  const device_array<std::uint32_t> number(1);
  sycl::queue first = unordered_queue(), second = unordered_queue();
  const auto graph = recorded(first, [&] {
    const sycl::event one = first.submit(append_digit(number.data(), 1));
    second.ext_oneapi_submit_barrier({one});
    EXPECT_EQ(second.ext_oneapi_get_graph(), first.ext_oneapi_get_graph());
    second.submit(append_digit(number.data(), 2));
    second.ext_oneapi_submit_barrier();
    second.submit(append_digit(number.data(), 3));
  });
  EXPECT_EQ(second.ext_oneapi_get_state(), exp::queue_state::executing);
  EXPECT_EQ(graph.get_nodes()[1].get_type(), exp::node_type::ext_oneapi_barrier);
  first.ext_oneapi_graph(graph.finalize()).wait_and_throw();
  EXPECT_EQ(number.read(), numbers{123});
}

TEST(Graph, MayHoldOthers) {
  const device_array<std::uint32_t> number(1);
  exp::command_graph inner(queue());
  const exp::node two = inner.add(append_digit(number.data(), 2));
  inner.add(append_digit(number.data(), 3), after(two));
  const auto part = inner.finalize();
  exp::command_graph outer(queue());
  outer.add(append_digit(number.data(), 1));
  const exp::property::node::depends_on_all_leaves at_end;
  for (int copy = 0; copy < 2; ++copy)
    EXPECT_EQ(outer.add([&](sycl::handler& h) { h.ext_oneapi_graph(part); }, at_end).get_type(),
              exp::node_type::subgraph);
  outer.add(at_end);
  outer.add(append_digit(number.data(), 4), at_end);
  unordered_queue().ext_oneapi_graph(outer.finalize()).wait_and_throw();
  queue().ext_oneapi_graph(part);
  EXPECT_EQ(number.read(), numbers{12323423});
}

constexpr sycl::specialization_id<std::uint32_t> graph_factor(1);

TEST(Graph, TakesReductionsRootSyncLocalMemoryAndConstants) {
  const device_array<std::uint32_t> results(5);
  std::uint32_t* const out = results.data();
  const std::uint32_t items = 32 * resident_groups(6);
  exp::command_graph graph(queue());
  const sycl::property::reduction::initialize_to_identity afresh;
  for (std::uint32_t* const sum : {out, out + 1}) {
    graph.add([&](sycl::handler& h) {
      h.parallel_for(sycl::range<1>(5000), sycl::reduction(sum, sycl::plus<>(), afresh),
                     [](sycl::id<1>, auto& own) { own += 2; });
    });
    graph.add([&](sycl::handler& h) {
      h.parallel_for(sycl::nd_range<1>{items, 32}, exp::properties{exp::use_root_sync},
                     [=](sycl::nd_item<1> item) {
                       const std::uint32_t count =
                           sycl::reduce_over_group(item.ext_oneapi_get_root_group(), 1U, sycl::plus<>());
                       if (item.get_global_id(0) == 0) sum[2] = count;
                     });
    });
  }
  graph.add([&](sycl::handler& h) {
    const sycl::local_accessor<std::uint32_t> tile(8, h);
    h.set_specialization_constant<graph_factor>(6);
    h.parallel_for(sycl::nd_range<1>{8, 8}, [=](sycl::nd_item<1> item, sycl::kernel_handler constants) {
      tile[item.get_local_id(0)] = constants.get_specialization_constant<graph_factor>();
      sycl::group_barrier(item.get_group());
      if (item.get_local_id(0) == 0) out[4] += tile[7];
    });
  });
  const auto ready = graph.finalize();
  sycl::queue runner = unordered_queue();
  for (int run = 0; run < 10; ++run) runner.ext_oneapi_graph(ready);
  runner.wait_and_throw();
  EXPECT_EQ(results.read(), (numbers{10'000, 10'000, items, items, 60}));
}

TEST(Graph, AKernelsFaultReachesTheQueueThatRanIt) {
  if (is_checked() || on_opencl())
    GTEST_SKIP() << "a report fails a checked run, and OpenCL has one work-group";
  exp::command_graph graph(queue());
  graph.add([](sycl::handler& h) {
    h.parallel_for(sycl::nd_range<1>{64, 32}, exp::properties{exp::use_root_sync}, [](sycl::nd_item<1> item) {
      if (item.get_group(0) == 0) sycl::group_barrier(item.ext_oneapi_get_root_group());
    });
  });
  queue().ext_oneapi_graph(graph.finalize());
  expect_error(sycl::errc::kernel, {"root barrier"}, [] { queue().wait_and_throw(); });
}

TEST(Graph, AStreamPrintsOnceInEachRun) {
  const auto ready = recorded(queue(), [] {
                       queue().submit([](sycl::handler& h) {
                         h.single_task([out = sycl::stream(64, 64, h)] { out << "again "; });
                       });
                     }).finalize();
  testing::internal::CaptureStdout();
  queue().ext_oneapi_graph(ready);
  queue().ext_oneapi_graph(ready).wait_and_throw();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "again again ");
}

TEST(Graph, ItsEventSpansAllItsCommands) {
  sycl::queue timed(queue().get_context(), queue().get_device(), sycl::property::queue::enable_profiling{});
  exp::command_graph graph(timed);
  const exp::node pause = graph.add([](sycl::handler& h) {
    h.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  });
  graph.add([](sycl::handler& h) { h.single_task([] {}); }, after(pause));
  const sycl::event run = timed.ext_oneapi_graph(graph.finalize(exp::property::graph::enable_profiling{}));
  using namespace sycl::info::event_profiling;
  EXPECT_GE(run.get_profiling_info<command_end>() - run.get_profiling_info<command_start>(), 19'000'000U);
}

TEST(Graph, OwnsItsAllocations) {
  const device_array<std::uint32_t> number(1);
  std::set<void*> addresses;
  const auto graph = recorded(queue(), [&] {
    for (std::uint32_t digit = 1; digit <= 3; ++digit) {
      auto* const scratch =
          static_cast<std::uint32_t*>(exp::async_malloc(queue(), sycl::usm::alloc::device, 400));
      queue().fill(scratch, digit, 100);
      queue().single_task([=, at = number.data()] { *at = *at * 10 + scratch[99]; });
      exp::async_free(queue(), scratch);
      addresses.insert(scratch);
    }
  });
  EXPECT_EQ(addresses.size(), 1U);
  {
    const auto ready = graph.finalize();
    EXPECT_EQ(ready.get_required_mem_size(), 400U);
    expect_error(sycl::errc::invalid, {"one executable graph"}, [&] { graph.finalize(); });
    queue().ext_oneapi_graph(ready);
  }
  queue().ext_oneapi_graph(graph.finalize());
  EXPECT_EQ(number.read(), numbers{123123});
}

TEST(Graph, IsPrintedForGraphviz) {
  exp::command_graph graph(queue());
  graph.add([](sycl::handler& h) { h.single_task<class printed_kernel>([] {}); }, after(graph.add()));
  const std::string path = testing::TempDir() + std::to_string(getpid()) + ".dot";
  graph.print_graph(path, true);
  const std::string dot(std::istreambuf_iterator<char>(std::ifstream(path).rdbuf()), {});
  std::remove(path.c_str());
  EXPECT_NE(dot.find("0 -> 1"), std::string::npos) << dot;
  EXPECT_NE(dot.find("printed_kernel"), std::string::npos) << dot;
  expect_error(sycl::errc::invalid, {".dot"}, [&] { graph.print_graph(path + ".png"); });
  expect_error(sycl::errc::invalid, {"cannot write"}, [&] { graph.print_graph(path + "/within.dot"); });
}

}  // namespace
}  // namespace test
