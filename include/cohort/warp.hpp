// Warp operations with CUDA's meanings, for any sub-group size up to 64.
//
// Indices are physical lanes, and masks have a bit per lane. The plain forms act on the lanes that are at the
// call together. The `_sync` forms wait for the lanes of `mask`, which must hold the caller. A lane that has
// returned is never waited for and is 0 in every mask; reading it gives an unspecified value.
#pragma once

#include <cstdint>
#include <type_traits>

#include <cohort/collectives/lane_exchange.hpp>

namespace cohort::warp {

using mask_type = std::uint64_t;
using target::call_site;

inline constexpr mask_type full_mask = ~mask_type{0};

/// The sub-group size of this kernel, even in a short last sub-group.
COHORT_IN_KERNEL inline std::int32_t size() { return static_cast<std::int32_t>(target::sub_group_width()); }

/// The size if this compiler pass knows it, else 0. It differs between the CPU's pass and the GPU's.
COHORT_ANYWHERE constexpr std::uint32_t size_compile_time() { return target::static_sub_group_width; }

/// A bound on the size, for arrays in a kernel. It differs between the CPU's pass and the GPU's.
COHORT_ANYWHERE constexpr std::uint32_t size_upper_limit() { return target::max_sub_group_width; }

COHORT_IN_KERNEL inline std::int32_t lane() { return static_cast<std::int32_t>(target::lane_id()); }

namespace detail {

template <class... Types>
COHORT_PRIMITIVE target::lane_mask enter(const char* name, mask_type mask, call_site site,
                                         target::call_rules rules = target::call_rules::warp) {
  if (target::is_checked())
    target::declare_call<Types...>(name, site, {target::call_level::lanes, rules, mask});
  target::enter_collective(site);
  return target::from_any_call(static_cast<target::lane_mask>(mask));
}

template <target::shuffle_mode Mode, class T>
COHORT_IN_KERNEL T shuffle(mask_type mask, const T& value, std::uint32_t operand, std::int32_t width,
                           const char* name, call_site site) {
  static_assert(std::is_trivially_copyable_v<T>, "only a trivially copyable type can be shuffled");
  const std::uint32_t lanes = target::sub_group_width();
  constexpr bool is_shift = Mode == target::shuffle_mode::up || Mode == target::shuffle_mode::down;
  if (is_shift && operand >= lanes) operand = 0;  // The hardware would take it modulo the size.
  const auto segment = static_cast<std::uint32_t>(width);
  if (target::is_checked() && (segment & (segment - 1)) != 0)
    target::reject(target::bad_argument::warp_width, segment, lanes, site);
  return target::shuffle<Mode>(enter<T>(name, mask, site), value, operand,
                               segment == 0 || segment > lanes ? lanes : segment);
}

}  // namespace detail

COHORT_IN_KERNEL inline mask_type activemask(call_site site = call_site::current()) {
  target::enter_collective(site);
  return target::active_lanes();
}

/// A barrier that also orders memory among the lanes.
COHORT_IN_KERNEL inline void sync(mask_type mask = full_mask, call_site site = call_site::current()) {
  target::lane_barrier(detail::enter("warp::sync", mask, site, target::call_rules::warp_barrier));
}

COHORT_IN_KERNEL inline mask_type ballot_sync(mask_type mask, std::int32_t predicate,
                                              call_site site = call_site::current()) {
  return target::ballot(detail::enter("warp::ballot", mask, site), predicate != 0);
}

/// Exactly 0 or 1.
COHORT_IN_KERNEL inline std::int32_t any_sync(mask_type mask, std::int32_t predicate,
                                              call_site site = call_site::current()) {
  return target::any(detail::enter("warp::any", mask, site), predicate != 0) ? 1 : 0;
}

COHORT_IN_KERNEL inline std::int32_t all_sync(mask_type mask, std::int32_t predicate,
                                              call_site site = call_site::current()) {
  return target::any(detail::enter("warp::all", mask, site), predicate == 0) ? 0 : 1;
}

// `width`, a power of two, cuts the warp into segments; 0 means the whole warp.

/// The value of lane `source % width` of the caller's segment.
template <class T>
COHORT_IN_KERNEL T shfl_sync(mask_type mask, const T& value, std::int32_t source, std::int32_t width = 0,
                             call_site site = call_site::current()) {
  return detail::shuffle<target::shuffle_mode::index>(mask, value, static_cast<std::uint32_t>(source), width,
                                                      "warp::shfl", site);
}

/// The value `delta` lanes below, or the caller's own if that is outside its segment.
template <class T>
COHORT_IN_KERNEL T shfl_up_sync(mask_type mask, const T& value, std::uint32_t delta, std::int32_t width = 0,
                                call_site site = call_site::current()) {
  return detail::shuffle<target::shuffle_mode::up>(mask, value, delta, width, "warp::shfl_up", site);
}

/// The value `delta` lanes above, or the caller's own if that is outside its segment.
template <class T>
COHORT_IN_KERNEL T shfl_down_sync(mask_type mask, const T& value, std::uint32_t delta, std::int32_t width = 0,
                                  call_site site = call_site::current()) {
  return detail::shuffle<target::shuffle_mode::down>(mask, value, delta, width, "warp::shfl_down", site);
}

/// The value of lane `lane() ^ bits`, or the caller's own if that is in a later segment.
template <class T>
COHORT_IN_KERNEL T shfl_xor_sync(mask_type mask, const T& value, std::int32_t bits, std::int32_t width = 0,
                                 call_site site = call_site::current()) {
  return detail::shuffle<target::shuffle_mode::butterfly>(mask, value, static_cast<std::uint32_t>(bits),
                                                          width, "warp::shfl_xor", site);
}

/// The lanes whose value has the same bits as the caller's.
template <class T>
COHORT_IN_KERNEL mask_type match_any_sync(mask_type mask, const T& value,
                                          call_site site = call_site::current()) {
  return cohort::detail::match(cohort::detail::lane_set{detail::enter<T>("warp::match", mask, site)}, value);
}

/// The lanes that took part if all their values have the same bits, else 0.
template <class T>
COHORT_IN_KERNEL mask_type match_all_sync(mask_type mask, const T& value,
                                          call_site site = call_site::current()) {
  const mask_type equal = match_any_sync(mask, value, site);
  return equal == ballot_sync(mask, 1, site) ? equal : 0;
}

COHORT_IN_KERNEL inline mask_type ballot(std::int32_t predicate, call_site site = call_site::current()) {
  return ballot_sync(activemask(site), predicate, site);
}

COHORT_IN_KERNEL inline std::int32_t any(std::int32_t predicate, call_site site = call_site::current()) {
  return any_sync(activemask(site), predicate, site);
}

COHORT_IN_KERNEL inline std::int32_t all(std::int32_t predicate, call_site site = call_site::current()) {
  return all_sync(activemask(site), predicate, site);
}

template <class T>
COHORT_IN_KERNEL T shfl(const T& value, std::int32_t source, std::int32_t width = 0,
                        call_site site = call_site::current()) {
  return shfl_sync(activemask(site), value, source, width, site);
}

template <class T>
COHORT_IN_KERNEL T shfl_up(const T& value, std::uint32_t delta, std::int32_t width = 0,
                           call_site site = call_site::current()) {
  return shfl_up_sync(activemask(site), value, delta, width, site);
}

template <class T>
COHORT_IN_KERNEL T shfl_down(const T& value, std::uint32_t delta, std::int32_t width = 0,
                             call_site site = call_site::current()) {
  return shfl_down_sync(activemask(site), value, delta, width, site);
}

template <class T>
COHORT_IN_KERNEL T shfl_xor(const T& value, std::int32_t bits, std::int32_t width = 0,
                            call_site site = call_site::current()) {
  return shfl_xor_sync(activemask(site), value, bits, width, site);
}

template <class T>
COHORT_IN_KERNEL mask_type match_any(const T& value, call_site site = call_site::current()) {
  return match_any_sync(activemask(site), value, site);
}

template <class T>
COHORT_IN_KERNEL mask_type match_all(const T& value, call_site site = call_site::current()) {
  return match_all_sync(activemask(site), value, site);
}

}  // namespace cohort::warp
