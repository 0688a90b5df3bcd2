#include "front_end/kernel_pairing.hpp"

#include <llvm/ADT/StringMap.h>

namespace cohort::plugin {
namespace {

using kernel_index = llvm::StringMap<llvm::SmallVector<const listed_kernel*, 1>>;

kernel_index by_code(const kernel_list& kernels) {
  kernel_index index;
  for (const listed_kernel& kernel : kernels) index[kernel.code].push_back(&kernel);
  return index;
}

/// Those whose code the other pass lacks.
kernel_index unmatched_by_name(const kernel_list& kernels, const kernel_index& others) {
  kernel_index index;
  for (const listed_kernel& kernel : kernels) {
    if (!others.contains(kernel.code)) index[kernel.name].push_back(&kernel);
  }
  return index;
}

}  // namespace

std::vector<const listed_kernel*> find_counterparts(const kernel_list& on_host,
                                                    const kernel_list& on_device) {
  const kernel_index device_codes = by_code(on_device);
  const kernel_index host_unmatched = unmatched_by_name(on_host, device_codes);
  const kernel_index device_unmatched = unmatched_by_name(on_device, by_code(on_host));
  std::vector<const listed_kernel*> counterparts;
  for (const listed_kernel& kernel : on_host) {
    if (const auto same_code = device_codes.lookup(kernel.code); !same_code.empty()) {
      const auto* const namesake =
          llvm::find_if(same_code, [&](auto* each) { return each->name == kernel.name; });
      counterparts.push_back(namesake != same_code.end() ? *namesake : same_code.front());
      continue;
    }
    // Each pass has a version of its own. The name pairs them, if it leaves no doubt.
    const auto same_name = device_unmatched.lookup(kernel.name);
    const bool is_certain = same_name.size() == 1 && host_unmatched.at(kernel.name).size() == 1;
    counterparts.push_back(is_certain ? same_name.front() : nullptr);
  }
  return counterparts;
}

llvm::Expected<std::vector<capture_move>> plan_moves(const listed_kernel& on_host,
                                                     const listed_kernel& on_device,
                                                     const std::string& device) {
  llvm::StringMap<const captured_value*> held;
  for (const captured_value& value : on_host.values) held[value.path] = &value;

  std::vector<capture_move> moves;
  bool is_in_place = on_device.bytes <= on_host.bytes;
  for (const captured_value& wanted : on_device.values) {
    const captured_value* const given = held.lookup(wanted.path);
    if (given == nullptr) {
      return llvm::createStringError(
          "only the " + device + "'s pass sees this kernel hold '" + wanted.path +
          "', so the host has no value to send. Name it in the lambda's capture list, "
          "or use or declare it outside the #if as well");
    }
    if (given->form != wanted.form) {
      const std::string types =
          given->type == wanted.type
              ? "a '" + wanted.type + "' of another layout in each pass"
              : "'" + given->type + "' for the host but '" + wanted.type + "' for the " + device;
      return llvm::createStringError("this kernel's '" + wanted.path + "' is " + types +
                                     ". Give it a type that no #if changes");
    }
    is_in_place &= given->offset == wanted.offset;
    if (wanted.bytes != 0) moves.push_back({given->offset, wanted.offset, wanted.bytes});
  }
  if (is_in_place) moves.clear();
  return moves;
}

}  // namespace cohort::plugin
