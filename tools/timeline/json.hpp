// The JSON in a timeline. Every function throws bad_file if the text is not what it asks for.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string_view>

#include "timeline/format/trace.hpp"

namespace cohort::timeline_data {

/// Its objects are vectors, which are the quickest to build when they are small.
using json = nlohmann::ordered_json;

/// A member of the outermost object that can be hundreds of megabytes. Each item is read and then dropped.
struct streamed_array {
  std::string_view key;
  std::vector<std::string_view> wanted;  ///< The members of an item to keep.
  std::function<void(const json&)> read_item;
};

json parse_json(std::string_view text, const streamed_array& streamed = {});

const json& member(const json& object, const char* key);
const json::array_t& array_in(const json& object, const char* key);
std::uint64_t number_in(const json& object, const char* key);
const std::string& as_string(const json& value);
/// Whether there is such a member, and it is this string.
bool has_string(const json& object, const char* key, std::string_view wanted);

/// Reads the members that place a trace in its job, which both formats may have.
void read_place_in_job(const json& object, trace& into);

}  // namespace cohort::timeline_data
