#include "timeline/format/names.hpp"

#include <array>
#include <bit>
#include <optional>

namespace cohort::timeline_data {
namespace {

struct character {
  char32_t code;
  std::size_t bytes;
};

std::optional<character> decode_first(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return character{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;

  char32_t code = lead & (0x7fU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return std::nullopt;
    code = (code << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> least_code_by_length{0x80, 0x800, 0x10000};
  const bool overlong = code < least_code_by_length[bytes - 2];
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (overlong || surrogate || code > 0x10ffff) return std::nullopt;
  return character{code, bytes};
}

bool is_control(char32_t code) {
  const bool drives_terminal = code < 0x20 || (code >= 0x7f && code <= 0x9f);
  const bool breaks_or_reorders_line =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return drives_terminal || breaks_or_reorders_line;
}

}  // namespace

std::string printable(std::string_view name, std::size_t most_characters) {
  std::string text;
  for (std::size_t characters = 0; !name.empty(); ++characters) {
    if (characters == most_characters) return text + "…";
    const std::optional<character> first = decode_first(name);
    if (first && !is_control(first->code)) {
      text += name.substr(0, first->bytes);
      name.remove_prefix(first->bytes);
    } else {
      text += "\\x" + hexadecimal(name.substr(0, 1));
      name.remove_prefix(1);
    }
  }
  return text;
}

std::string json_string(std::string_view name, std::size_t most_characters) {
  std::string json = "\"";
  for (const char byte : printable(name, most_characters)) {
    switch (byte) {
      case '"': json += "\\\""; break;
      case '\\': json += "\\\\"; break;
      case '<': json += "\\u003c"; break;
      case '>': json += "\\u003e"; break;
      case '&': json += "\\u0026"; break;
      default: json += byte;
    }
  }
  return json + '"';
}

std::string hexadecimal(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char byte : bytes) {
    text += digits[static_cast<unsigned char>(byte) / 16U];
    text += digits[static_cast<unsigned char>(byte) % 16U];
  }
  return text;
}

}  // namespace cohort::timeline_data
