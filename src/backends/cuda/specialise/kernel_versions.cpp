#include "backends/cuda/specialise/kernel_versions.hpp"

#include <cstdio>
#include <cstdlib>
#include <iomanip>

#include "backends/cuda/cuda_device.hpp"
#include "backends/cuda/specialise/cache_file.hpp"
#include "runtime/kernel_text.hpp"
#include "support/text.hpp"

namespace cohort::cuda {
namespace {

using stage = kernel_version::stage;

/// Raise it when the same facts give other code, or the cache's files change.
constexpr int cache_format = 1;
/// An empty kernel measures 3.5.
constexpr float least_microseconds_of_a_launch = 5;
/// Loading a version takes about a twentieth of this.
constexpr float least_microseconds_in_all = 1000;
/// Among launches that follow no wait, this many pass between questions to the driver.
constexpr std::uint64_t launches_between_looks = 64;
/// What the driver sets aside for each work-item in any case.
constexpr std::size_t reserved_private_bytes = 1024;

void log_line(const runtime::kernel_record& kernel, const std::string& line) {
  if (runtime::the_settings().logs_specialisation)
    std::fprintf(stderr, "cohort: kernel %s: %s\n", runtime::kernel_name(kernel).c_str(), line.c_str());
}

/// That of the code which the driver chose. Null if two could be it.
const target::image_source* source_of(const target::image& image, int loaded_architecture) {
  const target::image_source* found = nullptr;
  for (const target::image_source* each = image.sources; each != nullptr && each->architecture != nullptr;
       ++each) {
    if (std::strtol(each->architecture + std::strlen("sm_"), nullptr, 10) != loaded_architecture) continue;
    if (found != nullptr) return nullptr;
    found = each;
  }
  return found;
}

std::string sizes_in(const assumptions& given, std::size_t first) {
  std::string sizes;
  for (std::size_t i = first; i < first + 3; ++i)
    sizes += (i == first ? "" : "x") + (given.has(i) ? std::to_string(given.values[i]) : "any");
  return sizes;
}

}  // namespace

std::shared_ptr<kernel_versions> kernel_versions::of(cuda_device& gpu, const runtime::kernel_record& kernel,
                                                     const std::string& symbol,
                                                     const loaded_function& general) {
  if (runtime::the_settings().specialises == runtime::specialisation::off) return nullptr;
  const target::kernel_code& code = *cuda_code_of(kernel);
  const target::image_source* const source = source_of(*code.image, general.architecture);
  if (!driver.can_record_context || source == nullptr || code.values == nullptr) {
    log_line(kernel, !driver.can_record_context
                         ? "not specialised, which takes a driver of release 555 or later"
                         : "not specialised: it is unoptimised, its file is linked with others, or it takes "
                           "the address of a constant");
    return nullptr;
  }

  compiler_job job;
  job.symbol = symbol;
  const std::string_view suffix =
      std::string_view(source->architecture).substr(std::strlen(source->architecture) - 1);
  job.architecture = "sm_" + std::to_string(gpu.architecture());
  if (suffix == "a" || suffix == "f") job.architecture += suffix;
  for (const target::launch_value* each = code.values; each->bytes != 0; ++each) job.values.push_back(*each);

  if (is_forced()) return std::make_shared<kernel_versions>(gpu, kernel, general, *source, std::move(job));
  const std::string of_image = encoded(cache_format) + encoded(driver.version) + encoded(gpu.facts.name) +
                               job.architecture + source->digest;
  job.place.key = of_image + encoded(symbol) + encoded(job.values);
  job.place.root = runtime::the_settings().cache_path;
  job.place.file = hash_text(of_image) + cache_extension + '/' + hash_text(job.place.key) + cache_extension;
  return std::make_shared<kernel_versions>(gpu, kernel, general, *source, std::move(job));
}

kernel_versions::kernel_versions(cuda_device& gpu, const runtime::kernel_record& kernel,
                                 const loaded_function& general, const target::image_source& source,
                                 compiler_job job)
    : gpu_(gpu), kernel_(kernel), general_(general), source_(source), job_(std::move(job)) {}

kernel_versions::~kernel_versions() {
  if (driver.is_of_parent) return;
  conclude();
  for (const kernel_version& each : versions_) {
    if (each.module != nullptr) driver.cuModuleUnload(each.module);
  }
}

kernel_version* kernel_versions::version_for(launch_facts facts) {
  if (!std::exchange(has_read_cache_, true) && gpu_.launcher.cached_files.has(job_.place)) {
    for (version_record& each : read_versions(job_.place)) {
      if (each.given != assumptions(each.given.values, each.given.assumed) ||
          each.given.values.size() != facts.size())
        continue;
      kernel_version& cached = versions_.emplace_back();
      cached.now = each.code.empty() ? stage::dropped : stage::compiled;
      cached.measurements.ratios = each.ratios;
      cached.record = std::move(each);
    }
  }
  for (kernel_version& each : versions_) {
    if (each.record.given.hold_for(facts)) return &each;
  }
  if (own_versions_ == max_versions) return nullptr;
  std::optional<assumptions> proposed = is_forced() ? assumptions(facts, ~fact_set{0}) : history_.add(facts);
  if (!proposed) return nullptr;
  ++own_versions_;
  kernel_version& made = versions_.emplace_back();
  made.record.given = std::move(*proposed);
  if (is_forced()) {
    made.record.outcome = verdict::keep;
    compile(made);
    made.result->is_done.wait(false);
  }
  return &made;
}

kernel_versions::choice kernel_versions::choose(launch_facts facts, bool follows_wait, std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  kernel_version* const version = version_for(facts);
  if (version == nullptr) return {general_.handle};
  version->launches += version->now == stage::counting ? count : 1;
  const bool asks_driver = version->now == stage::unmeasured || version->now == stage::on_trial;
  if (!asks_driver || follows_wait || version->launches % launches_between_looks == 0) advance(*version);

  if (version->now == stage::unmeasured && version->launches == 1) return {general_.handle, version};
  if (version->now == stage::compiled && !std::exchange(version->is_wanted, true))
    return {general_.handle, nullptr, version};
  if (version->holds_too_few(facts)) return {general_.handle};
  if (version->now == stage::kept) return {version->function};
  const trial::turn turn =
      version->now == stage::on_trial ? version->measurements.next_turn() : trial::turn::general;
  return {turn == trial::turn::timed_version ? version->function : general_.handle,
          turn == trial::turn::general ? nullptr : version};
}

kernel_versions::standing kernel_versions::standing_for(launch_facts facts) {
  const std::lock_guard lock(mutex_);
  for (const kernel_version& each : versions_) {
    if (!each.record.given.hold_for(facts)) continue;
    if (each.now == stage::dropped || each.holds_too_few(facts)) return {general_.handle, true};
    if (each.now == stage::kept) return {each.function, true};
    return {general_.handle, false, each.now == stage::on_trial};
  }
  return {general_.handle, own_versions_ == max_versions};
}

void kernel_versions::report(kernel_version& version, timed_launch launch) {
  const std::lock_guard lock(mutex_);
  if (version.now == stage::unmeasured) {
    version.sample = std::move(launch);
  } else if (version.now == stage::on_trial) {
    version.measurements.add(std::move(launch));
  }
}

void kernel_versions::advance(kernel_version& version) {
  if (version.now == stage::unmeasured) {
    const std::optional<float> time = version.sample ? version.sample->microseconds() : std::nullopt;
    if (!time) return;
    version.sample.reset();
    version.microseconds = *time;
    version.now = *time < least_microseconds_of_a_launch ? stage::dropped : stage::counting;
  }
  if (version.now == stage::counting &&
      static_cast<float>(version.launches) * version.microseconds >= least_microseconds_in_all)
    compile(version);
  if (version.now == stage::compiling && version.result->is_done) {
    compiler_reply reply = std::move(std::exchange(version.result, nullptr)->reply);
    if (reply.code.empty()) return drop(version, "not compiled: " + reply.failure);
    version.record.code = std::move(reply.code);
    version.now = stage::compiled;
  }
  if (version.now == stage::on_trial && version.measurements.collect()) {
    version.has_news = true;
    version.record.outcome = version.measurements.outcome();
    if (version.record.outcome == verdict::open) return;
    version.now = version.record.outcome == verdict::keep ? stage::kept : stage::dropped;
    log(version, text(version.now == stage::kept ? "kept" : "dropped", ", at ", std::fixed,
                      std::setprecision(2), version.measurements.median(), " times the general code's time"));
    store(version);
  }
}

void kernel_versions::compile(kernel_version& version) {
  log(version, "compiling");
  compiler_job job = job_;
  job.version.given = version.record.given;
  version.result = compile_later(std::move(job), source_);
  version.now = stage::compiling;
}

void kernel_versions::store(kernel_version& version) {
  if (std::exchange(version.has_news, false))
    store_later(job_.place, {version.record.given, version.record.outcome, version.measurements.ratios, {}});
}

void kernel_versions::drop(kernel_version& version, const std::string& why) {
  version.now = stage::dropped;
  log(version, why);
}

void kernel_versions::load(kernel_version& version) {
  const std::lock_guard lock(mutex_);
  try {
    version.module = gpu_.modules.load_copy(kernel_, std::exchange(version.record.code, {}).data());
    const loaded_function loaded = gpu_.load_function(version.module, job_.symbol.c_str(), kernel_);
    // The driver would have to find more memory for every work-item that the GPU can hold.
    if (loaded.resources.private_memory_bytes > general_.resources.private_memory_bytes &&
        loaded.resources.private_memory_bytes > reserved_private_bytes && !is_forced()) {
      version.record.outcome = verdict::drop;
      version.has_news = true;
      return drop(version, "dropped, since it needs more private memory");
    }
    const std::vector<std::uint64_t>& sizes = version.record.given.values;
    const std::size_t group_size = sizes[0] * sizes[1] * sizes[2];
    version.too_many_from = gpu_.resident_groups_of(loaded.handle, group_size, 0) + 1;
    version.too_many_to = gpu_.resident_groups_of(general_.handle, group_size, 0);
    version.function = loaded.handle;
  } catch (const sycl::exception& failure) {
    return drop(version, text("not loaded: ", failure.what()));
  }
  version.now = version.record.outcome == verdict::keep ? stage::kept : stage::on_trial;
  log(version, version.now == stage::kept ? "loaded" : "loaded, and on trial");
}

void kernel_versions::conclude() {
  const std::lock_guard lock(mutex_);
  for (kernel_version& each : versions_) {
    advance(each);
    store(each);
  }
}

void kernel_versions::log(const kernel_version& version, const std::string& news) const {
  if (!runtime::the_settings().logs_specialisation) return;
  const assumptions& given = version.record.given;
  log_line(kernel_, text("version for a grid of ", sizes_in(given, first_grid_fact), " work-groups of ",
                         sizes_in(given, 0), ", with ", std::popcount(given.assumed >> first_value_fact),
                         " of ", job_.values.size(), " values: ", news));
}

}  // namespace cohort::cuda
