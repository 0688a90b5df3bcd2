#include "backends/cpu/check/memory/transfers.hpp"

#include "backends/cpu/check/memory/definedness.hpp"
#include "backends/cpu/check/memory/evidence.hpp"
#include "backends/cpu/check/memory/host_accesses.hpp"
#include "backends/cpu/check/report.hpp"
#include "runtime/commands/queue.hpp"

namespace cohort::check {
namespace {

using sycl::detail::operation;
using sycl::detail::operation_kind;

/// Calls `visit(to, from)` for each row. A fill's `from` is empty.
void for_each_row(const operation& work, const auto& visit) {
  const auto visit_row = [&](const void* to, const void* from, std::size_t from_offset, std::size_t bytes) {
    const address_range source{reinterpret_cast<std::uintptr_t>(from) + from_offset, bytes};
    if (bytes != 0)
      visit(address_range{to, bytes}, work.kind == operation_kind::copy ? source : address_range{});
  };
  visit_row(work.destination, work.source, 0, work.bytes);
  for (const sycl::detail::strided_rows& rows : work.rows) {
    for (std::size_t row = 0; row < rows.count; ++row)
      visit_row(rows.destination + row * rows.destination_pitch, rows.source, row * rows.source_pitch,
                rows.bytes);
  }
}

/// The reads or the writes of one transfer. Each rule is reported once.
class side {
 public:
  side(const runtime::command& transfer, access_kind kind)
      : scope_(*transfer.owner->context),
        own_(std::make_shared<deed>(
            transfer.work.kind == operation_kind::copy ? deed::agent::copy : deed::agent::fill,
            moment{observed(transfer)}, kind, observed(transfer)->submitted_at)) {}

  void examine(address_range row) {
    const bool is_ordinary = !arena.holds(row.start);
    const allocation_handle around = allocation_around(row.start);
    if (!is_ordinary) {
      const rule* broken = rule_broken_by(row, around.get(), own_->when, &scope_);
      if (broken == nullptr && around->is_freed) broken = &rules::freed_in_use;
      if (broken != nullptr) return report_place(*broken, row);
      if (!around->is_usm()) return;
    }
    history& past = the_history();
    row.for_each_page([&](address_range part) {
      if (const auto found = past.find_conflict(*own_, part.start, part);
          found && is_new(rules::missing_dependency))
        report(rules::missing_dependency, conflict_lines({{{}, own_->where}, deed_text(*own_)}, *found));
      past.record(own_, part.start, part);
    });
  }

  bool overruns() const { return overruns_; }

 private:
  bool is_new(const rule& broken) { return reported_.insert(&broken).second; }

  void report_place(const rule& broken, address_range row) {
    if (!is_new(broken)) return;
    const bool is_shown = report(
        broken, with_allocation({{{{}, own_->where}, deed_text(*own_) + ' ' + bytes_text(row)}}, row.start));
    if (is_shown && &broken == &rules::out_of_bounds) overruns_ = true;
  }

  const runtime::context& scope_;
  const deed_handle own_;
  std::set<const rule*> reported_;
  bool overruns_ = false;
};

/// What of `row` is in its allocation.
address_range within_bounds(address_range row) {
  const allocation_handle around = allocation_around(row.start);
  if (!around || !around->memory.holds(row.start)) return {};
  return {row.start, std::min(row.bytes, around->memory.end() - row.start)};
}

}  // namespace

void watch_ordinary_memory(const operation& transfer) {
  for_each_row(transfer, [](address_range to, address_range from) {
    // One that overruns its allocation will not run, and may be of any length.
    for (const address_range row : {to, from}) {
      if (arena.holds(row.start) && within_bounds(row).bytes != row.bytes) return;
    }
    for (const address_range row : {to, from}) {
      if (!arena.holds(row.start)) the_history().watch(row);
    }
  });
}

bool examine_transfer(const runtime::command& transfer) {
  const runtime_work unseen;
  side reads(transfer, access_kind::read);
  side writes(transfer, access_kind::write);
  const auto may_run = [&] { return !reads.overruns() && !writes.overruns(); };
  {
    const std::lock_guard lock(the_history().mutex);
    for (const bool is_in_arena : {true, false}) {
      for_each_row(transfer.work, [&](address_range to, address_range from) {
        if (!is_in_arena && !may_run()) return;
        if (from.bytes != 0 && arena.holds(from.start) == is_in_arena) reads.examine(from);
        if (arena.holds(to.start) == is_in_arena) writes.examine(to);
      });
    }
  }
  // What it would have written counts as written, so that one fault is one report.
  for_each_row(transfer.work, [&](address_range to, address_range from) {
    if (from.bytes == 0 || !may_run()) return mark_defined(within_bounds(to));
    copy_definedness(to.start, from);
  });
  return may_run();
}

}  // namespace cohort::check
