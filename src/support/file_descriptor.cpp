#include "support/file_descriptor.hpp"

#include <sys/stat.h>

#include <cerrno>

namespace cohort::inline support {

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

}  // namespace cohort::inline support
