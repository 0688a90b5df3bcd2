#include "backends/cpu/fibers/program_order.hpp"

#include <cstring>

namespace cohort::cpu {
namespace {

using target::running_loop;

std::size_t depth_of(const running_loop* loop) { return loop == nullptr ? 0 : 1 + depth_of(loop->outer); }

/// Of two loops at one depth. The outermost difference decides.
std::strong_ordering compare_loops(const running_loop* a, const running_loop* b) {
  if (a == nullptr) return std::strong_ordering::equal;
  if (const auto outer = compare_loops(a->outer, b->outer); outer != 0) return outer;
  return a->first_stage != b->first_stage ? a->first_stage <=> b->first_stage : a->turn <=> b->turn;
}

}  // namespace

std::strong_ordering compare(target::call_site a, target::call_site b) {
  if (a.file_name() != b.file_name()) {
    if (const int files = std::strcmp(a.file_name(), b.file_name()); files != 0) return files <=> 0;
  }
  if (a.line() != b.line()) return a.line() <=> b.line();
  if (a.column() != b.column()) return a.column() <=> b.column();
  return a.function_name() == b.function_name() ? std::strong_ordering::equal
                                                : std::strcmp(a.function_name(), b.function_name()) <=> 0;
}

std::strong_ordering compare(target::progress a, target::progress b) {
  while (depth_of(a.loop) > depth_of(b.loop)) a.loop = a.loop->outer;
  while (depth_of(b.loop) > depth_of(a.loop)) b.loop = b.loop->outer;
  const auto loops = compare_loops(a.loop, b.loop);
  return loops != 0 ? loops : a.stage <=> b.stage;
}

}  // namespace cohort::cpu
