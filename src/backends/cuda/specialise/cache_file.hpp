// One file of the cache, which has the versions of one kernel.
#pragma once

#include <unistd.h>

#include <mutex>
#include <set>

#include "backends/cuda/specialise/records.hpp"

namespace cohort::cuda {

/// Of a kernel, in a file. A process makes as many of its own.
inline constexpr std::size_t max_versions = 32;
inline constexpr std::size_t max_code_bytes = 2 << 20;

/// Of the cache's folders and files.
inline constexpr const char* cache_extension = ".cohort-versions";

class file_descriptor {
 public:
  explicit file_descriptor(int number = -1) : number_(number) {}
  file_descriptor(file_descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  file_descriptor& operator=(file_descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~file_descriptor() {
    if (number_ >= 0) close(number_);
  }
  int get() const { return number_; }

  /// Fewer bytes if the file ends, or fails.
  std::string read_up_to(std::size_t count) const;
  bool write_all(std::string_view bytes) const;
  /// Whether it is this user's, and nobody else may write to it.
  bool is_private() const;

 private:
  int number_;
};

std::string hash_text(std::string_view bytes);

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
