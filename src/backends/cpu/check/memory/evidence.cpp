#include "backends/cpu/check/memory/evidence.hpp"

#include "support/text.hpp"

namespace cohort::check {
namespace {

std::string count_text(std::size_t bytes) { return text(bytes, bytes == 1 ? " byte" : " bytes"); }

/// A command that was submitted earlier may run later, but it is the free that has come too soon.
bool is_after_free(const allocation& memory, const moment& when) {
  if (!memory.is_freed) return false;
  const moment& freed = memory.freed.when;
  return when.command && !freed.command ? freed.host_time < when.command->place.serial
                                        : command_order::precedes(freed, when);
}

}  // namespace

std::string address_text(std::uintptr_t address) {
  constexpr const char* names[] = {"a device allocation", "a host allocation", "a shared allocation",
                                   "a buffer", "local memory"};
  const allocation_handle around = allocation_around(address);
  if (!around) return text("0x", std::hex, address, arena.holds(address) ? ", far from any allocation" : "");
  return text("offset ", static_cast<std::ptrdiff_t>(address - around->memory.start), " of ",
              names[static_cast<int>(around->kind)], " of ", count_text(around->memory.bytes));
}

const rule* rule_broken_by(address_range touched, const allocation* around, const moment& when,
                           const runtime::context* scope) {
  if (around == nullptr || !around->memory.holds(touched)) return &rules::out_of_bounds;
  if (is_after_free(*around, when)) return &rules::use_after_free;
  if (scope != nullptr) return around->is_usm() && around->scope != scope ? &rules::other_context : nullptr;
  return around->is_for_host() ? nullptr : &rules::device_memory_on_host;
}

std::string bytes_text(address_range touched) {
  return text(count_text(touched.bytes), " at ", address_text(touched.start));
}

std::string deed_text(const deed& done) {
  constexpr const char* agents[] = {"the host", "a host task", "a kernel", "a copy", "a fill"};
  return text(agents[static_cast<int>(done.by)], is_write(done.kind) ? " wrote" : " read");
}

std::vector<evidence> with_allocation(std::vector<evidence> lines, std::uintptr_t address) {
  const allocation_handle around = allocation_around(address);
  if (!around) return lines;
  if (around->is_freed && around->is_usm()) lines.push_back({{{}, around->freed.where}, "it is freed here"});
  const bool is_buffer = around->kind == allocation::use::buffer;
  lines.push_back(
      {{{}, around->made_at}, is_buffer ? "the device first got it here" : "it was allocated here"});
  return lines;
}

std::vector<evidence> conflict_lines(evidence own, const conflict& found) {
  own.what += " at " + address_text(found.address);
  std::vector<evidence> lines{std::move(own),
                              {{{}, found.earlier->where}, deed_text(*found.earlier) + " there"}};
  if (const allocation_handle around = allocation_around(found.address))
    lines.push_back({{{}, around->made_at}, "it was allocated here"});
  return lines;
}

}  // namespace cohort::check
