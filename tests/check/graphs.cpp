// Mistakes with command graphs, and with memory that comes and goes in a queue's order.
#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: use-after-free; wrote 4 bytes
CASE(kernel_behind_an_async_free) {
  auto* const block = static_cast<int*>(exp::async_malloc(q, sycl::usm::alloc::device, 64));  // <-
  if (bug) exp::async_free(q, block);                                                         // <-
  q.single_task([=] { *block = 1; });                                                         // <-
  if (!bug) exp::async_free(q, block);
  q.wait();
}

// expect: use-after-free; wrote 4 bytes
CASE(graph_outlives_its_memory) {
  int* const block = sycl::malloc_device<int>(16, q);  // <-
  exp::command_graph graph(q);
  graph.add([&](sycl::handler& h) { h.single_task([=] { *block = 1; }); });  // <-
  const auto ready = graph.finalize();
  if (bug) sycl::free(block, q);  // <-
  q.ext_oneapi_graph(ready).wait();
  if (!bug) sycl::free(block, q);
}

// expect: missing-dependency
CASE(nodes_with_no_edge) {
  int* const pair = sycl::malloc_device<int>(2, q);  // <-
  exp::command_graph graph(q);
  const exp::node writer = graph.add([&](sycl::handler& h) { h.single_task([=] { pair[0] = 1; }); });  // <-
  const exp::node reader =
      graph.add([&](sycl::handler& h) { h.single_task([=] { pair[1] = pair[0]; }); });  // <-
  if (!bug) graph.make_edge(writer, reader);
  q.ext_oneapi_graph(graph.finalize()).wait();
  sycl::free(pair, q);
}

}  // namespace
}  // namespace corpus
