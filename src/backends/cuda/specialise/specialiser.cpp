#include "backends/cuda/specialise/specialiser.hpp"

#include "backends/cuda/cuda_device.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/process/exit.hpp"

namespace cohort::cuda {
namespace {

/// A launch that follows a wait counts as this many chances to load, and any other as one.
constexpr std::uint32_t chances_after_wait = 1024;
constexpr std::uint32_t most_chances_to_pass = 256 * chances_after_wait;

launch_facts facts_of(const launch_call& call, const kernel_versions& versions,
                      std::uint64_t (&room)[max_facts]) {
  std::uint64_t* end = std::ranges::copy(call.grid, std::ranges::copy(call.block, room).out).out;
  for (const target::launch_value& each : versions.values()) *end++ = fact_about(each, call.parameters);
  return {room, end};
}

}  // namespace

void specialiser::prepare() {
  if (runtime::the_settings().specialises == runtime::specialisation::off) return;
  timers_.stock();
}

std::shared_ptr<kernel_versions> specialiser::versions_of(const runtime::kernel_record& kernel,
                                                          const std::string& symbol,
                                                          const loaded_function& general) {
  std::shared_ptr<kernel_versions> made = kernel_versions::of(gpu_, kernel, symbol, general);
  if (made == nullptr) return nullptr;
  const std::lock_guard lock(mutex_);
  if (kernels_.empty()) runtime::run_last_at_exit([this] { conclude(); });
  if (kernels_.size() == kernels_.capacity())
    std::erase_if(kernels_, [](const auto& each) { return each.expired(); });
  kernels_.push_back(made);
  return made;
}

void specialiser::start(CUfunction function, const launch_call& call) {
  const std::shared_lock among_launches(gate_);
  call.start(function);
}

void specialiser::launch(const loaded_function& general, const launch_call& call, bool follows_wait,
                         std::uint64_t count) {
  if (has_wanted_ && is_time_to_try(follows_wait)) load_wanted();
  kernel_versions* const versions = general.versions.get();
  if (versions == nullptr) return start(general.handle, call);

  std::uint64_t room[max_facts];
  const launch_facts facts = facts_of(call, *versions, room);
  kernel_versions::choice chosen = versions->choose(facts, follows_wait, count);
  if (chosen.to_load != nullptr) {
    std::unique_lock lock(mutex_);
    wanted_.push_back({general.versions, chosen.to_load});
    has_wanted_ = true;
    lock.unlock();
    if (load_wanted()) chosen = versions->choose(facts, false, 1);
  }
  if (chosen.timed_for == nullptr) return start(chosen.function, call);
  shared_event begun = timers_.record(call.stream);
  start(chosen.function, call);
  versions->report(*chosen.timed_for,
                   {std::move(begun), timers_.record(call.stream), chosen.function != general.handle});
}

CUfunction specialiser::choose_for_graph(const loaded_function& general, const launch_call& call,
                                         graph_choices& choices) {
  if (general.versions == nullptr) return general.handle;
  std::uint64_t room[max_facts];
  const kernel_versions::standing found =
      general.versions->standing_for(facts_of(call, *general.versions, room));
  choices.may_change |= !found.is_final;
  choices.is_on_trial |= found.is_on_trial;
  return choices.functions.emplace_back(found.function);
}

// Asking costs some microseconds, so each refusal doubles the pause.
bool specialiser::is_time_to_try(bool follows_wait) {
  return (chances_passed_ += follows_wait ? chances_after_wait : 1) >= chances_to_pass_;
}

// The context's event covers the program's own CUDA work too. A load would wait for that, and hold up every
// launch meanwhile, even one that such work is waiting for.
bool specialiser::is_gpu_idle() {
  const shared_event probe = timers_.take();
  return driver.cuCtxRecordEvent(gpu_.context(), probe.get()) == CUDA_SUCCESS &&
         runtime::spin_briefly_until([&] { return driver.cuEventQuery(probe.get()) == CUDA_SUCCESS; });
}

bool specialiser::load_wanted() {
  std::unique_lock alone(gate_, std::defer_lock);
  chances_passed_ = 0;
  if (!is_forced() && !(alone.try_lock() && is_gpu_idle())) {
    chances_to_pass_ = std::clamp(2 * chances_to_pass_, chances_after_wait, most_chances_to_pass);
    return false;
  }
  chances_to_pass_ = 0;
  std::unique_lock lock(mutex_);
  const std::vector<wanted_version> taken = std::exchange(wanted_, {});
  has_wanted_ = false;
  lock.unlock();
  for (const wanted_version& each : taken) {
    if (const std::shared_ptr<kernel_versions> versions = each.of.lock()) versions->load(*each.version);
  }
  return true;
}

void specialiser::conclude() {
  if (driver.is_of_parent || is_forced()) return;
  const context_scope scope(gpu_.context());
  const std::lock_guard lock(mutex_);
  hold_back_jobs();
  for (const std::weak_ptr<kernel_versions>& each : kernels_) {
    if (const std::shared_ptr<kernel_versions> versions = each.lock()) versions->conclude();
  }
  hand_over_jobs();
}

}  // namespace cohort::cuda
