#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sycl/handler.hpp>
#include <sycl/kernel_bundle.hpp>

#include "api/allocations.hpp"
#include "runtime/commands/observer.hpp"
#include "runtime/graphs/executable_graph.hpp"
#include "runtime/memory/shared_mutexes.hpp"
#include "runtime/process/exit.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

using cohort::error;
using detail::handle_access;
using detail::operation_kind;

constexpr const char* constants_from_both =
    "a command group with a kernel bundle has no specialization constants of its own. Set them in one way: "
    "on the handler, or on the input bundle";

/// No object is larger than PTRDIFF_MAX, so such a size was negative before it was converted.
std::size_t checked_size(std::size_t count, std::size_t element_bytes, const char* action) {
  if (count <= PTRDIFF_MAX / element_bytes) return count * element_bytes;
  throw error(errc::invalid, "a ", action, " of ", count, element_bytes == 1 ? " bytes" : " elements",
              " is larger than memory. Look for a negative count");
}

void require_address(const void* address, std::size_t bytes, const char* role) {
  if (address != nullptr || bytes == 0) return;
  throw error(errc::invalid, "the ", role, " of ", bytes,
              " bytes is a null pointer. Did an allocation fail?");
}

detail::operation fill_of(void* destination, const void* pattern, std::size_t pattern_bytes,
                          std::size_t count) {
  detail::operation fill;
  fill.kind = operation_kind::fill;
  fill.bytes = checked_size(count, pattern_bytes, "fill");
  require_address(destination, fill.bytes, "destination of a fill");
  fill.payload = {::operator new(pattern_bytes), [](void* bytes) { ::operator delete(bytes); }};
  std::memcpy(fill.payload.get(), pattern, pattern_bytes);
  fill.destination = destination;
  fill.pattern_bytes = pattern_bytes;
  return fill;
}

}  // namespace

handler::handler(cohort::runtime::queue& owner) : owner_(&owner) {}
handler::~handler() = default;

void handler::close() {
  bind_placeholders();
  drop_unused_local_memory();
  pass_constants();
}

std::shared_ptr<cohort::runtime::command> handler::submit(bool wants_event) {
  close();
  if (owner_->is_recording || !dependencies_.empty()) {
    if (const auto graph = cohort::runtime::draft_graph::recorded_by(*owner_, dependencies_))
      return graph->record(*owner_, take_for_graph(), dependencies_);
  }
  cohort::runtime::expect_work_at_exit();
  if (operation_.kind >= operation_kind::graph) [[unlikely]] {
    // Accessors mean nothing to these, but for the order that they give.
    if (!buffers_.empty()) dependencies_.push_back(owner_->submit({}, {}, buffers_));
    return operation_.kind == operation_kind::graph
               ? graph_to_run_->submit(*owner_, std::move(dependencies_))
               : detail::submit_to_pool(*owner_, operation_, dependencies_, wants_event);
  }
  if (buffers_.empty() && before_.empty() && after_.empty() && dependencies_.empty()) {
    if (auto started = owner_->submit_directly(operation_, wants_event)) return *std::move(started);
  }
  // A launch that the device refuses must leave everything as it was.
  const auto action = owner_->make_command(std::move(operation_));
  const cohort::runtime::mutex_bracket with_mutexes(buffers_);
  for (detail::operation& each : before_)
    dependencies_.push_back(owner_->submit(std::move(each), dependencies_, buffers_));
  owner_->enqueue(action, dependencies_, buffers_);
  auto last = action;
  for (detail::operation& each : after_) {
    last = owner_->submit(std::move(each), {last});
    last->profiled = action;
  }
  return last;
}

// A launch without work-groups is refused if it has local memory, but SYCL forbids only the use of it.
void handler::drop_unused_local_memory() {
  detail::kernel_launch& launch = operation_.launch;
  if (launch.local_memory_bytes == 0 || operation_.kind != operation_kind::kernel || has_scratch_memory_ ||
      detail::has_work_groups(launch.kind))
    return;
  if (memmem(operation_.payload.get(), operation_.payload_bytes, &detail::local_accessor_mark,
             sizeof detail::local_accessor_mark) == nullptr)
    launch.local_memory_bytes = 0;
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  if (handle_access::state(bundle.get_context()) != owner_->context)
    throw exception(errc::invalid, "a kernel bundle must be of the queue's context: get it for that one");
  if (!constants_.empty()) throw exception(errc::invalid, constants_from_both);
  bundle_ = handle_access::state(bundle);
}

