#include <sycl/ext/oneapi/experimental/graph.hpp>

#include "runtime/commands/observer.hpp"
#include "runtime/graphs/draft_graph.hpp"
#include "runtime/memory/memory_pool.hpp"
#include "runtime/process/exit.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::handle_access;

std::shared_ptr<runtime::queue> make_queue(const context& owner, const device& target,
                                           const async_handler& on_error, const property_list& properties) {
  runtime::device& runner = *handle_access::state(target);
  if (!handle_access::state(owner)->has(runner)) {
    throw exception(errc::invalid, "a queue's device must be in its context: take one from get_devices");
  }
  auto made = std::make_shared<runtime::queue>(handle_access::state(owner), runner, on_error, properties);
  runtime::finish_at_exit(made);
  return made;
}

}  // namespace

queue::queue(const context& owner, const device& target, const async_handler& on_error,
             const property_list& properties)
    : handle({}, make_queue(owner, target, on_error, properties)) {}
queue::queue(const context& owner, const device& target, const property_list& properties)
    : queue(owner, target, async_handler{}, properties) {}
queue::queue(const device& target, const async_handler& on_error, const property_list& properties)
    : queue(target.get_platform().khr_get_default_context(), target, on_error, properties) {}
queue::queue(const device& target, const property_list& properties)
    : queue(target, async_handler{}, properties) {}
queue::queue(const async_handler& on_error, const property_list& properties)
    : queue(device(), on_error, properties) {}
queue::queue(const property_list& properties) : queue(device(), properties) {}

backend queue::get_backend() const noexcept { return state_->target.platform->backend; }
context queue::get_context() const { return handle_access::wrap<context>(state_->context); }
device queue::get_device() const { return handle_access::wrap<device>(&state_->target); }
bool queue::is_in_order() const { return state_->options.in_order; }
const property_list& queue::properties() const { return state_->properties; }

void queue::wait() {
  if (state_->is_recording)
    throw exception(
        errc::invalid,
        "this queue is recording to a graph, so its commands have not run. Wait after end_recording");
  const std::uint64_t frees = state_->frees->submitted;
  state_->wait();
  runtime::note_wait(*state_);
  if (frees <= state_->frees->ended) return;
  state_->frees->ended = frees;
  runtime::memory_pool::trim_all();
}

bool queue::khr_empty() const {
  if (!state_->is_empty()) return false;
  runtime::note_wait(*state_);
  return true;
}

void queue::throw_asynchronous() { state_->errors->deliver(); }

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

event queue::memcpy(void* destination, const void* source, std::size_t bytes, detail::dependencies after) {
  return submit_after(after, [&](handler& h) { h.memcpy(destination, source, bytes); });
}

event queue::memset(void* destination, int value, std::size_t bytes, detail::dependencies after) {
  return submit_after(after, [&](handler& h) { h.memset(destination, value, bytes); });
}

event queue::prefetch(const void* address, std::size_t bytes, detail::dependencies after) {
  return submit_after(after, [&](handler& h) { h.prefetch(address, bytes); });
}

event queue::mem_advise(const void* address, std::size_t bytes, int advice, detail::dependencies after) {
  return submit_after(after, [&](handler& h) { h.mem_advise(address, bytes, advice); });
}

event queue::ext_oneapi_graph(const detail::executable_graph& graph, detail::dependencies after) {
  return submit_after(after, [&](handler& h) { h.ext_oneapi_graph(graph); });
}

detail::oneapi::queue_state queue::ext_oneapi_get_state() const {
  return state_->is_recording ? detail::oneapi::queue_state::recording
                              : detail::oneapi::queue_state::executing;
}

detail::modifiable_graph queue::ext_oneapi_get_graph() const {
  if (auto graph = runtime::draft_graph::recorded_by(*state_))
    return handle_access::wrap<detail::modifiable_graph>(std::move(graph));
  throw exception(errc::invalid, "this queue is not recording. Ask ext_oneapi_get_state first");
}

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler& h) { h.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(const std::vector<event>& dependencies) {
  return submit([&](handler& h) { h.ext_oneapi_barrier(dependencies); });
}

}  // namespace sycl
