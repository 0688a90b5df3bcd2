#include "json_reader.hpp"

#include <algorithm>
#include <charconv>

namespace cohort::timeline_data {
namespace {

constexpr int deepest_nesting = 64;

bool is_space(char each) { return each == ' ' || each == '\n' || each == '\t' || each == '\r'; }

void append_utf8(std::string& to, char32_t code) {
  const unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
  to += static_cast<char>(leads[following] | code >> (6 * following));
  for (unsigned i = following; i-- > 0;) to += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

}  // namespace

void json_reader::fail() const {
  throw bad_file("it is not a Cohort timeline, or is damaged: its JSON has an unexpected value or character");
}

char json_reader::take() {
  if (at_ == text_.size()) throw bad_file(truncated);
  return text_[at_++];
}

char json_reader::peek() {
  while (is_space(take())) {
  }
  return text_[--at_];
}

bool json_reader::accept(char wanted) { return peek() == wanted && take() == wanted; }

void json_reader::expect(char wanted) {
  if (!accept(wanted)) fail();
}

void json_reader::expect_end() {
  if (!std::ranges::all_of(text_.substr(at_), is_space)) fail();
}

char32_t json_reader::code_unit() {
  const char digits[] = {take(), take(), take(), take()};
  std::uint32_t unit = 0;
  if (std::from_chars(digits, std::end(digits), unit, 16).ptr != std::end(digits)) fail();
  return unit;
}

void json_reader::append_escape(std::string& to) {
  const char kind = take();
  if (kind != 'u') {
    const std::size_t index = std::string_view("\"\\/bfnrt").find(kind);
    if (index == std::string_view::npos) fail();
    to += "\"\\/\b\f\n\r\t"[index];
    return;
  }
  char32_t code = code_unit();
  if (code >> 10 == 0xd800 >> 10 && text_.substr(at_).starts_with("\\u")) {
    at_ += 2;
    code = 0x10000 + ((code & 0x3ff) << 10 | (code_unit() & 0x3ff));
  }
  append_utf8(to, code);
}

std::string json_reader::string() {
  expect('"');
  std::string value;
  for (char each = take(); each != '"'; each = take())
    each == '\\' ? append_escape(value) : value.push_back(each);
  return value;
}

std::uint64_t json_reader::whole_number() {
  peek();
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
  if (failure != std::errc{}) fail();
  at_ = static_cast<std::size_t>(end - text_.data());
  if (text_.substr(at_).starts_with(".0")) at_ += 2;  // As a tool that has only floating point writes it.
  return value;
}

std::string_view json_reader::skip(int depth) {
  if (depth > deepest_nesting) fail();
  const char first = peek();
  const std::size_t start = at_;
  if (first == '{') {
    object([&](const std::string&) { skip(depth + 1); });
  } else if (first == '[') {
    array([&] { skip(depth + 1); });
  } else if (first == '"') {
    string();
  } else {
    at_ = std::min(text_.find_first_not_of("0123456789.+-eEtrufalsn", at_), text_.size());
    if (at_ == start) fail();
  }
  return text_.substr(start, at_ - start);
}

}  // namespace cohort::timeline_data
