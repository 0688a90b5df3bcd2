#include "backends/cpu/check/report.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <utility>

#include "backends/cpu/check/suppressions.hpp"
#include "runtime/error_log.hpp"
#include "runtime/kernel_text.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/settings.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::check {
namespace {

constexpr std::size_t most_reports = 3;
constexpr std::size_t most_lines = 7;
constexpr std::size_t longest_name = 200;
constexpr std::size_t page_width = 100;

/// The rule and the lines, which is what makes two findings the same to a reader.
std::string summary_of(const rule& broken, const std::vector<evidence>& lines) {
  std::set<std::string> places;
  for (const evidence& line : lines) places.insert(line.where.text());
  places.erase("");
  std::string summary = text('[', broken.name, ']');
  for (const std::string& each : places) summary += ' ' + each;
  return summary;
}

std::string wrapped(const std::string& label, const std::string& words) {
  std::string lines = "\n  " + label;
  std::size_t line_start = 0;
  std::istringstream in(words);
  for (std::string word; in >> word;) {
    if (lines.size() - line_start + word.size() > page_width) {
      line_start = lines.size();
      lines += "\n  " + std::string(label.size(), ' ');
    }
    lines += ' ' + word;
  }
  return lines;
}

std::string work_group_text(const finding& found, const runtime::launch_plan& plan) {
  std::string line = text(found.work_group);
  if (plan.groups[0] != plan.group_count()) {
    const target::range_index id = target::delinearize(found.work_group, plan.groups);
    line += ' ' + runtime::shape_text(id.axes, plan.info.dimensions);
  }
  line += text(" of ", plan.group_count(), ", with ", plan.group_size(), " work-items in sub-groups of ",
               plan.sub_group_size);
  if (found.occurrences > 1) line += text("; found ", found.occurrences, " times in this launch");
  return line;
}

std::string launch_text(const finding& found, std::string name, const runtime::launch_plan& plan) {
  if (name.size() > longest_name) name = text(std::string_view(name).substr(0, longest_name), "...");
  return text("\n  kernel:     ", name, "\n  work-group: ", work_group_text(found, plan));
}

std::string full_text(const rule& broken, const std::string& launch, const std::vector<evidence>& lines) {
  std::string all = text(broken.headline, " [", broken.name, ']', launch);
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    const std::string where = lines[i].where.text();
    all += text("\n    ", where, where.empty() ? "" : ": ", lines[i].what);
  }
  if (lines.size() > most_lines) all += text("\n    and ", lines.size() - most_lines, " more such lines");
  const auto seed = runtime::the_settings().seed;
  all += "\n  seed:       " + (seed ? text("COHORT_SEED=", *seed) : "none");
  return broken.remedy == nullptr ? all : all + wrapped("remedy:    ", broken.remedy);
}

class printer {
 public:
  /// `kernel` is null outside one.
  void print_once(const runtime::kernel_record* kernel, const std::string& summary,
                  const std::string& report) {
    if (runtime::the_settings().checks_memory) runtime::fail_process();
    const std::lock_guard lock(mutex_);
    if (!std::exchange(prints_at_exit_, true)) runtime::run_last_at_exit([this] { print_repeats(); });
    if (launches_[{summary, kernel}]++ == 0) std::fprintf(stderr, "cohort: %s\n", report.c_str());
  }

 private:
  void print_repeats() {
    const std::lock_guard lock(mutex_);
    for (const auto& [key, count] : std::exchange(launches_, {})) {
      if (count > 1 && key.second != nullptr)
        std::fprintf(stderr, "cohort: %s was found in %zu launches\n", key.first.c_str(), count);
    }
  }

  support::fork_safe_mutex mutex_{{.in_child = [] { support::process_wide<printer>().launches_.clear(); }}};
  std::map<std::pair<std::string, const runtime::kernel_record*>, std::size_t> launches_;
  bool prints_at_exit_ = false;
};

}  // namespace

void report(std::vector<finding> found, const runtime::kernel_record& kernel,
            const runtime::launch_plan& plan, runtime::error_log& errors) {
  if (found.empty()) return;
  const std::string name = runtime::kernel_name(kernel);
  std::erase_if(found, [&](const finding& each) { return is_suppressed(*each.broken, each.lines, name); });
  if (found.empty()) return;

  // Different instructions may be on the same line.
  std::vector<std::pair<std::string, finding>> distinct;
  for (finding& each : found) {
    std::string summary = summary_of(*each.broken, each.lines);
    const auto kept = std::ranges::find(distinct, summary, [](const auto& entry) { return entry.first; });
    if (kept != distinct.end()) {
      fold(kept->second, std::move(each));
    } else {
      distinct.emplace_back(std::move(summary), std::move(each));
    }
  }

  // The last is kept because it may be the one that stopped the launch.
  const std::size_t left_out = distinct.size() - std::min(distinct.size(), most_reports);
  distinct.erase(distinct.end() - 1 - static_cast<std::ptrdiff_t>(left_out), distinct.end() - 1);
  for (const auto& [summary, each] : distinct) {
    std::string message = full_text(*each.broken, launch_text(each, name, plan), each.lines);
    if (left_out != 0 && &each == &distinct.back().second)
      message += text("\n  Other faults in this launch, which are not shown: ", left_out);
    support::process_wide<printer>().print_once(&kernel, summary, message);
    // With no handler, the first report would end the program at its next wait_and_throw, and hide the rest.
    if (runtime::the_settings().checks_memory && lets_launch_run_on(*each.broken) && !errors.has_handler())
      continue;
    errors.add_printed(std::make_exception_ptr(sycl::exception(each.broken->code, message)));
  }
}

bool report(const rule& broken, const std::vector<evidence>& lines) {
  if (is_suppressed(broken, lines, "")) return false;
  cohort_found_fault();
  support::process_wide<printer>().print_once(nullptr, summary_of(broken, lines),
                                              full_text(broken, "", lines));
  return true;
}

}  // namespace cohort::check
