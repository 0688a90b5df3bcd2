// cohort-timeline: merges the timelines of several ranks or runs.
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "merge.hpp"
#include "readers.hpp"
#include "timeline/summary.hpp"
#include "timeline/writers.hpp"

namespace cohort::timeline_data {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage = R"(Usage: cohort-timeline merge [--align-starts] -o OUTPUT FILE...
Merges timelines, each .html or .json, into one page or one Chrome trace.

  -o OUTPUT       A name ending in .html or .json.
  --align-starts  Start every file at zero. By default the machines' clocks place them.

A file that cannot be read is named, the others are merged, and the exit status is 1.
)";

struct request {
  fs::path output;
  std::vector<fs::path> inputs;
  bool aligns_starts = false;
};

request parse(const std::vector<std::string>& words) {
  using wrong = std::invalid_argument;
  if (words.empty() || words.front() != "merge") throw wrong("the only command is merge");
  request given;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-o") {
      given.output = ++i < words.size() ? words[i] : "";
    } else if (words[i] == "--align-starts") {
      given.aligns_starts = true;
    } else if (words[i].starts_with('-')) {
      throw wrong("there is no option " + words[i]);
    } else {
      given.inputs.emplace_back(words[i]);
    }
  }
  if (given.output.extension() != ".html" && given.output.extension() != ".json")
    throw wrong("-o must name a file ending in .html or .json");
  if (given.inputs.empty()) throw wrong("no input files");
  for (const fs::path& input : given.inputs) {
    std::error_code ignored;
    if (fs::equivalent(input, given.output, ignored))
      throw wrong(input.string() + " is both an input and the output; name another output");
  }
  return given;
}

trace read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw bad_file(std::strerror(errno));
  if (fs::is_directory(path)) throw bad_file("it is a directory");
  char first = 0;
  if (!(file >> first)) throw bad_file("it is empty. Did its process end early?");
  if (first != '{' && first != '<') throw bad_file(foreign);
  std::ostringstream text;
  text << first << file.rdbuf();
  return first == '{' ? read_chrome_trace(text.view()) : read_page(text.view());
}

/// Returns whether every input went in.
bool merge_files(const request& given) {
  std::vector<named_trace> parts;
  for (const fs::path& input : given.inputs) {
    try {
      parts.push_back({input.filename(), read_file(input)});
      if (given.aligns_starts) parts.back().recorded.origin_since_1970.reset();
    } catch (const bad_file& failure) {
      std::cerr << "cohort-timeline: left out " << input.string() << ": " << failure.what() << '\n';
    }
  }
  const std::size_t count = parts.size();
  if (count == 0) throw std::runtime_error("no file could be read, so nothing was written");

  const trace whole = merge(std::move(parts));
  std::ofstream file(given.output, std::ios::binary);
  if (file) given.output.extension() == ".json" ? write_chrome_trace(whole, file) : write_page(whole, file);
  if (file) file.close();
  if (!file) {
    throw std::runtime_error("cannot write " + given.output.string() + " (" + std::strerror(errno) +
                             "). Name a writable place");
  }
  std::cout << "Merged " << count << " of " << given.inputs.size() << " timelines into "
            << given.output.string() << ".\n"
            << describe(whole);
  return count == given.inputs.size();
}

}  // namespace
}  // namespace cohort::timeline_data

int main(int argc, char** argv) {
  using namespace cohort::timeline_data;
  const std::vector<std::string> words(argv + 1, argv + argc);
  for (const std::string& word : words) {
    if (word != "--help" && word != "--version") continue;
    std::cout << (word == "--help" ? usage : "cohort-timeline " COHORT_VERSION "\n");
    return 0;
  }
  try {
    return merge_files(parse(words)) ? 0 : 1;
  } catch (const std::invalid_argument& failure) {
    std::cerr << "cohort-timeline: " << failure.what() << ".\n" << usage;
    return 2;
  } catch (const std::exception& failure) {
    std::cerr << "cohort-timeline: " << failure.what() << '\n';
    return 1;
  }
}
