// From either of the files that a trace can become back to the trace.
#pragma once

#include <filesystem>
#include <string_view>

#include "bad_file.hpp"
#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

// Each throws bad_file. What they return has no index out of range.

/// In either format, and in UTF-8 or UTF-16.
trace read_file(const std::filesystem::path& path);

trace read_chrome_trace(std::string_view text);
trace read_page(std::string_view text);

inline constexpr const char* white_space = " \t\r\n";

}  // namespace cohort::timeline_data
