#include "backends/cpu/check/races/access.hpp"

#include "backends/cpu/check/memory/launch_memory.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

constexpr int first_plane_of(access_kind kind) { return std::max(0, 2 * static_cast<int>(kind) - 1); }

struct stamped_access : access {
  cell now;
};

bool is_before(cell earlier, const stamped_access& own) {
  return view.order.is_before(earlier, own.now) || view.group->is_before(earlier, own.item);
}

/// The narrowest that holds both work-items.
memory_scope scope_around(cell a, cell b) {
  const cell_layout& layout = view.launch->layout;
  if (layout.group_of(a) != layout.group_of(b))
    return view.launch->share_cluster(layout.group_of(a), layout.group_of(b)) ? target::cluster_scope
                                                                              : memory_scope::device;
  return (layout.item_of(a) ^ layout.item_of(b)) < view.launch->plan.sub_group_size
             ? memory_scope::sub_group
             : memory_scope::work_group;
}

const rule& rule_of_race(const stamped_access& own, cell earlier, access_kind earlier_kind) {
  const launch_state& launch = *view.launch;
  if (launch.layout.group_of(earlier) == launch.copying_group()) return rules::copy_in_flight;
  if (launch.is_from(launch_state::start_code, earlier)) return rules::neighbour_not_started;
  if (own.code == launch_state::end_code || launch.is_from(launch_state::end_code, earlier))
    return rules::neighbour_ended;
  return is_atomic(own.kind) && is_atomic(earlier_kind) ? rules::narrow_scope : rules::data_race;
}

[[gnu::cold]] void report_race(const stamped_access& own, cell earlier, access_kind earlier_kind) {
  view.has_seen_race = true;
  if (target::worker.local_ids != nullptr) return;  // Vector code leaves the report to fibers.
  // A copy that nobody has waited for does no harm as its work-group ends.
  if (own.code == launch_state::end_code &&
      view.launch->layout.group_of(earlier) == view.launch->copying_group())
    return;
  if (!view.group->is_new_race(cell_layout::place_of(own.now), cell_layout::place_of(earlier))) return;
  const address_range local = view.group->local_memory();
  const std::string object = local.holds(own.address) && view.launch->memory == nullptr
                                 ? text(own.size, own.size == 1 ? " byte" : " bytes", " at offset ",
                                        own.address - local.start, " of local memory")
                                 : bytes_text({own.address, own.size});
  view.launch->found.add({&rule_of_race(own, earlier, earlier_kind),
                          view.group->linear_id(),
                          {describe_access(*view.launch, own.now, own.kind, object),
                           describe_access(*view.launch, earlier, earlier_kind, "there")}});
}

/// Under --check: whether the access is to memory that the kernel may touch.
[[gnu::cold]] bool is_allowed(const stamped_access& own) {
  const address_range touched{own.address, own.size};
  const rule* const broken = view.launch->memory->rule_broken_by(touched);
  if (broken != nullptr && view.group->is_new_race(cell_layout::place_of(own.now), 0)) {
    view.launch->found.add(
        {broken, view.group->linear_id(),
         with_allocation({describe_access(*view.launch, own.now, own.kind, bytes_text(touched))},
                         own.address)});
  }
  return broken == nullptr;
}

void compare(const stamped_access& own, const shadow_page& page, grain unit, std::size_t first,
             std::size_t end) {
  for (int which = 0; which < plane_count; ++which) {
    const cell* const cells = page.at(unit, which);
    const access_kind kind = kind_in(which);
    if (cells == nullptr || (!is_write(kind) && !is_write(own.kind))) continue;
    for (std::size_t i = first; i < end; ++i) {
      const cell earlier = load(cells[i]);
      const bool is_atomic_enough =
          is_atomic(kind) && is_atomic(own.kind) &&
          std::min(cell_layout::scope_of(earlier), cell_layout::scope_of(own.now)) >=
              scope_around(earlier, own.now);
      if (!is_atomic_enough && !is_before(earlier, own)) report_race(own, earlier, kind);
    }
  }
}

