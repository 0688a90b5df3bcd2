// The state behind a modifiable command_graph: its nodes and edges, and the queues that record to it.
#pragma once

#include <map>
#include <set>

#include "runtime/commands/queue.hpp"
#include "runtime/graphs/graph_node.hpp"

namespace cohort::runtime {

using node_list = std::vector<std::shared_ptr<graph_node>>;

/// Device memory that lasts as long as a graph and the executable ones made from it.
struct graph_allocation {
  std::shared_ptr<void> memory;
  std::size_t bytes;
  bool starts_as_zeros;
};

struct graph_options {
  bool takes_buffers;
  bool checks_cycles;
};

/// Any thread may call any member, several at once. Misuse throws errc::invalid, and changes nothing.
class draft_graph : public std::enable_shared_from_this<draft_graph> {
 public:
  draft_graph(std::shared_ptr<const runtime::context> owner, device& runner, graph_options options);
  ~draft_graph();

  // Explicit building.

  /// For the handlers of command groups. It never gets a command.
  queue& own_queue();
  /// Throws if the graph cannot take it.
  void check(const recorded_group& group) const;
  std::shared_ptr<graph_node> add(std::shared_ptr<group_choice> choice, const node_list& earlier,
                                  bool follows_leaves);
  void add_edge(graph_node& earlier, graph_node& later);

  // Recording.

  /// Null unless the queue is recording.
  static std::shared_ptr<draft_graph> recorded_by(queue& source);
  /// The same, but a queue starts to record if it depends on a recorded event.
  static std::shared_ptr<draft_graph> recorded_by(queue& source, const command_list& dependencies);
  static void require_not_recorded(const buffer& wanted);
  void begin_recording(const std::vector<queue*>& sources);
  void end_recording(const std::vector<queue*>& sources);
  void end_all_recording();
  /// Returns what the submission's event is.
  std::shared_ptr<command> record(queue& source, recorded_group group, const command_list& dependencies);

  // Its own memory. `source` is the recording queue, if any.

  /// Null unless that in-order queue has freed a block of this size.
  void* reuse_memory(std::size_t bytes, const queue* source);
  void own_memory(graph_allocation block);
  void free_memory(void* start, const queue* source);

  // These under the lock.
  const node_list& nodes() const { return nodes_; }
  std::vector<graph_allocation> allocations() const;
  /// The one executable graph that may have those.
  std::weak_ptr<executable_graph> owner_of_memory;

  const std::shared_ptr<const runtime::context> context;
  device& target;
  const std::size_t id;

 private:
  struct buffer_user {
    std::size_t node;
    std::size_t begin;
    std::size_t end;
    bool writes;
  };
  /// What the next command of a queue follows.
  struct queue_order {
    std::optional<std::size_t> barrier;
    std::vector<std::size_t> since_full_barrier;
  };
  struct owned_block {
    graph_allocation block;
    bool is_live = true;
    std::shared_ptr<free_count> freed_by;  ///< Names an in-order queue.
  };

  // These under the lock.
  void require_explicit_building() const;
  void require_own(const graph_node& node) const;
  void add_recorded_events(const command_list& dependencies, std::set<std::size_t>& earlier) const;
  void add_earlier_users(const recorded_group& group, std::set<std::size_t>& earlier) const;
  void note_users(const recorded_group& group, std::size_t node);
  const std::shared_ptr<graph_node>& append(std::shared_ptr<group_choice> choice,
                                            const std::set<std::size_t>& earlier);
  bool leads_to(std::size_t from, std::size_t to) const;
  void stop(const std::shared_ptr<queue>& source);

  const graph_options options_;
  std::once_flag has_own_queue_;
  std::shared_ptr<queue> own_queue_;
  node_list nodes_;
  std::map<const buffer*, std::vector<buffer_user>> buffer_users_;  ///< A sub-buffer's are with its parent.
  std::map<std::weak_ptr<queue>, queue_order, std::owner_less<>> orders_;
  std::set<std::weak_ptr<queue>, std::owner_less<>> sources_;
  std::map<void*, owned_block> memory_;
};

/// In Graphviz's format.
void print_graph(const draft_graph& graph, const std::string& path, bool is_verbose);

}  // namespace cohort::runtime
