// cohort-timeline: merges the timelines of several ranks or runs.
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "common/command_line.hpp"
#include "merge.hpp"
#include "readers.hpp"
#include "timeline/format/summary.hpp"
#include "timeline/format/whole_file.hpp"

namespace cohort::timeline_data {
namespace {

namespace fs = std::filesystem;

struct request {
  fs::path output;
  std::vector<fs::path> inputs;
  bool aligns_starts = false;
  bool aligns_clocks = false;
};

void check_output(const request& given) {
  if (given.output.extension() != ".html" && given.output.extension() != ".json")
    throw CLI::ValidationError("-o must name a file ending in .html or .json");
  for (const fs::path& input : given.inputs) {
    std::error_code ignored;
    if (fs::equivalent(input, given.output, ignored))
      throw CLI::ValidationError(input.string() + " is both an input and the output; name another output");
  }
}

void describe_merge(CLI::App& tool, request& given) {
  CLI::App& merge = *tool.add_subcommand("merge", "Merges timelines into one page or one Chrome trace.");
  merge.add_option("FILE", given.inputs, "Timelines, each .html or .json.")->required();
  merge.add_option("-o", given.output, "A name ending in .html or .json.")->required()->take_last();
  CLI::Option* const starts =
      merge.add_flag("--align-starts", given.aligns_starts,
                     "Start every file at zero, which is the default for separate runs.");
  merge
      .add_flag("--align-clocks", given.aligns_clocks,
                "Place them by the machines' clocks, which is the default for one job's ranks.")
      ->excludes(starts);
  tool.footer("A file that cannot be read is named, the others are merged, and the exit status is 1.");
  merge.fallthrough()->callback([&] { check_output(given); });
}

/// As much of the path's end as tells it from every other input.
fs::path label_of(const fs::path& input, const std::vector<fs::path>& inputs) {
  const fs::path whole = fs::absolute(input).lexically_normal();
  fs::path label = whole.filename();
  const auto is_ambiguous = [&](const fs::path& each) {
    const fs::path other = fs::absolute(each).lexically_normal();
    return other != whole && other.string().ends_with("/" + label.string());
  };
  for (fs::path folder = whole.parent_path();
       folder.has_filename() && std::ranges::any_of(inputs, is_ambiguous); folder = folder.parent_path())
    label = folder.filename() / label;
  return label;
}

/// Returns whether every input went in.
bool merge_files(const request& given) {
  std::vector<named_trace> parts;
  for (const fs::path& input : given.inputs) {
    try {
      parts.push_back({label_of(input, given.inputs), read_file(input)});
    } catch (const bad_file& failure) {
      std::cerr << "cohort-timeline: left out " << input.string() << ": " << failure.what() << '\n';
    }
  }
  const std::size_t count = parts.size();
  if (count == 0) throw std::runtime_error("no file could be read, so nothing was written");

  const bool compares = !given.aligns_clocks && are_separate_runs(parts);
  if (given.aligns_starts || compares) {
    for (named_trace& each : parts) each.recorded.origin_since_1970.reset();
  }
  const trace whole = merge(std::move(parts));
  try {
    replace_file(given.output, whole);
  } catch (const std::system_error& failure) {
    throw std::runtime_error("cannot write " + given.output.string() + " (" + failure.code().message() +
                             "). Name a writable place");
  }
  std::cout << "Merged " << count << " of " << given.inputs.size() << " timelines into "
            << given.output.string() << ".\n"
            << (compares ? "They are separate runs, so each starts at zero.\n" : "") << describe(whole);
  return count == given.inputs.size();
}

}  // namespace
}  // namespace cohort::timeline_data

int main(int argc, char** argv) {
  using namespace cohort::timeline_data;
  try {
    request given;
    CLI::App tool("Works on Cohort's timelines.", "cohort-timeline");
    describe_merge(*tool.require_subcommand(1), given);
    if (const auto status = cohort::tools::read_command_line(tool, argc, argv)) return *status;
    return merge_files(given) ? 0 : 1;
  } catch (const std::exception& failure) {
    std::cerr << "cohort-timeline: " << failure.what() << '\n';
    return 1;
  }
}
