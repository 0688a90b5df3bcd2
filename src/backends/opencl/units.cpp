#include "backends/opencl/units.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

#include "runtime/images.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

std::optional<unit> find_unit(const target::image& image, std::string_view symbol, bool is_for_gpu) {
  std::vector<unit> named;
  bool is_named = false;
  const char* const bytes = static_cast<const char*>(image.data);
  for (std::size_t at = 0; at < image.size;) {
    struct {
      fact kind;
      std::uint32_t size;
    } head{fact::unit, 0};
    std::memcpy(&head, bytes + at, sizeof head);
    const std::string_view contents(bytes + at + sizeof head, head.size);
    at += sizeof head + (std::size_t{head.size} + 3) / 4 * 4;
    if (head.kind == fact::unit) {
      is_named = contents == symbol;
      if (is_named) named.push_back({contents, &image, {}});
    } else if (is_named) {
      named.back().facts.emplace_back(head.kind, contents);
    }
  }
  std::erase_if(named, [&](const unit& each) {
    return each.has(is_for_gpu ? fact::only_for_cpu : fact::only_for_gpu);
  });
  return named.empty() ? std::nullopt : std::optional(named.front());
}

}  // namespace

std::vector<std::string_view> unit::all(fact kind) const {
  std::vector<std::string_view> texts;
  for (const auto& [which, contents] : facts) {
    if (which == kind) texts.push_back(contents);
  }
  return texts;
}

std::vector<unit> units_of(const target::kernel_code& kernel, bool is_for_gpu) {
  const std::vector<const target::image*> images = runtime::closure_of(kernel.image);
  std::vector<unit> units;
  const auto add = [&](std::string_view symbol) {
    if (std::ranges::count(units, symbol, &unit::symbol) != 0) return;
    for (const target::image* const image : images) {
      if (std::optional<unit> found = find_unit(*image, symbol, is_for_gpu))
        return units.push_back(std::move(*found));
    }
    throw support::error(sycl::errc::build, "no file has SPIR-V for ", symbol,
                         ". Compile every file with the same declarations and the same --gpu");
  };
  add(kernel.symbol);
  for (std::size_t i = 0; i < units.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    for (const std::string_view each : units[i].all(fact::needs)) add(each);
  }
  return units;
}

std::string with_constants(std::string_view module, build_choices chosen, std::span<void* const> slots) {
  enum : std::uint32_t { header_words = 5, op_execution_mode = 16, op_spec_constant = 50, op_decorate = 71 };
  enum : std::uint32_t { spec_id = 1, subgroup_size = 35 };
  std::vector<std::uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), module.size());
  std::map<std::uint32_t, std::uint32_t> id_of_result;  // Decorations come before constants.
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16) {
    std::uint32_t* const parts = &words[at];
    const std::uint32_t opcode = parts[0] & 0xFFFF;
    if (opcode == op_execution_mode && parts[2] == subgroup_size) parts[3] = chosen.lanes;
    if (opcode == op_decorate && parts[2] == spec_id) id_of_result[parts[1]] = parts[3];
    if (opcode != op_spec_constant) continue;
    const std::uint32_t id = id_of_result.at(parts[2]);
    if (id == target::spirv::lanes_constant) {
      parts[3] = chosen.lanes;
    } else if (id == target::spirv::is_cpu_constant) {
      parts[3] = chosen.is_cpu ? 1 : 0;
    } else if (id == target::spirv::id_bound_constant) {
      const std::uint64_t bound = chosen.has_wide_ids ? UINT64_MAX : narrow_id_bound;
      std::memcpy(&parts[3], &bound, sizeof bound);
    } else {
      std::memcpy(&parts[3], static_cast<const void*>(&slots[id - target::spirv::first_slot_constant]),
                  sizeof(void*));
    }
  }
  return {reinterpret_cast<const char*>(words.data()), module.size()};
}

}  // namespace cohort::opencl
