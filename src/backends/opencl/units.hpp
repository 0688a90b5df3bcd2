// Reads an image of SPIR-V, whose format is in cohort/abi.hpp.
#pragma once

#include <cohort/abi.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cohort::opencl {

using target::spirv::fact;

/// A kernel or a SYCL_EXTERNAL function. Its texts are the image's own.
struct unit {
  std::string_view symbol;
  const target::image* image;
  std::vector<std::pair<fact, std::string_view>> facts;

  bool has(fact kind) const { return !all(kind).empty(); }
  std::vector<std::string_view> all(fact kind) const;
};

/// The kernel, and then each unit that it calls, directly or not. Throws errc::build if one is missing.
std::vector<unit> units_of(const target::kernel_code& kernel, bool is_for_gpu);

/// Most launches' global ids are below this, so that they fit an `int`.
inline constexpr std::uint64_t narrow_id_bound = std::uint64_t{1} << 31;

struct build_choices {
  std::uint32_t lanes;
  bool is_cpu;
  bool has_wide_ids;
};

/// The module, with those and the values of its slots written in.
std::string with_constants(std::string_view module, build_choices chosen, std::span<void* const> slots);

}  // namespace cohort::opencl
