// The state behind an executable command_graph.
#pragma once

#include "runtime/graphs/draft_graph.hpp"
#include "runtime/graphs/schedule.hpp"

namespace cohort::runtime {

/// Any thread may call any member, several at once. Misuse throws errc::invalid, and changes nothing.
class executable_graph {
 public:
  static std::shared_ptr<executable_graph> make(draft_graph& source, bool is_updatable);
  executable_graph(const draft_graph& source, bool is_updatable);

  /// It starts when its last submission has ended.
  std::shared_ptr<command> submit(queue& runner, command_list dependencies);
  /// As they are now, for a node of another graph.
  command_sequence commands_for_parent();
  void require_runnable_in(const queue& runner) const;

  void update(const node_list& changed);
  void update(const draft_graph& source);

  std::size_t owned_bytes() const;

 private:
  struct frozen_node {
    node_type type;
    const kernel_record* kernel;
    std::vector<std::size_t> predecessors;  ///< Sorted.
    command_sequence commands;
  };

  /// These two under the lock of all graphs.
  static frozen_node freeze(const graph_node& node);
  static std::vector<frozen_node> freeze(const draft_graph& source);
  static std::vector<std::size_t> order_of(const std::vector<frozen_node>& nodes);
  command_sequence commands_of(const std::vector<frozen_node>& nodes) const;
  void require_updatable() const;
  void adopt(std::vector<frozen_node> nodes);

  const std::shared_ptr<const runtime::context> context_;
  device& target_;
  const std::size_t source_id_;
  const bool is_updatable_;
  const std::vector<graph_allocation> memory_;

  std::mutex mutex_;
  std::vector<frozen_node> nodes_;
  const std::vector<std::size_t> order_;  ///< Each node comes after its predecessors.
  std::unique_ptr<const schedule> schedule_;
  std::shared_ptr<command> last_;
};

}  // namespace cohort::runtime
