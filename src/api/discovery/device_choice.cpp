#include "api/discovery/device_choice.hpp"

#include <algorithm>
#include <set>

#include "api/discovery/built_in_backends.hpp"
#include "runtime/settings.hpp"
#include "support/environment.hpp"

namespace cohort::runtime {
namespace {

constexpr const char* device_variable = "COHORT_DEVICE";
constexpr const char* filter_variable = "ONEAPI_DEVICE_SELECTOR";

std::vector<backend*> all_backends(const device_choice& choice) {
  std::vector<backend*> all = choice.accelerators;
  all.push_back(choice.host);
  return all;
}

void add_registered_backends(device_choice& choice) {
  for (backend* const each : close_backend_registry()) choice.accelerators.push_back(each);
  std::set<std::string> names;
  for (const backend* const each : all_backends(choice)) {
    const std::string& name = each->description.name;
    if (!names.insert(name).second)
      throw error(sycl::errc::invalid, "two back ends are named ", name, ". Register one under another name");
  }
}

std::string device_values(const device_choice& choice) {
  std::vector<std::string> values{choice.host->description.name};
  for (const backend* const each : choice.accelerators)
    values.insert(values.end(), {each->description.name, each->description.name + ":N"});
  for (const backend* const each : all_backends(choice))
    values.insert(values.end(), each->description.variants.begin(), each->description.variants.end());
  return alternatives(values);
}

void read_device(device_choice& choice) {
  const std::string_view value = the_settings().device;
  if (value.empty()) return;
  choice.variables = text(device_variable, '=', value);
  for (const backend* const each : all_backends(choice)) {
    const backend_description& known = each->description;
    if (each != choice.host && value.starts_with(known.name + ':'))
      choice.only_index = parse_number(value.substr(known.name.size() + 1));
    if (value == known.name || choice.only_index || std::ranges::count(known.variants, value) != 0) {
      choice.only_backend = each;
      return;
    }
  }
  reject_variable(device_variable, "use ", device_values(choice));
}

/// It counts only where COHORT_DEVICE leaves a choice.
void read_filter(device_choice& choice) {
  const std::string_view value = variable(filter_variable);
  if (value.empty() || choice.only_backend == choice.host || choice.only_index) return;
  try {
    choice.filter =
        device_filter(value, all_backends(choice), the_built_in_backends().foreign_selector_names);
  } catch (const std::invalid_argument& why) {
    reject_variable(filter_variable, why.what());
  }
  choice.variables += text(choice.variables.empty() ? "" : " with ", filter_variable, '=', value);
}

/// A run on a GPU must not pass for a checked one.
void confine_to_host(device_choice& choice, const std::string& because) {
  const backend_description& host = choice.host->description;
  if (choice.only_backend != nullptr && choice.only_backend != choice.host) {
    reject_variable(device_variable, because, " works only on the CPU. Use ", host.name, " or ",
                    host.variants.front(), ", or go without it");
  }
  if (!choice.filter.may_accept(*choice.host, 0)) {
    reject_variable(filter_variable, because, " works only on the CPU. Use *:cpu or ",
                    simulated_gpu_setting(choice), ", or go without it");
  }
  choice.only_backend = choice.host;
}

device_choice read_choice() {
  device_choice choice{the_built_in_backends().accelerators, the_built_in_backends().host};
  add_registered_backends(choice);
  read_device(choice);
  read_filter(choice);
  if (const std::string& because = the_settings().cpu_only_because; !because.empty())
    confine_to_host(choice, because);
  return choice;
}

}  // namespace

bool device_choice::allows(const backend& owner) const {
  return (only_backend == nullptr || only_backend == &owner) && filter.may_accept_any(owner);
}

bool device_choice::allows(const backend& owner, std::uint32_t index) const {
  return allows(owner) && only_index.value_or(index) == index && filter.may_accept(owner, index);
}

bool device_choice::allows(const backend& owner, std::uint32_t index, sycl::info::device_type type) const {
  return allows(owner, index) && filter.accepts(owner, type, index);
}

const device_choice& the_device_choice() {
  static const device_choice* const read = new device_choice(read_choice());
  return *read;
}

std::string simulated_gpu_setting(const device_choice& choice) {
  return text(device_variable, '=', choice.host->description.variants.front());
}

}  // namespace cohort::runtime
