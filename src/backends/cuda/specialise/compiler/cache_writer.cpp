#include "backends/cuda/specialise/compiler/cache_writer.hpp"

#include <sys/file.h>

#include <filesystem>

#include "backends/cuda/specialise/cache_file.hpp"

namespace cohort::cuda {
namespace {

namespace fs = std::filesystem;

/// Another process may have got further with it.
void merge(version_record& known, version_record news) {
  if (known.outcome == verdict::open &&
      (news.outcome != verdict::open || news.ratios.size() > known.ratios.size())) {
    known.outcome = news.outcome;
    known.ratios = std::move(news.ratios);
  }
  if (known.outcome == verdict::drop) known.code.clear();
}

}  // namespace

void store_version(const cache_place& place, version_record version) {
  if (place.root.empty()) return;
  const fs::path path = fs::path(place.root) / place.file;
  const file_descriptor folder = open_cache_folder(path.parent_path());
  if (folder.get() < 0) return;
  // Where a file system has no locks, a rival's news may be lost, and is found out again.
  flock(folder.get(), LOCK_EX);

  std::vector<version_record> versions = read_versions(place);
  if (const auto known = std::ranges::find(versions, version.given, &version_record::given);
      known != versions.end()) {
    merge(*known, std::move(version));
  } else if (!version.code.empty() || version.outcome == verdict::drop) {
    if (versions.size() >= max_versions) versions.erase(versions.begin());
    versions.push_back(std::move(version));
  }

  write_cache_file(path, cache_file_of(place.key, versions));
}

}  // namespace cohort::cuda
