#include "runtime/graphs/draft_graph.hpp"

#include "runtime/launch_check.hpp"
#include "runtime/memory/buffer.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using sycl::errc;

constinit std::atomic<std::size_t> graphs_made = 0;

}  // namespace

draft_graph::draft_graph(std::shared_ptr<const runtime::context> owner, device& runner, graph_options options)
    : context(std::move(owner)), target(runner), id(++graphs_made), options_(options) {
  if (!context->has(target))
    throw sycl::exception(errc::invalid,
                          "a graph's device must be in its context: take one from get_devices");
}

draft_graph::~draft_graph() { end_all_recording(); }

queue& draft_graph::own_queue() {
  std::call_once(has_own_queue_, [this] {
    own_queue_ =
        std::make_shared<queue>(context, target, sycl::async_handler{}, sycl::property::queue::in_order{});
  });
  return *own_queue_;
}

void draft_graph::check(const recorded_group& group) const {
  if (group.type == node_type::kernel) plan_launch(target, group.work().launch);
  for (const graph_command& each : group.commands) {
    for (const buffer_use& use : each.buffers) {
      if (!options_.takes_buffers) {
        throw sycl::exception(
            errc::invalid,
            "a graph takes a buffer only if it is made with property::graph::assume_buffer_outlives_graph");
      }
      if (!use.source->may_write_back()) continue;
      throw sycl::exception(errc::invalid,
                            "a graph cannot take a buffer that writes back when it is destroyed. Call "
                            "set_write_back(false), and read it through a host_accessor");
    }
  }
}

void draft_graph::require_explicit_building() const {
  if (std::ranges::all_of(sources_, &std::weak_ptr<queue>::expired)) return;
  throw sycl::exception(
      errc::invalid, "a queue is recording to this graph. Call end_recording before adding nodes or edges");
}

void draft_graph::require_own(const graph_node& node) const {
  if (node.graph_id != id)
    throw sycl::exception(errc::invalid, "this node is of another graph. An edge joins two of one");
}

void draft_graph::add_recorded_events(const command_list& dependencies,
                                      std::set<std::size_t>& earlier) const {
  for (const std::shared_ptr<command>& each : dependencies) {
    if (each->node) {
      require_own(*each->node);
      earlier.insert(each->node->index);
    } else if (each->owner) {
      throw sycl::exception(errc::invalid,
                            "a command of a graph can depend only on events that were recorded to it. Give "
                            "that event to the graph's submission");
    }
  }
}

void draft_graph::add_earlier_users(const recorded_group& group, std::set<std::size_t>& earlier) const {
  for (const graph_command& each : group.commands) {
    for (const buffer_use& use : each.buffers) {
      const auto users = buffer_users_.find(&use.source->whole());
      if (users == buffer_users_.end()) continue;
      for (const buffer_user& user : users->second) {
        if ((use.writes || user.writes) && user.begin < use.end && use.begin < user.end)
          earlier.insert(user.node);
      }
    }
  }
}

void draft_graph::note_users(const recorded_group& group, std::size_t node) {
  for (const graph_command& each : group.commands) {
    for (const buffer_use& use : each.buffers) {
      std::vector<buffer_user>& users = buffer_users_[&use.source->whole()];
      // Whoever would follow these follows the new writer.
      if (use.writes)
        std::erase_if(
            users, [&](const buffer_user& user) { return use.begin <= user.begin && user.end <= use.end; });
      users.push_back({node, use.begin, use.end, use.writes});
    }
  }
}

const std::shared_ptr<graph_node>& draft_graph::append(std::shared_ptr<group_choice> choice,
                                                       const std::set<std::size_t>& earlier) {
  const std::size_t index = nodes_.size();
  nodes_.push_back(std::make_shared<graph_node>(
      graph_node{weak_from_this(), id, index, {earlier.begin(), earlier.end()}, {}, std::move(choice)}));
  for (const std::size_t each : earlier) nodes_[each]->successors.push_back(index);
  for (const recorded_group& each : nodes_.back()->choice->groups) note_users(each, index);
  return nodes_.back();
}

