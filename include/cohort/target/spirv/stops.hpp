// SPIR-V: how work-items wait for each other.
//
// OpenCL's barrier needs every work-item at one call, and lanes in step cannot wait for each other at all.
// So each wait is a *stop*, to which the plugin gives one of two forms. Where it proves that nobody is
// elsewhere, that is `at_once`. In any other kernel all work-items, even those that have returned, come back
// to a single call of `take_turn`, which tells each whether to go on from its stop.
#pragma once

#include <cohort/target/common/bits.hpp>
#include <cohort/target/spirv/built_ins.hpp>

namespace cohort::target::spirv {

/// `word` is a vote, or the value for a shuffle from the lane `source`.
COHORT_ROLE(at_once)
[[clang::sycl_external]] inline std::uint32_t at_once(stop_kind kind, std::uint32_t members,
                                                      std::uint32_t word, std::uint32_t source) {
  switch (kind) {
    case stop_kind::ballot: return lanes_where(word != 0) & members;
    case stop_kind::shuffle: return word_of_lane(word, source);
    case stop_kind::converge: return lanes_where(true);
    case stop_kind::lane_barrier: memory_barrier(sub_group, acquire_release); return 0;
    case stop_kind::any: word = group_any(work_group, word != 0) ? 1 : 0; break;
    default: word = work_items();
  }
  meet_work_group();
  return word;
}

/// Where a work-item waits. Places are numbered in the order of the code.
struct waiting {
  stop_kind kind;
  std::uint32_t members;
  std::uint32_t source;
  std::uint32_t place;
  std::uint32_t call;  ///< The place, or zero if the members may come by other calls.
};

/// All lanes call. Gives those whose collective can be made now.
inline std::uint32_t choose_lanes(const waiting& own) {
  const std::uint32_t gone = ~lanes_where(own.kind != stop_kind::end);
  const bool some_spin = lanes_where(own.kind == stop_kind::yield) != 0;
  std::uint32_t complete = 0;
  std::uint32_t earliest = 0;
  std::uint32_t earliest_place = UINT32_MAX;
  for (std::uint32_t left = lanes_where(own.kind >= stop_kind::ballot && own.kind <= stop_kind::converge);
       left != 0;) {
    const std::uint32_t first = lowest_bit(left);
    const auto kind = stop_kind{word_of_lane(static_cast<std::uint32_t>(own.kind), first)};
    const std::uint32_t members = word_of_lane(own.members, first);
    const std::uint32_t call = word_of_lane(own.call, first);
    const std::uint32_t place = word_of_lane(own.place, first);
    const std::uint32_t come = lanes_where(own.kind == kind && own.members == members && own.call == call);
    left &= ~come;
    if ((members & ~gone & ~come) == 0) complete |= come;
    // A member that spins may yet come. Any other is at a later place, and is not waited for.
    if (place < earliest_place && (kind == stop_kind::converge || !some_spin)) {
      earliest = come;
      earliest_place = place;
    }
  }
  return complete != 0 ? complete : earliest;
}

/// All lanes call. Returns whether the caller's collective has been made, with its result in `word`.
inline bool meet_lanes(const waiting& own, std::uint32_t& word) {
  const std::uint32_t chosen = choose_lanes(own);
  const std::uint32_t votes = lanes_where(word != 0);
  const std::uint32_t shuffled = word_of_lane(word, own.source);
  if ((chosen >> lane() & 1) == 0) return own.kind == stop_kind::yield;
  const std::uint32_t together = chosen & own.members;
  word = own.kind == stop_kind::shuffle  ? shuffled
         : own.kind == stop_kind::ballot ? votes & together
                                         : together;
  return true;
}

/// What the work-items of a work-group tell each other in one round.
struct round_news {
  std::uint32_t some_present;
  std::uint32_t some_busy;  ///< Not all are at a barrier or have returned.
  std::uint32_t answer;     ///< Of a roll call or a vote.
};

/// All work-items call, equally often. `round` starts at zero. Gives all the same answer: whether all have
/// returned.
COHORT_ROLE(take_turn)
[[clang::sycl_external]] inline bool take_turn(stop_kind kind, std::uint32_t members, std::uint32_t source,
                                               std::uint32_t place, std::uint32_t call, bool stops_for_lanes,
                                               std::uint32_t& word, std::uint32_t& round, bool& goes_on) {
  // One is being read, one filled, and one cleared.
  auto& rounds = local_variable<round_news[3]>();
  const auto clear = [](round_news& news) {
    if ((local_id(0) | local_id(1) | local_id(2)) != 0) return;
    news.some_present = 0;
    news.some_busy = 0;
    news.answer = 0;
  };
  if (round == 0) {
    clear(rounds[0]);
    meet_work_group();
  }
  round_news& news = rounds[round % 3];
  round = round % 3 + 1;
  clear(rounds[round % 3]);

  // All that store to a word store the same.
  if (kind != stop_kind::end) news.some_present = 1;
  if (kind >= stop_kind::ballot && kind != stop_kind::end) news.some_busy = 1;
  if (kind == stop_kind::any && word != 0) news.answer = 1;
  if (kind == stop_kind::roll_call)
    __scoped_atomic_fetch_add(&news.answer, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  const bool has_met =
      stops_for_lanes ? meet_lanes({kind, members, source, place, call}, word) : kind == stop_kind::yield;
  meet_work_group();

  const bool passes_barrier = news.some_busy == 0 && kind != stop_kind::end;
  if (passes_barrier) word = news.answer;
  goes_on = passes_barrier || has_met;
  return news.some_present == 0;
}

COHORT_ROLE(stop)
std::uint32_t stop(stop_kind kind, std::uint32_t members = ~0U, std::uint32_t word = 0,
                   std::uint32_t source = 0);

/// Returns `members`. The plugin then looks for other calls that they might be at.
COHORT_MARKER(from_any_call) [[gnu::const]] std::uint32_t from_any_call(std::uint32_t members);

}  // namespace cohort::target::spirv
