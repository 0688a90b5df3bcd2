// Formats the log that a kernel wrote through a sycl::stream.
#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <map>
#include <sycl/stream.hpp>

#include "runtime/commands/queue.hpp"
#include "support/text.hpp"

namespace sycl {
namespace {

namespace runtime = cohort::runtime;
using detail::operand;

void apply(stream_manipulator which, std::ostream& out) {
  switch (which) {
#define COHORT_AS_IN_STD(name) \
  case stream_manipulator::name: out << std::name; break;
    COHORT_STREAM_MANIPULATORS(COHORT_AS_IN_STD)  // NOLINT(performance-avoid-endl)
#undef COHORT_AS_IN_STD
  }
}

/// Returns how many words follow the head.
std::size_t format(operand kind, unsigned char small, const std::uint64_t* body, std::ostream& out) {
  switch (kind) {
    case operand::character: out << static_cast<char>(small); return 0;
    case operand::boolean: out << (small != 0 ? "true" : "false"); return 0;
    case operand::manipulator: apply(stream_manipulator{small}, out); return 0;
    case operand::text:
      out << std::string_view(reinterpret_cast<const char*>(body + 1), *body);
      return 1 + (*body + 7) / 8;
    case operand::signed_integer:
      // In hexadecimal, a negative number has as many digits as its type.
      if (small == 2) out << static_cast<std::int16_t>(*body);
      if (small == 4) out << static_cast<std::int32_t>(*body);
      if (small > 4) out << static_cast<std::int64_t>(*body);
      break;
    case operand::unsigned_integer: out << *body; break;
    case operand::real: out << std::bit_cast<double>(*body); break;
    case operand::pointer: out << reinterpret_cast<const void*>(*body); break;
    case operand::precision: out << std::setprecision(static_cast<int>(*body)); break;
    case operand::width: out << std::setw(static_cast<int>(*body)); break;
  }
  return 1;
}

/// Each work-item's output stays in one piece from flush to flush.
std::string format_log(const std::vector<std::uint64_t>& words) {
  struct unflushed {
    std::string text;
    std::ios::fmtflags flags = std::ios::dec;
    std::streamsize precision = 6;
    std::streamsize width = 0;
  };
  std::map<std::uint64_t, unflushed> work_items;
  std::ostringstream out;
  out.imbue(std::locale::classic());
  std::string flushed;
  for (std::size_t at = 0; at < words.size() && words[at] != 0; ++at) {
    const auto kind = static_cast<operand>(words[at]);
    const auto small = static_cast<unsigned char>(words[at] >> 8);
    unflushed& own = work_items[words[at] >> 16];
    out.str({});
    out.flags(own.flags);
    out.precision(own.precision);
    out.width(own.width);
    at += format(kind, small, words.data() + at + 1, out);
    own = {std::move(own.text += out.view()), out.flags(), out.precision(), out.width()};
    const stream_manipulator which{small};
    if (kind == operand::manipulator &&
        (which == stream_manipulator::flush || which == stream_manipulator::endl))
      flushed += std::exchange(own.text, {});
  }
  for (const auto& [id, own] : work_items) flushed += own.text;
  return flushed;
}

void print(runtime::device& owner, const detail::stream_log& log, std::size_t total_size) {
  std::uint64_t wanted = 0;
  owner.copy_now(&wanted, log.words, sizeof wanted);
  std::vector<std::uint64_t> words(std::min(wanted, log.capacity));
  if (words.empty()) return;
  owner.copy_now(words.data(), log.words + 1, words.size() * sizeof wanted);
  owner.zero_now(log.words, (1 + words.size()) * sizeof wanted);  // A graph may run the kernel again.
  const std::string text = format_log(words);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (wanted <= log.capacity) return;
  std::fprintf(stderr,
               "cohort: a sycl::stream of %zu bytes was full, and dropped output. Make it %zu bytes\n",
               total_size, static_cast<std::size_t>(wanted / 2));
}

}  // namespace

stream::stream(std::size_t total_size, std::size_t work_item_size, handler& h, const property_list&)
    : log_{}, total_size_(total_size), work_item_size_(work_item_size) {
  runtime::device& owner = h.owner_->target;
  // A one-digit number takes two words, and the rest is for manipulators.
  log_.capacity = 2 * std::min<std::size_t>(total_size, PTRDIFF_MAX / 32) + 4096;
  const std::size_t bytes = (1 + log_.capacity) * sizeof *log_.words;
  log_.words = static_cast<std::uint64_t*>(owner.allocate(usm::alloc::device, bytes));
  if (log_.words == nullptr) {
    throw cohort::error(errc::memory_allocation, owner.facts.name, " has no room for a stream of ",
                        total_size, " bytes, whose log takes 16 times that. Make it smaller");
  }
  const std::shared_ptr<void> memory(log_.words,
                                     [&owner](void* start) { owner.release(usm::alloc::device, start); });
  owner.zero_now(log_.words, bytes);
  h.after_.push_back(
      runtime::host_operation([&owner, log = log_, memory, total_size] { print(owner, log, total_size); }));
}

}  // namespace sycl
