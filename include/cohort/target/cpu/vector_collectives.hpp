// CPU: the collectives of vector code, in terms of the plugin's markers. Their results are the fibers', to
// the bit.
#pragma once

#include <cohort/target/common/bits.hpp>
#include <cohort/target/cpu/compiled_kernel.hpp>
#include <cohort/target/cpu/resolvers.hpp>

namespace cohort::target::in_step {

template <class T, class... Stage>
COHORT_PRIMITIVE T shuffle(lane_mask members, T value, std::uint32_t source, Stage... stage) {
  using word = std::conditional_t<sizeof(T) % 8 == 0, std::uint64_t, std::uint32_t>;
  word words[(sizeof(T) - 1) / sizeof(word) + 1] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
  for (word& each : words) each = marker::shuffle(members, each, source, stage...);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  if constexpr (is_built_for_check) {
    if (source >= 64 || ((members & marker::active_lanes()) >> source & 1) == 0) mark_unspecified(value);
  }
  return value;
}

template <fold_kind Part, operation Kind, class T>
COHORT_PRIMITIVE T fold(lane_mask members, T value) {
  using number = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  return static_cast<T>(marker::fold<number>(members, value, Kind, Part, std::is_signed_v<T>));
}

template <operation Kind, class T>
COHORT_PRIMITIVE scan_result<T> exclusive_scan(lane_mask members, T value) {
  return {fold<fold_kind::exclusive, Kind>(members, value),
          marker::lane() == lowest_bit(marker::ballot(members, true))};
}

COHORT_PRIMITIVE void stop(stop_kind kind, resolver resolve, call_site site) {
  marker::stop(static_cast<std::uint32_t>(kind), resolve, __builtin_bit_cast(const void*, site));
}

/// A request that stays in the table would be taken for that of a work-item which has since returned.
template <class Request>
void resolve_and_clear(void* const* requests, std::uint32_t count) {
  Request::resolve(requests, count);
  __builtin_memset(static_cast<void*>(worker.requests), 0, count * sizeof(void*));
}

/// Each collective has a resolver of its own, by which the scheduler tells them apart.
template <class Collective>
void publish_running(void* const*, std::uint32_t) {
  __builtin_memcpy(lockstep.result, lockstep.running, sizeof lockstep.result);
  lockstep.has_running = false;
  lockstep.running[0] = 0;
}

template <class T>
inline constexpr bool fits_running = sizeof(T) <= sizeof lockstep.running;

template <class T>
COHORT_PRIMITIVE void set_running(const T& value) {
  __builtin_memcpy(lockstep.running, static_cast<const void*>(&value), sizeof(T));
}

/// Waits for the work-group, and returns what was running. `any` stands in for a default constructor.
template <class Collective, class T>
COHORT_PRIMITIVE T publish(T any, call_site site) {
  stop(stop_kind::work_group_meeting, &publish_running<Collective>, site);
  __builtin_memcpy(static_cast<void*>(&any), lockstep.result, sizeof(T));
  return any;
}

/// Adds the sub-group's total to what is running, and returns the fold of the earlier sub-groups.
template <operation Kind, class T, class Op>
COHORT_PRIMITIVE scan_result<T> join_running(T value, Op op) {
  const T total = fold<fold_kind::total, Kind>(~lane_mask{0}, value);
  scan_result<T> before{total, !lockstep.has_running};
  if (!before.first) __builtin_memcpy(&before.value, lockstep.running, sizeof(T));
  set_running(before.first ? total : static_cast<T>(op(before.value, total)));
  lockstep.has_running = true;
  return before;
}

template <fold_kind Part, operation Kind, class T, class Op>
COHORT_PRIMITIVE scan_result<T> fold_work_group(T value, Op op) {
  const call_site site = lockstep.site;
  const scan_result<T> before = join_running<Kind>(value, op);
  scan_result<T> own{value, false};
  if constexpr (Part == fold_kind::inclusive) own.value = fold<Part, Kind>(~lane_mask{0}, value);
  if constexpr (Part == fold_kind::exclusive) own = exclusive_scan<Kind>(~lane_mask{0}, value);
  const T total = publish<fold_request<Part, Kind, T, Op>>(value, site);
  if (Part == fold_kind::total) return {total, false};
  if (before.first) return own;
  return {own.first ? before.value : static_cast<T>(op(before.value, own.value)), false};
}

}  // namespace cohort::target::in_step
