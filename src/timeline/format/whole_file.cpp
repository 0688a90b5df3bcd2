#include "timeline/format/whole_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <memory>
#include <system_error>

#include "timeline/format/writers.hpp"

namespace cohort::timeline_data {
namespace {

namespace fs = std::filesystem;

void require(bool has_succeeded) {
  if (!has_succeeded) throw std::system_error(errno, std::generic_category());
}

/// A link stays, and what it points to is replaced.
fs::path behind_links(fs::path path) {
  for (int depth = 0; depth < 40 && fs::is_symlink(path); ++depth)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

/// A pipe or a device holds nothing that could be lost, and must stay what it is.
bool is_stream(const fs::path& path) { return fs::is_other(fs::status(path)); }

void write(const fs::path& path, bool is_json, const trace& recorded) {
  std::ofstream file(path, std::ios::binary);
  if (file) is_json ? write_chrome_trace(recorded, file) : write_page(recorded, file);
  if (file) file.close();
  require(!file.fail());
}

}  // namespace

void check_replaceable(const fs::path& path) {
  if (fs::is_directory(path)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
  require(access(path.c_str(), W_OK) == 0 || errno == ENOENT);
  if (!is_stream(path)) require(access(fs::absolute(behind_links(path)).parent_path().c_str(), W_OK) == 0);
}

void replace_file(const fs::path& path, const trace& recorded) {
  check_replaceable(path);
  const bool is_json = path.extension() == ".json";
  if (is_stream(path)) return write(path, is_json, recorded);

  // Machines that share a directory may have processes of one number.
  const fs::path target = behind_links(path);
  fs::path draft;
  int descriptor = -1;
  for (int number = getpid(); descriptor < 0; ++number) {
    draft = target.parent_path() / (".cohort-timeline." + std::to_string(number));
    descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    require(descriptor >= 0 || errno == EEXIST);
  }
  const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
  try {
    write(draft, is_json, recorded);
    require(fsync(descriptor) == 0 || errno == EINVAL);
    std::error_code ignored;  // Some file systems have no permissions.
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions(), ignored);
    fs::rename(draft, target);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace cohort::timeline_data
