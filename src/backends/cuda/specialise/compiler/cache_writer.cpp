#include "backends/cuda/specialise/compiler/cache_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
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

/// The user may have named a folder that holds other things too.
bool is_of_cache(const fs::path& path) {
  return path.extension() == cache_extension || path.stem().extension() == cache_extension;
}

}  // namespace

void store_version(const cache_place& place, version_record version) {
  if (place.root.empty()) return;
  const fs::path path = fs::path(place.root) / place.file;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const file_descriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  if (!folder.is_private()) return;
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

  std::string draft = path.string() + ".XXXXXX";
  const file_descriptor file(mkstemp(draft.data()));
  if (file.get() < 0) return;
  if (!file.write_all(cache_file_of(place.key, versions)) || std::rename(draft.c_str(), path.c_str()) != 0)
    unlink(draft.c_str());
}

void trim_cache(const std::string& root, std::uintmax_t most_bytes) {
  struct entry {
    time_t used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<entry> files;
  std::error_code ignored;
  for (const fs::directory_entry& folder : fs::directory_iterator(root, ignored)) {
    if (!is_of_cache(folder.path()) || folder.is_symlink(ignored)) continue;
    for (const fs::directory_entry& each : fs::directory_iterator(folder, ignored)) {
      struct stat status{};
      if (!is_of_cache(each.path()) || lstat(each.path().c_str(), &status) != 0) continue;
      // With its folder, a small file takes some blocks.
      files.push_back({std::max(status.st_atime, status.st_mtime),
                       static_cast<std::uintmax_t>(status.st_size) + (16 << 10), each.path()});
    }
  }
  std::ranges::sort(files, std::greater{}, &entry::used);
  std::uintmax_t kept = 0;
  for (const entry& each : files) {
    kept += each.bytes;
    if (kept <= most_bytes) continue;
    unlink(each.path.c_str());
    rmdir(each.path.parent_path().c_str());
  }
}

}  // namespace cohort::cuda
