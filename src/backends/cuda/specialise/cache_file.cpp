#include "backends/cuda/specialise/cache_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <functional>

namespace cohort::cuda {

std::string file_descriptor::read_up_to(std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t done = 0;
  while (done < count) {
    const ssize_t step = TEMP_FAILURE_RETRY(read(number_, bytes.data() + done, count - done));
    if (step <= 0) break;
    done += static_cast<std::size_t>(step);
  }
  bytes.resize(done);
  return bytes;
}

bool file_descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t step = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
    if (step <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(step));
  }
  return true;
}

bool file_descriptor::is_private() const {
  struct stat status{};
  return fstat(number_, &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string hash_text(std::string_view bytes) {
  char digits[16];
  return {digits, std::to_chars(digits, std::end(digits), std::hash<std::string_view>{}(bytes), 16).ptr};
}

std::vector<version_record> read_versions(const cache_place& place) {
  if (place.root.empty()) return {};
  const std::string path = place.root + '/' + place.file;
  const file_descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.get() < 0 || !file.is_private()) return {};
  const auto size = static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END));
  if (size > (max_versions + 1) * max_code_bytes || lseek(file.get(), 0, SEEK_SET) != 0) return {};
  const std::string bytes = file.read_up_to(size);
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
