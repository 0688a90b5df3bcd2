// The folder in which back ends keep compiled code. Its files are one level down. A program runs what they
// hold, so only those that nobody else may write to count.
#pragma once

#include <cstdint>

#include "support/file_descriptor.hpp"

namespace cohort::inline support {

/// Of the cache's folders and files.
inline constexpr const char* cache_extension = ".cohort-versions";
inline constexpr std::uintmax_t most_cache_bytes = 256 << 20;

std::string hash_text(std::string_view bytes);

/// Empty if the file is missing, longer than the limit, or not private.
std::string read_cache_file(const std::string& path, std::size_t most_bytes);
/// Makes it if need be. Not open unless it is private.
file_descriptor open_cache_folder(const std::string& path);
/// All or nothing. A cache that cannot be written is left as it is.
void write_cache_file(const std::string& path, std::string_view contents);

/// Removes the files that were used longest ago, until the rest are within the limit.
void trim_cache(const std::string& root, std::uintmax_t most_bytes = most_cache_bytes);

}  // namespace cohort::inline support
