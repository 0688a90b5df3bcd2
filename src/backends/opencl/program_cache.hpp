// The cache's file for one built program.
#pragma once

#include <string>

namespace cohort::opencl {

class cached_program {
 public:
  /// `builder` names the device and its driver, and `source` is all that they are given.
  cached_program(std::string root, const std::string& builder, const std::string& source);

  /// Empty if it is missing, damaged or not private.
  std::string read() const;
  void write(const std::string& binary) const;

 private:
  std::string head_for(std::string_view binary) const;

  std::string root_;
  std::string key_;
  std::string folder_;
  std::string path_;
};

}  // namespace cohort::opencl
