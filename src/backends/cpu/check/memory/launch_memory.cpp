#include "backends/cpu/check/memory/launch_memory.hpp"

#include <link.h>

#include "runtime/commands/queue.hpp"
#include "runtime/device_globals.hpp"

namespace cohort::check {
namespace {

/// Whether it is among a module's constants, which a GPU's code has too.
bool is_constant(address_range touched) {
  const auto visit = [](dl_phdr_info* module, std::size_t, void* wanted) {
    const auto holds_it = [&](const ElfW(Phdr) & segment) {
      return (segment.p_type == PT_GNU_RELRO ||
              (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)) &&
             address_range(module->dlpi_addr + segment.p_vaddr, segment.p_memsz)
                 .holds(*static_cast<address_range*>(wanted));
    };
    return std::any_of(module->dlpi_phdr, module->dlpi_phdr + module->dlpi_phnum, holds_it) ? 1 : 0;
  };
  return dl_iterate_phdr(visit, &touched) != 0;
}

}  // namespace

launch_memory::launch_memory(const runtime::command& launch, std::vector<address_range> own)
    : when_{observed(launch)}, scope_(*launch.owner->context), own_(std::move(own)) {}

std::size_t launch_memory::safe_bytes_of(std::uintptr_t page) const {
  std::size_t bytes = page_size;
  if (const allocation_handle around = allocation_around(page))
    bytes = around->memory.holds(page) ? std::min(page_size, around->memory.end() - page) : 0;
  return rule_broken_by({page, bytes}) == nullptr ? bytes : 0;
}

const rule* launch_memory::rule_broken_by(address_range touched) const {
  if (arena.holds(touched.start)) {
    const allocation_handle around = allocation_around(touched.start);
    const std::lock_guard lock(the_history().mutex);
    return check::rule_broken_by(touched, around.get(), when_, &scope_);
  }
  if (std::ranges::any_of(own_, [&](address_range each) { return each.holds(touched); })) return nullptr;
  if (const runtime::device_global* const variable = runtime::device_global_holding(touched.data()))
    return address_range(variable->on_host, variable->bytes).holds(touched) ? nullptr : &rules::out_of_bounds;
  return is_constant(touched) ? nullptr : &rules::host_memory_in_kernel;
}

void launch_memory::note_synchronisation(target::memory_scope scope) {
  for (target::memory_scope widest = reach_;
       widest < scope && !reach_.compare_exchange_weak(widest, scope);) {
  }
}

}  // namespace cohort::check
