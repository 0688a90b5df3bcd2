#include "backends/cpu/check/call_log.hpp"

#include <algorithm>
#include <cohort/target/common/bits.hpp>
#include <cstring>

#include "support/text.hpp"

namespace cohort::check {
namespace {

using target::call_level;
using target::call_rules;

template <class T>
bool are_equal(const T* values, std::uint32_t count) {
  return std::memcmp(static_cast<const void*>(values), static_cast<const void*>(values + 1),
                     (count - 1) * sizeof(T)) == 0;
}

}  // namespace

std::optional<full_call> call_log::pending(std::uint32_t item) const {
  if (calls_[item] == nullptr) return std::nullopt;
  full_call whole{calls_[item], {}};
  for (std::size_t i = 0; i < whole.made->parameter_count; ++i)
    whole.arguments[i] = arguments_[i * calls_.size() + item];
  return whole;
}

bool call_log::take_if_alike(std::uint32_t first, std::uint32_t count) {
  if (!are_equal(&calls_[first], count)) return false;
  for (std::size_t i = 0; calls_[first] != nullptr && i < calls_[first]->parameter_count; ++i) {
    if (!are_equal(&arguments_[i * calls_.size() + first], count)) return false;
  }
  std::fill_n(&calls_[first], count, nullptr);
  return true;
}

bool call_log::take_lanes_if_alike(std::uint32_t first, lane_mask lanes) {
  const std::optional<full_call> expected = pending(first + target::lowest_bit(lanes));
  for (lane_mask left = lanes; left != 0; left &= left - 1) {
    if (pending(first + target::lowest_bit(left)) != expected) return false;
  }
  for (; lanes != 0; lanes &= lanes - 1) calls_[first + target::lowest_bit(lanes)] = nullptr;
  return true;
}

std::optional<finding> call_log::settle_lanes(std::uint32_t first, lane_mask members, lane_mask came) {
  const std::uint32_t lowest = target::lowest_bit(came);
  const call* const made = peek(first + lowest);
  // A collective may take several meetings, and one of a work-group may begin with its sub-groups.
  if (made == nullptr || made->level != call_level::lanes) return std::nullopt;
  const lane_mask returned = made->rules == call_rules::core ? members & ~came : 0;
  const bool is_run = ((came >> lowest) & ((came >> lowest) + 1)) == 0;
  if (returned == 0 &&
      (is_run ? take_if_alike(first + lowest, target::count_bits(came)) : take_lanes_if_alike(first, came)))
    return std::nullopt;

  const auto items = [first](lane_mask lanes) {
    std::vector<std::uint32_t> ids;
    for (; lanes != 0; lanes &= lanes - 1) ids.push_back(first + target::lowest_bit(lanes));
    return ids;
  };
  return examine(items(came), items(returned));
}

std::optional<finding> call_log::settle_all(std::uint32_t size, std::uint32_t live) {
  if (live == size && take_if_alike(0, size)) return std::nullopt;
  std::vector<std::uint32_t> came;
  std::vector<std::uint32_t> returned;
  for (std::uint32_t item = 0; item < size; ++item)
    (calls_[item] != nullptr ? came : returned).push_back(item);
  if (came.size() != live) returned.clear();  // Then some are in the middle of a collective.
  return examine(came, returned);
}

std::optional<finding> call_log::examine(const std::vector<std::uint32_t>& came,
                                         const std::vector<std::uint32_t>& returned) {
  struct party {
    full_call whole;
    std::vector<std::uint32_t> items;
  };
  std::vector<party> parties;
  const rule* broken = nullptr;
  for (const std::uint32_t item : came) {
    const std::optional<full_call> whole = pending(item);
    if (!whole) continue;
    calls_[item] = nullptr;
    auto own = std::ranges::find(parties, *whole, &party::whole);
    if (own == parties.end()) {
      if (!parties.empty()) broken = graver(broken, disagreement(parties.front().whole, *whole));
      own = parties.insert(own, {*whole, {}});
    }
    own->items.push_back(item);
  }
  if (broken == nullptr && !returned.empty()) broken = &rules::skipped_collective;
  if (broken == nullptr || parties.empty()) return std::nullopt;

  const auto who = [&](const std::vector<std::uint32_t>& items) {
    return parties.front().whole.made->level == call_level::lanes ? lanes_text(items, width_)
                                                                  : items_text(items);
  };
  finding found{broken, 0, {}};
  for (auto each = parties.begin(); each != parties.end(); ++each) {
    if (each->items.empty()) continue;
    // Parties that differ only in a lesser way share a line.
    for (auto other = each + 1; other != parties.end(); ++other) {
      if (disagreement(each->whole, other->whole) == broken ||
          !is_same_site(each->whole.made->site, other->whole.made->site))
        continue;
      each->items.insert(each->items.end(), other->items.begin(), other->items.end());
      other->items.clear();
    }
    std::ranges::sort(each->items);
    found.lines.push_back(
        {{each->whole.made->site}, text(who(each->items), " called ", each->whole.text(*broken))});
  }
  if (!returned.empty()) found.lines.push_back({{}, who(returned) + " returned without making the call"});
  return found;
}

}  // namespace cohort::check
