// What a kernel calls without waiting, from vector code or from a fiber.
#include <cohort/target/cpu/cluster.hpp>

#include "backends/cpu/launch/faults.hpp"
#include "backends/cpu/launch/root_barrier.hpp"
#include "support/text.hpp"

namespace cohort::target::scheduler {
namespace {

cpu::resident_group& own_group() {
  if (cpu::running.group == nullptr) cpu::abort_outside_kernel();
  return *cpu::running.group;
}

[[noreturn]] void fail_for_neighbour(const auto& describe) {
  cpu::fail_launch(check::rules::no_such_neighbour, own_group(), [&]() -> cpu::evidence_list {
    return {{{{}, check::capture_stack()}, "a work-item " + describe()}};
  });
}

}  // namespace

void refuse(const char* reason, call_site site) {
  cpu::fail_launch(check::rules::refused_call, own_group(),
                   [&]() -> cpu::evidence_list { return {{{site}, reason}}; });
}

void* work_group_scratch(const void* key, std::size_t bytes, std::size_t alignment) {
  const check::unwatched in_runtime;
  return own_group().scratch(key, bytes, alignment);
}

void* map_to_neighbour(const void* address, std::uint32_t rank) {
  const check::unwatched in_runtime;
  const cpu::resident_group& own = own_group();
  if (rank >= own.neighbours.size()) {
    fail_for_neighbour(
        [&] { return text("asked for work-group ", rank, " of a cluster of ", own.neighbours.size()); });
  }
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  std::byte* const mapped = own.translate(number, *own.neighbours[rank]);
  return mapped != nullptr
             ? mapped
             : own.neighbours[owner_in_cluster(address)]->translate(number, *own.neighbours[rank]);
}

std::uint32_t owner_in_cluster(const void* address) {
  const check::unwatched in_runtime;
  std::uint32_t rank = 0;
  for (cpu::resident_group* const each : own_group().neighbours) {
    if (each->translate(reinterpret_cast<std::uintptr_t>(address), *each) != nullptr) return rank;
    ++rank;
  }
  fail_for_neighbour(
      [&] { return text("gave ", address, ", which is not in the local memory of its cluster"); });
}

std::uint32_t root_barriers_passed() {
  const cpu::resident_group& group = own_group();
  cpu::require_root_sync(worker.local_ids != nullptr ? lockstep.site : worker.site);
  return group.root.arrivals;
}

}  // namespace cohort::target::scheduler
