#include "backends/cuda/specialise/cache_file.hpp"

#include <filesystem>

namespace cohort::cuda {

std::vector<version_record> read_versions(const cache_place& place) {
  if (place.root.empty()) return {};
  const std::string bytes =
      read_cache_file(place.root + '/' + place.file, (max_versions + 1) * max_code_bytes);
  try {
    decoder contents(bytes);
    const auto checksum = contents.next<std::string>();
    if (checksum != hash_text(contents.rest()) || contents.next<std::string>() != place.key) return {};
    return contents.next<std::vector<version_record>>();
  } catch (const std::out_of_range&) {
    return {};
  }
}

std::string cache_file_of(const std::string& key, const std::vector<version_record>& versions) {
  const std::string contents = encoded(key) + encoded(versions);
  return encoded(hash_text(contents)) + contents;
}

bool cache_listing::has(const cache_place& place) {
  if (place.root.empty()) return false;
  const std::string folder = place.file.substr(0, place.file.find('/') + 1);
  const std::lock_guard lock(mutex_);
  if (names_.insert(folder).second) {
    std::error_code failure;
    for (std::filesystem::directory_iterator each(place.root + '/' + folder, failure), end; each != end;
         each.increment(failure))
      names_.insert(folder + each->path().filename().string());
  }
  return names_.contains(place.file);
}

}  // namespace cohort::cuda
