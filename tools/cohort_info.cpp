// cohort-info: each device, its limits and its topology.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <iomanip>
#include <iostream>
#include <optional>
#include <span>
#include <sycl/device.hpp>
#include <utility>

#include "api/discovery/device_choice.hpp"
#include "api/discovery/discovery.hpp"
#include "runtime/kernel_text.hpp"
#include "self_test/run_checks.hpp"
#include "support/rank.hpp"
#include "support/text.hpp"

namespace {

using cohort::text;
using cohort::runtime::shape_text;

void print(const char* label, const auto&... value) {
  std::cout << "  " << std::left << std::setw(24) << label << text(value...) << '\n';
}

void describe(cohort::runtime::device& device) {
  using enum sycl::khr::execution_locations;
  const sycl::detail::device_facts& facts = device.facts;
  std::cout << device.selector << ": " << facts.name << '\n';
  print("vendor", facts.vendor);
  print("driver", facts.driver_version);
  print("compute units", facts.max_compute_units);
  print("memory", facts.global_mem_size >> 20, " MiB");
  print("last-level cache", facts.global_mem_cache_size >> 10, " KiB");
  print("local memory", facts.local_mem_size >> 10, " KiB");
  print("work-group size", facts.max_work_group_size, ", within ", shape_text(facts.max_work_item_axes, 3));
  print("work-groups", shape_text(facts.max_work_group_axes, 3));
  print("sub-group sizes", cohort::comma_list(facts.sub_group_sizes), " (default ",
        device.default_sub_group_size, ')');
  for (const auto& [label, value] : device.further_limits()) print(label.c_str(), value);
  if (facts.execution_location_depth != 0)
    print("location ranges", "sub_device ", device.location_range(sub_device), ", device_core ",
          device.location_range(device_core), ", core_slot ", device.location_range(core_slot),
          ", core_lane ", device.location_range(core_lane), " (depth ", facts.execution_location_depth, ')');
  try {
    print("clock step", device.read_clock().step, " ns");
  } catch (const sycl::exception& refusal) {
    if (refusal.code() != sycl::errc::feature_not_supported) throw;
  }
  const char* label = "topology";
  for (const std::string& line : device.topology()) print(std::exchange(label, ""), line);
  std::cout << '\n';
}

/// A program sees only the devices that it has code for. This one runs no kernel itself, so it claims all
/// that Cohort supports.
void claim_code_for_every_device() {
  static std::deque<cohort::target::image> images;
  for (const cohort::runtime::backend* const each : cohort::runtime::the_device_choice().accelerators) {
    const cohort::runtime::backend_description& known = each->description;
    if (known.image_format == nullptr) continue;
    images.push_back(
        {.format = known.image_format, .architectures = known.most_portable_architecture.c_str()});
    cohort::target::__cohort_register_image(&images.back());
  }
}

struct options {
  bool tests = false;
  double seconds = 30;
};

std::optional<options> read_options(std::span<char*> words) {
  options given;
  if (words.empty()) return given;
  if (words.size() > 1) return std::nullopt;
  given.tests = true;
  constexpr std::string_view with_limit = "--self-test=";
  const std::string_view word = words[0];
  if (word == "--self-test") return given;
  if (!word.starts_with(with_limit)) return std::nullopt;
  char* rest = nullptr;
  given.seconds = std::strtod(words[0] + with_limit.size(), &rest);
  return *rest == 0 && given.seconds >= 0.001 && given.seconds <= 86400 ? std::optional(given) : std::nullopt;
}

constexpr const char* usage = R"(Usage: cohort-info [--self-test[=SECONDS]]
Prints each device that the environment allows, its limits and its topology.

  --self-test  Also run collectives, barriers and atomics on each, against their references. A check that
               takes more than 30 seconds, or SECONDS, fails. COHORT_DEVICE chooses one device.
)";

}  // namespace

int main(int argc, char** argv) {
  const std::optional<options> given = read_options({argv + 1, argv + argc});
  if (!given) {
    const bool wants_help = std::strcmp(argv[1], "--help") == 0;
    std::fputs(usage, wants_help ? stdout : stderr);
    return wants_help ? 0 : 2;
  }
  try {
    claim_code_for_every_device();
    const std::vector<cohort::runtime::device*> devices = cohort::runtime::visible_devices();
    if (const auto rank = cohort::this_rank()) {
      std::cout << "Rank " << rank->in_job << ", local rank " << rank->on_machine;
      if (rank->ranks_on_machine != 0) std::cout << " of " << rank->ranks_on_machine;
      if (const auto* const own = cohort::runtime::gpu_of_this_rank()) std::cout << ", on " << own->selector;
      std::cout << "\n\n";
    }
    bool has_failed = false;
    for (cohort::runtime::device* const device : devices) {
      try {
        describe(*device);
        if (given->tests && !cohort::self_test::passes_on(*device, given->seconds)) has_failed = true;
      } catch (const sycl::exception& failure) {
        print("error", failure.what(), '\n');
        has_failed = true;
      }
    }
    if (std::ranges::none_of(devices, &cohort::runtime::device::is_gpu)) {
      std::cout << "No GPU: " << cohort::runtime::why_no_gpu() << ".\n";
    } else {
      cohort::runtime::mention_unusable_gpus();
    }
    return has_failed ? 1 : 0;
  } catch (const sycl::exception& failure) {
    std::cerr << "cohort-info: " << failure.what() << '\n';
    return 1;
  }
}
