#include "options/acpp_flags.hpp"

namespace cohort::driver {
namespace {

/// As in "omp;cuda:sm_80,sm_90".
void take_flows(const std::string& flag, options& parsed) {
  std::string list = flag.substr(flag.find('=') + 1);
  // Makefiles quote the list for the shell, and CMake's flags may then keep the quotes.
  std::erase_if(list, [](char each) { return each == '"' || each == '\'' || each == ' '; });
  if (list.empty() || flag.find('=') == std::string::npos)
    throw usage_error(flag + " needs a value, as in --acpp-targets=generic");
  for (const std::string& flow : split(list, ';')) {
    if (flow.empty()) continue;
    const std::size_t colon = flow.find(':');
    parsed.foreign_targets.push_back({.name = flow.substr(0, colon), .is_architecture = false});
    if (colon == std::string::npos) continue;
    for (const std::string& architecture : split(flow.substr(colon + 1), ','))
      parsed.foreign_targets.push_back({.name = architecture, .is_architecture = true});
  }
}

}  // namespace

bool take_acpp_flag(const std::string& flag, options& parsed) {
  // The last two are its former names.
  if (!starts_with_one_of(flag, {"--acpp-", "--hipsycl-", "--opensycl-"})) return false;
  const std::size_t start = flag.find('-', 2) + 1;
  const std::string name = flag.substr(start, flag.find('=') - start);
  if (name == "targets") {
    take_flows(flag, parsed);
  } else if (name.starts_with("stdpar")) {
    throw usage_error(flag + ": Cohort does not offload the standard's parallel algorithms. Use oneDPL's");
  } else if (!is_one_of(name,
                        {"use-accelerated-cpu", "explicit-multipass", "clang", "cpu-cxx", "rocm-path"})) {
    throw usage_error(flag + ": Cohort has nothing like this flag of AdaptiveCpp's. Leave it out");
  }
  return true;
}

}  // namespace cohort::driver
