#include "backends/cpu/launch/fiber_host.hpp"

#include "backends/cpu/launch/resident_group.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cpu {
namespace {

/// Between launches a worker keeps enough for a few of the largest work-groups.
constexpr std::size_t stacks_kept = 4096;

std::string overflow_text() { return text("needed more than ", stack_pool::stack_bytes / 1024, " KiB"); }

[[gnu::cold]] void report_lack_of_stacks() {
  running.launch->fail(std::make_exception_ptr(
      support::error(sycl::errc::memory_allocation, "kernel ", runtime::kernel_name(*running.launch->kernel),
                     ": no address space for the work-items' stacks. Raise `ulimit -v`")));
}

[[gnu::cold]] void report_unguarded_overflow() {
  running.launch->found.add(
      {&check::rules::stack_overflow,
       running.group->linear_id,
       {{{}, "a work-item of this work-group, or of one near it, " + overflow_text()}}});
}

}  // namespace

void fiber_host::run(fiber_entry body) {
  body_ = body;
  auto* const top = static_cast<std::byte*>(stacks_.take());
  if (top == nullptr) return report_lack_of_stacks();
  if (has_sanitizer_) sanitizers_.leave_thread(top - 1);
  leave_thread(top, stack_pool::stack_bytes, &fiber_main);
  if (has_sanitizer_) sanitizers_.return_to_thread();
  if (signal_fault_) {
    const signal_fault fault = *signal_fault_;
    signal_fault_.reset();
    report(fault);
  }
  if (stacks_.has_unguarded_overflow()) report_unguarded_overflow();
}

void fiber_host::fiber_main() {
  try {
    running.host->body_();
  } catch (...) {
    check::call_chain = 0;
    running.launch->fail(std::current_exception());
  }
  return_to_thread();
}

fiber_context fiber_host::add_fiber() {
  void* const top = stacks_.take();
  if (top == nullptr) {
    report_lack_of_stacks();
    return_to_thread();
  }
  return make_fiber(top, stack_pool::stack_bytes, &fiber_main);
}

void fiber_host::switch_with_notes(const fiber_context* next, fiber_context* save) {
  const target::call_site site = target::worker.site;
  if (has_sanitizer_) sanitizers_.switch_to(stack_address(*next));
  target::switch_fiber(next, save);
  target::worker.site = site;
}

void fiber_host::fail_in_handler(const check::rule& broken, const siginfo_t& cause) {
  check::call_chain = 0;
  if (!running.launch->has_failed.exchange(true)) {
    signal_fault_ = {&broken, current_item(), cause.si_addr, cause.si_code != SI_KERNEL,
                     check::capture_frames()};
    check::cohort_found_fault();
  }
  return_to_thread();
}

void fiber_host::report(const signal_fault& fault) {
  std::string act = "keeps coming back to the same state";
  if (fault.broken == &check::rules::stack_overflow) act = overflow_text();
  if (fault.broken == &check::rules::invalid_access)
    act =
        fault.has_address ? text("touched address ", fault.address) : "touched an address that cannot exist";
  const std::string who =
      running.launch->compiled != nullptr ? "a work-item" : text("work-item ", fault.item);
  running.launch->found.keep(
      {fault.broken, running.group->linear_id, {{{{}, fault.frames.stack()}, text(who, ' ', act)}}});
}

void fiber_host::trim() { stacks_.keep_at_most(stacks_kept); }

}  // namespace cohort::cpu
