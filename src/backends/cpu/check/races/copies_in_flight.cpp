#include "backends/cpu/check/races/copies_in_flight.hpp"

#include <cohort/target/cpu/copies.hpp>

#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {
namespace {

void for_each_cell(address_range memory, plane which, const auto& visit) {
  const bool is_words = (memory.start | memory.bytes) % 4 == 0;
  view.launch->space->memory.for_each_cell(memory, is_words ? words : bytes, which, visit);
}

}  // namespace

std::uint32_t copies_in_flight::begin() {
  catch_up();  // The copy's own accesses are examined as any others.
  return ++by_item_[running_item()].tickets;
}

void copies_in_flight::add(address_range to, address_range from, std::uint32_t place) {
  shares& own = by_item_[running_item()];
  own.elements.push_back({own.tickets, to, from});
  const cell mark = view.launch->layout.stamp(view.launch->copying_group(), 1) | place;
  for_each_cell(to, last_write, [&](cell& each) { store(each, mark); });
  for_each_cell(from, first_read, [&](cell& each) { store(each, mark); });
}

void copies_in_flight::land(std::uint32_t ticket) {
  catch_up();
  const auto make_own = [](cell& each) {
    const cell mark = load(each);
    if (view.launch->layout.group_of(mark) != view.launch->copying_group()) return;
    store(each,
          view.order.stamp | cell{running_item()} << cell_layout::item_shift | cell_layout::place_of(mark));
  };
  for (std::deque<element>& left = by_item_[running_item()].elements;
       !left.empty() && left.front().ticket <= ticket; left.pop_front()) {
    for_each_cell(left.front().to, last_write, make_own);
    for_each_cell(left.front().from, first_read, make_own);
  }
}

}  // namespace cohort::check

namespace cohort::target::checker {

std::uint32_t begin_copy() noexcept {
  const check::unwatched in_runtime;
  return check::view.group->copies.begin();
}

void keep_in_flight(const void* to, const void* from, std::size_t bytes) noexcept {
  const std::uint32_t chain = check::call_chain;
  const check::unwatched in_runtime;
  const auto code = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  check::view.group->copies.add({to, bytes}, {from, bytes}, check::view.places->add_access(chain, code));
}

void land_copies(std::uint32_t ticket) noexcept {
  const check::unwatched in_runtime;
  check::view.group->copies.land(ticket);
}

}  // namespace cohort::target::checker
