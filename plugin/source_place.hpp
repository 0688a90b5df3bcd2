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

}  // namespace cohort::plugin
