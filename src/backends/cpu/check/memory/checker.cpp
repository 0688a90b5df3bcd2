#include "backends/cpu/check/memory/checker.hpp"

#include "backends/cpu/check/memory/evidence.hpp"
#include "backends/cpu/check/memory/host_accesses.hpp"
#include "backends/cpu/check/memory/transfers.hpp"
#include "backends/cpu/check/report.hpp"

namespace cohort::check {
namespace {

using runtime::command;
using sycl::detail::operation;
using sycl::detail::operation_kind;

/// More than any device allows, so a launch that uses it is refused.
constexpr std::size_t most_local_bytes = std::size_t{1} << 20;

observed_command& observation_of(operation& work) {
  if (!work.observed) work.observed = std::make_shared<observed_command>();
  return static_cast<observed_command&>(*work.observed);
}

/// The history, for as long as this lives.
class locked_history {
 public:
  history* operator->() const { return &the_history(); }

 private:
  runtime_work unseen_;
  std::lock_guard<std::mutex> lock_{the_history().mutex};
};

class memory_checker final : public runtime::observer {
 public:
  void note_usm(const void* start, std::size_t bytes, const runtime::context& scope) override {
    declare_usm({start, bytes}, scope);
  }

  void note_free(const void* start, const runtime::context& scope, bool is_queued) override {
    const allocation_handle freed = allocation_around(reinterpret_cast<std::uintptr_t>(start));
    const locked_history past;
    const moment now = host_moment();
    const call_stack place = is_queued && now.command ? now.command->submitted_at : capture_stack();
    if (freed->scope != &scope) {
      report(rules::other_context, with_allocation({{{{}, place},
                                                     "sycl::free was given another context than that of " +
                                                         bytes_text(freed->memory)}},
                                                   freed->memory.start));
    }
    freed->freed = {now, place};
    freed->is_freed = true;
    if (const auto found = past->find_unordered(freed->freed.when, freed->memory)) {
      const deed& user = *found->earlier;
      report(rules::freed_in_use,
             with_allocation({{{{}, user.where}, deed_text(user) + " at " + address_text(found->address)}},
                             found->address));
    }
  }

  std::size_t place_local_memory(operation& kernel, std::size_t bytes) override {
    observed_command& own = observation_of(kernel);
    bytes = std::min(bytes, most_local_bytes);
    const std::size_t room = room_for(bytes);
    own.local_parts.push_back({std::exchange(own.local_room, own.local_room + room), bytes, capture_stack()});
    return own.local_parts.back().offset + room / 4;
  }

  std::shared_ptr<runtime::observation> copy_of(const runtime::observation& kept) override {
    return std::make_shared<observed_command>(static_cast<const observed_command&>(kept));
  }

  void note_action(command& made) override { observation_of(made.work).submitted_at = capture_stack(); }

  void note_submission(command& next, const runtime::command_list& dependencies,
                       const std::vector<runtime::buffer_use>& buffers) override {
    const locked_history past;
    act_as_host();
    past->is_quiet = false;
    past->order.submit(next, dependencies, buffers);
    if (next.work.kind == operation_kind::copy || next.work.kind == operation_kind::fill)
      watch_ordinary_memory(next.work);
  }

  void note_start(command& running) override {
    const locked_history past;
    past->order.start(*observed(running));
    if (running.work.kind == operation_kind::host_task) begin_host_task(running);
  }

  void note_end(command& ended) override {
    const locked_history past;
    past->order.end(*observed(ended));
    if (ended.work.kind == operation_kind::host_task) end_host_task(ended);
  }

  void note_wait(const command& ended) override {
    if (const command_handle own = observed(ended)) see([&](command_order& order) { order.see(*own); });
  }
  void note_wait(runtime::queue& drained) override {
    see([&](command_order& order) { order.see_ended(drained); });
  }
  void note_wait(runtime::buffer_history& buffer, bool writes,
                 const std::shared_ptr<command>& held) override {
    see([&](command_order& order) { order.see_users(buffer, writes, held); });
  }

 private:
  static void see(const auto& awaited) {
    const locked_history past;
    if (!act_as_host()) return;
    awaited(past->order);
    past->forget_if_all_seen();
  }
};

}  // namespace

void start_memory_checks() {
  if (runtime::the_observer != nullptr) return;
  reserve_arena();
  runtime::the_observer = new memory_checker;
}

}  // namespace cohort::check
