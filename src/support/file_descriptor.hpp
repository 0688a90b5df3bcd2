// An open file.
#pragma once

#include <unistd.h>

#include <string>
#include <utility>

namespace cohort::inline support {

class file_descriptor {
 public:
  explicit file_descriptor(int number = -1) : number_(number) {}
  file_descriptor(file_descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  file_descriptor& operator=(file_descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~file_descriptor() {
    if (number_ >= 0) close(number_);
  }
  int get() const { return number_; }

  /// Fewer bytes if the file ends, or fails.
  std::string read_up_to(std::size_t count) const;
  bool write_all(std::string_view bytes) const;
  /// Whether it is this user's, and nobody else may write to it.
  bool is_private() const;

 private:
  int number_;
};

}  // namespace cohort::inline support
