#include "backends/opencl/kernel_table.hpp"

#include <algorithm>
#include <cstring>

#include "backends/opencl/opencl_device.hpp"
#include "backends/opencl/programs.hpp"
#include "runtime/kernel_text.hpp"
#include "runtime/modules.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

/// Direct or not.
std::vector<const unit*> callees_of(const unit& caller, const std::vector<unit>& units) {
  std::vector<const unit*> reached;
  const auto add_those_of = [&](const unit& from) {
    for (const std::string_view each : from.all(fact::needs)) {
      const unit* const callee = &*std::ranges::find(units, each, &unit::symbol);
      if (std::ranges::count(reached, callee) == 0) reached.push_back(callee);
    }
  };
  add_those_of(caller);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (std::size_t i = 0; i < reached.size(); ++i) add_those_of(*reached[i]);
  return reached;
}

/// With the remedy, to follow "it". Empty if it can run.
std::string why_cannot_run(const unit& part, const std::vector<unit>& units, const opencl_device& device) {
  if (part.has(fact::refusal)) return std::string(part.all(fact::refusal).front());
  for (const std::string_view each : part.all(fact::aspect)) {
    if (device.has(each)) continue;
    return each == "fp64"
               ? "uses double, but the device lacks aspect::fp64. Use float, also in literals such as 0.5f"
               : text("needs aspect::", each, ", which the device lacks. Choose one with aspect_selector");
  }
  const std::vector<const unit*> callees = callees_of(part, units);
  if (std::ranges::count(callees, &part) != 0) return "is recursive, by way of another file. Use a loop";
  const auto calls_one_that = [&](fact kind) {
    return std::ranges::any_of(callees, [&](const unit* each) { return each->has(kind); });
  };
  if ((part.has(fact::parts_work_group) && calls_one_that(fact::meets_work_group)) ||
      (part.has(fact::parts_lanes) && calls_one_that(fact::meets_lanes)))
    return "calls another file's function that has a barrier or a collective, where some work-items may be "
           "elsewhere. "
           "Define that function in a header";
  return {};
}

std::vector<void*> slots_of(const unit& part, opencl_device& device) {
  std::vector<void*> addresses;
  for (const std::string_view slot : part.all(fact::slot)) {
    const target::image_variable* variable = part.image->variables;
    while (variable->slot != slot) ++variable;
    addresses.push_back(device.globals.address_for(variable->on_host));
  }
  return addresses;
}

program_source source_of(const std::vector<unit>& units, build_choices chosen, opencl_device& device) {
  const auto any_has = [&](fact kind) {
    return std::ranges::any_of(units, [&](const unit& each) { return each.has(kind); });
  };
  program_source source{{}, "", any_has(fact::meets_lanes), !any_has(fact::slot)};
  for (const unit& each : units)
    source.modules.push_back(with_constants(each.all(fact::code).front(), chosen, slots_of(each, device)));
  // Intel's runtime for CPUs lacks the relaxed functions of doubles, and fails to link them.
  const auto has_doubles = [](const unit& each) {
    return std::ranges::count(each.all(fact::aspect), "fp64") != 0;
  };
  if (std::ranges::all_of(units, [](const unit& each) { return each.has(fact::has_fast_math); })) {
    source.options = std::ranges::any_of(units, has_doubles) ? "" : "-cl-fast-relaxed-math";
  } else if (std::ranges::count(device.facts.single_lacks,
                                sycl::info::fp_config::correctly_rounded_divide_sqrt) == 0) {
    source.options = "-cl-fp32-correctly-rounded-divide-sqrt";
  }
  return source;
}

}  // namespace

std::string_view built_kernel::message(std::uint64_t key) const {
  for (const unit& part : units) {
    for (const std::string_view each : part.all(fact::message)) {
      if (std::memcmp(each.data(), &key, sizeof key) == 0) return each.substr(sizeof key);
    }
  }
  return "a work-item failed";  // Two kernels have reported at once.
}

