// The nodes of a command graph, and what lets one change after it was added.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::detail {

void set_ranges(cohort::runtime::graph_node& kernel, const kernel_launch& ranges);
std::shared_ptr<cohort::runtime::graph_parameter> make_parameter(const void* value, std::size_t bytes,
                                                                 std::size_t alignment);
void set_parameter(cohort::runtime::graph_parameter& parameter, const void* value);

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// A change shows in an executable graph once the node has been passed to its `update`.

class node : public sycl::detail::handle<node, std::shared_ptr<cohort::runtime::graph_node>> {
 public:
  using handle::handle;

  static node get_node_from_event(const event& recorded);
  node_type get_type() const;
  std::vector<node> get_predecessors() const;
  std::vector<node> get_successors() const;

  /// A kernel with work-groups keeps their size.
  template <int Dimensions>
  void update_range(range<Dimensions> extent) {
    sycl::detail::kernel_launch ranges{.dimensions = Dimensions};
    sycl::detail::to_axes(extent, ranges.global);
    sycl::detail::set_ranges(*state_, ranges);
  }

  template <int Dimensions>
  void update_nd_range(nd_range<Dimensions> extent) {
    sycl::detail::kernel_launch ranges{.kind = sycl::detail::launch_kind::nd_range, .dimensions = Dimensions};
    sycl::detail::to_axes(extent.get_global_range(), ranges.global);
    sycl::detail::to_axes(extent.get_local_range(), ranges.local);
    sycl::detail::to_axes(extent.get_offset(), ranges.offset);
    sycl::detail::set_ranges(*state_, ranges);
  }
};

namespace property::node {

class depends_on {
 public:
  using property_of = experimental::node;

  template <std::same_as<experimental::node>... Nodes>
  depends_on(const Nodes&... nodes) : nodes_{nodes...} {}
  const std::vector<experimental::node>& get_dependencies() const { return nodes_; }

 private:
  std::vector<experimental::node> nodes_;
};

struct depends_on_all_leaves {
  using property_of = experimental::node;
};

}  // namespace property::node

/// A pointer or a value that kernels capture. See handler::set_arg.
template <class T>
class dynamic_parameter
    : public sycl::detail::handle<dynamic_parameter<T>, std::shared_ptr<cohort::runtime::graph_parameter>> {
  static_assert(std::is_trivially_copyable_v<T> && !sycl::detail::is_accessor<T>,
                "a dynamic_parameter holds a pointer or a plain value. To change an accessor, use a "
                "dynamic_command_group, or update the whole graph");

 public:
  explicit dynamic_parameter(const T& value)
      : dynamic_parameter::handle(
            {}, sycl::detail::make_parameter(static_cast<const void*>(&value), sizeof(T), alignof(T))) {}
  dynamic_parameter(const command_graph<>&, const T& value) : dynamic_parameter(value) {}

  void update(const T& value) {
    sycl::detail::set_parameter(*this->state_, static_cast<const void*>(&value));
  }
};

/// Several kernels, or several host tasks, of which a node runs one. The first is active at first.
class dynamic_command_group
    : public sycl::detail::handle<dynamic_command_group, std::shared_ptr<cohort::runtime::group_choice>> {
 public:
  dynamic_command_group(const command_graph<>& graph,
                        const std::vector<std::function<void(handler&)>>& groups);

  std::size_t get_active_index() const;
  void set_active_index(std::size_t index);
};

}  // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::node> : sycl::detail::hash_handle {};
