// What a GPU image has to do with other files. The GPU's pass appends a line "kind name" for each fact, and
// the driver and the host's pass read them. So neither has to know the GPU's target.
#pragma once

#include <cohort/abi.hpp>
#include <fstream>
#include <map>
#include <set>
#include <string>

namespace cohort::manifest {

inline constexpr const char* target = "target";    ///< Its triple.
inline constexpr const char* format = "format";    ///< The image's tag.
inline constexpr const char* section = "section";  ///< Of the object file, for the image's bytes.
inline constexpr const char* defines = "defines";  ///< A SYCL_EXTERNAL function.
inline constexpr const char* needs = "needs";      ///< One that another file defines.
/// The image's constant that points to a device_global, a colon, and the host's symbol for the variable.
inline constexpr const char* slot = "slot";
/// The symbol of a kernel that requires one, a colon, and the size.
inline constexpr const char* sub_group_size = "sub-group-size";
/// The symbol of a kernel that has a disjoint twin, a colon, and the offset of a captured pointer.
inline constexpr const char* reads = "reads";
inline constexpr const char* writes = "writes";
inline constexpr const char* no_twin = "no-twin";  ///< A kernel that has none, for some architecture.
/// The symbol of a kernel, a colon, and a packed launch_value that it reads.
inline constexpr const char* value = "value";
/// A kernel that the runtime may not compile again, for some architecture.
inline constexpr const char* not_specialised = "not-specialised";
inline constexpr const char* unbounded = "unbounded";  ///< No bound on its stack is known.
inline constexpr const char* withholds = "withholds";  ///< The file's functions need an image of their own.

using names_by_kind = std::map<std::string, std::set<std::string>>;

inline std::string path_for(const std::string& image) { return image + ".manifest"; }
inline std::string image_of(const std::string& path) { return path.substr(0, path.rfind('.')); }

/// Where a toolchain leaves the text that the runtime can compile again, if it has any.
inline std::string source_path_for(const std::string& image, const std::string& architecture) {
  return image + '.' + architecture + ".source";
}

/// The values that help most have the smallest numbers.
inline std::uint64_t packed(const cohort::target::launch_value& each) {
  return (static_cast<std::uint64_t>(each.type) << 8 | each.parameter) << 40 |
         std::uint64_t{each.offset} << 8 | each.bytes;
}
inline cohort::target::launch_value unpacked(std::uint64_t bits) {
  return {static_cast<cohort::target::launch_value::kind>(bits >> 48), static_cast<std::uint8_t>(bits >> 40),
          static_cast<std::uint32_t>(bits >> 8), static_cast<std::uint8_t>(bits)};
}

inline names_by_kind read(const std::string& image) {
  names_by_kind names;
  std::ifstream file(path_for(image));
  for (std::string kind, name; file >> kind >> name;) names[kind].insert(name);
  return names;
}

}  // namespace cohort::manifest
