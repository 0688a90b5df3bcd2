#include "backends/cpu/check/memory/history.hpp"

#include "backends/cpu/check/memory/host_accesses.hpp"

namespace cohort::check {
namespace {

/// Beyond this a page forgets its oldest, so that many independent commands cost neither the square nor much
/// memory.
constexpr std::size_t most_touches = 64;

std::uintptr_t start_of_page(std::uintptr_t address) { return address - address % page_size; }

}  // namespace

bool history::may_synchronise(const deed& a, const deed& b) const {
  using enum target::memory_scope;
  const auto reach_of = [this](const deed& each) {
    return each.is_on_host() && has_host_used_atomics ? system : each.reach;
  };
  const int kernels = (a.by == deed::agent::kernel ? 1 : 0) + (b.by == deed::agent::kernel ? 1 : 0);
  return kernels != 0 && std::min(reach_of(a), reach_of(b)) >= (kernels == 2 ? device : system);
}

/// Ordinary memory is freed and allocated again unseen, and a host task often frees what a copy has used.
bool history::may_be_another_object(const deed& earlier, const deed& own) const {
  if (!earlier.is_on_host()) return order.has_reached_a_task(*earlier.when.command);
  return own.is_on_host() || earlier.when.host_time < own.when.command->place.serial;
}

template <class Bytes>
std::optional<conflict> history::find_conflict(const deed& own, std::uintptr_t page, const Bytes& bytes) {
  const auto found = by_page_.find(start_of_page(page));
  if (found == by_page_.end()) return std::nullopt;
  for (const touch& each : found->second) {
    const deed& earlier = *each.by;
    if ((!is_write(earlier.kind) && !is_write(own.kind)) ||
        (is_atomic(earlier.kind) && is_atomic(own.kind)) || command_order::precedes(earlier.when, own.when) ||
        may_synchronise(earlier, own) || (!arena.holds(page) && may_be_another_object(earlier, own)))
      continue;
    if (const auto offset = each.bytes.first_in_common(bytes))
      return conflict{each.by, found->first + *offset};
  }
  return std::nullopt;
}

template <class Bytes>
void history::record(const deed_handle& own, std::uintptr_t page, const Bytes& bytes) {
  std::vector<touch>& touches = by_page_[start_of_page(page)];
  for (auto each = touches.begin(); each != touches.end();) {
    const deed& earlier = *each->by;
    // Whatever would conflict with such an access conflicts with this one too.
    const bool is_replaced =
        each->by != own && (own->kind == access_kind::write || own->kind == earlier.kind) &&
        command_order::precedes(earlier.when, own->when) && each->bytes.first_in_common(bytes);
    if (is_replaced) each->bytes.remove(bytes);
    const bool is_spent = order.is_settled(earlier.when) || (is_replaced && each->bytes.is_empty());
    each = is_spent ? touches.erase(each) : std::next(each);
  }
  auto kept = std::ranges::find(touches, own, &touch::by);
  if (kept == touches.end()) {
    if (touches.size() == most_touches) touches.erase(touches.begin());
    kept = touches.insert(touches.end(), {own, {}});
  }
  kept->bytes.add(bytes);
}

template std::optional<conflict> history::find_conflict(const deed&, std::uintptr_t, const byte_set&);
template std::optional<conflict> history::find_conflict(const deed&, std::uintptr_t, const address_range&);
template void history::record(const deed_handle&, std::uintptr_t, const byte_set&);
template void history::record(const deed_handle&, std::uintptr_t, const address_range&);

std::optional<conflict> history::find_unordered(const moment& when, address_range memory) const {
  for (auto page = by_page_.lower_bound(memory.start); page != by_page_.end() && page->first < memory.end();
       ++page) {
    for (const touch& each : page->second) {
      if (command_order::precedes(each.by->when, when)) continue;
      if (const auto offset = each.bytes.first_in_common(each.bytes))
        return conflict{each.by, page->first + *offset};
    }
  }
  return std::nullopt;
}

deed_handle history::find_like(const deed& own, std::uintptr_t page) const {
  const auto found = by_page_.find(start_of_page(page));
  if (found == by_page_.end()) return nullptr;
  const auto like = std::ranges::find_if(found->second, [&](const touch& each) {
    return each.by->code == own.code && each.by->kind == own.kind && each.by->when == own.when;
  });
  return like != found->second.end() ? like->by : nullptr;
}

void history::watch(address_range memory) {
  memory.for_each_page([this](address_range part) {
    watched_[start_of_page(part.start)].add(part);
    watch_flag_of(part.start).store(true, std::memory_order_relaxed);
  });
}

bool history::is_watched(address_range in_one_page) const {
  const auto found = watched_.find(start_of_page(in_one_page.start));
  return found != watched_.end() && found->second.first_in_common(in_one_page);
}

void history::forget_if_all_seen() {
  if (!order.is_all_seen()) return;
  is_quiet = true;
  by_page_.clear();
  for (const auto& [page, bytes] : std::exchange(watched_, {}))
    watch_flag_of(page).store(false, std::memory_order_relaxed);
}

}  // namespace cohort::check
