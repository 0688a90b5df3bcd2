// ptxas names lines of a temporary file. This finds the program's own asm statements behind them.
#pragma once

#include <filesystem>
#include <string>

namespace cohort::driver::nvidia {

/// A note for each asm statement in which `messages`, which are of ptxas, name a line of `ptx`.
std::string notes_on_assembly(const std::string& messages, const std::filesystem::path& ptx);

}  // namespace cohort::driver::nvidia
