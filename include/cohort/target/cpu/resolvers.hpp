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

/// Replaces each request's value by the fold of those up to it, and returns the last request.
template <class Request>
Request& fold_in_order(void* const* requests, std::uint32_t count) {
  Request* previous = nullptr;
  for_each_request<Request>(requests, count, [&](auto, Request& each) {
    using value_type = decltype(each.value);
    if (previous != nullptr)
      copy_value(each.value, static_cast<value_type>(each.op(previous->value, each.value)));
    previous = &each;
  });
  return *previous;
}

template <class T, class Op>
struct reduce_request {
  T value;
  Op op;

  static void resolve(void* const* requests, std::uint32_t count) {
    const T total = fold_in_order<reduce_request>(requests, count).value;
    for_each_request<reduce_request>(requests, count,
                                     [&](auto, auto& each) { copy_value(each.value, total); });
  }
};

template <class T, class Op>
struct inclusive_scan_request {
  T value;
  Op op;

  static void resolve(void* const* requests, std::uint32_t count) {
    fold_in_order<inclusive_scan_request>(requests, count);
  }
};

template <class T, class Op>
struct exclusive_scan_request {
  T value;
  Op op;
  bool first = true;

  static void resolve(void* const* requests, std::uint32_t count) {
    T carried = fold_in_order<exclusive_scan_request>(requests, count).value;
    bool first = true;
    for_each_request<exclusive_scan_request>(requests, count, [&](auto, exclusive_scan_request& each) {
      const T inclusive = each.value;
      copy_value(each.value, carried);
      copy_value(carried, inclusive);
      each.first = first;
      first = false;
    });
  }
};

}  // namespace cohort::target
