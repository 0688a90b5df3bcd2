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

/// Pairs the kernels that are left in both passes and are equal in `key`, where that leaves no doubt.
void pair_by(std::string listed_kernel::* key, const kernel_list& on_host, const kernel_list& on_device,
             std::vector<const listed_kernel*>& counterparts) {
  llvm::StringMap<unsigned> left_on_host;
  llvm::StringSet<> paired_codes;
  for (const auto& [kernel, counterpart] : llvm::zip_equal(on_host, counterparts)) {
    if (counterpart == nullptr) {
      ++left_on_host[kernel.*key];
    } else {
      paired_codes.insert(counterpart->code);
    }
  }
  kernel_index left_on_device;
  for (const listed_kernel& kernel : on_device) {
    if (!paired_codes.contains(kernel.code)) left_on_device[kernel.*key].push_back(&kernel);
  }
  for (const auto& [kernel, counterpart] : llvm::zip_equal(on_host, counterparts)) {
    const auto equal = left_on_device.lookup(kernel.*key);
    if (counterpart == nullptr && equal.size() == 1 && left_on_host[kernel.*key] == 1)
      counterpart = equal.front();
  }
}

}  // namespace

std::vector<const listed_kernel*> find_counterparts(const kernel_list& on_host,
                                                    const kernel_list& on_device) {
  const kernel_index device_codes = by_code(on_device);
  std::vector<const listed_kernel*> counterparts;
  for (const listed_kernel& kernel : on_host) {
    const auto same_code = device_codes.lookup(kernel.code);
    const auto* const namesake =
        llvm::find_if(same_code, [&](auto* each) { return each->name == kernel.name; });
    counterparts.push_back(same_code.empty()             ? nullptr
                           : namesake != same_code.end() ? *namesake
                                                         : same_code.front());
  }
  // Each pass has a version of its own, or expands one macro in a place of its own.
  pair_by(&listed_kernel::name, on_host, on_device, counterparts);
  pair_by(&listed_kernel::text, on_host, on_device, counterparts);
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
