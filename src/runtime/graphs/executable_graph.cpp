#include "runtime/graphs/executable_graph.hpp"

#include <algorithm>
#include <queue>

#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

using sycl::errc;
using sycl::detail::operation_kind;

/// What these mean to a queue, the graph's edges and its own memory have already seen to.
bool is_only_a_place(const sycl::detail::operation& work) {
  return work.kind == operation_kind::barrier || work.kind == operation_kind::partial_barrier ||
         work.kind == operation_kind::allocation || work.kind == operation_kind::release;
}

kept_operation no_operation() { return std::make_shared<const sycl::detail::operation>(); }

}  // namespace

std::shared_ptr<executable_graph> executable_graph::make(draft_graph& source, bool is_updatable) {
  std::shared_ptr<executable_graph> made;
  {
    const auto lock = lock_graphs();
    if (!source.owner_of_memory.expired()) {
      throw sycl::exception(
          errc::invalid,
          "a graph with its own allocations has one executable graph at a time. Destroy the last one first");
    }
    made = std::make_shared<executable_graph>(source, is_updatable);
    if (!made->memory_.empty()) source.owner_of_memory = made;
  }
  made->adopt(made->nodes_);
  made->schedule_->prepare();
  for (const graph_allocation& each : made->memory_) {
    if (each.starts_as_zeros) source.target.zero_now(each.memory.get(), each.bytes);
  }
  return made;
}

executable_graph::executable_graph(const draft_graph& source, bool is_updatable)
    : context_(source.context),
      target_(source.target),
      source_id_(source.id),
      is_updatable_(is_updatable),
      memory_(source.allocations()),
      nodes_(freeze(source)),
      order_(order_of(nodes_)) {}

executable_graph::frozen_node executable_graph::freeze(const graph_node& node) {
  const recorded_group& group = node.choice->chosen();
  frozen_node frozen{group.type, group.type == node_type::kernel ? group.work().launch.kernel : nullptr,
                     node.predecessors, group.current_commands()};
  std::ranges::sort(frozen.predecessors);
  return frozen;
}

std::vector<executable_graph::frozen_node> executable_graph::freeze(const draft_graph& source) {
  std::vector<frozen_node> nodes;
  for (const std::shared_ptr<graph_node>& each : source.nodes()) nodes.push_back(freeze(*each));
  return nodes;
}

/// As near to the order of addition as the edges allow.
std::vector<std::size_t> executable_graph::order_of(const std::vector<frozen_node>& nodes) {
  std::vector<std::vector<std::size_t>> successors(nodes.size());
  std::vector<std::size_t> awaited(nodes.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::size_t each : nodes[index].predecessors) successors[each].push_back(index);
    awaited[index] = nodes[index].predecessors.size();
    if (awaited[index] == 0) ready.push(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t each : successors[order.back()]) {
      if (--awaited[each] == 0) ready.push(each);
    }
  }
  if (order.size() == nodes.size()) return order;
  throw sycl::exception(
      errc::invalid, "this graph has a cycle. Make it without no_cycle_check, to learn which edge closes it");
}

command_sequence executable_graph::commands_of(const std::vector<frozen_node>& nodes) const {
  command_sequence all;
  std::vector<std::vector<std::size_t>> ends(nodes.size());
  for (const std::size_t index : order_) {
    const std::size_t first = all.size();
    std::vector<bool> is_followed(nodes[index].commands.size());
    for (graph_command next : nodes[index].commands) {
      if (is_only_a_place(*next.work)) next.work = no_operation();
      const bool is_root = next.after.empty();
      for (std::size_t& each : next.after) {
        is_followed[each] = true;
        each += first;
      }
      for (const std::size_t each : is_root ? nodes[index].predecessors : std::vector<std::size_t>())
        next.after.insert(next.after.end(), ends[each].begin(), ends[each].end());
      all.push_back(std::move(next));
    }
    for (std::size_t each = 0; each < is_followed.size(); ++each) {
      if (!is_followed[each]) ends[index].push_back(first + each);
    }
  }
  if (all.empty()) all.push_back({no_operation(), {}, {}});
  return all;
}

