#include "cache_key.hpp"

#include <fstream>
#include <iomanip>
#include <iostream>

#include "base/process.hpp"

namespace cohort::driver {

std::string cache_key(const options& given, const installation& tools, const gpu_targets& targets,
                      const std::string& preprocessed, const std::set<std::string>& headers) {
  std::ostringstream out;
  const std::hash<std::string> hash;
  out << "#pragma cohort gpu_code";
  out << std::hex;
  for (const gpu_target& target : targets) {
    for (const std::string& architecture : target.architectures) out << ' ' << architecture;
    out << " 0x" << hash(target.tools->fingerprint());
  }
  out << " 0x" << hash(preprocessed);
  for (const std::filesystem::path& part : plugin_parts(tools)) out << " 0x" << hash(contents_of(part));
  out << '\n';

  // ccache learns from these which files to watch, so as to skip -E the next time.
  if (given.omits_line_markers) return out.str();
  for (const std::string& header : headers) out << "# 1 " << std::quoted(header) << '\n';
  if (!depends_on_machine(given, tools)) return out.str();
  out << "# 1 "
      << std::quoted((tools.include_directory / "cohort/target/cuda/depends_on_machine.txt").string())
      << '\n';
  return out.str();
}

// Text with line markers must start with one. Without them, a probe may take the last line for its answer.
void preprocess_with_key(const options& given, const std::string& key,
                         const std::function<void()>& preprocess) {
  const bool goes_first = given.omits_line_markers;
  if (given.output.empty() || given.output == "-") {
    if (goes_first) std::cout << key << std::flush;
    preprocess();
    if (!goes_first) std::cout << key;
    return;
  }
  preprocess();
  if (goes_first && std::filesystem::is_regular_file(given.output)) {
    const std::string text = contents_of(given.output);
    std::ofstream(given.output) << key << text;
  } else {
    std::ofstream(given.output, std::ios::app) << key;
  }
}

}  // namespace cohort::driver
