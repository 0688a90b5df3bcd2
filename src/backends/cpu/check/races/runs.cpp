// Opens and closes the runs of accesses that thread_view describes.
#include <cohort/target/common/bits.hpp>

#include "backends/cpu/check/races/access.hpp"

namespace cohort::check {
namespace {

/// Goes on from `item` to the end of the page, and returns the first that it has not settled.
template <bool Writes, std::size_t Words>
std::uint32_t settle_items(const access_run& run, std::uint32_t item, const shadow_page& page, cell place) {
  const word_planes planes(page);
  const barrier_order order = view.order;
  std::size_t word = (run.origin + item * Words * 4) % shadow_page::size / 4;
  const std::size_t safe_words = std::max(word, page.safe_bytes() / 4);
  const auto end =
      static_cast<std::uint32_t>(std::min<std::size_t>(run.end, item + (safe_words - word) / Words));
  cell now = order.stamp | cell{item} << cell_layout::item_shift | place;
  constexpr std::uint32_t block_items = word_planes::block_words / Words;
  for (; end - item >= block_items && planes.settle_fresh_block<Writes, Words>(word, now);
       item += block_items) {
    word += word_planes::block_words;
    now += cell{block_items} << cell_layout::item_shift;
  }
  if constexpr (!Writes && Words == 1) {
    const std::uint32_t settled = planes.settle_reads(word, end - item, now, order);
    item += settled;
    word += settled;
    now += cell{settled} << cell_layout::item_shift;
  }
  for (; item < end; ++item) {
    for (std::size_t i = 0; i < Words; ++i) {
      if (!planes.settle<Writes>(word++, now, order)) [[unlikely]]
        return item;
    }
    now += cell{1} << cell_layout::item_shift;
  }
  return end;
}

template <bool Writes>
std::uint32_t settle_items(const access_run& run, std::uint32_t item, const shadow_page& page, cell place) {
  if (run.size == 4) return settle_items<Writes, 1>(run, item, page, place);
  return run.size == 8 ? settle_items<Writes, 2>(run, item, page, place)
                       : settle_items<Writes, 4>(run, item, page, place);
}

}  // namespace

void examine_run(const access_run& run) {
  const cell place = view.places->add_access(run.chain, run.code);
  for (std::uint32_t item = run.first; item < run.end;) {
    const std::uintptr_t address = run.origin + item * run.size;
    const shadow_page* const page = page_of(address);
    std::uint32_t next = item;
    if (page != nullptr && !page->has_bytes_or_atomics)
      next = run.writes ? settle_items<true>(run, item, *page, place)
                        : settle_items<false>(run, item, *page, place);
    if (next == item) {
      examine({address, run.size, plain_access(run.writes), memory_scope::work_item, next++, run.code,
               run.chain});
    }
    item = next;
  }
}

void open_run(std::uintptr_t address, std::size_t size, bool writes, std::uintptr_t code) {
  const std::uint32_t chain = call_chain;
  const unwatched in_runtime;
  const std::size_t index = thread_view::run_index(code);
  access_run& run = view.tables->runs[index];
  if (run.code != 0) examine_run(run);
  const std::uint32_t item = running_item();
  run = {code, address - item * size, chain, item + 1, item, static_cast<std::uint16_t>(size), writes};
  view.open_runs |= std::uint64_t{1} << index;
}

void close_open_runs() {
  for (std::uint64_t left = std::exchange(view.open_runs, 0); left != 0; left &= left - 1) {
    access_run& run = view.tables->runs[target::lowest_bit(left)];
    examine_run(run);
    run.code = 0;
  }
}

}  // namespace cohort::check