void executable_graph::adopt(std::vector<frozen_node> nodes) {
  schedule_ = std::make_unique<const schedule>(commands_of(nodes), target_, schedule_.get());
  nodes_ = std::move(nodes);
}

void executable_graph::require_runnable_in(const queue& runner) const {
  if (runner.context == context_ && &runner.target == &target_) return;
  throw sycl::exception(
      errc::invalid, "a graph runs only in a queue of its own device and context. Make it from that queue");
}

std::shared_ptr<command> executable_graph::submit(queue& runner, command_list dependencies) {
  const std::lock_guard lock(mutex_);
  if (last_ && !last_->is_left_to_parent() && (last_->owner.get() != &runner || !runner.options.in_order))
    dependencies.push_back(last_);
  // A stream records the end of a command that somebody still holds.
  const std::weak_ptr<command> previous = std::exchange(last_, nullptr);
  try {
    last_ = schedule_->submit(runner, dependencies);
  } catch (...) {
    last_ = previous.lock();
    throw;
  }
  return last_;
}

command_sequence executable_graph::commands_for_parent() {
  if (!memory_.empty())
    throw sycl::exception(
        errc::invalid,
        "a graph with its own allocations cannot be part of another. Allocate in the outer one");
  const std::lock_guard lock(mutex_);
  return commands_of(nodes_);
}

void executable_graph::require_updatable() const {
  if (is_updatable_) return;
  throw sycl::exception(errc::invalid,
                        "this graph cannot be updated. Finalize it with property::graph::updatable");
}

void executable_graph::update(const node_list& changed) {
  require_updatable();
  const std::lock_guard lock(mutex_);
  std::vector<frozen_node> nodes = nodes_;
  for (const std::shared_ptr<graph_node>& each : changed) {
    if (each->graph_id != source_id_ || each->index >= nodes.size())
      throw sycl::exception(errc::invalid,
                            "this node is not part of the executable graph. Finalize its graph again");
    frozen_node& own = nodes[each->index];
    if (own.type == node_type::async_malloc || own.type == node_type::async_free)
      throw error(errc::invalid, "a node of type ", name_of(own.type),
                  " cannot be updated. Build a new graph");
    auto graphs_lock = lock_graphs();
    frozen_node fresh = freeze(*each);
    graphs_lock.unlock();
    own.kernel = fresh.kernel;
    own.commands = std::move(fresh.commands);
  }
  adopt(std::move(nodes));
}

void executable_graph::update(const draft_graph& source) {
  require_updatable();
  const auto reject = [](const auto&... why) {
    throw error(errc::invalid, "a graph can be updated only from one of the same shape, but ", why...,
                ". Finalize the new one instead");
  };
  if (source.context != context_ || &source.target != &target_)
    reject("this one has another device or context");
  auto graphs_lock = lock_graphs();
  if (!memory_.empty() || !source.allocations().empty()) reject("one of these has its own allocations");
  std::vector<frozen_node> nodes = freeze(source);
  graphs_lock.unlock();

  const std::lock_guard lock(mutex_);
  if (nodes.size() != nodes_.size())
    reject("this one has ", nodes.size(), " nodes in place of ", nodes_.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const frozen_node& old = nodes_[index];
    const frozen_node& fresh = nodes[index];
    if (fresh.type != old.type)
      reject("node ", index, " is of type ", name_of(fresh.type), " in place of ", name_of(old.type));
    if (fresh.kernel != old.kernel)
      reject("node ", index, " has kernel ", kernel_name(*fresh.kernel), " in place of ",
             kernel_name(*old.kernel));
    if (fresh.predecessors != old.predecessors) reject("node ", index, " has other predecessors");
  }
  adopt(std::move(nodes));
}

std::size_t executable_graph::owned_bytes() const {
  std::size_t bytes = 0;
  for (const graph_allocation& each : memory_) bytes += each.bytes;
  return bytes;
}

}  // namespace cohort::runtime
