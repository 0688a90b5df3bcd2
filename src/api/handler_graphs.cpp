// The parts of a command group that have to do with graphs.
#include <sycl/ext/oneapi/experimental/graph.hpp>

#include "runtime/graphs/executable_graph.hpp"

namespace sycl {

namespace runtime = cohort::runtime;

void handler::ext_oneapi_graph(const detail::executable_graph& graph) {
  detail::handle_access::state(graph)->require_runnable_in(*owner_);
  begin(detail::operation_kind::graph);
  graph_to_run_ = detail::handle_access::state(graph);
}

void handler::follow_parameter(int index, std::shared_ptr<runtime::graph_parameter> parameter) {
  if (graph_ == nullptr)
    throw exception(errc::invalid,
                    "a dynamic_parameter serves only a command group that is given to command_graph::add");
  parameters_.emplace_back(index, std::move(parameter));
}

runtime::recorded_group handler::take_for_graph() {
  runtime::recorded_group group;
  group.type = runtime::recorded_group::type_of(operation_);
  const auto append = [&](detail::operation& work, const std::vector<runtime::buffer_use>& buffers) {
    if (work.may_use_stream) work.keeps = owner_->shared_from_this();  // Its interop_handle points there.
    std::vector<std::size_t> after;
    if (!group.commands.empty()) after.push_back(group.commands.size() - 1);
    group.commands.push_back(
        {std::make_shared<const detail::operation>(std::move(work)), buffers, std::move(after)});
  };
  if (graph_to_run_) {
    group.commands = graph_to_run_->commands_for_parent();
  } else {
    for (detail::operation& each : before_) append(each, buffers_);
    group.action = group.commands.size();
    append(operation_, buffers_);
    for (detail::operation& each : after_) append(each, {});
  }
  for (const auto lock = runtime::lock_graphs(); auto& [index, parameter] : parameters_)
    group.follow(index, std::move(parameter));
  return group;
}

runtime::recorded_group detail::handler_access::record(runtime::draft_graph& graph,
                                                       const std::function<void(handler&)>& group,
                                                       runtime::command_list& dependencies) {
  handler h(graph.own_queue());
  h.graph_ = &graph;
  group(h);
  h.close();
  dependencies = std::move(h.dependencies_);
  runtime::recorded_group recorded = h.take_for_graph();
  graph.check(recorded);
  return recorded;
}

}  // namespace sycl