std::shared_ptr<graph_node> draft_graph::add(std::shared_ptr<group_choice> choice, const node_list& earlier,
                                             bool follows_leaves) {
  const auto lock = lock_graphs();
  require_explicit_building();
  if (choice->graph_id != id)
    throw sycl::exception(errc::invalid,
                          "this dynamic_command_group was made for another graph. Make one for this");
  if (choice->chosen().type == node_type::ext_oneapi_barrier) {
    throw sycl::exception(
        errc::invalid,
        "a barrier can only be recorded. Add an empty node with property::node::depends_on_all_leaves");
  }
  std::set<std::size_t> named;
  for (const std::shared_ptr<graph_node>& each : earlier) {
    require_own(*each);
    named.insert(each->index);
  }
  for (std::size_t index = 0; follows_leaves && index < nodes_.size(); ++index) {
    if (nodes_[index]->successors.empty()) named.insert(index);
  }
  std::optional<std::set<std::size_t>> all;
  for (std::size_t index = 0; index < choice->groups.size(); ++index) {
    std::set<std::size_t> own = named;
    add_recorded_events(choice->dependencies[index], own);
    add_earlier_users(choice->groups[index], own);
    if (all && *all != own) {
      throw sycl::exception(
          errc::invalid,
          "the groups of a dynamic_command_group would follow different nodes. Give all the "
          "same events and buffers");
    }
    all = std::move(own);
  }
  return append(std::move(choice), all.value_or(named));
}

bool draft_graph::leads_to(std::size_t from, std::size_t to) const {
  std::set<std::size_t> seen{from};
  for (std::vector<std::size_t> ahead{from}; !ahead.empty() && !seen.contains(to);) {
    const graph_node& next = *nodes_[ahead.back()];
    ahead.pop_back();
    for (const std::size_t each : next.successors) {
      if (seen.insert(each).second) ahead.push_back(each);
    }
  }
  return seen.contains(to);
}

void draft_graph::add_edge(graph_node& earlier, graph_node& later) {
  const auto lock = lock_graphs();
  require_explicit_building();
  require_own(earlier);
  require_own(later);
  if (&earlier == &later || (options_.checks_cycles && leads_to(later.index, earlier.index))) {
    throw error(errc::invalid, "an edge from node ", earlier.index, " to node ", later.index,
                " would make a cycle. To repeat commands, submit the graph again");
  }
  if (std::ranges::count(later.predecessors, earlier.index) != 0) return;
  later.predecessors.push_back(earlier.index);
  earlier.successors.push_back(later.index);
}

void* draft_graph::reuse_memory(std::size_t bytes, const queue* source) {
  const auto lock = lock_graphs();
  for (auto& [start, each] : memory_) {
    if (source == nullptr || each.freed_by != source->frees || each.block.bytes != bytes) continue;
    each.is_live = true;
    each.freed_by = nullptr;
    return start;
  }
  return nullptr;
}

void draft_graph::own_memory(graph_allocation block) {
  const auto lock = lock_graphs();
  void* const start = block.memory.get();
  memory_[start].block = std::move(block);
}

void draft_graph::free_memory(void* start, const queue* source) {
  const auto lock = lock_graphs();
  const auto found = memory_.find(start);
  if (found == memory_.end() || !found->second.is_live) {
    throw error(errc::invalid, "async_free: ", start,
                " is not a live allocation of this graph. A graph frees only its own, and each once");
  }
  found->second.is_live = false;
  if (source != nullptr && source->options.in_order) found->second.freed_by = source->frees;
}

std::vector<graph_allocation> draft_graph::allocations() const {
  std::vector<graph_allocation> all;
  all.reserve(memory_.size());
  for (const auto& [start, each] : memory_) all.push_back(each.block);
  return all;
}

}  // namespace cohort::runtime