detail::constant_values& handler::own_constants() {
  if (bundle_ != nullptr) throw exception(errc::invalid, constants_from_both);
  return constants_;
}

void handler::pass_constants() {
  if (bundle_ != nullptr && !bundle_->has_image && operation_.kind == operation_kind::kernel)
    detail::throw_not_in_bundle(errc::kernel_not_supported, *operation_.launch.kernel);
  if (constant_table_ == nullptr) return;
  (bundle_ != nullptr ? bundle_->constants : constants_).write_to(*constant_table_);
}

void handler::choose_work_group_size() {
  std::ranges::fill(operation_.launch.local, 1);
  operation_.launch.local[0] = owner_->target.hierarchical_group_size();
  const auto& required = operation_.launch.kernel->demands.work_group_size;
  if (required[0] != 0) std::ranges::copy(required, operation_.launch.local);
}

void handler::prefer_native_command() {
  if (owner_->get_executor().takes_native_commands()) operation_.kind = operation_kind::native_command;
}

void handler::depends_on(const event& dependency) {
  dependencies_.push_back(handle_access::state(dependency));
}

void handler::depends_on(const std::vector<event>& dependencies) {
  for (const event& each : dependencies) dependencies_.push_back(handle_access::state(each));
}

void handler::begin(operation_kind kind) {
  if (operation_.kind != operation_kind::none) {
    throw exception(errc::invalid, "a command group has one action at most: submit the second on its own");
  }
  operation_.kind = kind;
}

void handler::memcpy(void* destination, const void* source, std::size_t bytes) {
  checked_size(bytes, 1, "copy");
  require_address(destination, bytes, "destination of a copy");
  require_address(source, bytes, "source of a copy");
  begin(operation_kind::copy);
  operation_.destination = destination;
  operation_.source = source;
  operation_.bytes = bytes;
}

void handler::memset(void* destination, int value, std::size_t bytes) {
  fill(destination, static_cast<unsigned char>(value), bytes);
}

void handler::fill_bytes(void* destination, const void* pattern, std::size_t pattern_bytes,
                         std::size_t count) {
  detail::operation fill = fill_of(destination, pattern, pattern_bytes, count);
  begin(operation_kind::fill);
  operation_ = std::move(fill);
}

void handler::fill_beforehand(void* destination, const void* pattern, std::size_t pattern_bytes,
                              std::size_t count) {
  before_.push_back(fill_of(destination, pattern, pattern_bytes, count));
}

void handler::prefetch(const void* address, std::size_t bytes) {
  begin(operation_kind::prefetch);
  operation_.source = address;
  operation_.bytes = bytes;
}

void handler::mem_advise(const void* address, std::size_t, int) { prefetch(address, 0); }

void handler::ext_oneapi_barrier() { begin(operation_kind::barrier); }

void handler::ext_oneapi_barrier(const std::vector<event>& dependencies) {
  begin(operation_kind::partial_barrier);
  depends_on(dependencies);
}

std::uint32_t handler::reserve_local_memory(std::size_t count, std::size_t element_bytes,
                                            std::size_t alignment) {
  constexpr std::size_t unit = cohort::target::local_memory_unit;
  if (alignment > cohort::target::max_local_alignment) {
    throw error(errc::invalid, "a local_accessor's type asks for an alignment of ", alignment,
                ", but the limit is ", cohort::target::max_local_alignment, ". Lower its alignas");
  }
  alignment = std::max(alignment, unit);
  std::size_t& used = operation_.launch.local_memory_bytes;
  // Sizes saturate, and the launch then reports them against the device's limit.
  const std::size_t start =
      used > SIZE_MAX - alignment ? used : (used + alignment - 1) / alignment * alignment;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) || __builtin_add_overflow(start, bytes, &used)) {
    used = SIZE_MAX;
  }
  cohort::runtime::observer* const checker = cohort::runtime::the_observer;
  return static_cast<std::uint32_t>(
      (checker != nullptr ? checker->place_local_memory(operation_, bytes) : start) / unit);
}

}  // namespace sycl
