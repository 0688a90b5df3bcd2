// One file of the cache, which has the versions of one kernel.
#pragma once

#include <mutex>
#include <set>

#include "backends/cuda/specialise/records.hpp"
#include "support/cache.hpp"

namespace cohort::cuda {

/// Of a kernel, in a file. A process makes as many of its own.
inline constexpr std::size_t max_versions = 32;
inline constexpr std::size_t max_code_bytes = 2 << 20;

/// Nothing if the file is missing, damaged, or not private.
std::vector<version_record> read_versions(const cache_place& place);
std::string cache_file_of(const std::string& key, const std::vector<version_record>& versions);

/// Most kernels have no file. One listing of an image's folder spares each of them a question to a disk that
/// may be far away.
class cache_listing {
 public:
  bool has(const cache_place& place);

 private:
  std::mutex mutex_;
  std::set<std::string> names_;  ///< Of the folders that were listed, and their files.
};

}  // namespace cohort::cuda
