// Command graphs: commands that are described once, and then submitted again and again as one.
//
// docs/graphs.md has the rules. Every misuse throws errc::invalid, and changes nothing.
#pragma once

#include <string>

#include <sycl/ext/oneapi/experimental/graph_node.hpp>

namespace sycl::ext::oneapi::experimental {

namespace property::graph {
struct assume_buffer_outlives_graph {
  using property_of = command_graph<>;
};
struct no_cycle_check {
  using property_of = command_graph<>;
};
struct updatable {
  using property_of = command_graph<graph_state::executable>;
};
/// It changes nothing: a profiling queue times any graph.
struct enable_profiling {
  using property_of = command_graph<graph_state::executable>;
};
}  // namespace property::graph

template <>
class command_graph<graph_state::executable>
    : public sycl::detail::handle<command_graph<graph_state::executable>,
                                  std::shared_ptr<cohort::runtime::executable_graph>> {
 public:
  using handle::handle;

  // These need property::graph::updatable, and leave earlier submissions as they were.
  void update(const node& changed);
  void update(const std::vector<node>& changed);
  /// `source` must have been built in the same way, with the same kernels.
  void update(const command_graph<>& source);

  /// Of the allocations that the graph owns.
  std::size_t get_required_mem_size() const noexcept;
};

template <>
class command_graph<graph_state::modifiable>
    : public sycl::detail::handle<command_graph<>, std::shared_ptr<cohort::runtime::draft_graph>> {
 public:
  using handle::handle;
  command_graph(const context& owner, const device& target, const property_list& properties = {});
  explicit command_graph(const device& target, const property_list& properties = {});
  command_graph(const queue& like, const property_list& properties = {});

  command_graph<graph_state::executable> finalize(const property_list& properties = {}) const;

  void begin_recording(const queue& source, const property_list& = {});
  void begin_recording(const std::vector<queue>& sources, const property_list& = {});
  void end_recording();
  void end_recording(const queue& source);
  void end_recording(const std::vector<queue>& sources);

  node add(const property_list& properties = {});
  template <std::invocable<handler&> CommandGroup>
  node add(CommandGroup group, const property_list& properties = {}) {
    return add_group(std::ref(group), properties);
  }
  node add(const dynamic_command_group& groups, const property_list& properties = {});
  void make_edge(const node& earlier, const node& later);

  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const { return get_nodes().empty(); }
  std::size_t get_id() const noexcept;
  /// In Graphviz's format. `path` must end in .dot.
  void print_graph(const std::string& path, bool verbose = false) const;

 private:
  node add_group(const std::function<void(handler&)>& group, const property_list& properties);
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;

}  // namespace sycl::ext::oneapi::experimental

template <sycl::ext::oneapi::experimental::graph_state State>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is for a type of Cohort's own.
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>> : sycl::detail::hash_handle {};
