// What a kernel calls without waiting, from vector code or from a fiber.
#include <cohort/target/cpu/waiting.hpp>

#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/launch/root_barrier.hpp"

namespace cohort::target::scheduler {
namespace {

cpu::resident_group& own_group() {
  if (cpu::running.group == nullptr) cpu::abort_outside_kernel();
  return *cpu::running.group;
}

}  // namespace

void refuse(const char* reason, call_site site) {
  cpu::fail_launch(check::rules::refused_call, own_group(),
                   [&]() -> cpu::evidence_list { return {{{site}, reason}}; });
}

void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment) {
  const check::unwatched in_runtime;
  cpu::resident_group& group = own_group();
  std::byte* const memory = group.scratch(key, bytes, alignment);
  return group.monitor != nullptr ? group.monitor->scratch(key, {memory, bytes}) : memory;
}

std::uint32_t root_barriers_passed() {
  const cpu::resident_group& group = own_group();
  cpu::require_root_sync(worker.local_ids != nullptr ? lockstep.site : worker.site);
  return group.root.arrivals;
}

}  // namespace cohort::target::scheduler