void record(const stamped_access& own, shadow_page& page, grain unit, std::size_t first, std::size_t end) {
  shadow& memory = view.launch->space->memory;
  const int which = first_plane_of(own.kind);
  for (std::size_t i = first; i < end; ++i) {
    cell& kept = memory.make_plane(page, unit, which)[i];
    const cell earlier = load(kept);
    if (own.kind == access_kind::write || is_before(earlier, own)) {
      store(kept, own.now);
      continue;
    }
    cell& also_kept = memory.make_plane(page, unit, which + 1)[i];
    const cell second = load(also_kept);
    if (view.order.is_farther(own.now, earlier, second) || is_before(second, own)) store(also_kept, own.now);
  }
}

/// `first` and `end` are offsets in the page.
void examine_in_page(const stamped_access& own, shadow_page& page, std::size_t first, std::size_t end) {
  compare(own, page, words, first / 4, (end + 3) / 4);
  if (page.has_bytes_or_atomics) compare(own, page, bytes, first, end);
  const std::size_t first_whole = std::min((first + 3) / 4 * 4, end);
  const std::size_t end_whole = std::max(end / 4 * 4, first_whole);
  record(own, page, bytes, first, first_whole);
  record(own, page, words, first_whole / 4, end_whole / 4);
  record(own, page, bytes, end_whole, end);
}

}  // namespace

evidence describe_access(const launch_state& launch, cell made, access_kind kind, const std::string& object) {
  constexpr const char* scopes[] = {"work_item", "sub_group", "work_group", "cluster", "device"};
  const cell_layout& layout = launch.layout;
  if (launch.is_from(launch_state::start_code, made))
    return {{}, text("the memory is of work-group ", layout.group_of(made), ", which may not have started")};
  if (launch.is_from(launch_state::end_code, made))
    return {{}, text("work-group ", layout.group_of(made), " ended, and its local memory with it")};
  const call_stack where = launch.space->places.stack_of(cell_layout::place_of(made));
  if (layout.group_of(made) == launch.copying_group())
    return {{{}, where},
            text("a copy that has not been waited for ", is_write(kind) ? "writes " : "reads ", object)};
  const std::uint32_t item = layout.item_of(made);
  return {{{}, where},
          text("work-item ", item, " of work-group ", layout.group_of(made), " (",
               lanes_text({item}, launch.plan.sub_group_size), is_write(kind) ? ") wrote" : ") read",
               object.empty() ? "" : " ", object,
               is_atomic(kind)
                   ? text(", atomically at scope ", scopes[static_cast<int>(cell_layout::scope_of(made))])
                   : "")};
}

void cache_page_of(std::uintptr_t address) {
  const std::uintptr_t number = address >> shadow_page::shift;
  shadow_page* const page =
      view.find_stack(address).bytes != 0 ? nullptr : &view.launch->space->memory.page(number);
  if (page != nullptr && view.launch->memory != nullptr && !page->is_placed) {
    page->unsafe_bytes = static_cast<std::uint16_t>(
        shadow_page::size - view.launch->memory->safe_bytes_of(number << shadow_page::shift));
    page->is_placed = true;
  }
  view.cached(number) = {number, page};
}

void examine(const access& made) {
  stamped_access own{made, 0};
  for (std::uintptr_t address = made.address, end = address + made.size; address < end;) {
    const std::size_t first = address % shadow_page::size;
    const std::size_t count = std::min(shadow_page::size - first, end - address);
    if (shadow_page* const page = page_of(address)) {
      own.now = view.order.stamp | cell{made.item} << cell_layout::item_shift |
                cell_layout::scope_bits(made.scope) | view.places->add_access(made.chain, made.code);
      if (first + count > page->safe_bytes() && !is_allowed(own)) return;
      examine_in_page(own, *page, first, first + count);
    }
    address += count;
  }
}

void examine_plain(std::uintptr_t address, std::size_t size, bool writes, std::uintptr_t code) {
  const std::uint32_t chain = call_chain;
  const unwatched in_runtime;
  examine({address, size, plain_access(writes), memory_scope::work_item, running_item(), code, chain});
}

}  // namespace cohort::check