kernel_table::kernel_table(opencl_device& device) : device_(device) {
  runtime::when_module_closes([this](const runtime::module_span& closing) {
    const std::lock_guard lock(mutex_);
    std::erase_if(kernels_, [&](const auto& each) { return closing.holds(each.first.first); });
  });
}

const built_kernel& kernel_table::load(const runtime::kernel_record& kernel, bool has_wide_ids) {
  require_own_driver();
  const auto find = [&]() -> const built_kernel* {
    const std::lock_guard lock(mutex_);
    const auto found = kernels_.find({&kernel, has_wide_ids});
    return found == kernels_.end() ? nullptr : found->second.get();
  };
  if (const built_kernel* const found = find()) return *found;
  const std::lock_guard building(building_mutex_);
  if (const built_kernel* const found = find()) return *found;
  std::unique_ptr<built_kernel> built = build(kernel, has_wide_ids);
  const std::lock_guard lock(mutex_);
  return *(kernels_[{&kernel, has_wide_ids}] = std::move(built));
}

std::unique_ptr<built_kernel> kernel_table::build(const runtime::kernel_record& kernel, bool has_wide_ids) {
  const std::string name = runtime::kernel_name(kernel);
  const auto refusal = [&](const auto&... why) {
    return support::error(sycl::errc::kernel_not_supported, "kernel ", name, " cannot run on ",
                          device_.facts.name, ": ", why...);
  };
  const target::kernel_code* const code = target::find_code(kernel, target::image_format::spirv_units);
  if (code == nullptr)
    throw refusal("it was built without SPIR-V. Compile its file with cohort++ --gpu=spirv");
  const std::vector<unit> units = units_of(*code, device_.is_gpu());
  for (const unit& each : units) {
    if (const std::string why = why_cannot_run(each, units, device_); !why.empty())
      throw refusal(&each == units.data() ? "it " : "a SYCL_EXTERNAL function that it calls ", why);
  }
  std::unique_ptr<built_kernel> built(new built_kernel{&kernel, code->captures, units,
                                                       units.front().has(fact::is_flat),
                                                       units.front().has(fact::has_captures_in_memory)});
  built->resources.max_work_group_size = device_.facts.max_work_group_size;
  const std::uint32_t required = device_.required_sub_group_size(kernel);
  // The check of the launch has the words for this.
  if (required != 0 && !device_.runs_sub_groups_of(required)) return built;

  const build_choices chosen{required != 0 ? required : device_.default_sub_group_size, !device_.is_gpu(),
                             has_wide_ids};
  const owned<cl_program> program = build_program(device_, source_of(units, chosen, device_), name);
  cl_int result = CL_SUCCESS;
  built->handle.reset(loader.clCreateKernel(program.get(), code->symbol, &result));
  check(result, "loading a kernel");
  // Its addresses are among its captures, where the driver does not see them.
  for (const cl_kernel_exec_info each :
       {cl_kernel_exec_info{CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL},
        cl_kernel_exec_info{CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL},
        cl_kernel_exec_info{CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}}) {
    constexpr cl_bool yes = CL_TRUE;
    check(loader.clSetKernelExecInfo(built->handle.get(), each, sizeof yes, &yes), "loading a kernel");
  }
  read_resources(*built);
  return built;
}

void kernel_table::read_resources(built_kernel& built) const {
  const auto amount = [&](cl_kernel_work_group_info which) {
    return ask<std::size_t>(loader.clGetKernelWorkGroupInfo, built.handle.get(), device_.handle, which);
  };
  constexpr std::size_t alignment = target::max_local_alignment;  // Local accessors follow at their own.
  built.resources = {std::min(amount(CL_KERNEL_WORK_GROUP_SIZE), device_.facts.max_work_group_size),
                     (amount(CL_KERNEL_LOCAL_MEM_SIZE) + alignment - 1) / alignment * alignment,
                     amount(CL_KERNEL_PRIVATE_MEM_SIZE)};
}

}  // namespace cohort::opencl
