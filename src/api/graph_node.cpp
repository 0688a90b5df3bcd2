#include <cstring>
#include <sycl/ext/oneapi/experimental/graph.hpp>

#include "runtime/graphs/draft_graph.hpp"
#include "support/text.hpp"

namespace sycl {

namespace runtime = cohort::runtime;

void detail::set_ranges(runtime::graph_node& kernel, const kernel_launch& ranges) {
  const auto lock = runtime::lock_graphs();
  kernel.choice->chosen().set_ranges(ranges);
}

std::shared_ptr<runtime::graph_parameter> detail::make_parameter(const void* value, std::size_t bytes,
                                                                 std::size_t alignment) {
  const std::vector<std::byte> first(static_cast<const std::byte*>(value),
                                     static_cast<const std::byte*>(value) + bytes);
  return std::make_shared<runtime::graph_parameter>(runtime::graph_parameter{first, first, alignment});
}

void detail::set_parameter(runtime::graph_parameter& parameter, const void* value) {
  const auto lock = runtime::lock_graphs();
  std::memcpy(parameter.value.data(), value, parameter.value.size());
}

namespace ext::oneapi::experimental {
namespace {

std::vector<node> neighbours(const runtime::graph_node& own, const std::vector<std::size_t>& indices) {
  const std::shared_ptr<runtime::draft_graph> graph = own.graph.lock();
  if (!graph)
    throw exception(errc::invalid,
                    "this node's graph has been destroyed. Keep it for as long as you ask about edges");
  std::vector<node> nodes;
  const auto lock = runtime::lock_graphs();
  nodes.reserve(indices.size());
  for (const std::size_t each : indices)
    nodes.push_back(sycl::detail::handle_access::wrap<node>(graph->nodes()[each]));
  return nodes;
}

}  // namespace

node node::get_node_from_event(const event& recorded) {
  if (const auto& found = sycl::detail::handle_access::state(recorded)->node)
    return sycl::detail::handle_access::wrap<node>(found);
  throw exception(errc::invalid, "this event has no node: only a recording queue's events have");
}

node_type node::get_type() const { return state_->choice->groups.front().type; }
std::vector<node> node::get_predecessors() const { return neighbours(*state_, state_->predecessors); }
std::vector<node> node::get_successors() const { return neighbours(*state_, state_->successors); }

std::size_t dynamic_command_group::get_active_index() const {
  const auto lock = runtime::lock_graphs();
  return state_->active;
}

void dynamic_command_group::set_active_index(std::size_t index) {
  const auto lock = runtime::lock_graphs();
  if (index >= state_->groups.size())
    throw cohort::error(errc::invalid, "a dynamic_command_group of ", state_->groups.size(), " has no group ",
                        index, ". Count from 0");
  state_->active = index;
}

}  // namespace ext::oneapi::experimental
}  // namespace sycl
