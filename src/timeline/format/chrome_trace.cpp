#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "timeline/format/names.hpp"
#include "timeline/format/text_output.hpp"
#include "timeline/format/tracks.hpp"
#include "timeline/format/writers.hpp"

namespace cohort::timeline_data {
namespace {

constexpr std::uint64_t format_version = 1;

// Every event repeats its name, and a template's can run to kilobytes. The metadata has it in full.
constexpr std::size_t longest_event_name = 100;

std::string microseconds(nanoseconds time) {
  return std::to_string(time / 1000) + "." + std::to_string(1000 + time % 1000).substr(1);
}

// Viewers reserve process 0 and thread 0 for the idle task.
std::uint64_t viewer_id(std::size_t index) { return index + 1; }

std::string track_name(const track& packed) {
  std::string name = "core " + std::to_string(packed.core) + " slot " + std::to_string(packed.slot);
  if (packed.holds_spans()) name += " spans " + std::to_string(packed.depth);
  return name;
}

class event_writer {
 public:
  event_writer(const trace& recorded, text_output& out) : recorded_(recorded), out_(out) {
    for (const launch& launched : recorded.launches) {
      kernel_names_.push_back(json_string(launched.kernel, longest_event_name));
    }
    for (const std::string& name : recorded.span_names) {
      span_names_.push_back(json_string(name, longest_event_name));
    }
  }

  void write_device(std::size_t index) {
    open("M", viewer_id(index), 0) << R"("name":"process_name","args":{"name":)"
                                   << json_string(recorded_.devices[index].name) << "}}";
  }

  void write_track(const track& packed, std::uint64_t thread) {
    const std::uint64_t process = viewer_id(packed.device);
    open("M", process, thread) << R"("name":"thread_name","args":{"name":")" << track_name(packed) << "\"}}";
    open("M", process, thread) << R"("name":"thread_sort_index","args":{"sort_index":)" << thread << "}}";
    for (const slice& placed : packed.slices) {
      open("X", process, thread) << R"("ts":)" << microseconds(placed.start) << R"(,"dur":)"
                                 << microseconds(placed.end - placed.start);
      if (packed.holds_spans()) {
        write_span(placed);
      } else {
        write_work_group(placed);
      }
      out_ << R"(,"launch":)" << placed.launch << R"(,"index":)" << placed.index << "}}";
    }
  }

 private:
  text_output& open(std::string_view phase, std::uint64_t process, std::uint64_t thread) {
    return out_ << std::exchange(separator_, ",\n") << R"({"ph":")" << phase << R"(","pid":)" << process
                << R"(,"tid":)" << thread << ",";
  }

  void write_work_group(const slice& placed) {
    const work_group& group = recorded_.launches[placed.launch].work_groups[placed.index];
    out_ << R"(,"cat":"work_group","name":)" << kernel_names_[placed.launch] << R"(,"args":{"work_group":)"
         << group.id << R"(,"core":)" << group.core << R"(,"start_ns":)" << group.start
         << R"(,"first_end_ns":)" << group.first_end << R"(,"last_end_ns":)" << group.last_end;
  }

  void write_span(const slice& placed) {
    const span& marked = recorded_.launches[placed.launch].spans[placed.index];
    out_ << R"(,"cat":"span","name":)" << span_names_[marked.name] << R"(,"args":{"work_group":)"
         << marked.work_group << R"(,"core":)" << marked.core << R"(,"start_ns":)" << marked.start
         << R"(,"end_ns":)" << marked.end << R"(,"span_name":)" << marked.name;
  }

  const trace& recorded_;
  text_output& out_;
  std::vector<std::string> kernel_names_;
  std::vector<std::string> span_names_;
  std::string_view separator_ = "\n";
};

// Writes an array of objects that each have a name, and whatever fields `write_rest` adds.
template <typename Item, typename GetName, typename WriteRest>
void write_named(text_output& out, const std::vector<Item>& items, GetName get_name, WriteRest write_rest) {
  std::string_view separator = "\n";
  out << "[";
  for (const Item& item : items) {
    const std::string& name = std::invoke(get_name, item);
    out << std::exchange(separator, ",\n") << R"({"name":)" << json_string(name);
    if (printable(name) != name) out << R"(,"name_hex":")" << hexadecimal(name) << "\"";
    write_rest(item);
    out << "}";
  }
  out << "]";
}

void write_metadata(text_output& out, const trace& recorded) {
  out << R"({"format":"cohort-timeline","version":)" << format_version << R"(,"dropped_work_groups":)"
      << recorded.dropped_work_groups << R"(,"dropped_spans":)" << recorded.dropped_spans;
  out << place_in_job(recorded) << ",\n\"devices\":";
  write_named(out, recorded.devices, &device::name, [&](const device& used) {
    out << R"(,"cores":)" << used.cores << R"(,"clock_step_ns":)" << used.clock_step;
  });
  out << ",\n\"launches\":";
  write_named(out, recorded.launches, &launch::kernel, [&](const launch& launched) {
    out << R"(,"device":)" << launched.device << R"(,"work_group_size":)" << launched.work_group_size;
  });
  out << ",\n\"span_names\":";
  write_named(out, recorded.span_names, std::identity{}, [](const std::string&) {});
  out << "}";
}

}  // namespace

void write_chrome_trace(const trace& recorded, std::ostream& out) {
  const std::vector<track> tracks = pack_tracks(recorded);
  text_output json(out);
  // Events come first, so that a viewer which stops at a key it does not know has read them.
  // There is no displayTimeUnit, which old versions of Perfetto take for the unit of `ts`.
  json << R"({"traceEvents":[)";
  event_writer events(recorded, json);
  for (std::size_t index = 0; index < recorded.devices.size(); ++index) events.write_device(index);
  for (std::size_t index = 0; index < tracks.size(); ++index)
    events.write_track(tracks[index], viewer_id(index));
  json << "],\n\"metadata\":";
  write_metadata(json, recorded);
  json << "}\n";
  json.flush();
}

}  // namespace cohort::timeline_data
