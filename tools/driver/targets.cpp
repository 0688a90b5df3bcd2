#include "targets.hpp"

#include <map>

#include "support/assert.hpp"

namespace cohort::driver {
namespace {

/// One field of every kind of toolchain, for a message.
std::string of_every_kind(const char* toolchain_kind::* field) {
  arguments values;
  for (const toolchain_kind* const kind : toolchain_kinds()) values.emplace_back(kind->*field);
  return join(values, " or ");
}

bool optimises(const arguments& flags) {
  const auto last = std::find_if(flags.rbegin(), flags.rend(),
                                 [](const std::string& each) { return each.starts_with("-O"); });
  return last != flags.rend() && *last != "-O0";
}

class target_chooser {
 public:
  target_chooser(gpu_targets& targets, const options& given, const installation& tools)
      : targets_(targets), given_(given), tools_(tools) {}

  void take_list(const std::string& list) {
    for (const std::string& architecture : split(list, ',')) {
      gpu_target& target = owner_of(architecture);
      if (const std::string why = why_unusable(target); !why.empty())
        throw usage_error(std::string("--gpu=").append(list).append(": ").append(why));
      add(target, architecture);
    }
  }

  /// Returns why there are none, or nothing.
  std::string take_native() {
    arguments reasons;
    bool has_usable = false;
    for (gpu_target& target : targets_) {
      native_gpus found{{}, why_unusable(target)};
      if (found.why_none.empty()) {
        has_usable = true;
        found = target.tools->native();
      }
      for (const std::string& architecture : found.architectures) add(target, architecture);
      if (found.architectures.empty()) reasons.push_back(found.why_none);
    }
    if (reasons.size() < targets_.size()) return {};
    if (!has_usable) return reasons.front();
    return join(reasons, "; ") +
           ". Name an architecture, such as --gpu=" + of_every_kind(&toolchain_kind::example) +
           ", or use --gpu=none";
  }

  /// Returns whether another compiler's flags settle which GPUs get code.
  bool take_foreign_targets() {
    std::map<gpu_target*, arguments> asked;
    for (const foreign_target& each : given_.foreign_targets) {
      const auto target = std::ranges::find_if(targets_, [&](const gpu_target& candidate) {
        return candidate.kind->architecture_of(each).has_value();
      });
      if (target != targets_.end()) {
        asked[&*target].push_back(target->kind->architecture_of(each).value_or(""));
      } else if (each.name == "generic") {  // AdaptiveCpp's word for any GPU that the program may meet.
        for (gpu_target& candidate : targets_) {
          if (why_unusable(candidate).empty()) asked[&candidate];
        }
      } else if (!runs_on_cpu(each)) {
        throw usage_error("the target " + each.name + " is not one of Cohort's, which are " +
                          of_every_kind(&toolchain_kind::vendor) + " GPUs and the CPU. Use -fsycl-targets=" +
                          of_every_kind(&toolchain_kind::dpcpp_example) + ", or override it with --gpu=none");
      }
    }
    for (auto& [target, named] : asked) {
      if (const std::string why = why_unusable(*target); !why.empty()) {
        throw usage_error(std::string("the flags ask for ") + target->kind->vendor + " GPUs, but " + why +
                          ". Or add --gpu=none");
      }
      std::erase(named, "");
      for (const std::string& each : target->tools->architectures_for_foreign(named))
        add(owner_of(each), each);
    }
    return !asked.empty() || std::ranges::any_of(given_.foreign_targets, is_acpps_cpu);
  }

 private:
  static bool is_acpps_cpu(const foreign_target& target) {
    return target.name == "omp" || target.name.starts_with("omp.");
  }

  static bool runs_on_cpu(const foreign_target& target) {
    return !target.is_architecture &&
           (is_acpps_cpu(target) || is_one_of(target.name, {"native_cpu", "x86_64"}) ||
            target.name.starts_with("spir64_x86_64"));
  }

  static void add(gpu_target& target, const std::string& architecture) {
    COHORT_ASSERT(target.kind->owns(architecture), "a toolchain chooses among its own architectures");
    target.tools->require(architecture);
    target.architectures.insert(architecture);
  }

  gpu_target& owner_of(const std::string& architecture) {
    for (gpu_target& target : targets_) {
      if (target.kind->owns(architecture)) return target;
    }
    throw usage_error("--gpu: '" + architecture +
                      "' is not an architecture that Cohort supports. Use native, none, or a list of " +
                      of_every_kind(&toolchain_kind::supported));
  }

  std::string why_unusable(const gpu_target& target) const {
    if (!given_.library_compiler.empty())
      return "--cxx takes the library route, which runs on the CPU only. Drop one of the two";
    if (tools_.plugin.empty()) {
      return "Cohort was built without its plugin. Install clang-22, llvm-22-dev and libclang-22-dev, and "
             "build it again";
    }
    return target.tools->why_unusable();
  }

  gpu_targets& targets_;
  const options& given_;
  const installation& tools_;
};

}  // namespace

gpu_targets find_toolchains(const options& given) {
  const toolchain_settings settings{.options = given.for_toolchains,
                                    .optimises = optimises(given.for_gpu),
                                    .has_debug_info = given.has_debug_info,
                                    .is_long_double_double = given.is_long_double_double,
                                    .verbose = given.verbose};
  gpu_targets found;
  for (const toolchain_kind* const kind : toolchain_kinds())
    found.push_back({kind, kind->make(settings), {}});
  return found;
}

gpu_targets choose_targets(gpu_targets candidates, const options& given, const installation& tools) {
  target_chooser chooser(candidates, given, tools);
  if (!given.gpu) {
    if (!chooser.take_foreign_targets()) chooser.take_native();
  } else if (given.gpu == "native") {
    if (const std::string why = chooser.take_native(); !why.empty())
      throw usage_error("--gpu=native: " + why);
  } else if (given.gpu != "none") {
    chooser.take_list(*given.gpu);
  }
  std::erase_if(candidates, [](const gpu_target& target) { return target.architectures.empty(); });
  return candidates;
}

bool depends_on_machine(const options& given, const installation& tools) {
  return given.gpu != "none" && uses_plugin(given, tools);
}

}  // namespace cohort::driver
