// How a queue's submissions become the nodes of a graph.
#include "runtime/graphs/draft_graph.hpp"
#include "runtime/memory/buffer.hpp"

namespace cohort::runtime {
namespace {

using sycl::errc;

/// Under the lock of all graphs.
struct recording_graphs {
  std::set<const draft_graph*> graphs;
};
constinit std::atomic<bool> has_any_recorded = false;

}  // namespace

std::shared_ptr<draft_graph> draft_graph::recorded_by(queue& source) {
  if (!source.is_recording) return nullptr;
  const auto lock = lock_graphs();
  return source.recording.lock();
}

std::shared_ptr<draft_graph> draft_graph::recorded_by(queue& source, const command_list& dependencies) {
  if (std::shared_ptr<draft_graph> own = recorded_by(source)) return own;
  const auto recorded =
      std::ranges::find_if(dependencies, [](const auto& each) { return each->node != nullptr; });
  if (recorded == dependencies.end()) return nullptr;
  std::shared_ptr<draft_graph> graph = (*recorded)->node->graph.lock();
  if (auto lock = lock_graphs(); graph == nullptr || graph->sources_.empty()) {
    throw sycl::exception(errc::invalid,
                          "this event was recorded to a graph, and the recording has ended. Depend on the "
                          "event of the graph's submission");
  }
  graph->begin_recording({&source});
  return graph;
}

void draft_graph::require_not_recorded(const buffer& wanted) {
  if (!has_any_recorded) return;
  const auto lock = lock_graphs();
  for (const draft_graph* const each : process_wide<recording_graphs>().graphs) {
    if (!each->buffer_users_.contains(&wanted.whole())) continue;
    throw sycl::exception(errc::invalid,
                          "this buffer's commands are being recorded, and have not run. Make the "
                          "host_accessor after end_recording, or use a host task");
  }
}

void draft_graph::begin_recording(const std::vector<queue*>& sources) {
  const auto lock = lock_graphs();
  for (const queue* const each : sources) {
    if (each->is_recording)
      throw sycl::exception(errc::invalid, "this queue is recording already. Call end_recording first");
    if (each->context != context || &each->target != &target)
      throw sycl::exception(
          errc::invalid,
          "a queue can record only to a graph of its own device and context. Make the graph from the queue");
  }
  for (queue* const each : sources) {
    process_wide<recording_graphs>().graphs.insert(this);
    sources_.insert(each->weak_from_this());
    each->recording = weak_from_this();
    each->is_recording = has_any_recorded = true;
  }
}

void draft_graph::stop(const std::shared_ptr<queue>& source) {
  source->is_recording = false;
  source->recording.reset();
  sources_.erase(source);
}

void draft_graph::end_recording(const std::vector<queue*>& sources) {
  const auto lock = lock_graphs();
  for (queue* const each : sources) {
    if (each->is_recording && !sources_.contains(each->weak_from_this()))
      throw sycl::exception(errc::invalid,
                            "this queue is recording to another graph. End it through that one");
  }
  for (queue* const each : sources) stop(each->shared_from_this());
  std::erase_if(sources_, [](const auto& each) { return each.expired(); });
  if (sources_.empty()) process_wide<recording_graphs>().graphs.erase(this);
}

void draft_graph::end_all_recording() {
  std::vector<std::shared_ptr<queue>> alive;  // One may be the last reference, which goes outside the lock.
  const auto lock = lock_graphs();
  for (const std::weak_ptr<queue>& each : std::exchange(sources_, {})) {
    if (alive.emplace_back(each.lock())) stop(alive.back());
  }
  process_wide<recording_graphs>().graphs.erase(this);
}

std::shared_ptr<command> draft_graph::record(queue& source, recorded_group group,
                                             const command_list& dependencies) {
  check(group);
  const auto choice = std::make_shared<group_choice>();
  const recorded_group& kept = choice->groups.emplace_back(std::move(group));
  const auto lock = lock_graphs();
  std::set<std::size_t> earlier;
  add_recorded_events(dependencies, earlier);
  add_earlier_users(kept, earlier);

  queue_order& order = orders_[source.weak_from_this()];
  const bool is_full_barrier =
      source.options.in_order || kept.work().kind == sycl::detail::operation_kind::barrier;
  if (order.barrier) earlier.insert(*order.barrier);
  if (is_full_barrier) earlier.insert(order.since_full_barrier.begin(), order.since_full_barrier.end());

  auto event = std::make_shared<command>();
  event->node = append(choice, earlier);
  if (is_full_barrier) order.since_full_barrier.clear();
  order.since_full_barrier.push_back(event->node->index);
  if (kept.type == node_type::ext_oneapi_barrier) order.barrier = event->node->index;
  return event;
}

}  // namespace cohort::runtime
