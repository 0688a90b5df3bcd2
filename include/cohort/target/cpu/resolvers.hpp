// CPU: each collective as a serial loop over everyone's request, so that it costs one switch per work-item.
#pragma once

#include <cohort/target/cpu/checks.hpp>

namespace cohort::target {

/// Calls `visit(index, request)` for the work-items that came, in order.
template <class Request, class Visit>
void for_each_request(void* const* requests, std::uint32_t count, Visit visit) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (requests[i] != nullptr) visit(i, *static_cast<Request*>(requests[i]));
  }
}

struct ballot_request {
  bool vote;
  lane_mask votes = 0;

  static void resolve(void* const* requests, std::uint32_t count) {
    lane_mask votes = 0;
    for_each_request<ballot_request>(requests, count, [&](std::uint32_t lane, const ballot_request& each) {
      votes |= lane_mask{each.vote} << lane;
    });
    for_each_request<ballot_request>(requests, count,
                                     [&](auto, ballot_request& each) { each.votes = votes; });
  }
};

struct count_request {
  std::uint32_t total;

  static void resolve(void* const* requests, std::uint32_t count) {
    std::uint32_t total = 0;
    for_each_request<count_request>(requests, count, [&](auto, auto& each) { total += each.total; });
    for_each_request<count_request>(requests, count, [&](auto, auto& each) { each.total = total; });
  }
};

template <class T>
struct gather_request {
  T value;
  std::uint32_t source;
  T result = value;

  static void resolve(void* const* requests, std::uint32_t count) {
    for_each_request<gather_request>(requests, count, [&](auto, gather_request& each) {
      if (each.source >= count || requests[each.source] == nullptr) {
        if (is_checked()) mark_unspecified(each.result);
        return;
      }
      copy_value(each.result, static_cast<const gather_request*>(requests[each.source])->value);
    });
  }
};

template <class T>
struct match_request {
  T key;
  lane_mask equal = 0;

  static void resolve(void* const* requests, std::uint32_t count) {
    for_each_request<match_request>(requests, count, [&](auto, match_request& each) {
      for_each_request<match_request>(requests, count, [&](std::uint32_t lane, const match_request& other) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): keys match by their bits, as on a GPU.
        each.equal |= lane_mask{__builtin_memcmp(static_cast<const void*>(&each.key),
                                                 static_cast<const void*>(&other.key), sizeof(T)) == 0}
                      << lane;
      });
    });
  }
};

template <class T>
struct scan_result {
  T value;
  bool first;  ///< In an exclusive scan. The value then means nothing.
};

/// Vector code has instructions for this fold.
template <operation Kind, class T>
inline constexpr bool folds_in_vectors =
    Kind != operation::other &&
    (std::is_same_v<T, float> || std::is_same_v<T, double>
         ? Kind <= operation::maximum
         : std::is_integral_v<T> && sizeof(T) <= 8 &&
               (std::is_same_v<T, bool> ? Kind != operation::plus : Kind < operation::logical_and));

/// A reduction or a scan. Its operands combine in rank order.
template <fold_kind Part, operation Kind, class T, class Op>
struct fold_request {
  T value;
  Op op;
  bool first = true;

  static void resolve(void* const* requests, std::uint32_t count) {
    constexpr bool has_rounding = folds_in_vectors<Kind, T> && std::is_floating_point_v<T>;
    const fold_request* last = nullptr;
    if constexpr (has_rounding) {
      for (std::uint32_t start = 0; start < count; start += sub_group_width())
        last = scan_as_tree(requests + start, count - start, last);
    } else {
      last = scan_in_turn(requests, count);
    }
    if constexpr (Part != fold_kind::inclusive) hand_out(requests, count, last->value);
  }

 private:
  static const fold_request* scan_in_turn(void* const* requests, std::uint32_t count) {
    const fold_request* previous = nullptr;
    for_each_request<fold_request>(requests, count, [&](auto, fold_request& each) {
      if (previous != nullptr) copy_value(each.value, static_cast<T>(each.op(previous->value, each.value)));
      previous = &each;
    });
    return previous;
  }

  /// Scans one sub-group with the brackets that vector code has, so that it rounds alike: a tree over the
  /// lanes, in which absent ones hold what changes nothing. Then puts `before` in front.
  static const fold_request* scan_as_tree(void* const* requests, std::uint32_t count,
                                          const fold_request* before) {
    if (count > sub_group_width()) count = sub_group_width();
    while (count != 0 && requests[count - 1] == nullptr) --count;
    if (count == 0) return before;
    const auto at = [&](std::uint32_t lane) { return static_cast<fold_request*>(requests[lane]); };
    std::uint32_t lowest = 0;
    while (at(lowest) == nullptr) ++lowest;
    const T neutral = Kind == operation::plus ? -T{} : Kind == operation::multiplies ? 1 : at(lowest)->value;
    Op op = at(lowest)->op;
    T lanes[64];
    for (std::uint32_t lane = 0; lane < count; ++lane) lanes[lane] = at(lane) ? at(lane)->value : neutral;
    for (std::uint32_t half = 1; half < count; half *= 2) {
      for (std::uint32_t lane = half; lane < count; lane = (lane + 1) | half)
        lanes[lane] = op(lanes[(lane & ~(half - 1)) - 1], lanes[lane]);
    }
    for_each_request<fold_request>(requests, count, [&](std::uint32_t lane, fold_request& each) {
      each.value = before != nullptr ? op(before->value, lanes[lane]) : lanes[lane];
    });
    return at(count - 1);
  }

  /// Turns the inclusive scan into the part that is wanted.
  static void hand_out(void* const* requests, std::uint32_t count, T carried) {
    bool is_first = true;
    for_each_request<fold_request>(requests, count, [&](auto, fold_request& each) {
      const T inclusive = each.value;
      copy_value(each.value, carried);
      if constexpr (Part == fold_kind::exclusive) {
        copy_value(carried, inclusive);
        each.first = is_first;
        is_first = false;
      }
    });
  }
};

}  // namespace cohort::target
