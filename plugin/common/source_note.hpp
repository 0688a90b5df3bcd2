#pragma once

#include <string_view>

namespace cohort::plugin {

/// In a GPU's assembly, starts the comment that gives the file and line of a program's own asm statement. The
/// driver reads it if the assembler refuses the statement.
inline constexpr std::string_view source_note = "// from ";

}  // namespace cohort::plugin
