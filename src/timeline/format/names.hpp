// Turns names, which are arbitrary bytes, into text that no reader takes for anything else.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cohort::timeline_data {

/// Valid UTF-8, with `\xNN` for each byte that is malformed or part of a control character.
/// Characters after the first `most_characters` become one ellipsis.
std::string printable(std::string_view name, std::size_t most_characters = std::string_view::npos);

/// `printable(name)` as a quoted JSON string. It holds no markup, so it is also safe in a script element.
std::string json_string(std::string_view name, std::size_t most_characters = std::string_view::npos);

/// Two lower-case digits for each byte.
std::string hexadecimal(std::string_view bytes);

}  // namespace cohort::timeline_data
