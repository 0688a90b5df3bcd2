// Buffered output of text and integers, which a stream's locale and flags cannot alter.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace cohort::timeline_data {

class text_output {
 public:
  explicit text_output(std::ostream& stream) : stream_(stream) {}

  text_output& operator<<(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= flush_size) flush();
    return *this;
  }

  text_output& operator<<(std::uint64_t number) {
    std::array<char, 20> digits{};
    char* const first = digits.data();
    return *this << std::string_view(first, std::to_chars(first, first + digits.size(), number).ptr);
  }

  /// Call this last. The destructor does not, because a stream may throw.
  void flush() {
    stream_.write(pending_.data(), static_cast<std::streamsize>(pending_.size()));
    pending_.clear();
  }

 private:
  static constexpr std::size_t flush_size = 65536;

  std::ostream& stream_;
  std::string pending_;
};

}  // namespace cohort::timeline_data
