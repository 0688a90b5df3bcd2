#include <sycl/ext/oneapi/experimental/graph.hpp>

#include "runtime/graphs/executable_graph.hpp"

namespace sycl::ext::oneapi::experimental {
namespace {

namespace runtime = cohort::runtime;
using sycl::detail::handle_access;
using modifiable = sycl::detail::modifiable_graph;
using executable = sycl::detail::executable_graph;

std::vector<runtime::queue*> states_of(const std::vector<queue>& queues) {
  std::vector<runtime::queue*> states;
  states.reserve(queues.size());
  for (const queue& each : queues) states.push_back(handle_access::state(each).get());
  return states;
}

runtime::node_list states_of(const std::vector<node>& nodes) {
  runtime::node_list states;
  for (const node& each : nodes) states.push_back(handle_access::state(each));
  return states;
}

node add_choice(runtime::draft_graph& graph, std::shared_ptr<runtime::group_choice> choice,
                const property_list& properties) {
  using property::node::depends_on;
  runtime::node_list earlier;
  if (properties.has_property<depends_on>())
    earlier = states_of(properties.get_property<depends_on>().get_dependencies());
  return handle_access::wrap<node>(graph.add(
      std::move(choice), earlier, properties.has_property<property::node::depends_on_all_leaves>()));
}

std::shared_ptr<runtime::group_choice> choice_among(
    runtime::draft_graph& graph, const std::vector<std::function<void(handler&)>>& groups) {
  auto choice = std::make_shared<runtime::group_choice>();
  choice->graph_id = graph.id;
  for (const auto& each : groups)
    choice->groups.push_back(
        sycl::detail::handler_access::record(graph, each, choice->dependencies.emplace_back()));
  return choice;
}

}  // namespace

modifiable::command_graph(const context& owner, const device& target, const property_list& properties)
    : handle({}, std::make_shared<runtime::draft_graph>(
                     handle_access::state(owner), *handle_access::state(target),
                     runtime::graph_options{
                         properties.has_property<property::graph::assume_buffer_outlives_graph>(),
                         !properties.has_property<property::graph::no_cycle_check>()})) {}
modifiable::command_graph(const device& target, const property_list& properties)
    : command_graph(target.get_platform().khr_get_default_context(), target, properties) {}
modifiable::command_graph(const queue& like, const property_list& properties)
    : command_graph(like.get_context(), like.get_device(), properties) {}

executable modifiable::finalize(const property_list& properties) const {
  return handle_access::wrap<executable>(
      runtime::executable_graph::make(*state_, properties.has_property<property::graph::updatable>()));
}

void modifiable::begin_recording(const queue& source, const property_list&) {
  begin_recording(std::vector{source});
}
void modifiable::begin_recording(const std::vector<queue>& sources, const property_list&) {
  state_->begin_recording(states_of(sources));
}
void modifiable::end_recording() { state_->end_all_recording(); }
void modifiable::end_recording(const queue& source) { end_recording(std::vector{source}); }
void modifiable::end_recording(const std::vector<queue>& sources) {
  state_->end_recording(states_of(sources));
}

node modifiable::add(const property_list& properties) {
  return add_group([](handler&) {}, properties);
}
node modifiable::add(const dynamic_command_group& groups, const property_list& properties) {
  return add_choice(*state_, handle_access::state(groups), properties);
}
node modifiable::add_group(const std::function<void(handler&)>& group, const property_list& properties) {
  return add_choice(*state_, choice_among(*state_, {group}), properties);
}

void modifiable::make_edge(const node& earlier, const node& later) {
  state_->add_edge(*handle_access::state(earlier), *handle_access::state(later));
}

std::vector<node> modifiable::get_nodes() const {
  std::vector<node> nodes;
  for (const auto lock = runtime::lock_graphs(); const auto& each : state_->nodes())
    nodes.push_back(handle_access::wrap<node>(each));
  return nodes;
}

std::vector<node> modifiable::get_root_nodes() const {
  std::vector<node> nodes = get_nodes();
  std::erase_if(nodes, [](const node& each) { return !each.get_predecessors().empty(); });
  return nodes;
}

std::size_t modifiable::get_id() const noexcept { return state_->id; }
void modifiable::print_graph(const std::string& path, bool verbose) const {
  runtime::print_graph(*state_, path, verbose);
}

void executable::update(const node& changed) { update(std::vector{changed}); }
void executable::update(const std::vector<node>& changed) { state_->update(states_of(changed)); }
void executable::update(const modifiable& source) { state_->update(*handle_access::state(source)); }
std::size_t executable::get_required_mem_size() const noexcept { return state_->owned_bytes(); }

dynamic_command_group::dynamic_command_group(const modifiable& graph,
                                             const std::vector<std::function<void(handler&)>>& groups)
    : handle({}, choice_among(*handle_access::state(graph), groups)) {
  const auto are_all = [&](node_type type) {
    return std::ranges::all_of(state_->groups,
                               [&](const runtime::recorded_group& each) { return each.type == type; });
  };
  if (groups.empty() || !(are_all(node_type::kernel) || are_all(node_type::host_task)))
    throw exception(
        errc::invalid,
        "a dynamic_command_group needs at least one group. All must be kernels, or all host tasks");
}

}  // namespace sycl::ext::oneapi::experimental
