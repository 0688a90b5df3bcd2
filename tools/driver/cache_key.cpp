#include "cache_key.hpp"

#include <fstream>
#include <iomanip>
#include <iostream>

#include "base/process.hpp"

namespace cohort::driver {

void append_cache_key(const options& given, const installation& tools, const gpu_targets& targets,
                      const std::string& preprocessed, const std::set<std::string>& headers) {
  const bool has_file = !given.output.empty() && given.output != "-";
  std::ofstream file;
  if (has_file) file.open(given.output, std::ios::app);
  std::ostream& out = has_file ? file : std::cout;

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
  if (given.omits_line_markers) return;
  for (const std::string& header : headers) out << "# 1 " << std::quoted(header) << '\n';
  out << "# 1 "
      << std::quoted((tools.include_directory / "cohort/target/cuda/depends_on_machine.txt").string())
      << '\n';
}

}  // namespace cohort::driver
