// What a queue and a handler know of graphs and of memory pools.
#pragma once

namespace cohort::runtime {
class draft_graph;
class executable_graph;
class memory_pool;  // NOLINT(bugprone-forward-declaration-namespace): it is named after its handle.
struct graph_node;
struct graph_parameter;
struct group_choice;
struct recorded_group;
}  // namespace cohort::runtime

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };
enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free
};

template <graph_state State = graph_state::modifiable>
class command_graph;
template <class T>
class dynamic_parameter;
class memory_pool;

namespace property {
namespace graph {
struct assume_buffer_outlives_graph;
struct enable_profiling;
struct no_cycle_check;
struct updatable;
}  // namespace graph
namespace node {
class depends_on;
struct depends_on_all_leaves;
}  // namespace node
}  // namespace property

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {
using executable_graph =
    ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>;
using modifiable_graph = ext::oneapi::experimental::command_graph<>;
}  // namespace sycl::detail
