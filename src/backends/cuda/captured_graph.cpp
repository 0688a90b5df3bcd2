#include "backends/cuda/captured_graph.hpp"

#include <algorithm>

#include "backends/cuda/transfers.hpp"

namespace cohort::cuda {
namespace {

using sycl::detail::operation_kind;

constexpr const char* capturing = "making a CUDA graph";
/// From this version on, a graph keeps a launch's early start.
constexpr int first_driver_with_early_edges = 12030;

bool is_launch(const runtime::graph_step& step) { return step.plan.work_items != 0; }

/// Such steps take turns, since the graph has one kernel_memory.
bool uses_kernel_memory(const runtime::graph_step& step) {
  return is_launch(step) &&
         (step.work->launch.scratch != nullptr || step.work->launch.kernel->demands.root_sync);
}

/// Captures from its making until `end`, or its own end.
class capture_scope {
 public:
  explicit capture_scope(cuda_device& gpu) : gpu_(gpu), recorder_(gpu.borrow_stream()) {
    check(driver.cuStreamBeginCapture(recorder_, CU_STREAM_CAPTURE_MODE_RELAXED), capturing);
  }
  capture_scope(const capture_scope&) = delete;
  capture_scope& operator=(const capture_scope&) = delete;
  ~capture_scope() {
    if (!has_ended_) driver.cuStreamEndCapture(recorder_, &graph_);
    if (graph_ != nullptr) driver.cuGraphDestroy(graph_);
    gpu_.give_back_stream(recorder_);
  }

  CUstream recorder() const { return recorder_; }
  CUgraph end() {
    has_ended_ = true;
    check(driver.cuStreamEndCapture(recorder_, &graph_), capturing);
    return graph_;
  }

 private:
  cuda_device& gpu_;
  CUstream recorder_;
  CUgraph graph_ = nullptr;
  bool has_ended_ = false;
};

}  // namespace

bool cuda_device::takes_into_graph(const sycl::detail::operation& work) {
  return work.kind == operation_kind::none || work.kind == operation_kind::kernel ||
         can_be_captured(work, *this);
}

std::shared_ptr<runtime::device_graph> cuda_device::make_graph() {
  require_own_driver();
  return std::make_shared<captured_graph>(*this);
}

// The driver keeps one that is running until it has ended.
captured_graph::~captured_graph() {
  if (executable_ != nullptr) driver.cuGraphExecDestroy(executable_);
}

void captured_graph::prepare(const runtime::step_list& steps) {
  const context_scope scope(gpu_.context());
  const std::lock_guard lock(mutex_);
  capture(steps);
}

void captured_graph::launch(const runtime::step_list& steps, stream& chosen) {
  const std::lock_guard lock(mutex_);
  ++launches_;
  if (chosen.is_captured()) {  // The program's own capture takes no graph.
    for (const runtime::graph_step& each : *steps) enqueue(each, launch_site::in(chosen));
    return;
  }
  if (is_rehearsal_due()) return rehearse(steps, chosen);
  if (captured_.lock() != steps) capture(steps);
  chosen.keep_for_command(memory_);
  check(driver.cuGraphLaunch(executable_, chosen.handle()), "launching a graph");
}

/// A rehearsal costs the host a launch for each step, so they grow rarer.
bool captured_graph::is_rehearsal_due() const {
  const std::uint64_t pause =
      choices_.is_on_trial || is_forced() ? 1 : std::max<std::uint64_t>(4, launches_ / 4);
  return choices_.may_change && launches_ - last_rehearsal_ >= pause;
}

void captured_graph::rehearse(const runtime::step_list& steps, stream& chosen) {
  graph_choices now;
  now.launches = launches_ - std::exchange(last_rehearsal_, launches_);
  launch_site site = launch_site::in(chosen);
  site.follows_wait = true;  // The last rehearsal has probably ended.
  site.of_graph = &now;
  for (const runtime::graph_step& each : *steps) enqueue(each, site);
  if (now.functions != choices_.functions) captured_.reset();
  choices_ = std::move(now);
}

void captured_graph::capture(const runtime::step_list& steps) {
  graph_choices choices;
  auto no_loads = gpu_.launcher.hold_back_loads();
  capture_scope scope(gpu_);
  add_to_capture(*steps, scope.recorder(), choices);
  CUgraph graph = scope.end();
  no_loads.unlock();

  // An update is several times as fast, but takes only the same shape.
  CUgraphExecUpdateResultInfo refusal{};
  if (executable_ == nullptr || driver.cuGraphExecUpdate(executable_, graph, &refusal) != CUDA_SUCCESS) {
    CUgraphExec made = nullptr;
    check(driver.cuGraphInstantiateWithFlags(&made, graph, 0), capturing);
    if (CUgraphExec old = std::exchange(executable_, made)) driver.cuGraphExecDestroy(old);
  }
  captured_ = steps;
  choices_ = std::move(choices);
}

void captured_graph::add_to_capture(const std::vector<runtime::graph_step>& steps, CUstream recorder,
                                    graph_choices& choices) {
  std::vector<std::vector<CUgraphNode>> ends(steps.size());
  std::optional<std::size_t> last_to_use_memory;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const runtime::graph_step& step = steps[index];
    std::vector<std::size_t> after = step.after;
    if (uses_kernel_memory(step)) {
      if (last_to_use_memory && std::ranges::count(after, *last_to_use_memory) == 0)
        after.push_back(*last_to_use_memory);
      last_to_use_memory = index;
    }
    std::vector<CUgraphNode> earlier;
    for (const std::size_t each : after) {
      std::ranges::copy_if(ends[each], std::back_inserter(earlier),
                           [&](CUgraphNode node) { return std::ranges::count(earlier, node) == 0; });
    }
    check(driver.cuStreamUpdateCaptureDependencies(recorder, earlier.data(), earlier.size(),
                                                   CU_STREAM_SET_CAPTURE_DEPENDENCIES),
          capturing);

    const bool may_start_early = driver.version >= first_driver_with_early_edges && after.size() == 1 &&
                                 is_launch(steps[after.front()]);
    enqueue(step, {recorder, *memory_, true, may_start_early, false, &choices});

    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUgraphNode* last = nullptr;
    std::size_t count = 0;
    check(driver.cuStreamGetCaptureInfo_v2(recorder, &status, nullptr, nullptr, &last, &count), capturing);
    ends[index].assign(last, last + count);
  }
}

void captured_graph::enqueue(const runtime::graph_step& step, const launch_site& site) {
  if (step.work->kind != operation_kind::kernel) return enqueue_transfer(*step.work, gpu_, site.handle);
  runtime::launch_plan plan = step.plan;
  if (is_launch(step)) enqueue_kernel(runtime::copy_of(step.work), plan, gpu_, site);
}

}  // namespace cohort::cuda
