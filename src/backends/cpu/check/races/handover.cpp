// Under --check, the accesses of a launch go on to be compared with those of other commands and of the host.
#include "backends/cpu/check/memory/launch_memory.hpp"
#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {
namespace {

static_assert(page_size == shadow_page::size);

/// The bytes of one page that one place in the kernel has touched in one way.
struct page_touches {
  std::uint32_t place;
  byte_set bytes;
};

constexpr std::size_t block = 32;

bool is_all_from(std::uint32_t place, const cell* cells) {
  cell differences = 0;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < block; ++i) differences |= cells[i] ^ place;
  return cell_layout::place_of(differences) == 0;
}

std::vector<page_touches> touches_in(const cell* cells, std::size_t step) {
  std::vector<page_touches> found;
  for (std::size_t first = 0, count = page_size / step; first < count;) {
    const std::uint32_t place = cell_layout::place_of(cells[first]);
    std::size_t end = first + 1;
    while (count - end >= block && is_all_from(place, cells + end)) end += block;
    while (end < count && cell_layout::place_of(cells[end]) == place) ++end;
    if (place != 0) {
      auto own = std::ranges::find(found, place, &page_touches::place);
      if (own == found.end()) own = found.insert(own, {place, {}});
      own->bytes.add(address_range{first * step, (end - first) * step});
    }
    first = end;
  }
  return found;
}

class handover {
 public:
  explicit handover(launch_state& launch) : launch_(launch) {}

  void add(const allocation& around, std::uintptr_t page, const cell* cells, std::size_t step,
           access_kind kind) {
    history& past = the_history();
    for (const auto& [place, bytes] : touches_in(cells, step)) {
      deed_handle& own = deeds_[{place, kind}];
      if (!own)
        own = std::make_shared<deed>(deed::agent::kernel, launch_.memory->when(), kind,
                                     launch_.space->places.stack_of(place), 0, launch_.memory->reach());
      const auto found = past.find_conflict(*own, page, bytes);
      past.record(own, page, bytes);
      if (!found && !around.is_freed) continue;

      const std::uintptr_t address = found ? found->address : page + bytes.first_in_common(bytes).value_or(0);
      if (!reported_.emplace(own.get(), found ? found->earlier.get() : nullptr).second) continue;
      const cell made = cells[address % page_size / step];
      const evidence line = describe_access(launch_, made, kind, found ? "" : "at " + address_text(address));
      launch_.found.add({found ? &rules::missing_dependency : &rules::freed_in_use,
                         launch_.layout.group_of(made),
                         found ? conflict_lines(line, *found) : with_allocation({line}, address)});
    }
  }

 private:
  launch_state& launch_;
  std::map<std::pair<std::uint32_t, access_kind>, deed_handle> deeds_;
  std::set<std::pair<const deed*, const deed*>> reported_;
};

}  // namespace

void hand_over_accesses(launch_state& ended) {
  const runtime_work unseen;
  handover accesses(ended);
  allocation_handle around;
  ended.space->memory.for_each_page([&](std::uintptr_t page, const shadow_page& shadow) {
    if (!arena.holds(page)) return;
    if (!around || !around->room.holds(page)) around = allocation_around(page);
    if (!around || !around->is_usm()) return;
    const std::lock_guard lock(the_history().mutex);
    // Wherever a second plane has an access, the first has one too.
    for (const int which : {first_read, first_atomic_read, first_atomic_write, last_write}) {
      for (const grain unit : {words, bytes}) {
        if (const cell* const cells = shadow.at(unit, which))
          accesses.add(*around, page, cells, unit == words ? 4 : 1, kind_in(which));
      }
    }
  });
}

}  // namespace cohort::check
