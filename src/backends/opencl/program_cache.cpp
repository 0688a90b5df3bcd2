#include "backends/opencl/program_cache.hpp"

#include <atomic>

#include "support/cache.hpp"
#include "support/text.hpp"

namespace cohort::opencl {
namespace {

constexpr std::size_t most_program_bytes = most_cache_bytes / 8;

}  // namespace

cached_program::cached_program(std::string root, const std::string& builder, const std::string& source)
    : root_(std::move(root)),
      key_(text(hash_text(builder), ' ', hash_text(source), ' ', source.size())),
      folder_(text(root_, "/opencl-", hash_text(builder), cache_extension)),
      path_(text(folder_, '/', hash_text(source), cache_extension)) {}

std::string cached_program::head_for(std::string_view binary) const {
  return text(key_, ' ', hash_text(binary), '\n');
}

std::string cached_program::read() const {
  const std::string contents = read_cache_file(path_, most_program_bytes);
  const std::string binary = contents.substr(contents.find('\n') + 1);
  return contents.starts_with(head_for(binary)) ? binary : "";
}

void cached_program::write(const std::string& binary) const {
  if (binary.empty() || binary.size() > most_program_bytes) return;
  // Trimming lists every file, so it comes with a run's first program and then only now and then.
  static constinit std::atomic<std::size_t> written = 0;
  const std::size_t before = written.fetch_add(binary.size());
  if (before == 0 || before / most_program_bytes != (before + binary.size()) / most_program_bytes)
    trim_cache(root_);
  if (open_cache_folder(folder_).get() >= 0) write_cache_file(path_, head_for(binary) + binary);
}

}  // namespace cohort::opencl
