// Where each value lies in a kernel object, in one compiler pass.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "front_end/source_identity.hpp"

namespace cohort::plugin {

/// A value that is copied whole: a scalar, an array or a union.
struct captured_value {
  std::string path;  ///< Of captures and members, such as "settings.steps". No two are equal.
  std::string type;  ///< As a message shows it.
  std::string form;  ///< Equal in two passes just if the bytes mean the same in both.
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  bool operator==(const captured_value&) const = default;
};

/// `names` must be loose.
std::vector<captured_value> values_in(clang::QualType object, const clang::ASTContext& context,
                                      source_identity& names);

/// The class of the user's own kernel, within Cohort's wrappers.
const clang::CXXRecordDecl* users_kernel_in(const clang::CXXRecordDecl* object);

}  // namespace cohort::plugin
