#include "runtime/images.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/device_globals.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace cohort::runtime {
namespace {

struct architecture_list {
  std::set<std::string> values;
  std::string text;  ///< Each choice of a device reads it.
};

struct image_table {
  fork_safe_mutex mutex;
  std::map<std::string, architecture_list, std::less<>> architectures_by_format;
};

}  // namespace

std::optional<std::string> architectures_of_images(const char* format) {
  auto& table = process_wide<image_table>();
  const std::lock_guard lock(table.mutex);
  const auto found = table.architectures_by_format.find(std::string_view(format));
  if (found == table.architectures_by_format.end()) return std::nullopt;
  return found->second.text;
}

std::vector<const target::image*> closure_of(const target::image* image) {
  std::vector<const target::image*> images{image};
  for (std::size_t i = 0; i < images.size(); ++i) {
    for (const target::image* const* needed = images[i]->needed; needed != nullptr && *needed != nullptr;
         ++needed) {
      if (std::ranges::find(images, *needed) == images.end()) images.push_back(*needed);
    }
  }
  return images;
}

extern "C" void __cohort_register_image(const target::image* image) {
  for (const target::image_variable* each = image->variables; each != nullptr && each->slot != nullptr;
       ++each)
    register_device_global(each->on_host, each->bytes);
  auto& table = process_wide<image_table>();
  const std::lock_guard lock(table.mutex);
  architecture_list& list = table.architectures_by_format[image->format];
  if (list.values.emplace(image->architectures).second) list.text = joined(list.values, ",");
}

}  // namespace cohort::runtime
