#include "json.hpp"

#include <algorithm>
#include <charconv>

#include "bad_file.hpp"

namespace cohort::timeline_data {
namespace {

constexpr const char* unexpected =
    "it is not a Cohort timeline, or is damaged: its JSON has an unexpected value or character";

/// The library's own parser can drop items too, through a callback, but takes far longer over a large file.
class tree_builder final : public nlohmann::json_sax<json> {
 public:
  tree_builder(json& root, const streamed_array& streamed, std::size_t text_size)
      : next_(&root), streamed_(streamed), text_size_(text_size) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool string(std::string& value) override { return add(value); }
  bool binary(json::binary_t& value) override { return add(value); }

  /// A tool that has only floating point writes ".0" after a whole number.
  bool number_float(double value, const std::string& text) override {
    std::uint64_t whole = 0;
    const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), whole);
    return failure == std::errc{} && std::string_view(rest) == ".0" ? add(whole) : add(value);
  }

  bool start_object(std::size_t) override {
    constexpr std::size_t members_of_an_event = 8;
    open(json::value_t::object).get_ref<json::object_t&>().reserve(members_of_an_event);
    return true;
  }
  bool key(std::string& name) override {
    if (open_.size() == 1) is_streaming_ = streamed_.read_item && name == streamed_.key;
    const bool is_dropped =
        is_streaming_ && open_.size() == 3 && std::ranges::count(streamed_.wanted, name) == 0;
    // Appending spares a search. Of two equal keys, the first is then the one that is found.
    next_ =
        is_dropped ? &dropped_ : &open_.back()->get_ref<json::object_t&>().emplace_back(name, nullptr).second;
    return true;
  }
  bool end_object() override { return close(); }
  bool start_array(std::size_t) override { return open(json::value_t::array).is_array(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t bytes_read, const std::string&, const json::exception&) override {
    throw bad_file(bytes_read > text_size_ ? truncated : unexpected);
  }

 private:
  json& put(json value) {
    if (!open_.empty() && open_.back()->is_array()) return open_.back()->emplace_back(std::move(value));
    return *next_ = std::move(value);
  }

  template <class Value>
  bool add(const Value& value) {
    if (next_ == &dropped_ && open_.back()->is_object()) return true;
    put(value);
    return hand_over_item();
  }

  json& open(json::value_t kind) {
    constexpr std::size_t deepest_nesting = 64;
    if (open_.size() > deepest_nesting) throw bad_file(unexpected);
    return *open_.emplace_back(&put(kind));
  }

  bool close() {
    open_.pop_back();
    return hand_over_item();
  }

  bool hand_over_item() {
    if (is_streaming_ && open_.size() == 2 && open_.back()->is_array()) {
      streamed_.read_item(open_.back()->front());
      open_.back()->clear();
    }
    return true;
  }

  std::vector<json*> open_;  ///< The objects and arrays that have not ended, outermost first.
  json* next_;               ///< Where the value of the last key goes.
  json dropped_;
  const streamed_array& streamed_;
  std::size_t text_size_;
  bool is_streaming_ = false;
};

template <class Value>
const Value& as(const json& value, json::value_t kind) {
  if (value.type() != kind) throw bad_file(unexpected);
  return value.get_ref<const Value&>();
}

}  // namespace

json parse_json(std::string_view text, const streamed_array& streamed) {
  json root;
  tree_builder builder(root, streamed, text.size());
  json::sax_parse(text, &builder);
  return root;
}

const json& member(const json& object, const char* key) {
  const auto found = object.find(std::string_view(key));
  if (found == object.end()) throw bad_file("it is damaged: a record lacks \"" + std::string(key) + '"');
  return *found;
}

const json::array_t& array_in(const json& object, const char* key) {
  return as<json::array_t>(member(object, key), json::value_t::array);
}

std::uint64_t number_in(const json& object, const char* key) {
  return as<std::uint64_t>(member(object, key), json::value_t::number_unsigned);
}

const std::string& as_string(const json& value) { return as<std::string>(value, json::value_t::string); }

bool has_string(const json& object, const char* key, std::string_view wanted) {
  const auto found = object.find(std::string_view(key));
  return found != object.end() && found->is_string() && as_string(*found) == wanted;
}

void read_place_in_job(const json& object, trace& into) {
  if (object.contains("rank")) into.rank = narrow(number_in(object, "rank"));
  if (object.contains("origin_unix_ns")) into.origin_since_1970 = number_in(object, "origin_unix_ns");
}

}  // namespace cohort::timeline_data
