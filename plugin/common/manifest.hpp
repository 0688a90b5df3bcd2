// What a GPU image has to do with other files. The GPU's pass appends a line "kind name" for each fact, and
// the driver and the host's pass read them. So neither has to know the GPU's target.
#pragma once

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
inline constexpr const char* no_twin = "no-twin";      ///< A kernel that has none, for some architecture.
inline constexpr const char* unbounded = "unbounded";  ///< No bound on its stack is known.
inline constexpr const char* withholds = "withholds";  ///< The file's functions need an image of their own.

using names_by_kind = std::map<std::string, std::set<std::string>>;

inline std::string path_for(const std::string& image) { return image + ".manifest"; }

inline names_by_kind read(const std::string& image) {
  names_by_kind names;
  std::ifstream file(path_for(image));
  for (std::string kind, name; file >> kind >> name;) names[kind].insert(name);
  return names;
}

}  // namespace cohort::manifest
