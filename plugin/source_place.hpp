#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include <filesystem>
#include <string>

namespace cohort::plugin {

/// clang moves whatever the path shares with the working directory out of the file's name.
inline std::string file_of(const llvm::DILocation& place) {
  return std::filesystem::path(place.getDirectory().str()) / place.getFilename().str();
}

inline std::string file_and_line(const llvm::DILocation& place) {
  return file_of(place) + ":" + std::to_string(place.getLine());
}

inline bool is_in_library_headers(const llvm::DILocation& place) {
  const std::string path = file_of(place);
  const llvm::StringRef file = path;
  return file.contains("include/sycl/") || file.contains("include/cohort/") || file.contains("include/c++/");
}

/// The innermost of the inlined calls that is the user's.
inline const llvm::DILocation* users_line(const llvm::DILocation* place) {
  while (place != nullptr && (place->getLine() == 0 || is_in_library_headers(*place)))
    place = place->getInlinedAt();
  return place;
}

}  // namespace cohort::plugin
