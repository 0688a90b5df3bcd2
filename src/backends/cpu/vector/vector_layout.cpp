#include "backends/cpu/vector/vector_layout.hpp"

#include <algorithm>
#include <cohort/target/common/bits.hpp>

#include "backends/cpu/stacks/sanitizers.hpp"
#include "runtime/settings.hpp"

namespace cohort::cpu {
namespace {

using target::compiled_kernel;
using target::lane_mask;

bool has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("x86-64-v3") != 0;
#else
  return false;
#endif
}

bool is_regular(const runtime::launch_plan& plan, std::uint32_t lanes) {
  return plan.local[0] % lanes == 0 && plan.work_items % lanes == 0 &&
         std::ranges::all_of(plan.info.offset, [](std::size_t offset) { return offset == 0; });
}

/// At least three eighths of them.
bool fills_lanes(const compiled_kernel& code, const runtime::launch_plan& plan) {
  const std::size_t run = code.stays_in_range_row ? std::min(plan.info.extent[0], plan.group_size())
                          : code.stays_in_row     ? plan.local[0]
                                                  : plan.group_size();
  return 8 * std::min(run, plan.work_items) >= 3 * std::size_t{code.lanes};
}

bool suits(const compiled_kernel& code, const runtime::launch_plan& plan) {
  return (!code.needs_avx2 || has_avx2()) && (!code.is_sub_group || code.lanes == plan.sub_group_size) &&
         (!code.is_regular || is_regular(plan, code.lanes)) &&
         (!code.is_optional || fills_lanes(code, plan)) &&
         std::count(code.vouchers, code.vouchers + code.voucher_count, nullptr) == 0;
}

}  // namespace

const compiled_kernel* choose_vector_code(const runtime::kernel_record& kernel,
                                          const runtime::launch_plan& plan, bool has_local_memory) {
  const runtime::settings& settings = runtime::the_settings();
  if (settings.fibers_only || settings.seed || sanitizer_notes::are_wanted()) return nullptr;
  if (settings.checks && (kernel.demands.root_sync || kernel.demands.clusters)) return nullptr;
  const auto is_allowed = [&](const compiled_kernel& code) {
    if (code.is_screen) return settings.checks_memory;
    return !settings.checks || (code.keeps_rules && !has_local_memory);
  };
  if (plan.group_size() == 1) return nullptr;  // A work-item that is alone never switches.
  const compiled_kernel* code = kernel.compiled;
  while (code != nullptr && !(is_allowed(*code) && suits(*code, plan))) code = code->next;
  return code;
}

void vector_layout::lay_out(const compiled_kernel& code, const runtime::launch_plan& plan) {
  lanes_ = code.lanes;
  range_row_ = code.stays_in_range_row ? plan.info.extent[0] : 0;
  whole_size_ = static_cast<std::uint32_t>(plan.group_size());
  const std::uint32_t run = code.stays_in_row ? static_cast<std::uint32_t>(plan.local[0]) : whole_size_;
  whole_group_.clear();
  for (std::uint32_t start = 0; start < whole_size_; start += run) {
    for (std::uint32_t done = 0; done < run; done += code.lanes)
      whole_group_.push_back(
          {target::low_bits<lane_mask>(std::min(code.lanes, run - done)), start + done, 0});
  }
  requests_.assign(whole_size_, nullptr);
  if (std::ranges::equal(plan.local, local_size_)) return;
  std::ranges::copy(plan.local, local_size_);

  std::uint32_t id[3] = {};
  for (std::uint32_t item = 0; item < whole_size_; ++item) {
    for (int axis = 0; axis < 3; ++axis) local_ids_.along[axis][item] = id[axis];
    for (int axis = 0; axis < 3 && ++id[axis] == plan.local[axis]; ++axis) id[axis] = 0;
  }
}

void vector_layout::start(std::vector<target::vector_state>& vectors, std::size_t group,
                          std::uint32_t size) const {
  if (range_row_ != 0) {
    vectors.clear();
    std::size_t left_in_row = range_row_ - group * whole_size_ % range_row_;
    for (std::uint32_t first = 0; first < size;) {
      const auto count =
          static_cast<std::uint32_t>(std::min<std::size_t>({lanes_, size - first, left_in_row}));
      vectors.push_back({target::low_bits<lane_mask>(count), first, 0});
      first += count;
      left_in_row = left_in_row == count ? range_row_ : left_in_row - count;
    }
    return;
  }
  vectors = whole_group_;
  if (size == whole_size_) return;
  for (target::vector_state& each : vectors)
    each.lanes &= target::low_bits<lane_mask>(size - std::min(size, each.first));
}

}  // namespace cohort::cpu
