#include "support/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <vector>

namespace cohort::inline support {
namespace {

namespace fs = std::filesystem;

/// The user may have named a folder that holds other things too.
bool is_of_cache(const fs::path& path) {
  return path.extension() == cache_extension || path.stem().extension() == cache_extension;
}

}  // namespace

std::string hash_text(std::string_view bytes) {
  char digits[16];
  return {digits, std::to_chars(digits, std::end(digits), std::hash<std::string_view>{}(bytes), 16).ptr};
}

std::string read_cache_file(const std::string& path, std::size_t most_bytes) {
  const file_descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.get() < 0 || !file.is_private()) return {};
  const auto size = static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END));
  return size <= most_bytes && lseek(file.get(), 0, SEEK_SET) == 0 ? file.read_up_to(size) : "";
}

file_descriptor open_cache_folder(const std::string& path) {
  std::error_code ignored;
  fs::create_directories(fs::path(path).parent_path(), ignored);
  mkdir(path.c_str(), S_IRWXU);
  file_descriptor folder(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW));
  return folder.is_private() ? std::move(folder) : file_descriptor();
}

void write_cache_file(const std::string& path, std::string_view contents) {
  std::string draft = path + ".XXXXXX";
  const file_descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) return;
  if (!file.write_all(contents) || std::rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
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

}  // namespace cohort::inline support
