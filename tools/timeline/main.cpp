// cohort-timeline: merges the timelines of several ranks or runs.
#include <iconv.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "merge.hpp"
#include "readers.hpp"
#include "timeline/format/summary.hpp"
#include "timeline/format/whole_file.hpp"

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

std::string utf8_from_utf16(std::string wide) {
  std::string narrow(2 * wide.size(), '\0');
  char* from = wide.data();
  char* to = narrow.data();
  std::size_t unread = wide.size();
  std::size_t room = narrow.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw bad_file("it is damaged: it starts as UTF-16, but does not go on so");
  narrow.resize(narrow.size() - room);
  return narrow;
}

trace read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw bad_file(std::strerror(errno));
  if (fs::is_directory(path)) throw bad_file("it is a directory");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  std::string whole = std::move(bytes).str();
  // Windows marks what it saves with its encoding.
  if (whole.starts_with("\xff\xfe") || whole.starts_with("\xfe\xff"))
    whole = utf8_from_utf16(std::move(whole));
  std::string_view text = whole;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  if (text.empty()) throw bad_file("it is empty. Did its process end early?");
  if (text.starts_with("\x1f\x8b")) throw bad_file("it is compressed. Unpack it with gunzip");
  if (text.front() != '{' && text.front() != '<') throw bad_file(foreign);
  return text.front() == '{' ? read_chrome_trace(text) : read_page(text);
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
  try {
    replace_file(given.output, whole);
  } catch (const std::system_error& failure) {
    throw std::runtime_error("cannot write " + given.output.string() + " (" + failure.code().message() +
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
