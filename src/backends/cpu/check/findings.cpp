#include "backends/cpu/check/findings.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cohort::check {
namespace {

/// Far more than are ever printed, but few enough to search.
constexpr std::size_t most_kept = 256;

bool has_every_place_of(const finding& a, const finding& b) {
  return std::ranges::all_of(b.lines, [&](const evidence& wanted) {
    return std::ranges::any_of(a.lines, [&](const evidence& each) {
      return each.where.stack == wanted.where.stack && is_same_site(each.where.site, wanted.where.site);
    });
  });
}

}  // namespace

[[gnu::noinline]] void cohort_found_fault() { asm volatile(""); }

void fold(finding& kept, finding repeat) {
  repeat.occurrences = kept.occurrences += repeat.occurrences;
  if (repeat.work_group < kept.work_group) kept = std::move(repeat);
}

void findings::add(finding found) {
  cohort_found_fault();
  keep(std::move(found));
}

void findings::keep(finding found) {
  const std::lock_guard lock(mutex_);
  for (finding& kept : distinct_) {
    if (kept.broken == found.broken && has_every_place_of(kept, found) && has_every_place_of(found, kept))
      return fold(kept, std::move(found));
  }
  if (distinct_.size() < most_kept) distinct_.push_back(std::move(found));
}

std::string lanes_text(std::vector<std::uint32_t> items, std::uint32_t width) {
  const std::uint32_t sub_group = items.front() / width;
  for (std::uint32_t& item : items) item %= width;
  return support::text(items.size() == 1 ? "lane " : "lanes ", support::number_ranges(items),
                       " of sub-group ", sub_group);
}

std::string items_text(const std::vector<std::uint32_t>& items) {
  return (items.size() == 1 ? "work-item " : "work-items ") + support::number_ranges(items);
}

}  // namespace cohort::check
