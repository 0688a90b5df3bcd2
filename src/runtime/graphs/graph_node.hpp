// What a node of a command graph holds.
#pragma once

#include <optional>

#include "runtime/commands/access_order.hpp"
#include "runtime/device_graph.hpp"
#include "support/fork.hpp"

namespace cohort::runtime {

using sycl::ext::oneapi::experimental::node_type;

/// Guards all modifiable graphs, their nodes and parameters, and which queues record to them.
std::unique_lock<std::mutex> lock_graphs();

struct graph_command {
  kept_operation work;
  std::vector<buffer_use> buffers;
  std::vector<std::size_t> after;  ///< Earlier ones of its list.
};
using command_sequence = std::vector<graph_command>;

struct graph_parameter {
  std::vector<std::byte> value;
  std::vector<std::byte> first_value;
  std::size_t alignment;
};

/// One command group. It may have commands before and after its action, or all those of another graph.
struct recorded_group {
  /// `action` is what the program asked for.
  static node_type type_of(const sycl::detail::operation& action);

  /// Finds the capture that has the parameter's value. Throws errc::invalid unless there is just one.
  void follow(int index, std::shared_ptr<graph_parameter> parameter);
  /// As in sycl::detail::set_ranges.
  void set_ranges(const sycl::detail::kernel_launch& ranges);
  /// With each parameter's present value.
  command_sequence current_commands() const;

  const sycl::detail::operation& work() const { return *commands[action].work; }

  node_type type = node_type::empty;
  command_sequence commands;  ///< Never empty.
  std::size_t action = 0;
  std::vector<std::pair<std::size_t, std::shared_ptr<graph_parameter>>> parameters;  ///< By offset.
};

/// The state behind a dynamic_command_group. Any other node has a choice of one.
struct group_choice {
  recorded_group& chosen() { return groups[active]; }

  std::vector<recorded_group> groups;
  std::size_t active = 0;
  std::size_t graph_id = 0;
  std::vector<command_list> dependencies;  ///< Of each group of a dynamic_command_group.
};

struct graph_node {
  std::weak_ptr<draft_graph> graph;
  std::size_t graph_id;
  std::size_t index;  ///< In order of addition, as the next two count.
  std::vector<std::size_t> predecessors;
  std::vector<std::size_t> successors;
  std::shared_ptr<group_choice> choice;
};

const char* name_of(node_type type);

}  // namespace cohort::runtime
