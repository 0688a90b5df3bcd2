// CPU: what a work-item tells the checker. cohort/target/checks.hpp says what each call is for.
#pragma once

#include <type_traits>

#include <cohort/target/common/bits.hpp>
#include <cohort/target/common/check_types.hpp>
#include <cohort/target/cpu/compiled_kernel.hpp>
#include <cohort/target/cpu/index_checks.hpp>
#include <cohort/target/cpu/waiting.hpp>

namespace cohort::target {

namespace checker {

/// How a report prints an argument's bits.
enum class notation : std::uint32_t { signed_number, unsigned_number, real_number, address, digest };
using type_list = const char* (*)();

void declare_call(const char* name, call_site site, collective_call call, type_list types) noexcept;
COHORT_ROLE(argument_check)
void require_uniform(const char* name, std::uint64_t bits, notation form) noexcept;
COHORT_ROLE(argument_check)
[[noreturn, gnu::cold]] void reject(bad_argument which, std::size_t value, std::size_t bound, call_site site);
/// A NaN as a float, and twice over as a double.
inline constexpr std::uint32_t conspicuous_word = 0x7FFADEAD;
void poison(void* object, std::size_t bytes) noexcept;
/// Only a --races build has this. Zero hides what the work-item does, and the old value shows it again.
std::uint32_t exchange_call_chain(std::uint32_t chain) noexcept;

}  // namespace checker

COHORT_PRIMITIVE void enter_collective(call_site site) { current_site() = site; }

COHORT_PRIMITIVE bool is_checked() {
  COHORT_IF_VECTOR_CODE return is_built_for_check;
  return __builtin_expect(worker.checks == check_state::on, 0);
}

COHORT_PRIMITIVE bool is_screen() {
  COHORT_IF_VECTOR_CODE return is_built_for_check;
  return false;
}

// What follows breaks no rule for sure. The runtime sees to the work-group's calls, where it waits.
namespace screen {

COHORT_PRIMITIVE void require_uniform([[maybe_unused]] std::uint64_t bits) {
  if constexpr (marker::may_be_vector_code && is_built_for_check) {
    if (!lockstep.is_call_of_lanes) checker::give_up();
    if (__builtin_constant_p(bits)) return;
    const lane_mask here = marker::active_lanes();
    if (marker::shuffle(here, bits, lowest_bit(here)) != bits) checker::give_up();
  }
}

COHORT_PRIMITIVE void declare_call([[maybe_unused]] call_site site, [[maybe_unused]] collective_call call) {
  if constexpr (marker::may_be_vector_code && is_built_for_check) {
    lockstep.is_call_of_lanes = call.level == call_level::lanes;
    if (call.level != call_level::lanes) return;
    const std::uint32_t left = worker.group_size - marker::first_item();
    const lane_mask present = low_bits<lane_mask>(left < marker::lane_count() ? left : marker::lane_count());
    const lane_mask members = call.members & present;
    // A program's own masks may disagree, unless each is of all.
    const bool is_trusted = call.rules == call_rules::core || members == present;
    if (!is_trusted || (members >> marker::lane() & 1) == 0 || (members & ~marker::active_lanes()) != 0)
      checker::give_up();
    screen::require_uniform(__builtin_bit_cast(std::uintptr_t, site));
  }
}

}  // namespace screen

template <class... Named>
const char* signature_listing() {
  return __PRETTY_FUNCTION__;
}

template <class... Types>
COHORT_PRIMITIVE void declare_call(const char* name, call_site site, collective_call call) {
  if (is_screen()) return screen::declare_call(site, call);
  checker::declare_call(name, site, call, sizeof...(Types) == 0 ? nullptr : &signature_listing<Types...>);
}

/// Equal for equal values. It leaves out a type that may hold padding, unless that is a vector of others.
template <class T>
std::uint64_t digest_of(const T& value) {
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  std::uint64_t digest = 0;
  if constexpr (requires {
                  std::integral_constant<std::size_t, T::size()>{};
                  value[0];
                }) {
    constexpr std::size_t count = T::size() < 255 ? T::size() : 255;
    for (unsigned char i = 0; i != count; ++i) digest = (digest + target::digest_of(value[i])) * multiplier;
  } else if constexpr (std::has_unique_object_representations_v<T> || std::is_same_v<T, float> ||
                       std::is_same_v<T, double>) {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(&value);
    for (std::size_t i = 0; i < sizeof(T); ++i) digest = (digest + bytes[i]) * multiplier;
  }
  return digest;
}

template <class T>
COHORT_PRIMITIVE void require_uniform(const char* name, const T value) {
  using enum checker::notation;
  if constexpr (is_built_for_check) {
    if (is_screen()) {
      if constexpr (std::is_integral_v<T>) return screen::require_uniform(static_cast<std::uint64_t>(value));
      return screen::require_uniform(target::digest_of(value));
    }
  }
  if constexpr (std::is_pointer_v<T>) {
    checker::require_uniform(name, reinterpret_cast<std::uintptr_t>(value), address);
  } else if constexpr (std::is_floating_point_v<T>) {
    checker::require_uniform(name, __builtin_bit_cast(std::uint64_t, static_cast<double>(value)),
                             real_number);
  } else if constexpr (std::is_integral_v<T>) {
    checker::require_uniform(name, static_cast<std::uint64_t>(value),
                             std::is_signed_v<T> ? signed_number : unsigned_number);
  } else {
    checker::require_uniform(name, target::digest_of(value), digest);
  }
}

[[noreturn]] COHORT_PRIMITIVE void reject(bad_argument which, std::size_t value, std::size_t bound,
                                          call_site site) {
  if (is_screen()) checker::give_up();
  checker::reject(which, value, bound, site);
}

template <class T>
COHORT_PRIMITIVE void mark_unspecified(T& result) {
  if constexpr (!std::is_same_v<T, bool>) {
    T marked = result;  // Were the result's own address taken, it would have to stay in memory.
    if (is_screen()) {
      std::uint32_t words[(sizeof(T) + 3) / 4];
      for (std::uint32_t& each : words) each = checker::conspicuous_word;
      __builtin_memcpy(static_cast<void*>(&marked), words, sizeof(T));
    } else {
      checker::poison(static_cast<void*>(&marked), sizeof(T));
    }
    copy_value(result, marked);
  }
}

struct unseen_by_race_detector {
#ifdef COHORT_WITH_RACES
  COHORT_PRIMITIVE unseen_by_race_detector() : chain(checker::exchange_call_chain(0)) {}
  COHORT_PRIMITIVE ~unseen_by_race_detector() { checker::exchange_call_chain(chain); }
  std::uint32_t chain;
#endif
};

COHORT_PRIMITIVE void enter_atomic(call_site site) {
  if (is_checked()) worker.site = site;
}

}  // namespace cohort::target
