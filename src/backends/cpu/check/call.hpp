// A call of a collective, and the ways in which two can disagree.
#pragma once

#include <array>
#include <cohort/target/cpu/checks.hpp>
#include <string>

#include "backends/cpu/check/rules.hpp"
#include "backends/cpu/check/source_lines.hpp"

namespace cohort::check {

inline constexpr std::size_t most_uniform_arguments = 4;

/// All but the values of its arguments. Each thread keeps one of these for each place in the program, so a
/// work-item's call is one pointer.
struct call {
  struct parameter {
    const char* name;
    target::checker::notation form;
  };

  call_site site;
  const char* name;
  target::checker::type_list types;
  target::call_level level;
  target::call_rules rules;
  std::uint8_t parameter_count = 0;
  std::array<parameter, most_uniform_arguments> parameters{};
  mutable const call* longer = nullptr;  ///< The last result of with_parameter.

  /// The calling thread's copy.
  const call& kept() const;
  const call& with_parameter(parameter added) const;
  /// "reduce_over_group of int, std::plus<>"
  std::string text() const;
};

struct full_call {
  const call* made;
  std::array<std::uint64_t, most_uniform_arguments> arguments;

  friend bool operator==(const full_call&, const full_call&) = default;
  /// As far as it bears on `broken`.
  std::string text(const rule& broken) const;
};

/// The gravest rule that two members of one group break by making these calls, if any.
const rule* disagreement(const full_call& a, const full_call& b);
const rule* graver(const rule* a, const rule* b);

}  // namespace cohort::check
