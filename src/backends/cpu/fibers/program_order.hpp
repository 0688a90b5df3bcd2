// Which of two waiting work-items is behind the other in its kernel.
#pragma once

#include <cohort/target/cpu/progress.hpp>
#include <compare>

namespace cohort::cpu {

/// Source order stands in for program order: lanes inside a branch or a loop go before those that wait after
/// it.
std::strong_ordering compare(target::call_site a, target::call_site b);

/// Both stages must be known. An earlier turn of a loop that both are in goes before any later one.
std::strong_ordering compare(target::progress a, target::progress b);

}  // namespace cohort::cpu
