#include "toolchains/nvidia/source_lines.hpp"

#include <fstream>
#include <set>

#include "common/source_note.hpp"

namespace cohort::driver::nvidia {

std::string notes_on_assembly(const std::string& messages, const std::filesystem::path& ptx) {
  std::string notes;
  std::set<std::string> noted;
  std::string source;  // Of the statement that the line is in, if that is the program's.
  std::ifstream file(ptx);
  std::size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    const std::string place = "line " + std::to_string(++number);
    if (const std::size_t at = line.find(plugin::source_note); at != std::string::npos)
      source = line.substr(at + plugin::source_note.size());
    if (line.ends_with("// end inline asm")) source.clear();
    if (source.empty() || messages.find(place + "; ") == std::string::npos) continue;
    if (noted.insert(source).second)
      notes.append(source)
          .append(": note: ")
          .append(place)
          .append(" of the PTX is from this asm statement\n");
  }
  return notes;
}

}  // namespace cohort::driver::nvidia
