// Writes a timeline so that its file is at every moment either the old one or the whole new one.
#pragma once

#include <filesystem>

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

/// A Chrome trace if `path` ends in .json, and otherwise a page. Throws std::system_error.
void replace_file(const std::filesystem::path& path, const trace& recorded);

/// Throws std::system_error if that is sure to fail. It changes nothing.
void check_replaceable(const std::filesystem::path& path);

}  // namespace cohort::timeline_data
