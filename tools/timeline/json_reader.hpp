// Reads JSON in place, with no tree: a timeline can be hundreds of megabytes.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cohort::timeline_data {

/// Completes "FILE: ...".
struct bad_file : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* truncated = "it is truncated. Did its process end early, or the disk fill up?";

/// Every member throws bad_file if the text is not what it asks for.
class json_reader {
 public:
  explicit json_reader(std::string_view text) : text_(text) {}

  /// Calls `read_value(key)` for each member, which must read or skip the value.
  template <class ReadValue>
  void object(const ReadValue& read_value) {
    list('{', '}', [&] {
      const std::string key = string();
      expect(':');
      read_value(key);
    });
  }
  template <class ReadItem>
  void array(const ReadItem& read_item) {
    list('[', ']', read_item);
  }

  std::string string();
  std::uint64_t whole_number();
  /// Returns the value's text.
  std::string_view skip(int depth = 0);
  void expect_end();

 private:
  template <class ReadItem>
  void list(char opening, char closing, const ReadItem& read_item) {
    expect(opening);
    if (accept(closing)) return;
    do {
      read_item();
    } while (accept(','));
    expect(closing);
  }

  /// The next character that is not white space.
  char peek();
  char take();
  bool accept(char wanted);
  void expect(char wanted);
  void append_escape(std::string& to);
  char32_t code_unit();
  [[noreturn]] void fail() const;

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace cohort::timeline_data
