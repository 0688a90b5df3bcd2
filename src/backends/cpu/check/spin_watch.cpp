#include "backends/cpu/check/spin_watch.hpp"

#include <algorithm>
#include <cohort/target/location.hpp>
#include <utility>

#include "runtime/settings.hpp"

namespace cohort::check {
namespace {

constexpr std::uint64_t millisecond = 1'000'000;

/// A longer gap between samples was spent on work, or off the processor.
constexpr std::uint64_t longest_gap = millisecond;
/// A worker that has been silent for longer may have left its spin.
constexpr std::uint64_t longest_silence = 200 * millisecond;
/// A work-item whose variables change may be working, and one that polls the system may wait for the host.
constexpr std::uint64_t benefit_of_doubt = 10;

constexpr std::size_t most_addresses = std::size_t{1} << 18;
constexpr int state_bits = 16;

// It reads whole frames, with their padding and their red zones.
[[gnu::no_sanitize_address]] std::uint64_t hash_of(std::span<const std::uintptr_t> stack) {
  auto state = reinterpret_cast<std::uintptr_t>(stack.data());
  for (const std::uintptr_t word : stack) state = ((state ^ state >> 29) + word) * 0x9E3779B97F4A7C15;
  return state;
}

}  // namespace

spin_board::spin_board(std::uint32_t workers, bool needs_every_worker) : stalled_at(workers) {
  for (auto& each : stalled_at) each = needs_every_worker ? busy : absent;
}

std::uint64_t poll::value() const {
  if (bytes == 4) return __atomic_load_n(static_cast<const std::uint32_t*>(address), __ATOMIC_RELAXED);
  return bytes == 8 ? __atomic_load_n(static_cast<const std::uint64_t*>(address), __ATOMIC_RELAXED) : 0;
}

spin_watch::spin_watch(spin_board& board, std::uint32_t worker_index)
    : board_(board), stalled_at_(board.stalled_at[worker_index]) {
  note_progress();
}

spin_watch::~spin_watch() {
  ++board_.advances;
  stalled_at_ = spin_board::absent;
}

void spin_watch::note_progress() {
  stalled_at_.store(spin_board::busy, std::memory_order_relaxed);
  board_.advances.fetch_add(1, std::memory_order_relaxed);
}

void spin_watch::note_idle() { stalled_at_.store(target::device_clock(), std::memory_order_relaxed); }

bool spin_watch::has_new_value(const poll& read) {
  if (values_.size() > most_addresses) values_.clear();
  const std::uint64_t value = read.value();
  const auto [entry, is_new] = values_.try_emplace(read.address, value);
  return std::exchange(entry->second, value) != value || is_new;
}

bool spin_watch::has_seen_state(const poll& read) {
  const std::uint64_t state = hash_of(read.stack);
  states_.resize(std::size_t{1} << state_bits);
  return std::exchange(states_[state >> (64 - state_bits)], state) == state;
}

bool spin_watch::are_all_stalled(std::uint64_t now) const {
  // A worker that has just begun long work still counts as stalled, and that alone must not reach the limit.
  const std::uint64_t silence =
      std::min<std::uint64_t>(longest_silence, runtime::the_settings().spin_limit_ms * millisecond / 2);
  return std::ranges::all_of(board_.stalled_at, [&](const std::atomic<std::uint64_t>& each) {
    return each.load(std::memory_order_relaxed) >= std::max(now, 2 * silence) - silence;
  });
}

bool spin_watch::add_stall(std::uint64_t now, std::uint64_t length) {
  stalled_at_.store(now, std::memory_order_relaxed);
  const std::uint64_t advances = board_.advances.load(std::memory_order_relaxed);
  if (std::exchange(advances_seen_, advances) != advances) {
    stalled_for_ = 0;
  } else if (are_all_stalled(now)) {
    stalled_for_ += length;
  }
  return stalled_for_ > runtime::the_settings().spin_limit_ms * millisecond;
}

bool spin_watch::is_endless(const poll& read) {
  cycle_length_ = 0;
  if (has_new_value(read)) {
    note_progress();
    return false;
  }
  const std::uint64_t now = target::device_clock();
  const std::uint64_t gap = std::min(now - std::exchange(last_sample_, now), longest_gap);
  const bool is_sure = read.scope != target::memory_scope::system && has_seen_state(read);
  return add_stall(now, is_sure ? gap : gap / benefit_of_doubt);
}

bool spin_watch::is_in_endless_cycle(std::size_t work_item, std::span<const std::uintptr_t> stack) {
  const bool is_another = std::exchange(interrupted_item_, work_item) != work_item;
  if (cycle_length_ != 0 && (is_another || cycle_length_ == std::size(cycle_))) {
    cycle_length_ = 0;
    note_progress();
  }
  const std::uint64_t state = hash_of(stack);
  if (std::find(cycle_, cycle_ + cycle_length_, state) != cycle_ + cycle_length_)
    return add_stall(target::device_clock(), tick_nanoseconds);
  cycle_[cycle_length_++] = state;
  return false;
}

}  // namespace cohort::check
